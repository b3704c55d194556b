-- Whether a TTL changes values in a table, and doesn't only remove rows.
SELECT countSubstrings(create_table_query, ' TTL ') > countSubstrings(engine_full, ' TTL ') OR match(engine_full, ' TTL .* SET ')
FROM system.tables WHERE database = {database:String} AND name = {table:String}
