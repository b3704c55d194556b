table: subs.stock_levels
description: Bags of a product in a warehouse. A row is written when the level changes.
grain: [product, warehouse, changed_at]
time: changed_at
snapshot: {entity: [product, warehouse], kind: changes}
dimensions:
  - {name: product}
  - {name: warehouse, synonyms: [depot], values: {Newark: [], Hamburg: [], Leeds: []}}
metrics:
  - {name: stock, expr: sum(on_hand), unit: bags, synonyms: [inventory, stock on hand, stock level]}
