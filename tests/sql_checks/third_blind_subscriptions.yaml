# Model-written, without sight of the checks.
data: subscriptions
as_of: "2026-06-17T14:30:00Z"
cases:
  - question: "What was revenue by sales channel in April 2026?"
    right: |
      SELECT o.channel, round(sum(o.total_cents * fx.usd_rate) / 100, 2) AS revenue
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.status != 'cancelled'
        AND o.ordered_at >= toDateTime('2026-04-01 00:00:00', 'America/New_York') AND o.ordered_at < toDateTime('2026-05-01 00:00:00', 'America/New_York')
      GROUP BY o.channel ORDER BY revenue DESC
    wrong: |
      SELECT o.channel, round(sum(o.total_cents * fx.usd_rate) / 100, 2) AS revenue
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND toMonth(fx.month) = toMonth(o.ordered_at, 'UTC')
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.status != 'cancelled'
        AND o.ordered_at >= toDateTime('2026-04-01 00:00:00', 'America/New_York') AND o.ordered_at < toDateTime('2026-05-01 00:00:00', 'America/New_York')
      GROUP BY o.channel ORDER BY revenue DESC
    fault: join-multiplies
    why: "Matching on the month's number pairs each order with both the 2025 and the 2026 rate."
  - question: "How much did we invoice enterprise accounts in May 2026?"
    right: |
      SELECT sum(amount_usd_cents) / 100 AS invoiced
      FROM subs.invoices FINAL
      WHERE sign = 1 AND status != 'void' AND issued_on BETWEEN '2026-05-01' AND '2026-05-31'
        AND account IN (SELECT account FROM subs.contracts_daily WHERE tier = 'enterprise')
    wrong: |
      SELECT sum(i.amount_usd_cents) / 100 AS invoiced
      FROM subs.invoices AS i FINAL
      JOIN subs.contracts_daily AS c ON c.account = i.account
      WHERE i.sign = 1 AND i.status != 'void' AND i.issued_on BETWEEN '2026-05-01' AND '2026-05-31'
        AND c.tier = 'enterprise'
    fault: join-multiplies
    why: "Each invoice is repeated for every daily snapshot of its account."
  - question: "How many subscriptions on each plan belong to customers who have ever placed an order in the app?"
    right: |
      WITH app AS (SELECT DISTINCT customer_id FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test AND channel = 'app'),
        s AS (SELECT customer_id, plan FROM subs.subscriptions FINAL WHERE __deleted = 'false' AND NOT is_test)
      SELECT s.plan, count() AS subscriptions
      FROM s INNER JOIN app USING (customer_id)
      GROUP BY s.plan ORDER BY s.plan
    wrong: |
      WITH app AS (SELECT customer_id FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test AND channel = 'app'),
        s AS (SELECT customer_id, plan FROM subs.subscriptions FINAL WHERE __deleted = 'false' AND NOT is_test)
      SELECT s.plan, count() AS subscriptions
      FROM s INNER JOIN app USING (customer_id)
      GROUP BY s.plan ORDER BY s.plan
    fault: join-multiplies
    why: "A subscription is counted once for each app order of its customer."
  - question: "How many orders were placed in March 2026, and how many of them were refunded?"
    right: |
      SELECT count() AS orders, count(r.refund_id) AS refunded
      FROM (SELECT order_id FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toYYYYMM(ordered_at, 'America/New_York') = 202603) AS o
      LEFT JOIN (SELECT order_id, refund_id FROM subs.refunds FINAL WHERE is_deleted = 0) AS r ON r.order_id = o.order_id
    wrong: |
      SELECT count() AS orders, count(r.refund_id) AS refunded
      FROM (SELECT order_id FROM subs.orders FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test AND toYYYYMM(ordered_at, 'America/New_York') = 202603) AS o
      JOIN (SELECT order_id, refund_id FROM subs.refunds FINAL WHERE is_deleted = 0) AS r ON r.order_id = o.order_id
    fault: join-drops
    why: "The inner join drops every order with no refund."
  - question: "What was our total revenue in February 2026?"
    right: |
      WITH kept AS (
        SELECT currency, total_cents, toStartOfMonth(ordered_at, 'UTC') AS rate_month
        FROM subs.orders FINAL
        WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status <> 'cancelled'
          AND ordered_at >= toDateTime('2026-02-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-03-01 00:00:00', 'America/New_York'))
      SELECT round(sum(k.total_cents * f.usd_rate) / 100, 2) AS revenue
      FROM kept AS k INNER JOIN subs.fx_rates AS f ON f.currency = k.currency AND f.month = k.rate_month
    wrong: |
      WITH kept AS (
        SELECT currency, total_cents, toDate(ordered_at, 'UTC') AS rate_month
        FROM subs.orders FINAL
        WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status <> 'cancelled'
          AND ordered_at >= toDateTime('2026-02-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-03-01 00:00:00', 'America/New_York'))
      SELECT round(sum(k.total_cents * f.usd_rate) / 100, 2) AS revenue
      FROM kept AS k INNER JOIN subs.fx_rates AS f ON f.currency = k.currency AND f.month = k.rate_month
    fault: join-drops
    why: "Joining the order's day to the rate's month keeps only orders placed on the first of a month."
  - question: "For each acquisition channel, how many customers do we have, and how many have an active subscription?"
    misjudged: wrong
    right: |
      WITH c AS (SELECT customer_id, acquisition_channel FROM subs.customers FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test),
        s AS (SELECT customer_id, status FROM subs.subscriptions FINAL WHERE __deleted = 'false' AND NOT is_test)
      SELECT c.acquisition_channel, count() AS customers, countIf(s.status = 'active') AS subscribed
      FROM c LEFT JOIN s ON s.customer_id = c.customer_id
      GROUP BY c.acquisition_channel ORDER BY c.acquisition_channel
    wrong: |
      WITH c AS (SELECT customer_id, acquisition_channel FROM subs.customers FINAL WHERE _peerdb_is_deleted = 0 AND NOT is_test),
        s AS (SELECT customer_id, status FROM subs.subscriptions FINAL WHERE __deleted = 'false' AND NOT is_test)
      SELECT c.acquisition_channel, count() AS customers, countIf(s.status = 'active') AS subscribed
      FROM c LEFT JOIN s ON s.customer_id = c.customer_id
      WHERE s.status = 'active'
      GROUP BY c.acquisition_channel ORDER BY c.acquisition_channel
    fault: join-drops
    why: "The WHERE on the right side of the left join drops customers with no active subscription."
  - question: "How many charges did each payment provider attempt in May 2026?"
    right: |
      SELECT provider, count(*) AS charges
      FROM subs.payments FINAL
      WHERE toStartOfMonth(created_at, 'America/New_York') = '2026-05-01'
      GROUP BY provider ORDER BY charges DESC
    wrong: |
      SELECT provider, count(*) AS charges
      FROM subs.payments
      WHERE toStartOfMonth(created_at, 'America/New_York') = '2026-05-01'
      GROUP BY provider ORDER BY charges DESC
    fault: duplicates
    why: "Pending and retried versions of a charge are counted as charges of their own."
  - question: "How many customers are in the bronze tier today?"
    right: |
      SELECT count() AS customers
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND loyalty_tier = 'bronze'
    wrong: |
      SELECT uniqExact(customer_id) AS customers
      FROM subs.customers
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND loyalty_tier = 'bronze'
    fault: duplicates
    why: "The old bronze versions of customers who have since upgraded are counted."
  - question: "How many support tickets are still unsolved, by topic?"
    right: |
      SELECT topic, countIf(solved_at IS NULL) AS unsolved
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
      GROUP BY topic ORDER BY topic
    wrong: |
      SELECT topic, countIf(solved_at IS NULL) AS unsolved
      FROM subs.tickets
      WHERE NOT _fivetran_deleted
      GROUP BY topic ORDER BY topic
    fault: duplicates
    why: "Early versions of solved tickets have no solved_at and count as unsolved."
  - question: "How many subscriptions are active on each plan?"
    right: |
      SELECT plan, count() AS active
      FROM subs.subscriptions FINAL
      WHERE status = 'active' AND NOT is_test AND __deleted = 'false'
      GROUP BY plan ORDER BY plan
    wrong: |
      SELECT plan, count() AS active
      FROM subs.subscriptions FINAL
      WHERE status = 'active' AND NOT is_test
      GROUP BY plan ORDER BY plan
    fault: deleted-rows
    why: "FINAL keeps Debezium's delete rows, which still have the active status."
  - question: "How many tickets has each agent had in total?"
    right: |
      SELECT assignee, count() AS tickets
      FROM (
        SELECT ticket_id, argMax(agent, _fivetran_synced) AS assignee
        FROM subs.tickets
        GROUP BY ticket_id
        HAVING NOT argMax(_fivetran_deleted, _fivetran_synced))
      GROUP BY assignee ORDER BY assignee
    wrong: |
      SELECT assignee, count() AS tickets
      FROM (
        SELECT ticket_id, argMax(agent, _fivetran_synced) AS assignee
        FROM subs.tickets
        WHERE NOT _fivetran_deleted
        GROUP BY ticket_id)
      GROUP BY assignee ORDER BY assignee
    fault: deleted-rows
    why: "Removing delete rows before picking the latest version brings deleted tickets back."
  - question: "How many bags of each coffee did we sell from January to May 2026?"
    right: |
      SELECT product, sum(bags) AS bags_sold
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND toDate(ordered_at, 'America/New_York') BETWEEN '2026-01-01' AND '2026-05-31'
      GROUP BY product ORDER BY bags_sold DESC
    wrong: |
      SELECT product, sum(bags) AS bags_sold
      FROM subs.orders FINAL
      WHERE NOT is_test AND status != 'cancelled'
        AND toDate(ordered_at, 'America/New_York') BETWEEN '2026-01-01' AND '2026-05-31'
      GROUP BY product ORDER BY bags_sold DESC
    fault: deleted-rows
    why: "Deleted orders keep their bags and are added in."
  - question: "How much have we refunded in total for each reason?"
    right: |
      SELECT reason, sum(amount_usd_cents) / 100 AS refunded
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
      GROUP BY reason ORDER BY reason
    wrong: |
      SELECT reason, sum(amount_usd_cents) / 100 AS refunded
      FROM (SELECT * FROM subs.refunds ORDER BY ver DESC LIMIT 1 BY refund_id)
      GROUP BY reason ORDER BY reason
    fault: deleted-rows
    why: "The latest version of a withdrawn refund is its delete row, and it is summed."
  - question: "How many orders have we had from Germany and the UK together?"
    right: |
      SELECT count() AS orders
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND ship_country IN ('DE', 'GB')
    wrong: |
      SELECT count() AS orders
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND ship_country IN ('DE', 'UK')
    fault: missing-value
    why: "The United Kingdom is stored as GB, so only Germany is counted."
  - question: "What is the payment failure rate of each provider?"
    right: |
      SELECT provider, countIf(status = 'failed') / count() AS failure_rate
      FROM subs.payments FINAL
      GROUP BY provider ORDER BY provider
    wrong: |
      SELECT provider, countIf(status = 'declined') / count() AS failure_rate
      FROM subs.payments FINAL
      GROUP BY provider ORDER BY provider
    fault: missing-value
    why: "No payment has the status declined, so every rate is zero."
  - question: "How many app searches for cold brew were there in May 2026?"
    right: |
      SELECT count() AS searches
      FROM subs.app_events
      WHERE event_name = 'search' AND properties['term'] = 'cold brew'
        AND event_time >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND event_time < toDateTime('2026-06-01 00:00:00', 'America/New_York')
    wrong: |
      SELECT count() AS searches
      FROM subs.app_events
      WHERE event_name = 'search' AND properties['term'] = 'cold_brew'
        AND event_time >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND event_time < toDateTime('2026-06-01 00:00:00', 'America/New_York')
    fault: missing-value
    why: "The term is stored with a space."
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
    why: "Quarters start in February, so last quarter is February to April."
  - question: "How many emails did each campaign send last week?"
    right: |
      SELECT campaign, sum(sent) AS emails_sent
      FROM subs.email_daily
      WHERE day BETWEEN 20260608 AND 20260614
      GROUP BY campaign ORDER BY campaign
    wrong: |
      SELECT campaign, sum(sent) AS emails_sent
      FROM subs.email_daily
      WHERE day BETWEEN 20260607 AND 20260613
      GROUP BY campaign ORDER BY campaign
    fault: wrong-period
    why: "It uses Sunday to Saturday, but weeks start on Monday."
  - question: "How many page views did the website get in March 2026?"
    right: |
      SELECT sum(page_views) AS views
      FROM subs.traffic_daily
      WHERE toYear(day) = 2026 AND toMonth(day) = 3
    wrong: |
      SELECT sum(page_views) AS views
      FROM subs.traffic_daily
      WHERE toMonth(day) = 3
    fault: wrong-period
    why: "With no year, March 2025 is added in."
  - question: "How many parcels did each carrier take last month?"
    right: |
      SELECT carrier, count() AS parcels
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND shipped_at >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND shipped_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
      GROUP BY carrier ORDER BY carrier
    wrong: |
      SELECT carrier, count() AS parcels
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND shipped_at >= toDateTime('2026-05-17 00:00:00', 'America/New_York') AND shipped_at < toDateTime('2026-06-17 00:00:00', 'America/New_York')
      GROUP BY carrier ORDER BY carrier
    fault: wrong-period
    why: "It reads the month up to today instead of May."
  - question: "Which office account has been under contract for the most days?"
    right: |
      SELECT account, count() AS days
      FROM subs.contracts_daily
      GROUP BY account
      ORDER BY days DESC
      LIMIT 1 WITH TIES
    wrong: |
      SELECT account, count() AS days
      FROM subs.contracts_daily
      GROUP BY account
      ORDER BY days DESC
      LIMIT 1
    fault: tie-cut
    why: "Alder Labs, Dunmore Capital and Elmstead Health each have all 533 days."
  - question: "Which email campaign went out on the most days in May 2026?"
    right: |
      WITH d AS (
        SELECT campaign, uniqExact(day) AS days
        FROM subs.email_daily WHERE day >= 20260501 AND day < 20260601
        GROUP BY campaign)
      SELECT campaign, days FROM d WHERE days = (SELECT max(days) FROM d)
    wrong: |
      WITH d AS (
        SELECT campaign, uniqExact(day) AS days
        FROM subs.email_daily WHERE day >= 20260501 AND day < 20260601
        GROUP BY campaign)
      SELECT campaign, days FROM d ORDER BY days DESC LIMIT 1
    fault: tie-cut
    why: "Three campaigns went out on all 31 days."
  - question: "Which three countries have had the most office accounts, counting past ones?"
    misjudged: right
    right: |
      SELECT country, count(DISTINCT account) AS accounts
      FROM subs.contracts_daily
      GROUP BY country
      ORDER BY accounts DESC
      LIMIT 3 WITH TIES
    wrong: |
      SELECT country, count(DISTINCT account) AS accounts
      FROM subs.contracts_daily
      GROUP BY country
      ORDER BY accounts DESC
      LIMIT 3
    fault: tie-cut
    why: "The UK, Italy and Norway share third place with three accounts each."
  - question: "How much did we invoice in total, by month?"
    right: |
      SELECT toStartOfMonth(issued_on) AS month, sumIf(amount_usd_cents, status != 'void') / 100 AS invoiced_amount
      FROM subs.invoices FINAL
      WHERE sign = 1
      GROUP BY month ORDER BY month
    wrong: |
      SELECT toStartOfMonth(issued_on) AS month, sum(amount_usd_cents) / 100 AS invoiced_amount
      FROM subs.invoices FINAL
      WHERE sign = 1
      GROUP BY month ORDER BY month
    fault: bypasses-metric
    why: "The agreed invoiced amount leaves out void invoices."
  - question: "What was the average order value in May 2026?"
    right: |
      SELECT sum(o.total_cents * fx.usd_rate) / 100 / count() AS aov
      FROM subs.orders AS o FINAL
      LEFT JOIN subs.fx_rates AS fx ON o.currency = fx.currency AND toStartOfMonth(o.ordered_at, 'UTC') = fx.month
      WHERE o._peerdb_is_deleted = 0 AND NOT o.is_test AND o.status != 'cancelled'
        AND toYYYYMM(o.ordered_at, 'America/New_York') = 202605
    wrong: |
      SELECT avg(total_cents) / 100 AS aov
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND toYYYYMM(ordered_at, 'America/New_York') = 202605
    fault: bypasses-metric
    why: "It averages five currencies without converting them to dollars."
  - question: "What was the newsletter's click rate in April 2026?"
    right: |
      SELECT sum(clicked) / sum(sent) AS click_rate
      FROM subs.email_daily
      WHERE campaign = 'newsletter' AND toStartOfMonth(YYYYMMDDToDate(day)) = toDate('2026-04-01')
    wrong: |
      SELECT sum(clicked) / sum(opened) AS click_rate
      FROM subs.email_daily
      WHERE campaign = 'newsletter' AND toStartOfMonth(YYYYMMDDToDate(day)) = toDate('2026-04-01')
    fault: bypasses-metric
    why: "The agreed click rate divides by emails sent, not by opens."
  - question: "How many buyers did we have in May 2026?"
    right: |
      SELECT uniqExact(customer_id) AS buyers
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
    wrong: |
      SELECT uniqExact(customer_id) AS buyers
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-05-01 00:00:00', 'America/New_York') AND ordered_at < toDateTime('2026-06-01 00:00:00', 'America/New_York')
    fault: bypasses-metric
    why: "Customers whose only orders were cancelled are not buyers."
