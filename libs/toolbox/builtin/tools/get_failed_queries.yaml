description: Queries that failed in a period, newest first, with their errors.
group: queries
ranked_by: event_time
parameters:
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  table: {type: table}
  user: {type: string}
  queryKind: {type: string, values: [Select, Insert]}
  error: {type: string, description: "Only this error, such as MEMORY_LIMIT_EXCEEDED."}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    query_id,
    user,
    event_time,
    errorCodeToName(exception_code) AS error,
    leftUTF8(exception, 300) AS message,
    query_duration_ms AS duration_ms,
    leftUTF8(query, 500) AS query_text
  FROM system.query_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND exception_code != 0 AND initial_query_id NOT LIKE {ownQueries:String}
    AND has(tables, {table:String}) -- if given
    AND user = {user:String} -- if given
    AND query_kind = {queryKind:String} -- if given
    AND error = {error:String} -- if given
  ORDER BY event_time_microseconds DESC
  LIMIT {limit:UInt32}
phrases:
  - failed|failing|fail|failures|errored|unsuccessful queries [last|latest]
  - query errors|exceptions [last|latest]
  - queries failed|fail|failing and why
  - queries threw|throw|throwing|raised|ended exceptions|errors [an|with]
  - queries errored|erroring out
  - failed queries
  - failed inserts => queryKind=Insert
  - inserts errors => queryKind=Insert
  - failed selects => queryKind=Select
  - queries memory limit|oom|exceeded [failed|hit|out|limit|exceeded|killed] => error=MEMORY_LIMIT_EXCEEDED
  - oom|ooms [queries|errors|failed|killed] => error=MEMORY_LIMIT_EXCEEDED
  - memory limit errors|exceeded [queries|errors] => error=MEMORY_LIMIT_EXCEEDED
  - queries ran|run|running out memory => error=MEMORY_LIMIT_EXCEEDED
  - queries timed|timing|timeout|timeouts [out|failed] => error=TIMEOUT_EXCEEDED
  - too many parts errors => error=TOO_MANY_PARTS
words: and their message reason who run error getting
says:
  - none: "No query failed {period}."
    some: "The latest query to fail {period} had the error {error}."
