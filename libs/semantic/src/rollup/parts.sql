-- A part's name holds its partition, its first and last insert, and its latest mutation. A merge changes none of
-- these for the partition as a whole. Reading the names needs no right on `system`, and no row policy hides one.
SELECT
    toString(cityHash64(any(t.uuid), any(t.changed), sum(cityHash64(partition, first, mutation)))),
    toString(cityHash64(any(t.total_rows), sum(last))),
    -- A lightweight UPDATE adds a patch part, which only `system.tables` counts.
    sum(parts) = any(t.active_parts),
    any(t.has_expiring_column)
FROM (
    SELECT name[1] AS partition, min(toInt64(name[2])) AS first, max(toInt64(name[3])) AS last,
        max(toInt64OrZero(name[5])) AS mutation, count() AS parts
    FROM (SELECT DISTINCT splitByChar('_', part_name) AS name FROM mergeTreeIndex({database:String}, {table:String}))
    GROUP BY partition
) AS p
CROSS JOIN (
    SELECT uuid, metadata_modification_time AS changed, total_rows, active_parts,
        countSubstrings(create_table_query, ' TTL ') > countSubstrings(engine_full, ' TTL ')
            OR match(engine_full, ' TTL .* SET ') AS has_expiring_column
    FROM system.tables WHERE database = {database:String} AND name = {table:String}
) AS t
