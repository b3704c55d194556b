description: Two hosts side by side, with their version, load, data, queries and changed settings.
group: insight
one_host: true
parameters:
  hostId1: {type: host, required: true}
  hostId2: {type: host, required: true}
  lastHours: {type: number, unit: hours, default: 1, min: 0.01, max: 2160}
phrases:
  - compare|comparison|vs|versus|difference|diff [and|between|against|vs|versus]
  - busier|slower|differ|differs|same|heavier|imbalance|imbalanced|balanced|evenly [than|and|between|versus|vs]
words: disk usage query load memory cpu version settings size data traffic
