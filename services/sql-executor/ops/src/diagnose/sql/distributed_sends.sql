SELECT concat(database, '.', table) AS subject, sum(data_files) AS files, sum(error_count) AS errors,
  max(is_blocked) AS blocked, leftUTF8(max(last_exception), 200) AS reason
FROM system.distribution_queue
GROUP BY database, table
ORDER BY files DESC
LIMIT 50
