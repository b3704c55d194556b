SELECT argMax(query_id, query_duration_ms) AS subject, argMax(user, query_duration_ms) AS by_user,
  count() AS runs, round(max(query_duration_ms) / 1000, 1) AS seconds,
  leftUTF8(argMax(query, query_duration_ms), 300) AS statement
FROM system.query_log
WHERE event_date >= toDate(now() - toIntervalMinute({minutes:UInt32}))
  AND event_time >= now() - toIntervalMinute({minutes:UInt32})
  AND query_kind = 'Select' AND is_initial_query AND query_duration_ms >= 1000
  AND user != '' AND http_user_agent NOT LIKE 'plumbline/% clickhouse-rs/%'
GROUP BY normalized_query_hash
ORDER BY seconds DESC
LIMIT 50
