SELECT extract(exception, 'in table \'([^ \']+)') AS subject, count() AS failures, max(event_time) AS latest,
  leftUTF8(argMax(exception, event_time), 200) AS reason, leftUTF8(argMax(query, event_time), 200) AS statement
FROM system.query_log
WHERE event_date >= toDate(now() - toIntervalMinute({minutes:UInt32}))
  AND event_time >= now() - toIntervalMinute({minutes:UInt32})
  AND exception_code = 252
GROUP BY subject
ORDER BY failures DESC
LIMIT 50
