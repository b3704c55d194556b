SELECT short_name, select_filter
FROM system.row_policies
WHERE database = {database:String} AND table IN ({table:String}, '')
