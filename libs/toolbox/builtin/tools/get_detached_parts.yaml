description: Parts that are set aside on disk, and why.
group: storage
parameters:
  database: {type: database}
  table: {type: table}
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', table) AS table_name,
    name AS part,
    if(reason = '', 'detached by a user', reason) AS why,
    bytes_on_disk, -- if has bytes_on_disk
    modification_time, -- if has modification_time
    disk
  FROM system.detached_parts
  WHERE true
    AND database = {database:String} -- if given
    AND table_name = {table:String} -- if given
  ORDER BY reason = '', table_name, part
  LIMIT {limit:UInt32}
phrases:
  - detached parts [tables]
  - detached [parts|broken]
words: broken or space disk
says:
  - none: "No part is detached."
    some: "Detached parts listed: {count}."
