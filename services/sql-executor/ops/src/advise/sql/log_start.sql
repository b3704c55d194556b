SELECT minOrNull(event_time) AS since
FROM system.query_log
WHERE event_date >= today() - {days:UInt32}
