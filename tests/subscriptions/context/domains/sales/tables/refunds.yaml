table: subs.refunds
description: One row per refund. An order has at most one.
grain: [refund_id]
time: refunded_at
dedupe_latest: ver
dimensions:
  - {name: country}
  - name: refund_reason
    expr: reason
    synonyms: [reason]
    values: {damaged: [broken], late: [], wrong_item: [wrong item], taste: []}
metrics:
  - {name: refunds, expr: count(), better: lower, synonyms: [refund count]}
  - {name: refund_amount, expr: sum(amount_usd_cents) / 100, unit: USD, better: lower, synonyms: [amount refunded, refund value]}
  - {name: average_refund, ratio: {numerator: refund_amount, denominator: refunds}, unit: USD}
