description: The server's own dashboards for one host, and the titles of their charts.
group: settings
one_host: true
sql: |
  SELECT dashboard, count() AS charts, arrayStringConcat(groupArray(title), '; ') AS titles
  FROM system.dashboards
  WHERE query NOT ILIKE '%clusterAllReplicas%'
    -- A chart of a log that the server doesn't keep could only show an error.
    AND has((SELECT groupArray(name) FROM system.tables WHERE database = 'system') || [''], extract(query, '\\w+_log'))
  GROUP BY dashboard
  ORDER BY dashboard
phrases:
  - dashboards [pages|available|charts]
