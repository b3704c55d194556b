SELECT count() AS runs, leftUTF8(any(query), 4000) AS statement
FROM system.query_log
WHERE event_date >= today() - {days:UInt32} AND type = 'QueryFinish' AND query_kind = 'Select'
  AND arrayExists(name -> replaceAll(name, '`', '') = concat({database:String}, '.', {table:String}), tables)
  AND initial_query_id NOT LIKE {ownQueries:String}
GROUP BY normalized_query_hash
ORDER BY runs DESC
LIMIT 100
