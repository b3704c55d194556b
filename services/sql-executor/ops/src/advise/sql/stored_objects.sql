-- One cell, of the largest of each kind.
SELECT toJSONString(groupArray(map('kind', kind, 'table', concat(database, '.', owner), 'name', object,
  'bytes', toString(size), 'expression', expression, 'feeds_view', toString(feeds_view)))) AS objects
FROM (
  SELECT * FROM (
    SELECT 'table' AS kind, database, name AS owner, '' AS object, ifNull(total_bytes, 0) AS size,
      '' AS expression, notEmpty(dependencies_table) AS feeds_view
    FROM system.tables
    WHERE engine LIKE '%MergeTree' AND comment NOT LIKE 'Plumbline format%'
    UNION ALL
    SELECT 'column', database, table, name, data_compressed_bytes, '', 0
    FROM system.columns
    WHERE NOT (is_in_partition_key OR is_in_sorting_key OR is_in_sampling_key) AND default_kind NOT IN ('ALIAS', 'EPHEMERAL')
      -- An engine's arguments, such as a version column, are read by merges.
      AND (database, table, name) GLOBAL NOT IN (SELECT database, name, arrayJoin(extractAll(engine_full, '\\w+')) FROM system.tables)
      AND (database, table) GLOBAL IN (SELECT database, name FROM system.tables WHERE engine LIKE '%MergeTree')
    UNION ALL
    SELECT 'index', database, table, name, data_compressed_bytes, expr, 0
    FROM system.data_skipping_indices
    UNION ALL
    SELECT 'projection', database, table, name, sum(bytes_on_disk), '', 0
    FROM system.projection_parts
    WHERE active
    GROUP BY database, table, name
  )
  WHERE database != 'system' AND NOT startsWith(owner, '.inner')
    AND database = {database:String} -- if given
  ORDER BY feeds_view DESC, size DESC
  LIMIT 700 BY kind
)
