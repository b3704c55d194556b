SELECT
  formatDateTime(f.event_time, '%FT%TZ') AS event_time,
  host_id, severity, category, source, title, detail, metric, value
FROM {store:Identifier}.monitoring_findings AS f
WHERE f.event_time >= now() - INTERVAL 30 DAY
  AND toInt64(f.event_time) >= {since:Int64} -- if given
  AND host_id = {host:UInt32} -- if given
  AND severity = {severity:String} -- if given
ORDER BY f.event_time DESC, title
-- A call that was delivered twice is recorded twice.
LIMIT 1 BY question_id, host_id, title, detail
LIMIT {limit:UInt32}
