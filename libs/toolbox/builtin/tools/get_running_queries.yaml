description: Queries that are running now, longest first.
group: queries
ranked_by: elapsed_seconds
core: true
parameters:
  user: {type: string}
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
  ORDER BY elapsed DESC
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
words: and how long who by whom first longest elapsed time memory
says:
  - none: "No query is running."
    some: "The longest of the running queries has taken {elapsed_seconds} seconds. Its user is {user}."
