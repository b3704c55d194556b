SELECT event_date, event_time, hostname, {rates}
FROM (
  SELECT event_date, event_time, hostname, {columns},
    toFloat64(greatest(event_time_microseconds, toDateTime64(event_time, 6))) AS taken,
    -- The shorter of the gaps on either side, since the other may span a restart.
    least(taken - lagInFrame(taken, 1, -inf) OVER around, leadInFrame(taken, 1, inf) OVER around - taken) AS sample_seconds
  FROM system.metric_log
  WHERE event_date >= toDate(now() - {{seconds:UInt32}} - 3600) AND event_time >= now() - {{seconds:UInt32}} - 3600
  WINDOW around AS (PARTITION BY hostname ORDER BY taken ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)
)
WHERE sample_seconds > 0 AND isFinite(sample_seconds)
