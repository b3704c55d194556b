SELECT concat(database, '.', name) AS full_name
FROM system.tables
WHERE lower(database) != 'information_schema' AND NOT startsWith(name, '.')
ORDER BY ngramDistanceCaseInsensitive(full_name, leftUTF8({near:String}, 1000)), full_name
LIMIT 500
