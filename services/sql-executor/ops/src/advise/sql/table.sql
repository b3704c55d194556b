SELECT database, name, engine, engine_full, create_table_query, partition_key, sorting_key,
  primary_key, sampling_key, total_rows, total_bytes,
  -- One cell, so that a wide table isn't cut short by the limit on rows.
  (
    SELECT toJSONString(groupArray(map('name', name, 'type', type,
      'default_kind', default_kind, 'default_expression', default_expression,
      'data_compressed_bytes', toString(data_compressed_bytes))))
    FROM system.columns
    WHERE concat(database, '.', table) = {table:String} AND default_kind != 'EPHEMERAL'
  ) AS columns
FROM system.tables
WHERE concat(database, '.', name) = {table:String}
