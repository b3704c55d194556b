description: Compares recent query counts, failures, latency, reads, memory and writes with their usual levels.
group: health
parameters:
  lastHours: {type: number, unit: hours, default: 1, min: 0.01, max: 720}
  baselineHours:
    {type: number, default: 24, min: 0.05, max: 720, description: How far back the baseline reaches.}
phrases:
  - anomalies|anomaly [detect|find|spot|detection|run]
  - unusual|abnormal|anomalous [anything|something|activity|happening|happened|going]
  - anything|something weird|strange|odd|suspicious
  - spikes unusual|any|sudden [traffic|query]
