table: shop.orders
description: One row per order.
time: day
metrics:
  - {name: revenue, expr: sum(amount)}
