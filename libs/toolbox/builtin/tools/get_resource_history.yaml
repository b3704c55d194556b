description: The server's peak memory and average busy CPU cores, in about 48 steps over a period.
group: health
parameters:
  measure: {type: string, values: [peak_memory_bytes, cpu_cores], default: peak_memory_bytes, description: The one to draw.}
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since, 60 * toUInt32(ceil({lastHours:Float64} * 60 / 48)) AS seconds
  SELECT
    toDateTime(intDiv(toUInt32(event_time), seconds) * seconds, 'UTC') AS time_utc,
    max(CurrentMetric_MemoryTracking) AS peak_memory_bytes,
    -- Each sample counts what was used since the one before.
    round((sum(ProfileEvent_OSCPUVirtualTimeMicroseconds) - argMin(ProfileEvent_OSCPUVirtualTimeMicroseconds, event_time_microseconds))
      / nullIf(dateDiff('microsecond', min(event_time_microseconds), max(event_time_microseconds)), 0), 2) AS cpu_cores
  FROM system.metric_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
  GROUP BY time_utc
  ORDER BY time_utc
chart: {x: time_utc, y: measure}
phrases:
  - memory usage|use|consumption|peak|trend|chart|spike|spikes|high|creeping|growing <lastHours>
  - memory chart|trend|history
  - cpu usage|use|utilization|utilisation|load|peak|trend|chart|spike|spikes|high|busy|loaded <lastHours> => measure=cpu_cores
  - cpu chart|trend|history => measure=cpu_cores
words: usage peak time max maximum
says:
  - none: "No sample was logged {period}."
    some: "These are the server's memory and CPU {period}."
