description: Who is connected now, with their open sessions and running queries.
group: audit
ranked_by: running_queries
parameters:
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  WITH now() - uptime() - 1 AS started
  SELECT
    user,
    replaceOne(toString(client), '::ffff:', '') AS client_address,
    greatest(sum(opened), 0) AS open_sessions, -- if has system.session_log
    'unavailable' AS open_sessions, -- if lacks system.session_log
    sum(running) AS running_queries
  FROM (
    SELECT user, address AS client, 0 AS opened, initial_query_id NOT LIKE {ownQueries:String} AS running, 1 AS busy
    FROM system.processes
    UNION ALL SELECT ifNull(user, ''), client_address, if(type = 'Logout', -1, 1), 0, 0 FROM system.session_log WHERE event_date >= toDate(started) AND event_time >= started AND type != 'LoginFailure' -- if has system.session_log
  )
  GROUP BY user, client
  HAVING sum(opened) > 0 OR sum(busy) > 0
  ORDER BY running_queries DESC, sum(opened) DESC, user
  LIMIT {limit:UInt32}
phrases:
  - sessions active|open|current|database|clickhouse [active|open|database]
  - connections [active|open|client|database]
  - who|users|clients connected
  - who is logged in
  - connections how many|open
words: per host each client user
says:
  - none: "Nobody is connected."
    some: "Users and addresses listed: {count}."
