SELECT concat(database, '.', table) AS subject, count() AS parts, uniqExact(partition_id) AS partitions,
  intDiv(sum(rows), partitions) AS rows_each, if(rows_each < 10000, partitions, 0) AS small_partitions
FROM system.parts
WHERE active AND database != 'system'
GROUP BY database, table
ORDER BY partitions DESC
LIMIT 50
