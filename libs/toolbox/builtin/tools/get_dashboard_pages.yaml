description: The server's own dashboards for one host, and the titles of their charts.
group: settings
sql: |
  SELECT dashboard, count() AS charts, arrayStringConcat(groupArray(title), '; ') AS titles
  FROM system.dashboards
  WHERE query NOT ILIKE '%clusterAllReplicas%'
  GROUP BY dashboard
  ORDER BY dashboard
phrases:
  - dashboards [pages|available|charts]
