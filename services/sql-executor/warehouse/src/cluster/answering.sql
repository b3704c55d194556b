-- Each replica finds this very query among its own, and tells which user it runs as there.
SELECT _shard_num, min(user = currentUser())
FROM clusterAllReplicas({cluster}, system.processes)
WHERE initial_query_id = initialQueryID()
GROUP BY _shard_num
