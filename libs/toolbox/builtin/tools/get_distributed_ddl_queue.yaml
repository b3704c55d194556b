description: ON CLUSTER statements and their state on each host, the unfinished and failed first.
group: cluster
one_host: true
parameters:
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  SELECT
    entry,
    cluster,
    host, -- if has host
    status,
    query_create_time, -- if has query_create_time
    exception_code,
    leftUTF8(exception_text, 300) AS error, -- if has exception_text
    leftUTF8(query, 500) AS query_text
  FROM system.distributed_ddl_queue
  ORDER BY ifNull(toString(status) = 'Finished' AND exception_code = 0, false), entry DESC
  LIMIT {limit:UInt32}
phrases:
  - ddl queue|distributed|pending|stuck|tasks [distributed|queue|status|pending|stuck]
  - cluster statement|statements|queries|ddl stuck|hanging|pending
  - ddl cluster|stuck|pending|unfinished
  - cluster alter|create|drop stuck|pending|waiting|finished
words: somewhere statement query alter task failed
says:
  - none: "The queue of ON CLUSTER statements is empty."
    some: "Entries listed: {count}."
