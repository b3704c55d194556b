SELECT database, name, engine, as_select, create_table_query
FROM system.tables
WHERE engine IN ('View', 'MaterializedView', 'Dictionary', 'Distributed', 'Buffer')
  AND position(create_table_query, {table:String}) > 0
ORDER BY database, name
