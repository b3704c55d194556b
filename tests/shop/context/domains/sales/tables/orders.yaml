table: shop.orders
description: One row per order.
grain: [order_id]
time: ordered_at
freshness: 2d
dimensions: [{name: country}]
metrics:
  - {name: revenue, expr: sum(total), unit: USD, format: {decimals: 2}}
