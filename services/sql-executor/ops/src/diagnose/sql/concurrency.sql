SELECT 'the server' AS subject, count() AS queries, topK(1)(user)[1] AS busiest_user
FROM system.processes
WHERE http_user_agent NOT LIKE 'plumbline/% clickhouse-rs/%'
