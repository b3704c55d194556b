SELECT concat(database, '.', name), as_select, create_table_query, toString(uuid), timezone()
FROM system.tables
WHERE engine = 'MaterializedView'
    AND NOT match(create_table_query, '^CREATE MATERIALIZED VIEW \\S+ REFRESH ')
    AND position(replaceAll(as_select, '`', ''), concat(' FROM ', {holder:String}, ' ')) > 0
ORDER BY 1
