SELECT count() AS parts, formatReadableSize(sum(bytes_on_disk)) AS size
FROM system.parts
WHERE active AND concat(database, '.', table) = {table:String}
  AND partition_id = {partitionId:String} -- if given
HAVING parts > 0
