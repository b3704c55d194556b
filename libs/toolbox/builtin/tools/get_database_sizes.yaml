description: The size of each database's MergeTree tables.
group: storage
ranked_by: disk_bytes
parameters:
  database: {type: database}
sql: |
  SELECT
    database,
    formatReadableSize(disk_bytes) AS size,
    sum(bytes_on_disk) AS disk_bytes,
    sum(rows) AS stored_rows,
    uniqExact(table) AS tables
  FROM system.parts
  WHERE active
    AND database = {database:String} -- if given
  GROUP BY database
  ORDER BY disk_bytes DESC, database
phrases:
  - databases size|big|large|largest [how|each|per|by|disk]
  - databases space|disk|storage each|per|by|most [how|much|disk|space|usage]
says:
  - none: "No table with rows was found."
    some: "The largest database listed is {database}, at {size}."
