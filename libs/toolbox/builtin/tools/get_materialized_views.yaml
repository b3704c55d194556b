description: Each materialized view, with the tables that it reads and the one that it writes to.
group: ingest
parameters:
  table: {type: table, description: 'Only this view, or those that read or write this table.'}
  limit: {type: integer, default: 100, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', name) AS view_name,
    arrayDistinct(extractAll(replaceAll(as_select, '`', ''), '(?:FROM|JOIN) (\\w+\\.\\w+)')) AS reads,
    extract(replaceAll(create_table_query, '`', ''), '^[^(]* TO (\\S+)') AS writes_to,
    match(create_table_query, '^[^(]* REFRESH ') AS is_refreshable
  FROM system.tables
  WHERE engine = 'MaterializedView'
    AND has(arrayConcat(reads, [view_name, writes_to]), {table:String}) -- if given
  ORDER BY view_name
  LIMIT {limit:UInt32}
phrases:
  - materialized views [exist|defined]
  - materialized views read|reads|write|writes|feed|feeds|depend <table> [from|into]
says:
  - none: "No materialized view was found."
    some: "Materialized views listed: {count}."
