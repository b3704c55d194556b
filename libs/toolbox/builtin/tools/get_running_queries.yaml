description: Queries that are running now, longest first.
group: queries
ranked_by: {time: elapsed_seconds, memory: memory_bytes}
core: true
parameters:
  by: {type: string, values: [time, memory], default: time}
  user: {type: string}
  minSeconds: {type: number, min: 0}
  queryKind: {type: string, values: [Select, Insert]}
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  SELECT
    query_id,
    user,
    round(elapsed, 1) AS elapsed_seconds,
    read_rows,
    total_rows_approx,
    memory_usage AS memory_bytes,
    peak_memory_usage AS peak_memory_bytes, -- if has peak_memory_usage
    leftUTF8(query, 500) AS query_text
  FROM system.processes
  WHERE initial_query_id NOT LIKE {ownQueries:String}
    AND user = {user:String} -- if given
    AND elapsed > {minSeconds:Float64} -- if given
    AND query_kind = {queryKind:String} -- if given
  ORDER BY if({by:String} = 'memory', toFloat64(memory_usage), elapsed) DESC
  LIMIT {limit:UInt32}
phrases:
  - running|executing|active|current|ongoing|live queries [current|top]
  - longest running queries now|currently [top]
  - long running queries
  - how many queries running|executing|active
  - queries in progress|flight
  - what|whats|anything running|executing
  - processlist|processes [running|active]
  - who running queries
  - queries going on
  - queries still running|going
  - queries running|executing|going <minSeconds>
  - queries stuck
  - oldest query running|executing
  - running|executing|active inserts => queryKind=Insert
  - running|executing|active selects => queryKind=Select
  - what|whats|anything running|executing <user>
  - anything going|running <minSeconds>
  - running|executing|active|live|flight queries memory [most|top|by|using|holding] => by=memory
words: and how long who by whom first longest elapsed time oldest live
says:
  - when: {by: memory}
    some: "The running query with the most memory uses {memory_bytes} bytes. Its user is {user}."
  - none: "No query is running."
    some: "The longest of the running queries has taken {elapsed_seconds} seconds. Its user is {user}."
