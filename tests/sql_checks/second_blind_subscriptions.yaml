# Model-written, without sight of the checks.
data: subscriptions
as_of: "2026-06-17T14:30:00Z"
cases:
  - question: "What was revenue in May 2026?"
    right: |
      SELECT sum(o.total_cents * fx.usd_rate) / 100 AS revenue
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.status != 'cancelled'
        AND o.ordered_at >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND o.ordered_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
    wrong: |
      SELECT sum(o.total_cents * fx.usd_rate) / 100 AS revenue
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.status != 'cancelled'
        AND o.ordered_at >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND o.ordered_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
    fault: join-multiplies
    why: "Joining rates on currency alone repeats each order for all 18 months."
  - question: "How much did we invoice each contract tier in April 2026?"
    right: |
      WITH tiers AS (SELECT DISTINCT account, tier FROM subs.contracts_daily)
      SELECT t.tier, sum(i.amount_usd_cents) / 100 AS invoiced
      FROM subs.invoices AS i FINAL
      JOIN tiers AS t ON t.account = i.account
      WHERE i.sign = 1 AND i.status != 'void' AND i.issued_on BETWEEN '2026-04-01' AND '2026-04-30'
      GROUP BY t.tier ORDER BY t.tier
    wrong: |
      WITH tiers AS (SELECT account, tier FROM subs.contracts_daily)
      SELECT t.tier, sum(i.amount_usd_cents) / 100 AS invoiced
      FROM subs.invoices AS i FINAL
      JOIN tiers AS t ON t.account = i.account
      WHERE i.sign = 1 AND i.status != 'void' AND i.issued_on BETWEEN '2026-04-01' AND '2026-04-30'
      GROUP BY t.tier ORDER BY t.tier
    fault: join-multiplies
    why: "Each invoice matches every daily snapshot of its account."
  - question: "How many subscriptions on each plan belong to customers who have placed a web order?"
    right: |
      SELECT plan, count() AS subscriptions
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND customer_id IN (SELECT customer_id FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test AND channel = 'web')
      GROUP BY plan ORDER BY plan
    wrong: |
      SELECT s.plan, count() AS subscriptions
      FROM subs.subscriptions AS s FINAL
      JOIN subs.orders AS o FINAL ON o.customer_id = s.customer_id
      WHERE s.__deleted = 'false' AND NOT s.is_test AND o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.channel = 'web'
      GROUP BY s.plan ORDER BY s.plan
    fault: join-multiplies
    why: "A subscription is counted once for each of its customer's web orders."
  - question: "For orders placed in March 2026, show the number of orders and the amount refunded on them by product."
    right: |
      WITH r AS (SELECT order_id, amount_usd_cents FROM subs.refunds FINAL WHERE is_deleted = 0)
      SELECT o.product, count() AS orders, sum(ifNull(r.amount_usd_cents, 0)) / 100 AS refunded
      FROM subs.orders AS o FINAL
      LEFT JOIN r ON r.order_id = o.order_id
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND toYYYYMM(o.ordered_at, 'America/New_York') = 202603
      GROUP BY o.product ORDER BY o.product
    wrong: |
      WITH r AS (SELECT order_id, amount_usd_cents FROM subs.refunds FINAL WHERE is_deleted = 0)
      SELECT o.product, count() AS orders, sum(ifNull(r.amount_usd_cents, 0)) / 100 AS refunded
      FROM subs.orders AS o FINAL
      INNER JOIN r ON r.order_id = o.order_id
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND toYYYYMM(o.ordered_at, 'America/New_York') = 202603
      GROUP BY o.product ORDER BY o.product
    fault: join-drops
    why: "The inner join leaves out every order with no refund."
  - question: "By acquisition channel, how many customers do we have and how many of them ever started a subscription?"
    right: |
      SELECT c.acquisition_channel, count() AS customers, count(s.subscription_id) AS subscribed
      FROM subs.customers AS c FINAL
      LEFT JOIN subs.subscriptions AS s FINAL ON s.customer_id = c.customer_id AND s.__deleted = 'false' AND NOT s.is_test
      WHERE c._peerdb_is_deleted = 0 AND NOT c.is_test
      GROUP BY c.acquisition_channel ORDER BY 1
    wrong: |
      SELECT c.acquisition_channel, count() AS customers, count(s.subscription_id) AS subscribed
      FROM subs.customers AS c FINAL
      LEFT JOIN subs.subscriptions AS s FINAL ON s.customer_id = c.customer_id
      WHERE c._peerdb_is_deleted = 0 AND NOT c.is_test AND s.__deleted = 'false' AND NOT s.is_test
      GROUP BY c.acquisition_channel ORDER BY 1
    fault: join-drops
    why: "Filtering the right table in WHERE drops customers with no subscription."
  - question: "What was revenue by sales channel in April 2026?"
    right: |
      SELECT o.channel, round(sum(o.total_cents * fx.usd_rate) / 100, 2) AS revenue
      FROM (SELECT * FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled') AS o
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE o.ordered_at >= toDateTime('2026-04-01 00:00:00', 'America/New_York') AND o.ordered_at < toDateTime('2026-05-01 00:00:00', 'America/New_York')
      GROUP BY o.channel ORDER BY revenue DESC
    wrong: |
      SELECT o.channel, round(sum(o.total_cents * fx.usd_rate) / 100, 2) AS revenue
      FROM (SELECT * FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled') AS o
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toDate(o.ordered_at, 'UTC')
      WHERE o.ordered_at >= toDateTime('2026-04-01 00:00:00', 'America/New_York') AND o.ordered_at < toDateTime('2026-05-01 00:00:00', 'America/New_York')
      GROUP BY o.channel ORDER BY revenue DESC
    fault: join-drops
    why: "Monthly rates are matched to the order's day, so only orders from the first of a month survive."
  - question: "How many orders were placed in May 2026?"
    right: |
      SELECT count() AS orders
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND ordered_at >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
    wrong: |
      SELECT count() AS orders
      FROM subs.orders
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND ordered_at >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
    fault: duplicates
    why: "Without FINAL, edited orders count once for each version."
  - question: "What is the payment failure rate for each provider?"
    right: |
      SELECT provider, countIf(status = 'failed') / count() AS failure_rate
      FROM subs.payments FINAL
      GROUP BY provider ORDER BY provider
    wrong: |
      SELECT provider, countIf(status = 'failed') / count() AS failure_rate
      FROM subs.payments
      GROUP BY provider ORDER BY provider
    fault: duplicates
    why: "Superseded pending and failed states count as extra payments."
  - question: "How much is outstanding on open invoices?"
    right: |
      SELECT sum(amount_usd_cents) / 100 AS outstanding
      FROM subs.invoices FINAL
      WHERE sign = 1 AND status = 'open'
    wrong: |
      SELECT sum(amount_usd_cents) / 100 AS outstanding
      FROM subs.invoices
      WHERE sign = 1 AND status = 'open'
    fault: duplicates
    why: "The cancelled open states of settled invoices are still summed."
  - question: "How many support tickets has each agent had?"
    right: |
      WITH t AS (SELECT ticket_id, agent FROM subs.tickets FINAL WHERE NOT _fivetran_deleted)
      SELECT agent, count(ticket_id) AS tickets FROM t GROUP BY agent ORDER BY agent
    wrong: |
      WITH t AS (SELECT ticket_id, agent FROM subs.tickets WHERE NOT _fivetran_deleted)
      SELECT agent, count(ticket_id) AS tickets FROM t GROUP BY agent ORDER BY agent
    fault: duplicates
    why: "Earlier synced versions of tickets are counted too."
  - question: "How many active subscriptions are there on each plan?"
    right: |
      SELECT plan, countIf(status = 'active') AS active
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
      GROUP BY plan ORDER BY plan
    wrong: |
      SELECT plan, countIf(status = 'active') AS active
      FROM subs.subscriptions FINAL
      WHERE NOT is_test
      GROUP BY plan ORDER BY plan
    fault: deleted-rows
    why: "Subscriptions whose last version is a Debezium delete are counted."
  - question: "How many tickets were opened on each topic from March through May 2026?"
    right: |
      SELECT topic, count() AS tickets
      FROM subs.tickets FINAL
      WHERE toDate(created_at, 'America/New_York') BETWEEN '2026-03-01' AND '2026-05-31' AND _fivetran_deleted = false
      GROUP BY topic ORDER BY topic
    wrong: |
      SELECT topic, count() AS tickets
      FROM subs.tickets FINAL
      WHERE toDate(created_at, 'America/New_York') BETWEEN '2026-03-01' AND '2026-05-31'
      GROUP BY topic ORDER BY topic
    fault: deleted-rows
    why: "Soft-deleted tickets are counted."
  - question: "How much have we refunded in total?"
    right: |
      SELECT sum(amount_usd_cents) / 100 AS refunded
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
    wrong: |
      SELECT sum(cents) / 100 AS refunded
      FROM (SELECT refund_id, argMax(amount_usd_cents, ver) AS cents FROM subs.refunds GROUP BY refund_id)
    fault: deleted-rows
    why: "The latest version is kept even when it is a delete."
  - question: "How many bags did we sell in Germany in calendar 2025?"
    right: |
      SELECT sum(bags) AS bags_sold
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status <> 'cancelled' AND ship_country = 'DE'
        AND toYear(ordered_at, 'America/New_York') = 2025
    wrong: |
      SELECT sum(bags) AS bags_sold
      FROM subs.orders FINAL
      WHERE NOT is_test AND status <> 'cancelled' AND ship_country = 'DE'
        AND toYear(ordered_at, 'America/New_York') = 2025
    fault: deleted-rows
    why: "Orders deleted at the source still add their bags."
  - question: "How many customers do we have in the UK?"
    right: |
      SELECT count() AS customers
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND country = 'GB'
    wrong: |
      SELECT count() AS customers
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND country = 'UK'
    fault: missing-value
    why: "The country code is GB, and UK matches nothing."
  - question: "How many subscriptions were cancelled because of price or having too much coffee?"
    right: |
      SELECT count() AS cancellations
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test AND cancelled_at IS NOT NULL
        AND cancel_reason IN ('price', 'too_much_coffee')
    wrong: |
      SELECT count() AS cancellations
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test AND cancelled_at IS NOT NULL
        AND cancel_reason IN ('too_expensive', 'too_much_coffee')
    fault: missing-value
    why: "No cancellation has the reason too_expensive, so only one of the two reasons counts."
  - question: "How many people used the app on iOS in May 2026?"
    right: |
      SELECT uniqExact(user_id) AS active_users
      FROM subs.app_events
      WHERE toString(device.os) = 'ios' AND event_time >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND event_time < toDateTime('2026-06-01 00:00:00', 'America/New_York')
    wrong: |
      SELECT uniqExact(user_id) AS active_users
      FROM subs.app_events
      WHERE toString(device.os) = 'iOS' AND event_time >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND event_time < toDateTime('2026-06-01 00:00:00', 'America/New_York')
    fault: missing-value
    why: "The platform is stored in lower case."
  - question: "How many customers signed up last quarter?"
    right: |
      SELECT count() AS signups
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND created_at >= toDateTime('2026-02-01 00:00:00', 'America/New_York') AND created_at < toDateTime('2026-05-01 00:00:00', 'America/New_York')
    wrong: |
      SELECT count() AS signups
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND created_at >= toDateTime('2026-01-01 00:00:00', 'America/New_York') AND created_at < toDateTime('2026-04-01 00:00:00', 'America/New_York')
    fault: wrong-period
    why: "It uses the calendar quarter, but the last fiscal quarter is February to April."
  - question: "How many emails did we send last week?"
    right: |
      SELECT sum(sent) AS emails_sent
      FROM subs.email_daily
      WHERE day BETWEEN 20260608 AND 20260614
    wrong: |
      SELECT sum(sent) AS emails_sent
      FROM subs.email_daily
      WHERE day BETWEEN 20260610 AND 20260616
    fault: wrong-period
    why: "It covers the last seven days instead of the previous Monday to Sunday."
  - question: "How many page views did the website get in May 2026?"
    right: |
      SELECT sum(page_views) AS views
      FROM subs.traffic_daily
      WHERE toStartOfMonth(day) = toDate('2026-05-01')
    wrong: |
      SELECT sum(page_views) AS views
      FROM subs.traffic_daily
      WHERE toMonth(day) = 5
    fault: wrong-period
    why: "May 2025 is included too."
  - question: "Which order or orders placed in May 2026 had the most bags?"
    right: |
      SELECT order_number, bags
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled' AND ordered_at >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
      ORDER BY bags DESC
      LIMIT 1 WITH TIES
    wrong: |
      SELECT order_number, bags
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled' AND ordered_at >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
      ORDER BY bags DESC
      LIMIT 1
    fault: tie-cut
    why: "Many orders share the maximum of six bags, and one is shown."
  - question: "Which office account has had a live contract for the most days?"
    right: |
      WITH d AS (SELECT account, uniqExact(snapshot_date) AS days FROM subs.contracts_daily GROUP BY account)
      SELECT account, days FROM d WHERE days = (SELECT max(days) FROM d) ORDER BY account
    wrong: |
      SELECT account, uniqExact(snapshot_date) AS days
      FROM subs.contracts_daily
      GROUP BY account ORDER BY days DESC LIMIT 1
    fault: tie-cut
    why: "Three accounts tie at 533 days."
  - question: "Which tickets opened from March through May 2026 got the lowest rating?"
    right: |
      SELECT ticket_id, rating
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted AND rating IS NOT NULL AND created_at >= toDateTime('2026-03-01 00:00:00', 'America/New_York') AND created_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
      ORDER BY rating ASC
      LIMIT 1 WITH TIES
    wrong: |
      SELECT ticket_id, rating
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted AND rating IS NOT NULL AND created_at >= toDateTime('2026-03-01 00:00:00', 'America/New_York') AND created_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
      ORDER BY rating ASC
      LIMIT 5
    fault: tie-cut
    why: "Dozens of tickets are rated 1, and the limit keeps five."
  - question: "How many bags of each product did we sell in May 2026?"
    right: |
      SELECT product, sumIf(bags, status != 'cancelled') AS bags_sold
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND ordered_at >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
      GROUP BY product ORDER BY product
    wrong: |
      SELECT product, sum(bags) AS bags_sold
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND ordered_at >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
      GROUP BY product ORDER BY product
    fault: bypasses-metric
    why: "The agreed bags_sold leaves out cancelled orders."
  - question: "What was the invoiced amount in calendar 2025?"
    right: |
      SELECT sum(amount_usd_cents) / 100 AS invoiced_amount
      FROM subs.invoices FINAL
      WHERE sign = 1 AND status != 'void' AND toYear(issued_on) = 2025
    wrong: |
      SELECT sum(amount_usd_cents) / 100 AS invoiced_amount
      FROM subs.invoices FINAL
      WHERE sign = 1 AND toYear(issued_on) = 2025
    fault: bypasses-metric
    why: "The agreed invoiced amount leaves out void invoices."
  - question: "How many new customers came from each acquisition channel in calendar 2025?"
    right: |
      SELECT acquisition_channel, count() AS new_customers
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND created_at >= toDateTime('2025-01-01 00:00:00', 'America/New_York') AND created_at < toDateTime('2026-01-01 00:00:00', 'America/New_York')
      GROUP BY acquisition_channel ORDER BY acquisition_channel
    wrong: |
      SELECT acquisition_channel, count() AS new_customers
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND created_at >= toDateTime('2025-01-01 00:00:00', 'America/New_York') AND created_at < toDateTime('2026-01-01 00:00:00', 'America/New_York')
      GROUP BY acquisition_channel ORDER BY acquisition_channel
    fault: bypasses-metric
    why: "Staff test accounts never count."
  - question: "What was the email open rate in April 2026?"
    right: |
      SELECT sum(opened) / sum(sent) AS open_rate
      FROM subs.email_daily
      WHERE YYYYMMDDToDate(day) >= '2026-04-01' AND YYYYMMDDToDate(day) < '2026-05-01'
    wrong: |
      SELECT avg(opened / sent) AS open_rate
      FROM subs.email_daily
      WHERE YYYYMMDDToDate(day) >= '2026-04-01' AND YYYYMMDDToDate(day) < '2026-05-01'
    fault: bypasses-metric
    why: "It averages row ratios instead of dividing total opens by total sends."
