description: The MergeTree tables that have no table TTL, the largest first.
group: storage
ranked_by: disk_bytes
parameters:
  database: {type: database}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', name) AS table_name,
    formatReadableSize(disk_bytes) AS size,
    total_bytes AS disk_bytes,
    total_rows AS row_count,
    partition_key
  FROM system.tables
  WHERE engine LIKE '%MergeTree' AND NOT match(engine_full, ' TTL ')
    AND database = {database:String} -- if given
  ORDER BY disk_bytes DESC, table_name
  LIMIT {limit:UInt32}
phrases:
  - tables no|without|missing|lack ttl|retention [policy]
says:
  - none: "Every MergeTree table has a TTL."
    some: "The largest table with no TTL is {table_name}, at {size}."
