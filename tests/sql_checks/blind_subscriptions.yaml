# Model-written and model-labelled, without sight of the checks.
data: subscriptions
as_of: "2026-06-17T14:30:00Z"
cases:
  - question: "What was our revenue in May?"
    right: |
      SELECT round(sum(o.total_cents * fx.usd_rate) / 100, 2) AS revenue
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.status != 'cancelled'
        AND toYYYYMM(o.ordered_at, 'America/New_York') = 202605
    wrong: |
      SELECT round(sum(o.total_cents * fx.usd_rate) / 100, 2) AS revenue
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.status != 'cancelled'
        AND toYYYYMM(o.ordered_at, 'America/New_York') = 202605
    fault: join_multiplies
    why: "The rates are joined on currency alone, so each order repeats for every month's rate."
  - question: "How many orders did we get last month by acquisition channel?"
    right: |
      WITH c AS (SELECT customer_id, acquisition_channel FROM subs.customers FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test)
      SELECT c.acquisition_channel, count() AS orders
      FROM subs.orders AS o FINAL LEFT JOIN c ON c.customer_id = o.customer_id
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test
        AND o.ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND o.ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    wrong: |
      WITH c AS (SELECT customer_id, acquisition_channel FROM subs.customers WHERE _peerdb_is_deleted = 0 AND NOT is_test)
      SELECT c.acquisition_channel, count() AS orders
      FROM subs.orders AS o FINAL LEFT JOIN c ON c.customer_id = o.customer_id
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test
        AND o.ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND o.ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    fault: join_multiplies
    why: "Customers is joined without FINAL, so the orders of upgraded customers count twice."
  - question: "How much did we invoice in May, by contract tier?"
    right: |
      SELECT c.tier, sum(i.amount_usd_cents) / 100 AS invoiced_amount
      FROM subs.invoices AS i FINAL
      JOIN subs.contracts_daily AS c ON c.account = i.account AND c.snapshot_date = i.issued_on
      WHERE i.sign = 1 AND i.status != 'void' AND i.issued_on BETWEEN '2026-05-01' AND '2026-05-31'
      GROUP BY c.tier ORDER BY c.tier
    wrong: |
      SELECT c.tier, sum(i.amount_usd_cents) / 100 AS invoiced_amount
      FROM subs.invoices AS i FINAL
      JOIN subs.contracts_daily AS c ON c.account = i.account
      WHERE i.sign = 1 AND i.status != 'void' AND i.issued_on BETWEEN '2026-05-01' AND '2026-05-31'
      GROUP BY c.tier ORDER BY c.tier
    fault: join_multiplies
    why: "Each invoice is joined to every daily snapshot of its account."
  - question: "For each product, how many orders were placed in April and how many of them were refunded?"
    right: |
      SELECT o.product, count() AS orders, count(r.refund_id) AS refunded
      FROM subs.orders AS o FINAL
      LEFT JOIN (SELECT order_id, refund_id FROM subs.refunds FINAL WHERE is_deleted = 0) AS r ON r.order_id = o.order_id
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND toStartOfMonth(o.ordered_at, 'America/New_York') = '2026-04-01'
      GROUP BY o.product ORDER BY o.product
    wrong: |
      SELECT o.product, count() AS orders, count(r.refund_id) AS refunded
      FROM subs.orders AS o FINAL
      JOIN (SELECT order_id, refund_id FROM subs.refunds FINAL WHERE is_deleted = 0) AS r ON r.order_id = o.order_id
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND toStartOfMonth(o.ordered_at, 'America/New_York') = '2026-04-01'
      GROUP BY o.product ORDER BY o.product
    fault: join_drops
    why: "The inner join keeps only refunded orders, so the order count is too low."
  - question: "What was revenue by sales channel in March?"
    right: |
      WITH kept AS (
        SELECT channel, currency, total_cents, toStartOfMonth(ordered_at, 'UTC') AS rate_month
        FROM subs.orders FINAL
        WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status <> 'cancelled'
          AND toDate(ordered_at, 'America/New_York') BETWEEN '2026-03-01' AND '2026-03-31'
      )
      SELECT channel, round(sum(total_cents * usd_rate) / 100, 2) AS revenue
      FROM kept JOIN subs.fx_rates f ON f.currency = kept.currency AND f.month = kept.rate_month
      GROUP BY channel ORDER BY channel
    wrong: |
      SELECT o.channel, round(sum(o.total_cents * f.usd_rate) / 100, 2) AS revenue
      FROM subs.orders o FINAL
      JOIN subs.fx_rates f ON f.currency = o.currency AND f.month = toDate(o.ordered_at)
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.status <> 'cancelled'
        AND toDate(o.ordered_at, 'America/New_York') BETWEEN '2026-03-01' AND '2026-03-31'
      GROUP BY o.channel ORDER BY o.channel
    fault: join_drops
    why: "The monthly rate is matched to the order's day, so only orders on the first of a month survive."
  - question: "How many customers signed up in May in each country, and how many of them have a subscription?"
    right: |
      SELECT country, count() AS new_customers,
        countIf(customer_id IN (SELECT customer_id FROM subs.subscriptions FINAL WHERE __deleted = 'false' AND NOT is_test)) AS subscribed
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toYYYYMM(created_at, 'America/New_York') = 202605
      GROUP BY country ORDER BY country
    wrong: |
      SELECT c.country, count() AS new_customers, count(s.subscription_id) AS subscribed
      FROM subs.customers AS c FINAL
      LEFT JOIN subs.subscriptions AS s FINAL ON s.customer_id = c.customer_id
      WHERE c._peerdb_is_deleted = 0 AND NOT c.is_test AND s.__deleted = 'false' AND NOT s.is_test
        AND toYYYYMM(c.created_at, 'America/New_York') = 202605
      GROUP BY c.country ORDER BY c.country
    fault: join_drops
    why: "The WHERE on subscriptions undoes the left join, so customers without one are lost."
  - question: "How many orders did we get last week?"
    right: |
      SELECT count() AS orders
      FROM (
        SELECT order_id, argMax(ordered_at, _peerdb_version) AS placed, argMax(is_test, _peerdb_version) AS test, argMax(_peerdb_is_deleted, _peerdb_version) AS gone
        FROM subs.orders GROUP BY order_id
      )
      WHERE gone = 0 AND NOT test AND toMonday(placed, 'America/New_York') = '2026-06-08'
    wrong: |
      SELECT count() AS orders FROM subs.orders
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toMonday(ordered_at, 'America/New_York') = '2026-06-08'
    fault: duplicates
    why: "Without FINAL, old versions of orders are counted."
  - question: "What was the payment failure rate by provider in May?"
    right: |
      SELECT provider, countIf(status = 'failed') / count() AS failure_rate
      FROM subs.payments FINAL
      WHERE created_at >= '2026-05-01 04:00:00' AND created_at < '2026-06-01 04:00:00'
      GROUP BY provider ORDER BY provider
    wrong: |
      SELECT provider, countIf(status = 'failed') / count() AS failure_rate
      FROM subs.payments
      WHERE created_at >= '2026-05-01 04:00:00' AND created_at < '2026-06-01 04:00:00'
      GROUP BY provider ORDER BY provider
    fault: duplicates
    why: "Without FINAL, pending and retried states of a payment count as further payments."
  - question: "How much is outstanding on open invoices?"
    right: |
      SELECT sum(amount_usd_cents) / 100 AS outstanding FROM subs.invoices FINAL WHERE sign = 1 AND status = 'open'
    wrong: |
      SELECT sum(amount_usd_cents) / 100 AS outstanding FROM subs.invoices WHERE sign = 1 AND status = 'open'
    fault: duplicates
    why: "Without FINAL, the superseded open states of settled invoices are added in."
  - question: "How many tickets were opened last month, by topic?"
    right: |
      SELECT topic, count(*) AS tickets FROM subs.tickets FINAL
      WHERE _fivetran_deleted = false AND toStartOfMonth(toTimeZone(created_at, 'America/New_York')) = toDate('2026-05-01')
      GROUP BY topic ORDER BY tickets DESC
    wrong: |
      SELECT topic, count(*) AS tickets FROM subs.tickets FINAL
      WHERE toStartOfMonth(toTimeZone(created_at, 'America/New_York')) = toDate('2026-05-01')
      GROUP BY topic ORDER BY tickets DESC
    fault: deleted_rows
    why: "Tickets that Fivetran marked as deleted are counted."
  - question: "How many active subscriptions do we have on each plan?"
    right: |
      SELECT plan, count() AS subscriptions FROM subs.subscriptions FINAL
      WHERE __deleted != 'true' AND NOT is_test AND status = 'active' GROUP BY plan ORDER BY plan
    wrong: |
      WITH latest AS (SELECT subscription_id, plan, status, is_test FROM subs.subscriptions ORDER BY __source_ts_ms DESC LIMIT 1 BY subscription_id)
      SELECT plan, count() AS subscriptions FROM latest WHERE NOT is_test AND status = 'active' GROUP BY plan ORDER BY plan
    fault: deleted_rows
    why: "Subscriptions whose latest version is a Debezium delete are counted."
  - question: "How much did we refund in May?"
    right: |
      SELECT sum(cents) / 100 AS refund_amount
      FROM (
        SELECT refund_id, argMax(amount_usd_cents, ver) AS cents FROM subs.refunds
        WHERE toYYYYMM(refunded_at, 'America/New_York') = 202605
        GROUP BY refund_id HAVING argMax(is_deleted, ver) = 0
      )
    wrong: |
      SELECT sum(cents) / 100 AS refund_amount
      FROM (
        SELECT refund_id, argMax(amount_usd_cents, ver) AS cents FROM subs.refunds
        WHERE is_deleted = 0 AND toYYYYMM(refunded_at, 'America/New_York') = 202605
        GROUP BY refund_id
      )
    fault: deleted_rows
    why: "Delete markers are filtered before the latest version is picked, so withdrawn refunds come back."
  - question: "How many bags of Decaf did we sell in April?"
    right: |
      SELECT sumIf(bags, status != 'cancelled') AS bags_sold FROM subs.orders FINAL
      WHERE NOT _peerdb_is_deleted AND NOT is_test AND product = 'Decaf'
        AND ordered_at >= toDateTime('2026-04-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-05-01 00:00:00', 'America/New_York')
    wrong: |
      SELECT sumIf(bags, status != 'cancelled') AS bags_sold FROM subs.orders FINAL
      WHERE NOT is_test AND product = 'Decaf'
        AND ordered_at >= toDateTime('2026-04-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-05-01 00:00:00', 'America/New_York')
    fault: deleted_rows
    why: "FINAL keeps the delete markers of orders, and nothing filters them out."
  - question: "How many of May's orders were canceled?"
    right: |
      SELECT count() AS cancelled_orders FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status = 'cancelled' AND toYYYYMM(ordered_at, 'America/New_York') = 202605
    wrong: |
      SELECT count() AS cancelled_orders FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status = 'canceled' AND toYYYYMM(ordered_at, 'America/New_York') = 202605
    fault: missing_value
    why: "The status is spelled cancelled, so 'canceled' matches nothing."
  - question: "How many emails did the newsletter and win-back campaigns send together in May?"
    right: |
      SELECT sum(sent) AS emails_sent FROM subs.email_daily
      WHERE campaign IN ('newsletter', 'winback') AND day BETWEEN 20260501 AND 20260531
    wrong: |
      SELECT sum(sent) AS emails_sent FROM subs.email_daily
      WHERE campaign IN ('newsletter', 'win-back') AND day BETWEEN 20260501 AND 20260531
    fault: missing_value
    why: "The campaign is stored as winback, so only the newsletter is counted."
  - question: "How many active app users were on iOS last month?"
    right: |
      SELECT count(DISTINCT user_id) AS active_users FROM subs.app_events
      WHERE toString(device.os) = 'ios' AND toDate(event_time, 'America/New_York') >= '2026-05-01' AND toDate(event_time, 'America/New_York') < '2026-06-01'
    wrong: |
      SELECT count(DISTINCT user_id) AS active_users FROM subs.app_events
      WHERE toString(device.os) = 'iOS' AND toDate(event_time, 'America/New_York') >= '2026-05-01' AND toDate(event_time, 'America/New_York') < '2026-06-01'
    fault: missing_value
    why: "The platform is stored as ios, in lower case."
  - question: "How many app events were there yesterday?"
    right: |
      SELECT count() AS app_events FROM subs.app_events WHERE toDate(event_time, 'America/New_York') = toDate('2026-06-17') - 1
    wrong: |
      SELECT count() AS app_events FROM subs.app_events WHERE event_date = toDate('2026-06-17') - 1
    fault: period
    why: "event_date is the UTC day, but yesterday is a New York day."
  - question: "How many page views did the website get last quarter?"
    right: |
      SELECT sum(page_views) FROM subs.traffic_daily WHERE day >= '2026-02-01' AND day < '2026-05-01'
    wrong: |
      SELECT sum(page_views) FROM subs.traffic_daily WHERE toYear(day) = 2026 AND toQuarter(day) = 1
    fault: period
    why: "It uses January to March, but the last fiscal quarter is February to April."
  - question: "How many new subscriptions started last week?"
    right: |
      WITH toDateTime('2026-06-15 00:00:00', 'America/New_York') AS monday
      SELECT count() AS new_subscriptions FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test AND started_at >= monday - INTERVAL 7 DAY AND started_at < monday
    wrong: |
      WITH toDateTime('2026-06-17 00:00:00', 'America/New_York') AS midnight
      SELECT count() AS new_subscriptions FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test AND started_at >= midnight - INTERVAL 7 DAY AND started_at < midnight
    fault: period
    why: "It takes the seven days before today and not Monday 8 to Sunday 14 June."
  - question: "How many parcels did each carrier ship in May?"
    right: |
      SELECT carrier, count() AS parcels FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND shipped_at >= toDateTime('2026-05-01', 'America/New_York') AND shipped_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY carrier ORDER BY carrier
    wrong: |
      SELECT carrier, count() AS parcels FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND shipped_at IS NOT NULL
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY carrier ORDER BY carrier
    fault: period
    why: "It selects by the day of the order, but parcels count on the day they were shipped."
  - question: "Which customer placed the most orders in May?"
    right: |
      WITH per_customer AS (
        SELECT customer_id, count() AS orders FROM subs.orders FINAL
        WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toYYYYMM(ordered_at, 'America/New_York') = 202605
        GROUP BY customer_id
      )
      SELECT customer_id, orders FROM per_customer WHERE orders = (SELECT max(orders) FROM per_customer) ORDER BY customer_id
    wrong: |
      SELECT customer_id, count() AS orders FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toYYYYMM(ordered_at, 'America/New_York') = 202605
      GROUP BY customer_id ORDER BY orders DESC LIMIT 1
    fault: tie
    why: "Three customers placed four orders each, and LIMIT 1 shows one."
  - question: "Who were the top 3 agents by tickets solved last week?"
    right: |
      SELECT agent, count() AS solved FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted AND toDate(solved_at, 'America/New_York') BETWEEN '2026-06-08' AND '2026-06-14'
      GROUP BY agent ORDER BY solved DESC LIMIT 3 WITH TIES
    wrong: |
      SELECT agent, count() AS solved FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted AND toDate(solved_at, 'America/New_York') BETWEEN '2026-06-08' AND '2026-06-14'
      GROUP BY agent ORDER BY count() DESC LIMIT 3
    fault: tie
    why: "Two agents share third place with seven tickets, and LIMIT 3 cuts one."
  - question: "Which three countries have had the most refunds this month?"
    right: |
      SELECT country, refunds
      FROM (
        SELECT country, count() AS refunds, rank() OVER (ORDER BY count() DESC) AS place
        FROM subs.refunds FINAL
        WHERE is_deleted = 0 AND refunded_at >= toDateTime('2026-06-01', 'America/New_York')
        GROUP BY country
      )
      WHERE place <= 3 ORDER BY refunds DESC, country
    wrong: |
      WITH by_country AS (
        SELECT country, count() AS refunds FROM subs.refunds FINAL
        WHERE is_deleted = 0 AND refunded_at >= toDateTime('2026-06-01', 'America/New_York')
        GROUP BY country
      )
      SELECT country, refunds FROM by_country ORDER BY 2 DESC LIMIT 3
    fault: tie
    why: "Two countries share third place with four refunds, and LIMIT 3 cuts one."
  - question: "What was revenue from Europe in April?"
    right: |
      SELECT round(sum(o.total_cents / 100 * r.usd_rate), 2) AS revenue
      FROM (SELECT * FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test) o
      LEFT JOIN subs.fx_rates r ON r.currency = o.currency AND r.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE o.status != 'cancelled' AND o.ship_country IN ('DE', 'GB', 'FR', 'IT', 'NO', 'SE')
        AND toYYYYMM(o.ordered_at, 'America/New_York') = 202604
    wrong: |
      SELECT round(sum(total_cents) / 100, 2) AS revenue FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled' AND ship_country IN ('DE', 'GB', 'FR', 'IT', 'NO', 'SE')
        AND toYYYYMM(ordered_at, 'America/New_York') = 202604
    fault: metric
    why: "It adds up cents of different currencies without converting them to dollars."
  - question: "What was the email open rate last month?"
    right: |
      SELECT sum(opened) / sum(sent) AS open_rate FROM subs.email_daily WHERE toStartOfMonth(YYYYMMDDToDate(day)) = '2026-05-01'
    wrong: |
      SELECT avg(opened / sent) AS open_rate FROM subs.email_daily WHERE intDiv(day, 100) = 202605
    fault: metric
    why: "It averages the rates of rows, where the agreed metric divides all opens by all sends."
  - question: "What was MRR at the end of May?"
    right: |
      SELECT sum(mrr_usd_cents) / 100 AS mrr FROM subs.contracts_daily WHERE snapshot_date = '2026-05-31'
    wrong: |
      SELECT sum(mrr_usd_cents) / 100 AS mrr FROM subs.contracts_daily WHERE toYYYYMM(snapshot_date) = 202605
    fault: metric
    why: "It adds up every daily snapshot of May, where MRR is the state on the last day."
  - question: "How many paying customers did we have in May?"
    right: |
      SELECT uniqExact(customer_id) AS buyers FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND is_test = false AND status IN ('processing', 'shipped', 'delivered')
        AND toStartOfMonth(ordered_at, 'America/New_York') = '2026-05-01'
    wrong: |
      SELECT count(DISTINCT customer_id) AS buyers FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND is_test = false
        AND toStartOfMonth(ordered_at, 'America/New_York') = '2026-05-01'
    fault: metric
    why: "Customers whose only orders were cancelled are counted, which the agreed metric leaves out."
