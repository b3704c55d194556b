-- For a table (0) and its rollup (1): the names of its parts, and what `system.tables` says of it.
-- Reading the names needs no right on `system`, and no row policy hides one. It runs beside each
-- statement on a rollup, so it leaves all the work to the caller.
SELECT '0 parts', arrayStringConcat(groupUniqArray(part_name), ' ') FROM mergeTreeIndex({database0:String}, {table0:String})
UNION ALL
SELECT '1 parts', arrayStringConcat(groupUniqArray(part_name), ' ') FROM mergeTreeIndex({database1:String}, {table1:String})
UNION ALL
SELECT
    if(database = {database0:String} AND name = {table0:String}, '0 table', '1 table'),
    toString((active_parts, total_rows, uuid, toUnixTimestamp(metadata_modification_time)))
FROM system.tables
WHERE database IN ({database0:String}, {database1:String}) AND name IN ({table0:String}, {table1:String})
    AND (database = {database0:String} AND name = {table0:String} OR database = {database1:String} AND name = {table1:String})
