WITH concat({database:String}, '.', {table:String}) AS full_name
SELECT query_kind, count() AS runs, max(event_time) AS latest,
  arrayStringConcat(topK(3)(user), ', ') AS users, leftUTF8(argMax(query, event_time), 200) AS statement
FROM system.query_log
WHERE event_date >= today() - {days:UInt32} AND type = 'QueryFinish'
  AND arrayExists(name -> replaceAll(name, '`', '') = full_name, tables)
  AND query_kind IN ('Select', 'Insert')
  -- The log lists the columns that are read, not those that are written.
  AND (arrayExists(name -> replaceAll(name, '`', '') = concat(full_name, '.', {column:String}), columns)
    OR query_kind = 'Insert' AND has(extractAll(extract(query, '^[^(]*\\(([^)]*)'), '[\\w.]+'), {column:String}))
  AND initial_query_id NOT LIKE {ownQueries:String}
GROUP BY query_kind, normalized_query_hash
ORDER BY runs DESC
LIMIT 20
