description: The kinds of error that the server has met in a period, with counts and the last message.
group: health
ranked_by: {time: last_seen, count: count_since_start}
parameters:
  by: {type: string, values: [time, count], default: time}
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    name AS error,
    sum(logged) AS logged_in_period, -- if has system.error_log
    sum(counted) AS count_since_start,
    max(seen) AS last_seen,
    leftUTF8(max(said), 300) AS last_message
  FROM (
    SELECT toString(name) AS name, value AS counted, 0 AS logged, last_error_time AS seen, last_error_message AS said
    FROM system.errors
    WHERE last_error_time >= since AND value > 0
    UNION ALL SELECT toString(error), 0, value, event_time, '' FROM system.error_log WHERE event_date >= toDate(since) AND event_time >= since -- if has system.error_log
  )
  GROUP BY name
  ORDER BY
    if({by:String} = 'count', sum(logged), 0) DESC,
    if({by:String} = 'count', count_since_start, 0) DESC,
    last_seen DESC
  LIMIT {limit:UInt32}
phrases:
  - errors|exceptions [system|last|latest|occurred|happened|seen]
  - errors|exceptions top|common|frequent [most|system] => by=count
  - errors|exceptions most often|frequently [occur|happen] => by=count
  - errors types|kinds|codes|counts [top] => by=count
  - errors common|frequent|top logs [most|server] => by=count
words: see show throw
says:
  - none: "No error was met {period}."
    some: "Kinds of error listed {period}: {count}."
