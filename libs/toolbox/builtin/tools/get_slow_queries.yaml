description: The slowest queries that finished in a period.
group: queries
ranked_by: duration_ms
core: true
parameters:
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  table: {type: table}
  user: {type: string}
  minSeconds: {type: number, min: 0}
  queryKind: {type: string, values: [Select, Insert]}
  limit: {type: integer, default: 10, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    query_id,
    user,
    event_time,
    query_duration_ms AS duration_ms,
    read_rows,
    read_bytes,
    memory_usage AS memory_bytes,
    leftUTF8(query, 500) AS query_text
  FROM system.query_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND type = 'QueryFinish' AND is_initial_query AND query_id NOT LIKE {ownQueries:String}
    AND has(tables, {table:String}) -- if given
    AND user = {user:String} -- if given
    AND query_duration_ms > {minSeconds:Float64} * 1000 -- if given
    AND query_kind = {queryKind:String} -- if given
  ORDER BY query_duration_ms DESC
  LIMIT {limit:UInt32}
phrases:
  - slow|slowest|longest queries [top]
  - queries took|take|ran longest [top]
  - queries took|take most time [top]
  - top queries by duration|time|latency|runtime
  - long|longest|slow|slowest running queries <lastHours> [top]
  - slow query log
  - queries took|ran|finished <minSeconds>
  - queries took|ran|slow|lasted <minSeconds>
  - selects took|ran <minSeconds> => queryKind=Select
  - slow|slowest|longest selects [top] => queryKind=Select
  - slow|slowest|longest inserts <lastHours> [top] => queryKind=Insert
  - slowest|longest inserts [top] => queryKind=Insert
  - queries worst latency|response|duration|runtime [times]
words: and who run finish complete
says:
  - none: "No query finished {period}."
    some: "The slowest query {period} took {duration_ms} ms. Its user was {user}."
