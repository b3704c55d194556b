SELECT substring(metric, 10) AS disk, dateDiff('day', today(), event_date) AS day,
  argMax(value, event_time) AS bytes
FROM system.asynchronous_metric_log
WHERE event_date >= today() - 30 AND startsWith(metric, 'DiskUsed_')
GROUP BY disk, day
ORDER BY disk, day
