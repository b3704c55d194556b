description: The single queries that used the most memory, bytes or time in a period.
group: queries
ranked_by: {memory: memory_bytes, bytes: read_bytes, duration: duration_ms}
parameters:
  by: {type: string, values: [memory, bytes, duration], default: memory}
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  table: {type: table}
  user: {type: string}
  limit: {type: integer, default: 10, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    query_id,
    user,
    event_time,
    memory_usage AS memory_bytes,
    read_bytes,
    query_duration_ms AS duration_ms,
    exception_code != 0 AS failed,
    leftUTF8(query, 500) AS query_text
  FROM system.query_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND type != 'QueryStart' AND is_initial_query AND query_id NOT LIKE {ownQueries:String}
    AND has(tables, {table:String}) -- if given
    AND user = {user:String} -- if given
  ORDER BY multiIf(
    {by:String} = 'bytes', read_bytes,
    {by:String} = 'duration', query_duration_ms,
    toUInt64(memory_usage)) DESC
  LIMIT {limit:UInt32}
phrases:
  - expensive|heaviest|heavy|costliest|costly queries [most|top]
  - queries memory|ram most|top|highest|high|expensive|heaviest|heavy|hungry|intensive|biggest|largest|by [by|use|used|using|usage|consume|consumed|consuming|consumption|take|took|peak] => by=memory
  - queries bytes most|top|expensive|heaviest|biggest|largest|by [by|read|reading|scan|scanned|scanning] => by=bytes
  - queries read|reading|scan|scanned|scanning most|top [data|by] => by=bytes
  - expensive|heaviest|costliest queries by duration|time [most|top] => by=duration
  - queries memory|ram hungry|hungriest|hogs [most|top] => by=memory
  - queries ate|eating memory|ram most => by=memory
words: run
says:
  - when: {by: bytes}
    some: "The query that read most {period} read {read_bytes} bytes."
  - when: {by: duration}
    some: "The longest query {period} took {duration_ms} ms."
  - none: "No query finished {period}."
    some: "The query that used most memory {period} used {memory_bytes} bytes."
