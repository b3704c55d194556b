table: club.orders
description: One row per order.
grain: [order_id]
time: created_at
dimensions:
  - {name: country, values: {US: [], DE: [Germany]}}
  - {name: status}
  - {name: customer}
metrics:
  - {name: revenue, expr: sum(amount)}
  - {name: orders, expr: count()}
  - {name: average_order_value, ratio: {numerator: revenue, denominator: orders}}
