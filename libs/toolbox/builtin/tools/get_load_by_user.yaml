description: Which users or clients cause the load, by their share of query time, with their CPU, reads and growth against the period before.
group: queries
ranked_by: query_seconds
parameters:
  by: {type: string, values: [user, client], default: user, description: A client is a user's program at one address.}
  lastHours: {type: number, unit: hours, default: 1, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since,
    3600 * ({lastHours:Float64}
      - {untilHoursAgo:Float64} -- if given
    ) AS seconds,
    since - seconds AS earlier
  SELECT
    asker AS user,
    arrayStringConcat(topKIf(3)(program, is_recent), ', ') AS clients,
    countIf(is_recent) AS queries,
    round(sumIf(query_duration_ms, is_recent) / 1000, 1) AS query_seconds,
    round(100 * sumIf(query_duration_ms, is_recent) / greatest(sum(sumIf(query_duration_ms, is_recent)) OVER (), 1), 1) AS percent_of_time,
    round(query_seconds / greatest(seconds, 1), 2) AS running_on_average,
    round(query_seconds / greatest(sumIf(query_duration_ms, NOT is_recent) / 1000, 1), 1) AS times_period_before,
    round(sumIf(cpu, is_recent) / 1e6, 1) AS cpu_seconds,
    sumIf(read_bytes, is_recent) AS bytes_read,
    maxIf(memory_usage, is_recent) AS max_memory_bytes
  FROM (
    -- A piece of a distributed query counts for whoever sent the whole.
    SELECT if(initial_user = '', user, initial_user) AS asker, event_time >= since AS is_recent,
      concat(leftUTF8(if(client_name = '', http_user_agent, client_name), 60), ' at ',
        replaceOne(toString(initial_address), '::ffff:', '')) AS program,
      ProfileEvents['UserTimeMicroseconds'] + ProfileEvents['SystemTimeMicroseconds'] AS cpu,
      query_duration_ms, read_bytes, memory_usage
    FROM system.query_log
    WHERE event_date >= toDate(earlier) AND event_time >= earlier
      AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
      AND type != 'QueryStart' AND user != '' AND initial_query_id NOT LIKE {ownQueries:String}
  )
  GROUP BY asker, if({by:String} = 'client', program, '')
  HAVING queries > 0
  ORDER BY query_seconds DESC, queries DESC
  LIMIT {limit:UInt32}
phrases:
  - who|user load causes|causing|generates|generating [most|query]
  - load by|per user [query]
  - heaviest|busiest users database|clickhouse|server [top]
  - client load causes|causing|generates|generating|by|per [most|query] => by=client
  - who|user most load
  - who|user hammering|hammered|overloading
  - heaviest|busiest users <lastHours> [top]
  - break down load by user
  - usage by|per user query|resource
  - clients|applications most load => by=client
  - who|user most queries
  - who|user most cpu|resources|memory|data
  - who|user heaviest|busiest|noisiest|noisy <lastHours>
  - who|user load
  - who|user busy|hitting|pounding|loading|stressing cluster|server|host|database|clickhouse
  - cpu|queries|traffic|resources by|per user
  - top users load|cpu|queries|time
  - clients|applications|apps|ips most|by|per queries|load|traffic [ip|address] => by=client
  - busiest|heaviest clients|applications|apps|ips [ip|top] => by=client
words: database put create send run responsible drive read query time count resource burn
says:
  - when: {by: client}
    some: "The busiest client {period} was {clients}, with {percent_of_time}% of query time."
  - none: "No query ran {period}."
    some: "The busiest user {period} was {user}, with {percent_of_time}% of query time."
