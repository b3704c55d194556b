description: Queries grouped by their text without its literals, with their count and cost.
group: queries
ranked_by: {duration: total_duration_ms, count: runs}
parameters:
  by: {type: string, values: [duration, count], default: duration, description: The total to rank by.}
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  table: {type: table}
  limit: {type: integer, default: 10, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    leftUTF8(normalizeQuery(any(query)), 500) AS pattern,
    count() AS runs,
    countIf(exception_code != 0) AS failures,
    sum(query_duration_ms) AS total_duration_ms,
    max(query_duration_ms) AS max_duration_ms,
    sum(read_bytes) AS total_read_bytes,
    max(memory_usage) AS max_memory_bytes,
    argMax(query_id, query_duration_ms) AS slowest_query_id
  FROM system.query_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND type != 'QueryStart' AND is_initial_query AND query_id NOT LIKE {ownQueries:String}
    AND has(tables, {table:String}) -- if given
  GROUP BY normalized_query_hash
  ORDER BY if({by:String} = 'count', runs, total_duration_ms) DESC, pattern
  LIMIT {limit:UInt32}
phrases:
  - query patterns|shapes|fingerprints [top]
  - top queries by total time|duration
  - frequent|common|popular|repeated queries [most|top|patterns] => by=count
  - queries most frequently|often|commonly [run|ran|executed|top] => by=count
  - top queries by count|frequency => by=count
  - query patterns|shapes frequent|common [most|top] => by=count
  - query patterns|shapes most|top|by time|duration [total|take|took|use|used|by] => by=duration
  - run|executed most frequently|often [query] => by=count
words: run time normalized
says:
  - when: {by: count}
    some: "The most frequent query pattern {period} ran {runs} times."
  - none: "No query ran {period}."
    some: "The costliest query pattern {period} took {total_duration_ms} ms in {runs} runs."
