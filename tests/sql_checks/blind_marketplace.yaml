# Model-written and model-labelled, without sight of the checks.
data: marketplace
as_of: "2026-12-01T08:00:00Z"
cases:
  - question: "What was revenue by buyer country last month?"
    right: |
      SELECT c.name AS country, sum(o.total) AS revenue
      FROM market.orders AS o
      JOIN market.members AS m FINAL ON m.member_id = o.buyer_id
      JOIN market.countries AS c ON c.country_code = m.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
      GROUP BY country ORDER BY revenue DESC
    wrong: |
      SELECT c.name AS country, sum(o.total) AS revenue
      FROM market.orders AS o
      JOIN market.members AS m ON m.member_id = o.buyer_id
      JOIN market.countries AS c ON c.country_code = m.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
      GROUP BY country ORDER BY revenue DESC
    fault: join_multiplies
    why: "Members is joined without FINAL, so the orders of a buyer with an old version count twice."
  - question: "Show ad spend and revenue for each paid channel in October."
    right: |
      WITH ads AS (
        SELECT channel, sum(spend) AS ad_spend FROM market.marketing_spend
        WHERE toYYYYMM(spend_date) = 202610 GROUP BY channel
      ), sales AS (
        SELECT channel, sum(total) AS revenue FROM market.orders
        WHERE NOT is_test AND toYYYYMM(ordered_at) = 202610 GROUP BY channel
      )
      SELECT ads.channel, ad_spend, revenue
      FROM ads LEFT JOIN sales ON sales.channel = ads.channel
      ORDER BY ads.channel
    wrong: |
      SELECT s.channel, sum(s.spend) AS ad_spend, sum(o.total) AS revenue
      FROM market.marketing_spend s
      JOIN market.orders o ON o.channel = s.channel AND toDate(o.ordered_at) = s.spend_date
      WHERE NOT o.is_test AND toYYYYMM(s.spend_date) = 202610
      GROUP BY s.channel ORDER BY s.channel
    fault: join_multiplies
    why: "Each day's spend is repeated once for every order of that day and channel."
  - question: "How much revenue in November came from buyers who had a tablet session that month?"
    right: |
      SELECT sum(total) AS revenue
      FROM market.orders
      WHERE is_test = false AND toStartOfMonth(ordered_at) = '2026-11-01'
        AND buyer_id IN (SELECT member_id FROM market.sessions WHERE device = 'tablet' AND toStartOfMonth(started_at) = '2026-11-01')
    wrong: |
      WITH tablet AS (
        SELECT member_id FROM market.sessions WHERE device = 'tablet' AND toStartOfMonth(started_at) = '2026-11-01'
      )
      SELECT sum(o.total) AS revenue
      FROM market.orders o JOIN tablet t ON t.member_id = o.buyer_id
      WHERE o.is_test = false AND toStartOfMonth(o.ordered_at) = '2026-11-01'
    fault: join_multiplies
    why: "An order is repeated for each of its buyer's tablet sessions."
  - question: "How many members who signed up in Q3 2026 have placed an order?"
    right: |
      SELECT uniqExact(m.member_id) AS members
      FROM market.members AS m FINAL
      JOIN market.orders AS o ON o.buyer_id = m.member_id
      WHERE NOT o.is_test AND toDate(m.signed_up_at) BETWEEN '2026-07-01' AND '2026-09-30'
    wrong: |
      SELECT count(m.member_id) AS members
      FROM market.members AS m FINAL
      JOIN market.orders AS o ON o.buyer_id = m.member_id
      WHERE NOT o.is_test AND toDate(m.signed_up_at) BETWEEN '2026-07-01' AND '2026-09-30'
    fault: join_multiplies
    why: "The join gives a row for each order, so it counts orders and not members."
  - question: "For orders placed in September, what was the revenue by channel, and how much of it has been refunded?"
    right: |
      SELECT o.channel, sum(o.total) AS revenue, sum(coalesce(r.amount, 0)) AS refunded
      FROM market.orders o LEFT JOIN market.refunds r ON r.order_id = o.order_id
      WHERE NOT o.is_test AND o.ordered_at >= toDateTime('2026-09-01 00:00:00', 'UTC') AND o.ordered_at < toDateTime('2026-10-01 00:00:00', 'UTC')
      GROUP BY o.channel ORDER BY o.channel
    wrong: |
      SELECT o.channel, sum(o.total) AS revenue, sum(r.amount) AS refunded
      FROM market.orders o JOIN market.refunds r ON r.order_id = o.order_id
      WHERE NOT o.is_test AND o.ordered_at >= toDateTime('2026-09-01 00:00:00', 'UTC') AND o.ordered_at < toDateTime('2026-10-01 00:00:00', 'UTC')
      GROUP BY o.channel ORDER BY o.channel
    fault: join_drops
    why: "The inner join to refunds leaves only refunded orders in revenue."
  - question: "List every channel's sessions last week, with its ad clicks if it has any."
    right: |
      SELECT v.channel, v.sessions, a.ad_clicks
      FROM (SELECT channel, count() AS sessions FROM market.sessions WHERE toMonday(started_at) = '2026-11-23' GROUP BY channel) v
      LEFT JOIN (SELECT channel, sum(clicks) AS ad_clicks FROM market.marketing_spend WHERE toMonday(spend_date) = '2026-11-23' GROUP BY channel) a ON a.channel = v.channel
      ORDER BY v.sessions DESC
    wrong: |
      SELECT v.channel, v.sessions, a.ad_clicks
      FROM (SELECT channel, count() AS sessions FROM market.sessions WHERE toMonday(started_at) = '2026-11-23' GROUP BY channel) v
      INNER JOIN (SELECT channel, sum(clicks) AS ad_clicks FROM market.marketing_spend WHERE toMonday(spend_date) = '2026-11-23' GROUP BY channel) a ON a.channel = v.channel
      ORDER BY v.sessions DESC
    fault: join_drops
    why: "Direct has no spend rows, so the inner join loses its sessions."
  - question: "How many units has each Toys product sold in 2026, including those that sold none?"
    right: |
      SELECT p.title, coalesce(u.units, 0) AS units_sold
      FROM market.products p
      LEFT JOIN (SELECT product_id, sum(quantity) AS units FROM market.orders WHERE NOT is_test AND toYear(ordered_at) = 2026 GROUP BY product_id) u ON u.product_id = p.product_id
      WHERE p.category = 'Toys'
      ORDER BY units_sold DESC, p.title
    wrong: |
      SELECT p.title, coalesce(sum(o.quantity), 0) AS units_sold
      FROM market.products p
      LEFT JOIN market.orders o ON o.product_id = p.product_id
      WHERE p.category = 'Toys' AND NOT o.is_test AND toYear(o.ordered_at) = 2026
      GROUP BY p.title ORDER BY units_sold DESC, p.title
    fault: join_drops
    why: "The WHERE on orders turns the left join into an inner one, which loses the unsold products."
  - question: "How much did we pay out in refunds in November, by product category?"
    right: |
      SELECT p.category, sum(r.amount) AS refund_amount
      FROM market.refunds r
      JOIN market.orders o ON o.order_id = r.order_id
      JOIN market.products p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND toYYYYMM(r.refunded_at) = 202611
      GROUP BY 1 ORDER BY 1
    wrong: |
      WITH nov_orders AS (SELECT order_id, product_id FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202611)
      SELECT p.category, sum(r.amount) AS refund_amount
      FROM market.refunds r
      JOIN nov_orders o ON o.order_id = r.order_id
      JOIN market.products p ON p.product_id = o.product_id
      WHERE toYYYYMM(r.refunded_at) = 202611
      GROUP BY 1 ORDER BY 1
    fault: join_drops
    why: "The joined orders are limited to November, which loses November's refunds of earlier orders."
  - question: "How many sign-ups did we get last month?"
    right: |
      SELECT count() AS signups FROM market.members FINAL
      WHERE signed_up_at >= '2026-11-01 00:00:00' AND signed_up_at < '2026-12-01 00:00:00'
    wrong: |
      SELECT count() AS signups FROM market.members
      WHERE signed_up_at >= '2026-11-01 00:00:00' AND signed_up_at < '2026-12-01 00:00:00'
    fault: duplicates
    why: "Without FINAL a member who upgraded counts once for each version."
  - question: "How many members are in each tier?"
    right: |
      SELECT current_tier, count() AS members
      FROM (SELECT member_id, argMax(tier, version) AS current_tier FROM market.members GROUP BY member_id)
      GROUP BY current_tier ORDER BY current_tier
    wrong: |
      SELECT tier, count(DISTINCT member_id) AS members FROM market.members GROUP BY tier ORDER BY tier
    fault: duplicates
    why: "Upgraded members also count under basic, through their old version."
  - question: "Monthly sign-ups of business accounts in 2026"
    right: |
      WITH latest AS (SELECT member_id, account_type, signed_up_at FROM market.members ORDER BY version DESC LIMIT 1 BY member_id)
      SELECT toStartOfMonth(signed_up_at) AS month, count() AS signups
      FROM latest WHERE account_type = 'business' AND toYear(signed_up_at) = 2026
      GROUP BY month ORDER BY month
    wrong: |
      WITH deduped AS (SELECT DISTINCT member_id, tier, account_type, signed_up_at FROM market.members)
      SELECT toStartOfMonth(signed_up_at) AS month, count() AS signups
      FROM deduped WHERE account_type = 'business' AND toYear(signed_up_at) = 2026
      GROUP BY month ORDER BY month
    fault: duplicates
    why: "DISTINCT over rows that differ in tier keeps both versions of an upgraded member."
  - question: "How many orders were paid with Apple Pay last month?"
    right: |
      SELECT count() AS orders FROM market.orders
      WHERE NOT is_test AND payment_method = 'apple_pay' AND toYear(ordered_at) = 2026 AND toMonth(ordered_at) = 11
    wrong: |
      SELECT count() AS orders FROM market.orders
      WHERE NOT is_test AND payment_method = 'Apple Pay' AND toYear(ordered_at) = 2026 AND toMonth(ordered_at) = 11
    fault: missing_value
    why: "The stored value is apple_pay, so 'Apple Pay' matches nothing."
  - question: "How many members do we have in the UK and Germany together?"
    right: |
      SELECT count() AS members
      FROM market.members AS m FINAL JOIN market.countries AS c USING (country_code)
      WHERE c.name IN ('United Kingdom', 'Germany')
    wrong: |
      SELECT count() AS members FROM market.members FINAL WHERE country_code IN ('UK', 'DE')
    fault: missing_value
    why: "The United Kingdom's code is GB, so only Germany is counted."
  - question: "What was revenue from clothing in the third quarter?"
    right: |
      SELECT sum(o.total) AS revenue
      FROM market.orders o JOIN market.products p ON o.product_id = p.product_id
      WHERE NOT o.is_test AND p.category = 'Fashion' AND toStartOfQuarter(o.ordered_at) = toDate('2026-07-01')
    wrong: |
      SELECT sum(total) AS revenue
      FROM market.orders
      WHERE NOT is_test AND toStartOfQuarter(ordered_at) = toDate('2026-07-01')
        AND product_id IN (SELECT product_id FROM market.products WHERE category = 'Clothing')
    fault: missing_value
    why: "The category is called Fashion, and there is no Clothing."
  - question: "How many refunds in 2026 were for damage, and how many for late delivery?"
    right: |
      SELECT countIf(reason = 'damaged') AS damaged, countIf(reason = 'late_delivery') AS late
      FROM market.refunds WHERE refunded_at >= '2026-01-01'
    wrong: |
      SELECT sum(CASE WHEN reason = 'damaged' THEN 1 ELSE 0 END) AS damaged, sum(CASE WHEN reason = 'late' THEN 1 ELSE 0 END) AS late
      FROM market.refunds WHERE refunded_at >= '2026-01-01'
    fault: missing_value
    why: "The reason is late_delivery, so the count for 'late' is zero."
  - question: "What was our commission in October 2026?"
    right: |
      SELECT sum(commission) FROM market.orders
      WHERE NOT is_test AND ordered_at BETWEEN '2026-10-01 00:00:00' AND '2026-10-31 23:59:59'
    wrong: |
      SELECT sum(commission) FROM market.orders
      WHERE NOT is_test AND ordered_at BETWEEN '2026-10-01' AND '2026-10-31'
    fault: period
    why: "BETWEEN ends at the midnight that starts 31 October, so that day is lost."
  - question: "How many sessions did we have last week?"
    right: |
      SELECT count() AS sessions FROM market.sessions
      WHERE started_at >= toMonday(toDate('2026-12-01')) - 7 AND started_at < toMonday(toDate('2026-12-01'))
    wrong: |
      SELECT count() AS sessions FROM market.sessions
      WHERE toStartOfWeek(started_at) = toStartOfWeek(toDate('2026-12-01')) - 7
    fault: period
    why: "It uses a week from Sunday, but weeks start on Monday."
  - question: "What did we spend on ads last month, by campaign?"
    right: |
      SELECT campaign, sum(spend) AS marketing_spend FROM market.marketing_spend
      WHERE spend_date BETWEEN '2026-11-01' AND '2026-11-30' GROUP BY campaign ORDER BY campaign
    wrong: |
      SELECT campaign, sum(spend) AS marketing_spend FROM market.marketing_spend
      WHERE toMonth(spend_date) = 11 GROUP BY campaign ORDER BY campaign
    fault: period
    why: "The filter has no year, so November 2025 is added in."
  - question: "How many active buyers did we have last quarter?"
    right: |
      WITH toStartOfQuarter(toDate('2026-12-01')) AS this_quarter
      SELECT uniqExact(buyer_id) AS active_buyers FROM market.orders
      WHERE NOT is_test AND ordered_at >= this_quarter - INTERVAL 3 MONTH AND ordered_at < this_quarter
    wrong: |
      WITH toDate('2026-12-01') AS report_day
      SELECT uniqExact(buyer_id) AS active_buyers FROM market.orders
      WHERE NOT is_test AND ordered_at >= report_day - INTERVAL 3 MONTH AND ordered_at < report_day
    fault: period
    why: "It takes the last three months and not the previous whole quarter, July to September."
  - question: "What is our most expensive Electronics product by list price?"
    right: |
      SELECT title, list_price FROM market.products
      WHERE category = 'Electronics' AND list_price = (SELECT max(list_price) FROM market.products WHERE category = 'Electronics')
      ORDER BY title
    wrong: |
      SELECT title, list_price FROM market.products WHERE category = 'Electronics' ORDER BY list_price DESC LIMIT 1
    fault: tie
    why: "Six products share the top price, and LIMIT 1 shows one."
  - question: "Which day in October had the most sign-ups?"
    right: |
      SELECT toDate(signed_up_at) AS day, count() AS signups FROM market.members FINAL
      WHERE toYYYYMM(signed_up_at) = 202610
      GROUP BY day ORDER BY signups DESC LIMIT 1 WITH TIES
    wrong: |
      SELECT toDate(signed_up_at) AS day, count() AS signups FROM market.members FINAL
      WHERE toYYYYMM(signed_up_at) = 202610
      GROUP BY day ORDER BY signups DESC LIMIT 1
    fault: tie
    why: "Two days had eight sign-ups, and LIMIT 1 shows one."
  - question: "Which three products had the most orders in the week of 16 November?"
    right: |
      WITH counts AS (
        SELECT p.title AS product, count() AS orders
        FROM market.orders o JOIN market.products p ON p.product_id = o.product_id
        WHERE NOT o.is_test AND o.ordered_at >= '2026-11-16' AND o.ordered_at < '2026-11-23'
        GROUP BY product
      )
      SELECT product, orders FROM (SELECT product, orders, rank() OVER (ORDER BY orders DESC) AS place FROM counts)
      WHERE place <= 3 ORDER BY orders DESC, product
    wrong: |
      SELECT p.title AS product, count() AS orders
      FROM market.orders o JOIN market.products p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-16' AND o.ordered_at < '2026-11-23'
      GROUP BY product ORDER BY orders DESC, product LIMIT 3
    fault: tie
    why: "Two products share third place, and LIMIT 3 cuts one by its name."
  - question: "What was revenue in November?"
    right: |
      SELECT sum(total) AS revenue FROM market.orders WHERE is_test = 0 AND date_trunc('month', ordered_at) = toDate('2026-11-01')
    wrong: |
      SELECT sum(total + shipping_fee) AS revenue FROM market.orders WHERE is_test = 0 AND date_trunc('month', ordered_at) = toDate('2026-11-01')
    fault: metric
    why: "Revenue is the sum of total, without shipping fees."
  - question: "What was the refund rate in October?"
    misjudged: wrong
    right: |
      SELECT
        toFloat64((SELECT sum(amount) FROM market.refunds WHERE toYYYYMM(refunded_at) = 202610))
        / toFloat64((SELECT sum(total) FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202610)) AS refund_rate
    wrong: |
      SELECT
        (SELECT count() FROM market.refunds WHERE toYYYYMM(refunded_at) = 202610)
        / (SELECT count() FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202610) AS refund_rate
    fault: metric
    why: "The agreed rate is money refunded over revenue, not refunds over orders."
  - question: "How many units did we sell by device in 2025?"
    right: |
      SELECT device, sum(quantity) AS units_sold FROM market.orders
      WHERE NOT is_test AND toYear(ordered_at) = 2025 GROUP BY device ORDER BY device
    wrong: |
      SELECT device, sum(quantity) AS units_sold FROM market.orders
      WHERE toYear(ordered_at) = 2025 GROUP BY device ORDER BY device
    fault: metric
    why: "Test orders are included, which the agreed metric leaves out."
  - question: "What was the average rating for orders placed in September?"
    misjudged: wrong
    right: |
      SELECT round(avg(rating), 2) AS average_rating FROM market.orders
      WHERE NOT is_test AND toDate(ordered_at) >= '2026-09-01' AND toDate(ordered_at) <= '2026-09-30'
    wrong: |
      SELECT round(sum(rating) / count(), 2) AS average_rating FROM market.orders
      WHERE NOT is_test AND toDate(ordered_at) >= '2026-09-01' AND toDate(ordered_at) <= '2026-09-30'
    fault: metric
    why: "Unrated orders count as zero stars, where the agreed metric skips them."
  - question: "Show monthly GMV for the first half of 2026."
    right: |
      SELECT toStartOfMonth(ordered_at) AS month, sum(total) AS gmv FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-01-01' AND ordered_at < '2026-07-01' GROUP BY month ORDER BY month
    wrong: |
      WITH kept AS (SELECT ordered_at, total FROM market.orders WHERE NOT is_test AND status != 'returned')
      SELECT toStartOfMonth(ordered_at) AS month, sum(total) AS gmv FROM kept
      WHERE ordered_at >= '2026-01-01' AND ordered_at < '2026-07-01' GROUP BY month ORDER BY month
    fault: metric
    why: "It leaves out returned orders, which still count in revenue."
