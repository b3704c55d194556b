SELECT errorCodeToName(exception_code) AS subject, count() AS failures, max(event_time) AS latest,
  leftUTF8(argMax(exception, event_time), 200) AS reason, leftUTF8(argMax(query, event_time), 200) AS statement
FROM system.query_log
WHERE event_date >= toDate(now() - toIntervalMinute({minutes:UInt32}))
  AND event_time >= now() - toIntervalMinute({minutes:UInt32})
  AND is_initial_query AND user != '' AND http_user_agent NOT LIKE 'plumbline/% clickhouse-rs/%'
  -- Memory, parts and logins have signals of their own, and a cancel is no failure.
  AND exception_code NOT IN (0, 241, 252, 516, 394, 735)
GROUP BY subject
ORDER BY failures DESC
LIMIT 50
