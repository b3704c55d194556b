SELECT '' AS column, as_select AS definition, arrayStringConcat(arrayMap((d, t) -> d || '.' || t, loading_dependencies_database, loading_dependencies_table), ' ') AS loads
FROM system.tables
WHERE database = {database:String} AND name = {table:String}
UNION ALL
SELECT name, default_expression, ''
FROM system.columns
WHERE database = {database:String} AND table = {table:String} AND default_expression != ''
