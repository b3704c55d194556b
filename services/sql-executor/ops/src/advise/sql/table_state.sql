SELECT
  (SELECT uniqExact(partition_id) FROM system.parts
    WHERE active AND database = {database:String} AND table = {table:String}) AS partitions,
  (SELECT count() FROM system.mutations
    WHERE NOT is_done AND database = {database:String} AND table = {table:String}) AS mutations,
  (SELECT min(free_space) FROM system.disks WHERE name IN (
    SELECT disk_name FROM system.parts
    WHERE active AND database = {database:String} AND table = {table:String})) AS free_space
