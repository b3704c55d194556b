SELECT concat(database, '.', table) AS subject, count() AS failures,
  leftUTF8(argMax(exception, event_time), 200) AS reason
FROM system.part_log
WHERE event_date >= toDate(now() - toIntervalMinute({minutes:UInt32}))
  AND event_time >= now() - toIntervalMinute({minutes:UInt32})
  -- 236 is a merge that was cancelled, as by a DROP.
  AND event_type = 'MergeParts' AND error NOT IN (0, 236)
GROUP BY database, table
ORDER BY failures DESC
LIMIT 50
