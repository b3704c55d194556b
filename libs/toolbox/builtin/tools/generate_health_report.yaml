description: Every health check with its status, including those that could not be made.
group: health
parameters:
  lastHours: {type: number, unit: hours, default: 1, min: 0.01, max: 720}
phrases:
  - health [report|run|generate|full|overall|status|summary|how|database|now|current]
  - healthcheck [run]
  - healthy [how|everything|database|now|right|currently]
  - everything ok|okay|fine|alright [now]
  - everything|cluster|server|clickhouse ok|good|well
  - cluster|server|clickhouse doing|looking|status how
  - cluster|server status|checkup
words: sanity check
says:
  - some: "The overall status is {status}."
