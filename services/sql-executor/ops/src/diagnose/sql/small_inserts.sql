SELECT subject, max(inserts) AS peak, round(sum(rows_written) / sum(inserts)) AS rows_each
FROM (
  SELECT concat(database, '.', table) AS subject, count() AS inserts, sum(rows) AS rows_written
  FROM system.part_log
  WHERE event_date >= toDate(now() - toIntervalMinute({minutes:UInt32}))
    AND event_time >= now() - toIntervalMinute({minutes:UInt32})
    AND event_type = 'NewPart' AND database != 'system' AND rows < 1000
  GROUP BY subject, partition_id, toStartOfMinute(event_time)
)
GROUP BY subject
ORDER BY peak DESC
LIMIT 50
