SELECT concat(database, '.', table) AS subject, absolute_delay AS seconds, queue_size
FROM system.replicas
WHERE NOT is_readonly
ORDER BY seconds DESC, queue_size DESC
LIMIT 50
