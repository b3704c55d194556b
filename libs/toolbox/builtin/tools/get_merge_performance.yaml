description: How many merges each table had in a period, and how long they took.
group: storage
ranked_by: total_duration_ms
parameters:
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  database: {type: database}
  table: {type: table}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    concat(database, '.', table) AS table_name,
    count() AS merges,
    countIf(error != 0) AS failures,
    sum(duration_ms) AS total_duration_ms,
    max(duration_ms) AS max_duration_ms,
    max(peak_memory_usage) AS max_memory_bytes, -- if has peak_memory_usage
    sum(rows) AS rows_written,
    sum(size_in_bytes) AS bytes_written
  FROM system.part_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND event_type = 'MergeParts'
    AND database = {database:String} -- if given
    AND table_name = {table:String} -- if given
  GROUP BY table_name
  ORDER BY total_duration_ms DESC, table_name
  LIMIT {limit:UInt32}
phrases:
  - merge performance|throughput|history|stats|statistics|duration|activity
  - merges <lastHours>
  - how long merges take|taking|took
  - how merges performing
  - how many merges <lastHours> [ran|run|happened|finished|completed]
  - merges slow|slowest|longest
  - merges keeping up [inserts]
says:
  - none: "No merge finished {period}."
    some: "{table_name} spent longest merging {period}: {total_duration_ms} ms in {merges} merges."
