SELECT database, name, engine, if(engine LIKE '%MergeTree', '', create_table_query), as_select, partition_key,
    arrayStringConcat(arrayMap((db, view) -> concat(db, '.', view), dependencies_database, dependencies_table), '\n'),
    engine_full, toString(uuid)
FROM system.tables
WHERE {}
