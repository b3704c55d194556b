table: market.refunds
description: One row per refund, dated by when it was paid. An order has at most one.
grain: [refund_id]
time: refunded_at
columns:
  amount: What was paid back, in US dollars.
record: {names: [refund], key: refund_id, show: [refund_id, order_id, refunded_at, amount, reason]}
joins:
  - {name: order, table: market.orders, on: {order_id: order_id}}
dimensions:
  - {name: refund_id, identifier: true}
  - name: reason
    synonyms: [refund reason]
    values:
      damaged: [broken]
      wrong_item: [wrong item]
      late_delivery: [late delivery]
      changed_mind: [changed mind, change of mind]
      not_as_described: [not as described]
metrics:
  - {name: refunds, description: The number of refunds paid., expr: count(), better: lower, synonyms: [refund count]}
  - {name: refund_amount, description: Money paid back to buyers., expr: sum(amount), unit: USD, better: lower, synonyms: [refunded amount, amount refunded, refund value]}
  - name: refund_rate
    description: Money refunded in a period, as a share of that period's revenue.
    ratio: {numerator: refund_amount, denominator: market.orders.revenue}
    format: {style: percent}
    better: lower
