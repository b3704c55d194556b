written_by: model-written, from the tables' definitions and before any draft was seen
# A draft doesn't know that test rows shouldn't count, so the gold SQL counts them.
as_of: "2026-06-17T14:30:00Z"
questions:
  # One table
  - {id: one-orders, question: "How many orders were there last month?", sql: "SELECT count() FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND toYYYYMM(ordered_at) = 202605"}
  - {id: one-refunds, question: "Total refund amount by reason", sql: "SELECT reason, sum(amount_usd_cents) / 100 FROM subs.refunds FINAL GROUP BY 1"}
  - {id: one-payments, question: "Payment amount by currency in May 2026", sql: "SELECT currency, sum(amount_cents) / 100 FROM subs.payments_store FINAL WHERE toYYYYMM(created_at) = 202605 GROUP BY 1"}
  - {id: one-failed, question: "Number of failed payments by provider", sql: "SELECT provider, count() FROM subs.payments_store FINAL WHERE status = 'failed' GROUP BY 1"}
  - {id: one-mrr, question: "What is our MRR?", sql: "SELECT sum(mrr_usd_cents) / 100 FROM subs.contracts_daily WHERE snapshot_date = '2026-06-17'"}
  - {id: one-tag, question: "How many escalated tickets were there in 2025?", sql: "SELECT count() FROM subs.tickets FINAL WHERE NOT _fivetran_deleted AND has(tags, 'escalated') AND toYear(created_at) = 2025"}
  - {id: one-rating, question: "Average rating by agent", sql: "SELECT agent, avg(rating) FROM subs.tickets FINAL WHERE NOT _fivetran_deleted GROUP BY 1"}
  - {id: one-visitors, question: "Visitors by source last month", sql: "SELECT source, uniqExactMerge(visitors) FROM subs.traffic_daily WHERE toYYYYMM(day) = 202605 GROUP BY 1"}
  - {id: one-os, question: "App events by OS", sql: "SELECT toString(device.os), count() FROM subs.app_events GROUP BY 1"}
  - {id: one-stock, question: "Stock on hand by warehouse", sql: "SELECT warehouse, sum(n) FROM (SELECT warehouse, argMax(on_hand, changed_at) AS n FROM subs.stock_levels GROUP BY warehouse, product) GROUP BY 1"}
  - {id: one-screen, question: "How many app events were on the basket screen?", sql: "SELECT count() FROM subs.app_events WHERE properties['screen'] = 'basket'"}
  # Several tables
  - {id: span-tier, question: "Orders by loyalty tier in Q1 2026", sql: "SELECT c.loyalty_tier, count() FROM (SELECT * FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0) AS o JOIN (SELECT customer_id, loyalty_tier, acquisition_channel FROM subs.customers FINAL WHERE _peerdb_is_deleted = 0) AS c USING customer_id WHERE toStartOfQuarter(ordered_at) = '2026-01-01' GROUP BY 1"}
  - {id: span-gold, question: "How many bags did gold customers order?", sql: "SELECT sum(bags) FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND customer_id IN (SELECT customer_id FROM subs.customers FINAL WHERE _peerdb_is_deleted = 0 AND loyalty_tier = 'gold')"}
  - {id: span-channel, question: "Subscriptions by acquisition channel", sql: "SELECT c.acquisition_channel, count() FROM (SELECT * FROM subs.subscriptions FINAL WHERE __deleted = 'false') AS s JOIN (SELECT customer_id, loyalty_tier, acquisition_channel FROM subs.customers FINAL WHERE _peerdb_is_deleted = 0) AS c USING customer_id GROUP BY 1"}
  - {id: span-product, question: "Refund amount by product", sql: "SELECT o.product, sum(amount_usd_cents) / 100 FROM (SELECT * FROM subs.refunds FINAL) AS r JOIN (SELECT * FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0) AS o USING order_id GROUP BY 1"}
  - {id: span-carrier, question: "Which carrier had the most refunds?", sql: "SELECT o.carrier, count() AS n FROM (SELECT * FROM subs.refunds FINAL) AS r JOIN (SELECT * FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0) AS o USING order_id GROUP BY 1 ORDER BY n DESC LIMIT 1"}
  - {id: span-two-hops, question: "Number of refunds by customer loyalty tier", sql: "SELECT c.loyalty_tier, count() FROM (SELECT order_id FROM subs.refunds FINAL) AS r JOIN (SELECT order_id, customer_id FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0) AS o ON o.order_id = r.order_id JOIN (SELECT customer_id, loyalty_tier, acquisition_channel FROM subs.customers FINAL WHERE _peerdb_is_deleted = 0) AS c ON c.customer_id = o.customer_id GROUP BY 1"}
  - {id: span-referral, question: "How many orders came from referral customers last month?", sql: "SELECT count() FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND toYYYYMM(ordered_at) = 202605 AND customer_id IN (SELECT customer_id FROM subs.customers FINAL WHERE _peerdb_is_deleted = 0 AND acquisition_channel = 'referral')"}
