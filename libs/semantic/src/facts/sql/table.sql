SELECT concat(database, '.', name), engine, engine_full, create_table_query, as_select
FROM system.tables
WHERE database = {database:String}
    AND if({is_pattern:Bool}, match(name, if({is_pattern:Bool}, {table:String}, '')) AND engine != 'Merge', name = {table:String})
ORDER BY engine LIKE '%ingMergeTree' DESC, name
LIMIT 1
