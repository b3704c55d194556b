description: Query load, latency and failures in a period, against an earlier one of the same length.
group: insight
parameters:
  lastHours: {type: number, unit: hours, default: 1, min: 0.01, max: 720, description: Each period's length.}
  endedHoursAgo: {type: number, default: 0, min: 0, max: 2160, description: When the later period ended.}
  earlierByHours: {type: number, min: 0.01, max: 2160, description: "24 for the same time a day before. Default: lastHours."}
phrases:
  - compare <lastHours> previous|before|prior [period|one|query|queries|load|performance|against|vs|versus]
  - compare <lastHours> previous|prior hour [query|load|performance|against|vs|versus] => lastHours=1
  - compare <lastHours> previous|prior day [query|load|performance|against|vs|versus] => lastHours=24
  - compare <lastHours> previous|prior week [query|load|performance|against|vs|versus] => lastHours=168
