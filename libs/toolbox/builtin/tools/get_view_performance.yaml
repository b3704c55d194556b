description: How long each materialized view holds up inserts, and whether it fails.
group: ingest
ranked_by: total_ms
parameters:
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  table: {type: table}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    view_name,
    count() AS runs,
    countIf(exception_code != 0) AS failures,
    sum(view_duration_ms) AS total_ms,
    round(avg(view_duration_ms)) AS average_ms,
    sum(read_rows) AS rows_read,
    round(1000 * total_ms / greatest(rows_read, 1)) AS microseconds_per_row,
    max(peak_memory_usage) AS max_memory_bytes,
    leftUTF8(argMaxIf(exception, event_time, exception_code != 0), 200) AS last_error
  FROM system.query_views_log
  WHERE event_date >= toDate(since) AND event_time >= since AND status != 'QueryStart'
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND (view_name = {table:String} OR view_target = {table:String} OR position(view_query, {table:String}) > 0) -- if given
  GROUP BY view_name
  ORDER BY failures > 0 DESC, total_ms DESC
  LIMIT {limit:UInt32}
if_empty: A view is logged only for inserts that run with log_query_views = 1, which is the default.
phrases:
  - materialized|materialised views slow|slowest|failing|failed|performance|errors [or|and|top]
  - materialized|materialised views slowing|erroring|broken
  - materialized views errors|failed|slow|slowest|slowing|ok|healthy|working|lag
  - mvs|mv errors|failed|slow|slowest|slowing
words: down insert throw exception long time
says:
  - none: "No materialized view ran {period}."
    some: "{view_name} took longest {period}: {total_ms} ms in {runs} runs, of which {failures} failed."
