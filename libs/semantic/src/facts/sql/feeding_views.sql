SELECT as_select
FROM system.tables
WHERE engine = 'MaterializedView'
    AND NOT match(create_table_query, '^CREATE MATERIALIZED VIEW \\S+ REFRESH ')
    AND (
        concat(database, '.', name) IN ({table:String}, {holder:String})
        OR position(create_table_query, concat(' TO ', {holder:String}, ' ')) > 0
    )
