SELECT name, type, default_kind, default_expression
FROM system.columns
WHERE database = {database:String} AND table = {table:String} AND default_kind != 'EPHEMERAL'
ORDER BY position
