SELECT concat(database, '.', table) AS subject, count() AS tasks, max(num_tries) AS tries,
  leftUTF8(argMax(last_exception, num_tries), 200) AS reason
FROM system.replication_queue
WHERE last_exception != ''
GROUP BY database, table
ORDER BY tries DESC
LIMIT 50
