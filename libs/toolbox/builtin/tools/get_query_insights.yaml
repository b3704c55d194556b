description: A summary of the queries in a period, with their kinds, heaviest users and busiest tables.
group: insight
parameters:
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
phrases:
  - query insights|summary|stats|statistics|overview|workload|load|activity
  - workload [summary|overview]
  - how many queries ran|run|failed|executed
  - how many queries <lastHours>
  - queries many|number|count|total <lastHours>
