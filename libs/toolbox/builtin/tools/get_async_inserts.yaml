description: Asynchronous inserts into each table in a period, with their batching, waits and failures.
group: ingest
parameters:
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  table: {type: table}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    concat(database, '.', table) AS table_name,
    count() AS inserts,
    countIf(status != 'Ok') AS failures,
    uniq(flush_time_microseconds) AS flushes,
    sum(rows) AS rows_written,
    max(greatest(flush_time - event_time, 0)) AS max_wait_seconds,
    leftUTF8(argMaxIf(exception, event_time, status != 'Ok'), 200) AS last_error
  FROM system.asynchronous_insert_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND table_name = {table:String} -- if given
  GROUP BY table_name
  ORDER BY failures DESC, inserts DESC
  LIMIT {limit:UInt32}
phrases:
  - async|asynchronous inserts [status|failing|failed|errors|health]
  - async insert [queue|buffer|flush|flushes]
words: flush work ok okay how do go failed error slow long latency pending backlog backing piling lag data
says:
  - none: "No asynchronous insert was logged {period}."
    some: "Tables listed with asynchronous inserts {period}: {count}."
