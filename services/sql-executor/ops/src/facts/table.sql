-- # Table
SELECT
  {table:String} AS table_name,
  engine,
  partition_key,
  sorting_key,
  primary_key,
  storage_policy,
  total_rows AS stored_rows
FROM system.tables
WHERE database = {database:String} AND name = {name:String}

-- # Parts
SELECT
  count() AS parts,
  uniqExact(partition_id) AS partitions,
  sum(bytes_on_disk) AS disk_bytes,
  formatReadableSize(disk_bytes) AS size,
  round(sum(data_uncompressed_bytes) / nullIf(sum(data_compressed_bytes), 0), 2) AS compression_ratio,
  max(modification_time) AS last_written
FROM system.parts
WHERE active AND database = {database:String} AND table = {name:String}
HAVING parts > 0

-- # Compressed bytes of the top columns, in wide parts
SELECT concat(name, ' ', type) AS item, data_compressed_bytes AS value
FROM system.columns
WHERE database = {database:String} AND table = {name:String} AND data_compressed_bytes > 0
ORDER BY value DESC, item LIMIT 10

-- # Skip indexes
SELECT name AS item, concat(type, ' on ', expr) AS value
FROM system.data_skipping_indices
WHERE database = {database:String} AND table = {name:String}
ORDER BY item

-- # Use
WITH now() - {lastHours:Float64} * 3600 AS since
SELECT
  since AS after,
  countIf(query_kind = 'Select') AS selects,
  countIf(query_kind = 'Insert') AS inserts,
  countIf(exception_code != 0) AS failed,
  quantileExactOrNullIf(0.95)(query_duration_ms, query_kind = 'Select') AS p95_select_ms
FROM system.query_log
WHERE event_date >= toDate(since) AND event_time > since
  AND type != 'QueryStart' AND is_initial_query AND query_id NOT LIKE {ownQueries:String}
  AND has(tables, {table:String})
