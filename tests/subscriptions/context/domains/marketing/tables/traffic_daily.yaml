table: subs.traffic_daily
description: Website traffic by source and New York day.
grain: [day, source]
time: day
dimensions:
  - {name: source, synonyms: [traffic source], values: {google: [], direct: [], instagram: []}}
metrics:
  - {name: page_views, expr: sum(page_views), better: higher, synonyms: [pageviews]}
  - {name: visitors, description: Distinct visitors., expr: uniqExactMerge(visitors), better: higher, synonyms: [unique visitors, website visitors]}
  - {name: page_load_time, description: Average time to load a page., expr: avgMerge(load_ms), unit: ms, better: lower, synonyms: [load time]}
