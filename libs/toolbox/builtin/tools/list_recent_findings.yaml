description: Findings recorded in a period, newest first, for every host unless hostId is given.
group: findings
one_host: true
parameters:
  severity: {type: string, values: [info, warning, critical]}
  lastHours: {type: number, unit: hours, default: 168, min: 0.01, max: 720}
  limit: {type: integer, default: 20, min: 1, max: 500}
phrases:
  - findings [last|latest|recorded]
  - critical findings [last|latest|recorded] => severity=critical
  - warning findings [last|latest|recorded] => severity=warning
