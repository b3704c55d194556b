-- # Queries of each kind
WITH now() - {lastHours:Float64} * 3600 AS since
SELECT if(query_kind = '', 'not parsed', query_kind) AS item, count() AS value
FROM system.query_log
WHERE event_date >= toDate(since) AND event_time > since
  AND type != 'QueryStart' AND is_initial_query AND query_id NOT LIKE {ownQueries:String}
GROUP BY item ORDER BY value DESC, item

-- # Query time of the top users, in ms
WITH now() - {lastHours:Float64} * 3600 AS since
SELECT if(user = '', 'the server itself', user) AS item, sum(query_duration_ms) AS value
FROM system.query_log
WHERE event_date >= toDate(since) AND event_time > since
  AND type != 'QueryStart' AND is_initial_query AND query_id NOT LIKE {ownQueries:String}
GROUP BY item ORDER BY value DESC, item LIMIT 5

-- # Queries on the top tables
WITH now() - {lastHours:Float64} * 3600 AS since
SELECT arrayJoin(tables) AS item, count() AS value
FROM system.query_log
WHERE event_date >= toDate(since) AND event_time > since
  AND type != 'QueryStart' AND is_initial_query AND query_id NOT LIKE {ownQueries:String}
GROUP BY item ORDER BY value DESC, item LIMIT 5

-- # Failures of the top kinds
WITH now() - {lastHours:Float64} * 3600 AS since
SELECT errorCodeToName(exception_code) AS item, count() AS value
FROM system.query_log
WHERE event_date >= toDate(since) AND event_time > since
  AND type != 'QueryStart' AND is_initial_query AND query_id NOT LIKE {ownQueries:String}
  AND exception_code != 0
GROUP BY item ORDER BY value DESC, item LIMIT 5
