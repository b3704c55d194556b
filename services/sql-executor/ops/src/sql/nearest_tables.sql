SELECT concat(database, '.', name) AS full_name
FROM system.tables
ORDER BY
  (name = {name:String} OR full_name = {name:String}) DESC,
  ngramDistanceCaseInsensitive(full_name, {name:String})
LIMIT 50
