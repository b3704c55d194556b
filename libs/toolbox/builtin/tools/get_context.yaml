description: Version, uptime, user, Keeper, memory pressure, changed settings and what this agent can do.
group: health
core: true
phrases:
  - version [clickhouse|server|running|run|using|use]
  - uptime
  - version and uptime
  - how long up|running server|clickhouse|host [been]
  - server|clickhouse|cluster|host info|information|overview|context|details
  - restart|restarted|rebooted last|when [server]
  - uptime version
words: same both host each
