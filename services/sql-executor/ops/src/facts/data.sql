-- # Data outside the system's own tables
SELECT
  uniqExact(database, table) AS tables,
  count() AS parts,
  sum(rows) AS stored_rows,
  sum(bytes_on_disk) AS disk_bytes
FROM system.parts
WHERE active AND database != 'system'
