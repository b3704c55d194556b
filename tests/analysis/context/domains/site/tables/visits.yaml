table: shop.visits
description: One row for each visit.
time: at
rollups: [shop.visits_rollup]
dimensions: [{name: country}, {name: channel}]
metrics:
  - {name: takings, expr: sum(spent)}
