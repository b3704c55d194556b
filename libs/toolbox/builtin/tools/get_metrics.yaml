description: The server's current gauges, or every gauge and counter whose name holds some text.
group: health
parameters:
  name: {type: string, default: "", description: "Part of a name, such as Memory."}
  limit: {type: integer, default: 100, min: 1, max: 500}
sql: |
  SELECT source, metric, value
  FROM (
    SELECT 'now' AS source, metric, toString(value) AS value FROM system.metrics
    UNION ALL SELECT 'since start', event, toString(value) FROM system.events
    UNION ALL SELECT 'sampled', metric, toString(value) FROM system.asynchronous_metrics -- if has system.asynchronous_metrics
    UNION ALL SELECT 'sampled', 'system.asynchronous_metrics', 'unavailable' -- if lacks system.asynchronous_metrics
  )
  WHERE if({name:String} = '',
    source = 'now' AND value != '0',
    positionCaseInsensitive(metric, {name:String}) > 0 OR value = 'unavailable')
  ORDER BY lower(metric) = lower({name:String}) DESC, source, metric
  LIMIT {limit:UInt32}
phrases:
  - metrics server|system|clickhouse|host|cluster|current|live [system]
  - memory metrics => name=Memory
  - merge metrics => name=Merge
  - metrics server|system|clickhouse <name>
