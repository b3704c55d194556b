description: How many queries ran in each minute, hour or day of a period, with their failures and latency.
group: queries
parameters:
  step: {type: string, values: [minute, hour, day], default: hour}
  measure: {type: string, values: [queries, failures, p95_ms], default: queries, description: The one to draw.}
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  user: {type: string}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since,
    transform({step:String}, ['minute', 'hour'], [60, 3600], 86400) AS seconds
  SELECT
    toDateTime(intDiv(toUInt32(event_time), seconds) * seconds, 'UTC') AS time_utc,
    count() AS queries,
    countIf(exception_code != 0) AS failures,
    quantileExact(0.95)(query_duration_ms) AS p95_ms
  FROM system.query_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND type != 'QueryStart' AND is_initial_query AND query_id NOT LIKE {ownQueries:String}
    AND user = {user:String} -- if given
  GROUP BY time_utc
  ORDER BY time_utc
chart: {x: time_utc, y: measure}
phrases:
  - query volume|traffic
  - queries per|by|each hour [volume|count|number|how|many] => step=hour
  - hourly queries [volume|count] => step=hour
  - queries per|by|each minute [volume|count|number|how|many] => step=minute
  - queries per|by|each day [volume|count|number|how|many] => step=day
  - daily queries [volume|count] => step=day
  - failed queries per|by|each hour [count|number] => measure=failures
  - p95 latency|duration chart|plot|graph|hourly [query|per|by|hour] => measure=p95_ms
  - queries chart
  - latency p95|trend|chart => measure=p95_ms
  - latency per|by|each hour [p95|query] => measure=p95_ms
words: as chart plot graph draw line over time rate count
says:
  - none: "No query ran {period}."
    some: "These are the queries {period}. The first and last steps are partial, and one with no queries has no row."
