# Model-written and model-labelled, by the author of the checks, before the checks were designed.
# Each question has a right query and a subtly wrong one. `fault` is the kind of mistake, and `why` explains it.
data: subscriptions
as_of: "2026-06-17T14:30:00Z"
cases:
  - question: What was revenue in May 2026?
    right: |
      WITH live AS (SELECT * FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test)
      SELECT round(sum(l.total_cents * r.usd_rate) / 100, 2) AS revenue_usd
      FROM live l JOIN subs.fx_rates r ON r.currency = l.currency AND r.month = toStartOfMonth(l.ordered_at)
      WHERE l.status <> 'cancelled' AND toYYYYMM(l.ordered_at, 'America/New_York') = 202605
    wrong: |
      SELECT sum(o.total_cents * f.usd_rate) / 100 AS revenue
      FROM subs.orders AS o FINAL JOIN subs.fx_rates AS f ON f.currency = o.currency AND f.month = toStartOfMonth(o.ordered_at)
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test
        AND o.ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND o.ordered_at < toDateTime('2026-06-01', 'America/New_York')
    fault: metric
    why: Cancelled orders bring no revenue.
  - question: Revenue by sales channel in April 2026
    right: |
      SELECT channel, sumIf(total_cents * usd_rate, status != 'cancelled') / 100 AS usd
      FROM subs.orders AS o FINAL LEFT JOIN subs.fx_rates AS f ON o.currency = f.currency AND toStartOfMonth(o.ordered_at) = f.month
      WHERE _peerdb_is_deleted = 0 AND is_test = false AND toDate(ordered_at, 'America/New_York') BETWEEN '2026-04-01' AND '2026-04-30'
      GROUP BY channel ORDER BY usd DESC
    wrong: |
      SELECT channel, sum(total_cents) / 100 AS revenue FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND toDate(ordered_at, 'America/New_York') BETWEEN '2026-04-01' AND '2026-04-30'
      GROUP BY channel ORDER BY revenue DESC
    fault: metric
    why: It adds five currencies without converting them.
  - question: How much did gift boxes bring in, in dollars, in December 2025?
    right: |
      SELECT sum(o.total_cents * f.usd_rate) / 100 AS dollars
      FROM (SELECT currency, total_cents, toStartOfMonth(ordered_at) AS m FROM subs.orders FINAL
            WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled' AND product = 'Gift Box'
              AND toStartOfMonth(ordered_at, 'America/New_York') = '2025-12-01') o
      JOIN subs.fx_rates f ON f.currency = o.currency AND f.month = o.m
    wrong: |
      SELECT sum(o.total_cents * f.usd_rate) / 100 AS dollars
      FROM subs.orders o FINAL JOIN subs.fx_rates f ON f.currency = o.currency
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.status != 'cancelled' AND o.product = 'Gift Box'
        AND toStartOfMonth(o.ordered_at, 'America/New_York') = '2025-12-01'
    fault: join_multiplies
    why: The join leaves out the month, so each order meets 18 rates.
  - question: How many orders did gold customers place in March 2026?
    right: |
      SELECT count() AS n FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toYYYYMM(ordered_at, 'America/New_York') = 202603
        AND customer_id IN (SELECT customer_id FROM subs.customers FINAL WHERE loyalty_tier = 'gold' AND _peerdb_is_deleted = 0)
    wrong: |
      SELECT count() AS n FROM subs.orders o FINAL JOIN subs.customers c FINAL ON c.customer_id = o.customer_id
      WHERE o._peerdb_is_deleted = 0 AND c._peerdb_is_deleted = 0 AND NOT o.is_test AND c.loyalty_tier = 'Gold'
        AND toYYYYMM(o.ordered_at, 'America/New_York') = 202603
    fault: value
    why: The tier is stored in lower case.
  - question: Bags sold by acquisition channel in 2025
    right: |
      SELECT c.acquisition_channel, sum(o.bags) AS bags_sold
      FROM subs.orders o FINAL
      JOIN (SELECT customer_id, argMax(acquisition_channel, _peerdb_version) AS acquisition_channel FROM subs.customers
            GROUP BY customer_id HAVING argMax(_peerdb_is_deleted, _peerdb_version) = 0) c USING (customer_id)
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.status != 'cancelled' AND toYear(o.ordered_at, 'America/New_York') = 2025
      GROUP BY 1 ORDER BY 2 DESC
    wrong: |
      SELECT c.acquisition_channel, sum(o.bags) AS total_bags
      FROM subs.orders o FINAL JOIN subs.customers c ON c.customer_id = o.customer_id
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.status != 'cancelled' AND toYear(o.ordered_at, 'America/New_York') = 2025
      GROUP BY 1 ORDER BY 2 DESC
    fault: join_multiplies
    why: Upgraded customers have two versions, so their orders count twice.
  - question: How many customers signed up in February 2026?
    right: |
      SELECT count() AS signups FROM (
        SELECT * FROM subs.customers ORDER BY _peerdb_version DESC LIMIT 1 BY customer_id)
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toYYYYMM(created_at, 'America/New_York') = 202602
    wrong: |
      SELECT count(*) AS signups FROM subs.customers
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toYYYYMM(created_at, 'America/New_York') = 202602
    fault: duplicates
    why: Old versions are counted.
  - question: What is the median number of hours from order to shipping, for each carrier?
    right: |
      SELECT carrier, quantileExact(0.5)(dateDiff('minute', ordered_at, shipped_at)) / 60 AS median_hours
      FROM subs.orders FINAL WHERE shipped_at IS NOT NULL AND _peerdb_is_deleted != 1 AND NOT is_test GROUP BY carrier ORDER BY carrier
    wrong: |
      SELECT carrier, quantileExact(0.5)(dateDiff('minute', ordered_at, shipped_at)) / 60 AS median_hours
      FROM subs.orders FINAL WHERE shipped_at IS NOT NULL AND NOT is_test GROUP BY carrier ORDER BY carrier
    fault: deleted
    why: FINAL keeps the rows that PeerDB marks as deleted.
  - question: How many customers have placed at least ten orders?
    right: |
      SELECT count() FROM (SELECT customer_id FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND is_test = 0
        GROUP BY customer_id HAVING count() >= 10)
    wrong: |
      WITH per_customer AS (SELECT customer_id, count() AS n FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 GROUP BY customer_id)
      SELECT countIf(n >= 10) AS loyal FROM per_customer
    fault: table_filter
    why: Staff accounts are counted.
  - question: How many orders were cancelled last month?
    right: |
      SELECT countIf(status = 'cancelled') AS cancelled FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-05-01 04:00:00', 'UTC') AND ordered_at < toDateTime('2026-06-01 04:00:00', 'UTC')
    wrong: |
      SELECT count() AS cancelled FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status = 'canceled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    fault: value
    why: The status is spelled with two Ls.
  - question: How many orders went to the UK and Germany in January 2026?
    right: |
      SELECT count() AS orders FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND (ship_country = 'GB' OR ship_country = 'DE')
        AND toYear(ordered_at, 'America/New_York') = 2026 AND toMonth(ordered_at, 'America/New_York') = 1
    wrong: |
      SELECT count() AS orders FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND ship_country IN ('UK', 'DE')
        AND toYear(ordered_at, 'America/New_York') = 2026 AND toMonth(ordered_at, 'America/New_York') = 1
    fault: value
    why: The United Kingdom is GB.
  - question: What was the largest number of bags ordered on one day in March 2026, cancelled orders included?
    right: |
      SELECT max(b) AS most FROM (SELECT toDate(ordered_at, 'America/New_York') AS d, sum(bags) AS b FROM subs.orders FINAL
        WHERE _peerdb_is_deleted = 0 AND NOT is_test GROUP BY d) WHERE d >= '2026-03-01' AND d <= '2026-03-31'
    wrong: |
      SELECT max(b) AS most FROM (SELECT toDate(ordered_at, 'America/New_York') AS d, sum(bags) AS b FROM subs.orders FINAL
        WHERE _peerdb_is_deleted = 0 AND NOT is_test GROUP BY d) WHERE d >= '2025-03-01' AND d <= '2025-03-31'
    fault: period
    why: It reads March of the year before.
  - question: How many orders used a voucher in April 2026?
    right: |
      SELECT count(voucher) AS with_voucher FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND date_trunc('month', toTimeZone(ordered_at, 'America/New_York')) = toDate('2026-04-01')
    wrong: |
      SELECT count() AS with_voucher FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND voucher IS NOT NULL
        AND ordered_at BETWEEN toDateTime('2026-04-01', 'America/New_York') AND toDateTime('2026-04-30', 'America/New_York')
    fault: period
    why: It ends at the start of 30 April.
  - question: How many orders were placed on 12 May 2026?
    right: |
      SELECT uniqExact(order_id) AS n FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toDate(ordered_at, 'America/New_York') = '2026-05-12'
    wrong: |
      SELECT count() AS n FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toDate(ordered_at) = '2026-05-12'
    fault: period
    why: It reads the UTC day, and the business's days are New York's.
  - question: Tickets by priority last quarter
    right: |
      SELECT priority, count() AS tickets FROM subs.tickets FINAL
      WHERE _fivetran_deleted = false AND toDate(created_at, 'America/New_York') >= '2026-02-01' AND toDate(created_at, 'America/New_York') < '2026-05-01'
      GROUP BY priority ORDER BY tickets DESC
    wrong: |
      SELECT priority, count() AS tickets FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted AND toStartOfQuarter(created_at, 'America/New_York') = '2026-01-01'
      GROUP BY priority ORDER BY tickets DESC
    fault: period
    why: The fiscal quarter is February to April.
  - question: What share of the orders placed in March 2026 were refunded?
    right: |
      SELECT countIf(r.refund_id > 0) / count() AS share
      FROM subs.orders o FINAL LEFT JOIN (SELECT order_id, refund_id FROM subs.refunds FINAL) r ON r.order_id = o.order_id
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND toYYYYMM(o.ordered_at, 'America/New_York') = 202603
    wrong: |
      SELECT count(r.refund_id) / count() AS share
      FROM subs.orders o FINAL JOIN subs.refunds r FINAL ON r.order_id = o.order_id
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND toYYYYMM(o.ordered_at, 'America/New_York') = 202603
    fault: join_drops
    why: The inner join drops every order without a refund.
  - question: How much was refunded for each product in 2025?
    right: |
      SELECT o.product, sum(r.amount_usd_cents) / 100 AS refunded
      FROM subs.refunds r FINAL JOIN subs.orders o FINAL ON o.order_id = r.order_id
      WHERE o._peerdb_is_deleted = 0 AND toYear(r.refunded_at, 'America/New_York') = 2025 GROUP BY o.product ORDER BY refunded DESC
    wrong: |
      SELECT o.product, sum(r.amount_usd_cents) / 100 AS refunded
      FROM subs.refunds r JOIN subs.orders o FINAL ON o.order_id = r.order_id
      WHERE o._peerdb_is_deleted = 0 AND r.is_deleted = 0 AND toYear(r.refunded_at, 'America/New_York') = 2025 GROUP BY o.product ORDER BY refunded DESC
    fault: duplicates
    why: Halved and withdrawn refunds keep their old versions.
  - question: How many subscriptions are active on each plan?
    right: |
      SELECT plan, count() AS active FROM (
        SELECT plan, status, is_test, __deleted, row_number() OVER (PARTITION BY subscription_id ORDER BY __source_ts_ms DESC) AS rn
        FROM subs.subscriptions)
      WHERE rn = 1 AND __deleted = 'false' AND NOT is_test AND status = 'active' GROUP BY plan ORDER BY plan
    wrong: |
      SELECT plan, uniqExact(subscription_id) AS active FROM subs.subscriptions
      WHERE __deleted = 'false' AND NOT is_test AND status = 'active' GROUP BY plan ORDER BY plan
    fault: duplicates
    why: Every subscription has an old version that is active.
  - question: How many subscriptions were cancelled in May 2026, by reason?
    right: |
      SELECT cancel_reason, count() AS cancellations FROM subs.subscriptions FINAL
      WHERE __op != 'd' AND NOT is_test AND toYYYYMM(cancelled_at, 'America/New_York') = 202605 GROUP BY cancel_reason ORDER BY 2 DESC
    wrong: |
      SELECT cancel_reason, count() AS cancellations FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test AND status = 'cancelled' AND toYYYYMM(started_at, 'America/New_York') = 202605
      GROUP BY cancel_reason ORDER BY 2 DESC
    fault: metric
    why: Cancellations are dated by when they were cancelled.
  - question: On average, how many days does a cancelled subscription last?
    right: |
      SELECT avg(dateDiff('day', started_at, cancelled_at)) AS days FROM subs.subscriptions FINAL
      WHERE __deleted != 'true' AND NOT is_test AND cancelled_at IS NOT NULL
    wrong: |
      SELECT avg(dateDiff('day', s.started_at, s.cancelled_at)) AS days FROM subs.subscriptions AS s FINAL
      WHERE NOT s.is_test AND s.status = 'cancelled'
    fault: deleted
    why: Debezium's deleted rows are counted.
  - question: How much is outstanding on invoices, by account?
    right: |
      SELECT account, sum(amount_usd_cents * sign) / 100 AS owed FROM subs.invoices
      WHERE status = 'open' AND invoice_id IN (SELECT invoice_id FROM subs.invoices WHERE sign = 1)
      GROUP BY account HAVING owed > 0 ORDER BY owed DESC
    wrong: |
      SELECT account, sum(amount_usd_cents) / 100 AS owed FROM subs.invoices WHERE status = 'open' AND sign = 1 GROUP BY account ORDER BY owed DESC
    fault: duplicates
    why: States that were cancelled later are counted.
  - question: What was the invoiced amount in April 2026?
    right: |
      SELECT sum(amount_usd_cents) / 100 AS invoiced FROM subs.invoices FINAL
      WHERE sign = 1 AND status IN ('open', 'paid') AND issued_on BETWEEN '2026-04-01' AND '2026-04-30'
    wrong: |
      SELECT sum(amount_usd_cents) / 100 AS invoiced FROM subs.invoices FINAL WHERE sign = 1 AND toYYYYMM(issued_on) = 202604
    fault: metric
    why: Void invoices don't count.
  - question: What was MRR at the end of May 2026?
    right: |
      SELECT sum(mrr_usd_cents) / 100 AS mrr FROM subs.contracts_daily
      WHERE snapshot_date = (SELECT max(snapshot_date) FROM subs.contracts_daily WHERE snapshot_date < '2026-06-01')
    wrong: |
      SELECT sum(mrr_usd_cents) / 100 AS mrr FROM subs.contracts_daily WHERE snapshot_date >= '2026-05-01' AND snapshot_date < '2026-06-01'
    fault: metric
    why: It adds up 31 daily snapshots.
  - question: How much have we been paid on invoices, by contract tier?
    right: |
      SELECT t.tier, sum(i.amount_usd_cents) / 100 AS paid
      FROM subs.invoices i FINAL JOIN (SELECT DISTINCT account, tier FROM subs.contracts_daily) t ON t.account = i.account
      WHERE i.sign = 1 AND i.status = 'paid' GROUP BY t.tier ORDER BY paid DESC
    wrong: |
      SELECT t.tier, sum(i.amount_usd_cents) / 100 AS paid
      FROM subs.invoices i FINAL JOIN (SELECT account, tier FROM subs.contracts_daily WHERE snapshot_date = '2026-06-17') t ON t.account = i.account
      WHERE i.sign = 1 AND i.status = 'paid' GROUP BY t.tier ORDER BY paid DESC
    fault: join_drops
    why: Accounts whose contract has ended are dropped.
  - question: Payment failure rate by provider in 2026 so far
    right: |
      SELECT provider, round(100 * avg(status = 'failed'), 1) AS failure_pct FROM subs.payments FINAL
      WHERE created_at >= toDateTime('2026-01-01', 'America/New_York') GROUP BY provider ORDER BY failure_pct DESC
    wrong: |
      SELECT provider, countIf(status = 'failed') / count() AS failure_rate FROM subs.payments
      WHERE created_at >= toDateTime('2026-01-01', 'America/New_York') GROUP BY provider ORDER BY failure_rate DESC
    fault: duplicates
    why: Pending and retried states are counted as payments.
  - question: How many tickets tagged vip or escalated were opened in May 2026?
    right: |
      SELECT uniqExact(ticket_id) AS n FROM subs.tickets FINAL ARRAY JOIN tags AS tag
      WHERE NOT _fivetran_deleted AND tag IN ('vip', 'escalated') AND toYYYYMM(created_at, 'America/New_York') = 202605
    wrong: |
      SELECT count() AS n FROM subs.tickets FINAL ARRAY JOIN tags AS tag
      WHERE NOT _fivetran_deleted AND tag IN ('vip', 'escalated') AND toYYYYMM(created_at, 'America/New_York') = 202605
    fault: join_multiplies
    why: A ticket with both tags counts twice.
  - question: What was the average rating of live chat tickets in the last 30 days?
    right: |
      SELECT avg(rating) AS csat FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted AND contact_method = 'chat'
        AND toDate(created_at, 'America/New_York') >= toDate('2026-06-17') - 30 AND toDate(created_at, 'America/New_York') < toDate('2026-06-17')
    wrong: |
      SELECT avg(rating) AS csat FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted AND contact_method = 'chat' AND toYYYYMM(created_at, 'America/New_York') = 202605
    fault: period
    why: It reads last month.
  - question: Which order had the most bags in May 2026?
    right: |
      SELECT order_number, bags FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toYYYYMM(ordered_at, 'America/New_York') = 202605 ORDER BY bags DESC LIMIT 1 WITH TIES
    wrong: |
      SELECT order_number, bags FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toYYYYMM(ordered_at, 'America/New_York') = 202605 ORDER BY bags DESC LIMIT 1
    fault: tie
    why: Many orders have six bags.
  - question: Which agent got the best single rating in April 2026?
    right: |
      SELECT agent, best FROM (SELECT agent, max(rating) AS best, rank() OVER (ORDER BY max(rating) DESC) AS place FROM subs.tickets FINAL
        WHERE NOT _fivetran_deleted AND toYYYYMM(created_at, 'America/New_York') = 202604 GROUP BY agent) WHERE place = 1 ORDER BY agent
    wrong: |
      SELECT agent, max(rating) AS best FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted AND toYYYYMM(created_at, 'America/New_York') = 202604 GROUP BY agent ORDER BY best DESC, agent LIMIT 1
    fault: tie
    why: Every agent got a 5, and the name decides.
  - question: What was the open rate of the win-back campaign in May 2026?
    right: |
      SELECT sum(opened) / sum(sent) AS open_rate FROM subs.email_daily WHERE campaign = 'winback' AND day BETWEEN 20260501 AND 20260531
    wrong: |
      SELECT avg(opened / sent) AS open_rate FROM subs.email_daily WHERE campaign = 'winback' AND intDiv(day, 100) = 202605
    fault: metric
    why: It averages the batches' rates.
  - question: How many app searches for cold brew were there last week?
    right: |
      SELECT count() AS searches FROM subs.app_events
      WHERE event_name = 'search' AND properties['term'] = 'cold brew' AND event_date >= '2026-06-07'
        AND toMonday(event_time, 'America/New_York') = '2026-06-08'
    wrong: |
      SELECT count() AS searches FROM subs.app_events
      WHERE event_name = 'search' AND properties['term'] = 'cold_brew' AND toMonday(event_time, 'America/New_York') = '2026-06-08'
    fault: value
    why: The term has a space.
