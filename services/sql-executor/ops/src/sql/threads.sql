SELECT thread_name, query_id, count() AS threads, 'unavailable' AS stack
FROM system.stack_trace
WHERE query_id NOT LIKE {ownQueries:String}
  AND query_id = {queryId:String} -- if given
GROUP BY thread_name, query_id
ORDER BY query_id = '', threads DESC, thread_name
LIMIT {limit:UInt32}
