WITH (SELECT toUInt64(value) FROM system.merge_tree_settings WHERE name = 'parts_to_delay_insert') AS server_delay,
  (SELECT toUInt64(value) FROM system.merge_tree_settings WHERE name = 'parts_to_throw_insert') AS server_throw
SELECT concat(database, '.', table) AS subject, partition, parts,
  coalesce(own_delay, server_delay) AS delay_at, coalesce(own_throw, server_throw) AS reject_at,
  -- The server waives both limits for a partition of large parts.
  if(part_bytes < 1073741824 AND parts > 1, parts / greatest(least(delay_at, reject_at), 1), 0) AS share_of_limit,
  if(part_bytes < 10485760, parts, 0) AS small_parts, formatReadableSize(part_bytes) AS part_size
FROM (
  SELECT database, table, partition, count() AS parts, avg(bytes_on_disk) AS part_bytes
  FROM system.parts
  WHERE active
  GROUP BY database, table, partition
  ORDER BY parts DESC
  LIMIT 1 BY database, table
) AS fullest
LEFT JOIN (
  SELECT database, name AS table,
    toUInt64OrNull(extract(engine_full, '\\bparts_to_delay_insert = \'?(\\d+)')) AS own_delay,
    toUInt64OrNull(extract(engine_full, '\\bparts_to_throw_insert = \'?(\\d+)')) AS own_throw
  FROM system.tables
  WHERE engine LIKE '%MergeTree'
) AS limits USING (database, table)
ORDER BY share_of_limit DESC, parts DESC
LIMIT 50
