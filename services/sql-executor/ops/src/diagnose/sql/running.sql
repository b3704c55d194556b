SELECT query_id AS subject, user, round(elapsed, 1) AS seconds, read_rows,
  if(read_rows > 0, round(elapsed * total_rows_approx / read_rows), 0) AS projected_seconds,
  formatReadableSize(memory_usage) AS memory, leftUTF8(query, 300) AS statement
FROM system.processes
WHERE is_initial_query AND user != ''
  -- These wait for background work, which has signals of its own.
  AND query_kind NOT IN ('Alter', 'Delete', 'Optimize', 'System', 'Backup', 'Restore', 'KillQuery')
  -- Plumbline stops its own queries, so one counts only if that has failed.
  AND (http_user_agent NOT LIKE 'plumbline/% clickhouse-rs/%' OR elapsed > 300)
ORDER BY elapsed DESC
LIMIT 50
