-- One row for each stretch of time, counted back from now.
SELECT intDiv(greatest(dateDiff('second', event_time, now()), 0), {minutes:UInt32} * 60) AS stretch,
  count() AS queries, countIf(exception_code != 0) AS failures,
  round(quantile(0.95)(query_duration_ms)) AS p95_ms,
  round(sum(read_bytes) / 1048576) AS read_mib, round(max(memory_usage) / 1048576) AS memory_mib,
  sum(written_rows) AS rows_written
FROM system.query_log
WHERE event_date >= toDate(now() - toIntervalMinute({minutes:UInt32} * ({stretches:UInt32} + 1)))
  AND stretch <= {stretches:UInt32} AND type != 'QueryStart' AND is_initial_query
  AND user != '' AND http_user_agent NOT LIKE 'plumbline/% clickhouse-rs/%'
GROUP BY stretch
ORDER BY stretch
