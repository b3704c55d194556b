description: The server's crashes in a period.
group: health
ranked_by: event_time
parameters:
  lastHours: {type: number, unit: hours, default: 720, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  limit: {type: integer, default: 10, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    event_time,
    signal,
    signal_description, -- if has signal_description
    query_id,
    version,
    leftUTF8(arrayStringConcat(arraySlice(trace_full, 1, 8), ' < '), 1000) AS top_frames
  FROM system.crash_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
  ORDER BY event_time DESC
  LIMIT {limit:UInt32}
if_empty: No crash was logged. A server that the operating system killed, as for lack of memory, logs none.
phrases:
  - crashes|crashed|segfaults [log|last|latest|history]
  - crash <lastHours>
  - did|has|have|any crash
words: fatal
says:
  - none: "No crash was logged {period}."
    some: "The latest crash was at {event_time}."
