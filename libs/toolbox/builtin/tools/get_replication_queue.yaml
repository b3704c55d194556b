description: What replicas still have to fetch or merge, the most retried first.
group: cluster
ranked_by: num_tries
parameters:
  database: {type: database}
  table: {type: table}
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', table) AS table_name,
    type,
    create_time,
    num_tries,
    is_currently_executing,
    new_part_name,
    leftUTF8(postpone_reason, 300) AS postponed_because,
    leftUTF8(last_exception, 300) AS last_error
  FROM system.replication_queue
  WHERE true
    AND database = {database:String} -- if given
    AND table_name = {table:String} -- if given
  ORDER BY num_tries DESC, create_time
  LIMIT {limit:UInt32}
phrases:
  - replication|replica queue|backlog|tasks [queue|status|pending|stuck|entries]
  - replication|replica queue|backlog
words: how long big size look error failed entries oldest fetch fetches retry growing
says:
  - none: "The replication queue is empty."
    some: "Entries listed in the replication queue: {count}."
