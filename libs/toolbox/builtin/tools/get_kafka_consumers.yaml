description: Each consumer of a Kafka table, with its partitions, last poll and commit, and recent errors.
group: ingest
parameters:
  lastHours: {type: number, unit: hours, default: 1, min: 0.01, max: 2160}
  table: {type: table}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', table) AS table_name,
    consumer_id,
    length(`assignments.partition_id`) AS partitions,
    num_messages_read AS messages_read,
    if(last_poll_time > 0, greatest(now() - last_poll_time, 0), NULL) AS seconds_since_poll,
    last_commit_time,
    num_rebalance_revocations AS rebalances,
    arrayCount(at -> at >= now() - {lastHours:Float64} * 3600, `exceptions.time`) AS errors,
    leftUTF8(`exceptions.text`[-1], 200) AS last_error
  FROM system.kafka_consumers
  WHERE table_name = {table:String} -- if given
  ORDER BY errors DESC, seconds_since_poll DESC, table_name
  LIMIT {limit:UInt32}
if_empty: No Kafka consumer was found. A Kafka table has none until a materialized view reads from it.
phrases:
  - kafka [consumers|status|errors|health|healthy|stuck|failing|tables]
  - kafka [consumers|lag|errors]
words: still consume ok okay how do run work alive stall lag error behind stopped stop feed insert message topic partition assigned rebalance rebalancing commit poll engine parse read
says:
  - none: "No Kafka consumer was found."
    some: "Kafka consumers listed: {count}."
