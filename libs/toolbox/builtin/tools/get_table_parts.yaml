description: Active data parts, those of the most crowded partition first.
group: storage
ranked_by: parts_in_partition
parameters:
  database: {type: database}
  table: {type: table}
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', table) AS table_name,
    partition_id,
    count() OVER (PARTITION BY database, table, partition_id) AS parts_in_partition,
    name AS part,
    rows,
    bytes_on_disk,
    level,
    disk_name,
    modification_time
  FROM system.parts
  WHERE active
    AND database = {database:String} -- if given
    AND table_name = {table:String} -- if given
  ORDER BY parts_in_partition DESC, table_name, partition_id, bytes_on_disk DESC, part
  LIMIT {limit:UInt32}
phrases:
  - parts [table|active|data]
  - parts per|by partition [count|number|active]
  - partitions most parts
  - how many parts per|each partition [active]
says:
  - none: "No active part was found."
    some: "The most crowded partition, in {table_name}, has {parts_in_partition} parts."
