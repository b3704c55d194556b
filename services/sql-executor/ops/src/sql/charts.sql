SELECT title, query
FROM system.dashboards
WHERE query NOT ILIKE '%clusterAllReplicas%'
  AND lower(dashboard) = lower({dashboard:String}) -- if given
ORDER BY dashboard != 'Overview', dashboard
