SELECT toString(event_time) AS subject, signal, query_id
FROM system.crash_log
WHERE event_time >= now() - toIntervalMinute(greatest({minutes:UInt32}, 1440))
ORDER BY event_time DESC
LIMIT 50
