description: Each replicated table's delay, queue and health, the worst first.
group: cluster
parameters:
  database: {type: database}
  table: {type: table}
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', table) AS table_name,
    replica_name,
    is_readonly,
    is_session_expired,
    absolute_delay AS delay_seconds,
    queue_size,
    active_replicas,
    total_replicas,
    lost_part_count, -- if has lost_part_count
    leftUTF8(zookeeper_exception, 300) AS keeper_error
  FROM system.replicas
  WHERE true
    AND database = {database:String} -- if given
    AND table_name = {table:String} -- if given
  ORDER BY is_readonly DESC, is_session_expired DESC, absolute_delay DESC, queue_size DESC, table_name
  LIMIT {limit:UInt32}
if_empty: No replicated table was found, so there is no replication to judge.
phrases:
  - replication|replicas [status|state|health|healthy|ok|lag|lagging|delay|delayed|behind|sync|how]
  - replicated tables [status]
  - replicas readonly
  - replicas read only
  - replicas caught up
  - tables readonly [mode]
  - tables read only [mode]
  - replication|replicas lag|behind|sync|delay|ok|healthy|caught|catching|online|active
  - readonly [tables|replicas|mode]
  - read only mode
  - caught|catching up replication
  - read only <table>
  - read only anything|any
words: far much fall keep up look table second max worst largest
says:
  - none: "No replicated table was found."
    some: "Replicas listed: {count}."
