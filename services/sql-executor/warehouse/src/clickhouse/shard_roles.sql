-- A function inside view() is evaluated on each shard, and anywhere else only on the first server.
-- Under an interserver secret a shard has no authenticated user. The view has no rows, so the
-- join ends without reading the table.
SELECT 1 FROM {table} AS stored
INNER JOIN view(
    SELECT 1 AS one
    WHERE throwIf(
        materialize(authenticatedUser()) NOT IN ('', currentUser())
            OR NOT hasAll([{roles}], materialize(currentRoles())),
        'The shard has other rights.'
    )
) AS shard ON toUInt8(rand() % 2) = shard.one
