description: The single queries that used the most memory, bytes, time or CPU in a period.
group: queries
ranked_by: {memory: memory_bytes, bytes: read_bytes, duration: duration_ms, cpu: cpu_ms}
parameters:
  by: {type: string, values: [memory, bytes, duration, cpu], default: memory}
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  table: {type: table}
  user: {type: string}
  queryKind: {type: string, values: [Select, Insert]}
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
    intDiv(ProfileEvents['UserTimeMicroseconds'] + ProfileEvents['SystemTimeMicroseconds'], 1000) AS cpu_ms,
    exception_code != 0 AS failed,
    leftUTF8(query, 500) AS query_text
  FROM system.query_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND type != 'QueryStart' AND is_initial_query AND query_id NOT LIKE {ownQueries:String}
    AND has(tables, {table:String}) -- if given
    AND user = {user:String} -- if given
    AND query_kind = {queryKind:String} -- if given
  ORDER BY multiIf(
    {by:String} = 'bytes', read_bytes,
    {by:String} = 'duration', query_duration_ms,
    {by:String} = 'cpu', cpu_ms,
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
  - queries cpu most|top|highest|heaviest|heavy|hungry|intensive|hogs|by|burning|burned [by|time|usage] => by=cpu
  - scans heaviest|largest|most|top => by=bytes
  - queries data|bytes read|scanned|scan most|largest [amount] => by=bytes
  - expensive|heaviest|heavy|costliest selects [most|top] => queryKind=Select
  - expensive|heaviest|heavy|costliest inserts [most|top] => queryKind=Insert
  - memory hogs [queries|top] => by=memory
words: run single peak resource
says:
  - when: {by: cpu}
    some: "The query that used most CPU {period} used {cpu_ms} ms of it."
  - when: {by: bytes}
    some: "The query that read most {period} read {read_bytes} bytes."
  - when: {by: duration}
    some: "The longest query {period} took {duration_ms} ms."
  - none: "No query finished {period}."
    some: "The query that used most memory {period} used {memory_bytes} bytes."
