SELECT concat(database, '.', name), engine, engine_full, create_table_query, as_select
FROM cluster({cluster:String}, system.tables)
WHERE database = {database:String} AND name = {table:String}
LIMIT 1
