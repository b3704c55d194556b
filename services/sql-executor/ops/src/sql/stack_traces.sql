SELECT
  thread_name,
  query_id,
  count() AS threads,
  arrayStringConcat(arrayMap(address -> coalesce(nullIf(leftUTF8(demangle(addressToSymbol(address)), 100), ''), '?'), arraySlice(trace, 1, 12)), ' < ') AS stack
FROM system.stack_trace
WHERE query_id NOT LIKE {ownQueries:String}
  AND query_id = {queryId:String} -- if given
GROUP BY thread_name, query_id, trace
ORDER BY query_id = '', threads DESC, thread_name
LIMIT {limit:UInt32}
