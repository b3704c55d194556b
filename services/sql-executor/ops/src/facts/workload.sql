-- # Queries
WITH
  now() - {endedHoursAgo:Float64} * 3600 AS period_end,
  period_end - {lastHours:Float64} * 3600 AS period_start
SELECT
  period_start AS after,
  period_end AS until,
  if((SELECT count() FROM (SELECT 1 FROM system.query_log WHERE event_date <= toDate(period_start) AND event_time <= period_start LIMIT 1)) > 0, 'yes', 'no') AS log_covers_period,
  count() AS queries,
  countIf(exception_code != 0) AS failed,
  quantileExactOrNull(0.5)(query_duration_ms) AS median_duration_ms,
  quantileExactOrNull(0.95)(query_duration_ms) AS p95_duration_ms,
  maxOrNull(query_duration_ms) AS max_duration_ms,
  sum(read_rows) AS rows_read,
  sum(read_bytes) AS bytes_read,
  sum(written_rows) AS rows_written,
  maxOrNull(memory_usage) AS max_memory_bytes
FROM system.query_log
WHERE event_date >= toDate(period_start) AND event_time > period_start AND event_time <= period_end
  AND type != 'QueryStart' AND is_initial_query AND query_id NOT LIKE {ownQueries:String}
