# Model-written and model-labelled, by the author of the checks, before the checks were designed.
# Each question has a right query and a subtly wrong one. `fault` is the kind of mistake, and `why` explains it.
data: marketplace
as_of: "2026-12-01T08:00:00Z"
cases:
  - question: Revenue by region of the buyer in Q3 2026
    right: |
      SELECT c.region, sum(o.total) AS revenue
      FROM market.orders o JOIN market.members m FINAL ON m.member_id = o.buyer_id JOIN market.countries c ON c.country_code = m.country_code
      WHERE NOT o.is_test AND toStartOfQuarter(o.ordered_at) = '2026-07-01' GROUP BY c.region ORDER BY revenue DESC
    wrong: |
      SELECT c.region, sum(o.total) AS revenue
      FROM market.orders o JOIN market.members m ON m.member_id = o.buyer_id JOIN market.countries c ON c.country_code = m.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01' GROUP BY c.region ORDER BY revenue DESC
    fault: join_multiplies
    why: Upgraded members have two versions.
  - question: Revenue per dollar of marketing spend for each paid channel in October 2026
    right: |
      WITH r AS (SELECT channel, sum(total) AS rev FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202610 GROUP BY channel),
        s AS (SELECT channel, sum(spend) AS cost FROM market.marketing_spend WHERE toYYYYMM(spend_date) = 202610 GROUP BY channel)
      SELECT s.channel, toFloat64(r.rev) / toFloat64(s.cost) AS roas FROM r JOIN s ON r.channel = s.channel ORDER BY roas DESC
    wrong: |
      SELECT o.channel, toFloat64(sum(o.total)) / toFloat64(sum(s.spend)) AS roas
      FROM market.orders o JOIN market.marketing_spend s ON s.channel = o.channel AND s.spend_date = toDate(o.ordered_at)
      WHERE NOT o.is_test AND toYYYYMM(o.ordered_at) = 202610 GROUP BY o.channel ORDER BY roas DESC
    fault: join_multiplies
    why: A day's spend is added once for each of its orders.
  - question: How much did members who visited on a tablet in November 2026 spend that month?
    right: |
      SELECT sum(total) AS spent FROM market.orders
      WHERE NOT is_test AND toYYYYMM(ordered_at) = 202611
        AND buyer_id IN (SELECT member_id FROM market.sessions WHERE device = 'tablet' AND toYYYYMM(started_at) = 202611)
    wrong: |
      SELECT sum(o.total) AS spent FROM market.orders o JOIN market.sessions s ON s.member_id = o.buyer_id
      WHERE NOT o.is_test AND toYYYYMM(o.ordered_at) = 202611 AND s.device = 'tablet' AND toYYYYMM(s.started_at) = 202611
    fault: join_multiplies
    why: An order counts once for each visit.
  - question: How many members both visited and ordered in September 2026?
    right: |
      SELECT count(DISTINCT o.buyer_id) AS members FROM market.orders o JOIN market.sessions s ON s.member_id = o.buyer_id
      WHERE NOT o.is_test AND toYYYYMM(o.ordered_at) = 202609 AND toYYYYMM(s.started_at) = 202609
    wrong: |
      WITH visitors AS (SELECT member_id FROM market.sessions WHERE toYYYYMM(started_at) = 202609),
        buyers AS (SELECT DISTINCT buyer_id FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202609)
      SELECT count() AS members FROM buyers b JOIN visitors v ON v.member_id = b.buyer_id
    fault: join_multiplies
    why: A member counts once for each visit.
  - question: What is the average list price of the products that sold in November 2026, by category?
    right: |
      SELECT category, avg(list_price) AS price FROM market.products
      WHERE product_id IN (SELECT product_id FROM market.orders WHERE NOT is_test AND ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01')
      GROUP BY category ORDER BY category
    wrong: |
      SELECT p.category, avg(p.list_price) AS price FROM market.products p JOIN market.orders o USING (product_id)
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01' GROUP BY p.category ORDER BY p.category
    fault: join_multiplies
    why: A product counts once for each order.
  - question: What was revenue net of refunds for orders placed in August 2026?
    right: |
      SELECT sum(o.total) - sum(coalesce(r.amount, 0)) AS net FROM market.orders o LEFT JOIN market.refunds r ON r.order_id = o.order_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-08-01' AND o.ordered_at < '2026-09-01'
    wrong: |
      SELECT sum(o.total - r.amount) AS net FROM market.orders o INNER JOIN market.refunds r ON r.order_id = o.order_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-08-01' AND o.ordered_at < '2026-09-01'
    fault: join_drops
    why: Orders without a refund are dropped.
  - question: What is the average number of orders per member, over all members?
    right: |
      SELECT (SELECT count() FROM market.orders WHERE NOT is_test) / (SELECT uniqExact(member_id) FROM market.members) AS per_member
    wrong: |
      SELECT avg(n) AS per_member FROM (
        SELECT m.member_id, count() AS n FROM market.members m FINAL JOIN market.orders o ON o.buyer_id = m.member_id
        WHERE NOT o.is_test GROUP BY m.member_id)
    fault: join_drops
    why: Members who never ordered are dropped.
  - question: Revenue and marketing spend for every channel in June 2026
    right: |
      SELECT r.channel, r.revenue, s.cost
      FROM (SELECT channel, sum(total) AS revenue FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202606 GROUP BY channel) r
      LEFT JOIN (SELECT channel, sum(spend) AS cost FROM market.marketing_spend WHERE toYYYYMM(spend_date) = 202606 GROUP BY channel) s USING (channel)
      ORDER BY r.revenue DESC
    wrong: |
      SELECT r.channel, r.revenue, s.cost
      FROM (SELECT channel, sum(total) AS revenue FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202606 GROUP BY channel) r
      JOIN (SELECT channel, sum(spend) AS cost FROM market.marketing_spend WHERE toYYYYMM(spend_date) = 202606 GROUP BY channel) s USING (channel)
      ORDER BY r.revenue DESC
    fault: join_drops
    why: The direct channel has no spend, and is dropped.
  - question: How many orders for Electronics were refunded as damaged?
    right: |
      SELECT count() AS n FROM market.orders o JOIN market.refunds r ON r.order_id = o.order_id JOIN market.products p ON p.product_id = o.product_id
      WHERE r.reason = 'damaged' AND p.category = 'Electronics'
    wrong: |
      SELECT count() AS n FROM market.orders o JOIN market.refunds r ON r.refund_id = o.order_id JOIN market.products p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND r.reason = 'damaged' AND p.category = 'Electronics'
    fault: join_drops
    why: It joins on the wrong key, and nothing matches.
  - question: How many members are on each tier?
    right: |
      SELECT t AS tier, count() AS members FROM (SELECT member_id, argMax(tier, version) AS t FROM market.members GROUP BY member_id) GROUP BY t ORDER BY t
    wrong: |
      SELECT tier, count(DISTINCT member_id) AS members FROM market.members GROUP BY tier ORDER BY tier
    fault: duplicates
    why: Upgraded members also count as basic.
  - question: Monthly sign-ups in 2026 with a running total
    right: |
      SELECT month, n, sum(n) OVER (ORDER BY month) AS running FROM (
        SELECT toStartOfMonth(signed_up_at) AS month, uniqExact(member_id) AS n FROM market.members WHERE toYear(signed_up_at) = 2026 GROUP BY month)
      ORDER BY month
    wrong: |
      SELECT toStartOfMonth(signed_up_at) AS month, count() AS n, sum(count()) OVER (ORDER BY month) AS running
      FROM market.members WHERE signed_up_at >= '2026-01-01' GROUP BY month ORDER BY month
    fault: duplicates
    why: Old versions are counted.
  - question: What were shipping fees by device in July 2026?
    right: |
      SELECT device, sumIf(shipping_fee, NOT is_test) AS fees FROM market.orders
      WHERE ordered_at BETWEEN '2026-07-01 00:00:00' AND '2026-07-31 23:59:59' GROUP BY device ORDER BY fees DESC
    wrong: |
      SELECT device, sum(shipping_fee) AS fees FROM market.orders WHERE toYYYYMM(ordered_at) = 202607 GROUP BY device ORDER BY fees DESC
    fault: table_filter
    why: Test orders are counted.
  - question: Month over month growth of orders in 2026
    right: |
      WITH monthly AS (SELECT toStartOfMonth(ordered_at) AS m, count() AS n FROM market.orders WHERE is_test = false AND ordered_at >= '2025-12-01' GROUP BY m),
        grown AS (SELECT m, n / lagInFrame(n) OVER (ORDER BY m) - 1 AS growth FROM monthly)
      SELECT m, growth FROM grown WHERE m >= '2026-01-01' ORDER BY m
    wrong: |
      WITH monthly AS (SELECT toStartOfMonth(ordered_at) AS m, count() AS n FROM market.orders WHERE ordered_at >= '2025-12-01' GROUP BY m),
        grown AS (SELECT m, n / lagInFrame(n) OVER (ORDER BY m) - 1 AS growth FROM monthly)
      SELECT m, growth FROM grown WHERE m >= '2026-01-01' ORDER BY m
    fault: table_filter
    why: Test orders are counted.
  - question: How many test orders were there in 2025?
    right: |
      SELECT count() AS test_orders FROM market.orders WHERE is_test AND toYear(ordered_at) = 2025
    wrong: |
      SELECT count() AS test_orders FROM market.orders WHERE is_test AND ordered_at >= '2025-01-01'
    fault: period
    why: The period has no end.
  - question: What share of orders in October 2026 were paid with Apple Pay?
    right: |
      SELECT round(100 * countIf(payment_method = 'apple_pay') / count(), 1) AS pct FROM market.orders
      WHERE NOT is_test AND formatDateTime(ordered_at, '%Y-%m') = '2026-10'
    wrong: |
      SELECT sum(CASE WHEN payment_method = 'applepay' THEN 1 ELSE 0 END) / count() AS share FROM market.orders
      WHERE NOT is_test AND toYYYYMM(ordered_at) = 202610
    fault: value
    why: The method is apple_pay.
  - question: How many orders did buyers in the USA place in 2025?
    right: |
      SELECT count() AS orders FROM market.orders o
      JOIN (SELECT DISTINCT member_id, country_code FROM market.members) m ON m.member_id = o.buyer_id
      JOIN market.countries c ON c.country_code = m.country_code
      WHERE NOT o.is_test AND lower(c.name) = 'united states' AND toYear(o.ordered_at) = 2025
    wrong: |
      SELECT count() AS orders FROM market.orders o
      JOIN market.members m FINAL ON m.member_id = o.buyer_id JOIN market.countries c ON c.country_code = m.country_code
      WHERE NOT o.is_test AND c.name = 'USA' AND toYear(o.ordered_at) = 2025
    fault: value
    why: The name is United States.
  - question: What is the average value of orders that were not returned?
    right: |
      SELECT avg(total) AS avg_value FROM market.orders WHERE NOT is_test AND status NOT IN ('returned')
    wrong: |
      SELECT avg(total) AS avg_value FROM market.orders WHERE NOT is_test AND status != 'refunded'
    fault: value
    why: No order has that status, so nothing is left out.
  - question: How many units of headphones did we sell in 2026?
    right: |
      SELECT sum(o.quantity) AS units FROM market.orders o JOIN market.products p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND p.title ILIKE '%headphones%' AND o.ordered_at >= '2026-01-01'
    wrong: |
      SELECT sum(o.quantity) AS units FROM market.orders o JOIN market.products p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND p.title LIKE '%headphones%' AND o.ordered_at >= '2026-01-01'
    fault: value
    why: LIKE minds the case, and the titles have a capital.
  - question: How many refunds for late delivery were paid on 3 January 2025?
    right: |
      SELECT count() AS refunds FROM market.refunds WHERE reason = 'late_delivery' AND toDate(refunded_at) = '2025-01-03'
    wrong: |
      SELECT count() AS refunds FROM market.refunds WHERE reason = 'late_delivery' AND toStartOfMonth(refunded_at) = '2025-03-01'
    fault: period
    why: It reads March. The right figure is zero.
  - question: What was the median session length last week?
    right: |
      SELECT medianExact(duration_seconds) AS seconds, count() AS sessions FROM market.sessions
      WHERE started_at >= toMonday(toDate('2026-12-01')) - INTERVAL 7 DAY AND started_at < toMonday(toDate('2026-12-01'))
    wrong: |
      SELECT medianExact(duration_seconds) AS seconds, count() AS sessions FROM market.sessions WHERE toStartOfWeek(started_at) = '2026-11-22'
    fault: period
    why: toStartOfWeek starts on Sunday, and the business's weeks start on Monday.
  - question: How much commission did we earn in November 2026 compared with November 2025?
    right: |
      SELECT sumIf(commission, toYear(ordered_at) = 2026) AS this_year, sumIf(commission, toYear(ordered_at) = 2025) AS last_year
      FROM market.orders WHERE NOT is_test AND toMonth(ordered_at) = 11
    wrong: |
      SELECT sumIf(commission, toYYYYMM(ordered_at) = 202611) AS this_year, sumIf(commission, toYYYYMM(ordered_at) = 202510) AS last_year
      FROM market.orders WHERE NOT is_test
    fault: period
    why: The earlier month is October.
  - question: Which brand sold the most units in March 2026?
    right: |
      SELECT p.brand, sum(o.quantity) AS units FROM market.orders o, market.products p
      WHERE p.product_id = o.product_id AND NOT o.is_test AND toYYYYMM(o.ordered_at) = 202603 GROUP BY p.brand ORDER BY units DESC LIMIT 1
    wrong: |
      SELECT p.brand, sum(o.quantity) AS units FROM market.orders o JOIN market.products p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND toMonth(o.ordered_at) = 3 GROUP BY p.brand ORDER BY units DESC LIMIT 1
    fault: period
    why: It reads March of both years.
  - question: What are the three most expensive products?
    right: |
      SELECT title, list_price FROM market.products
      WHERE list_price >= (SELECT min(list_price) FROM (SELECT list_price FROM market.products ORDER BY list_price DESC LIMIT 3)) ORDER BY title
    wrong: |
      SELECT title, list_price FROM market.products ORDER BY list_price DESC LIMIT 3
    fault: tie
    why: More than three products have the top price.
  - question: Which category has the most products?
    right: |
      WITH sizes AS (SELECT category, count() AS n FROM market.products GROUP BY category)
      SELECT category, n FROM sizes WHERE n = (SELECT max(n) FROM sizes) ORDER BY category
    wrong: |
      WITH top AS (SELECT category, count() AS n FROM market.products GROUP BY category ORDER BY n DESC LIMIT 1) SELECT * FROM top
    fault: tie
    why: All six have 28.
  - question: Who were the top five sellers by revenue in 2025?
    right: |
      SELECT m.username, sum(o.total) AS revenue FROM market.orders o ANY LEFT JOIN market.members m ON m.member_id = o.seller_id
      WHERE NOT o.is_test AND toYear(o.ordered_at) = 2025 GROUP BY m.username ORDER BY revenue DESC LIMIT 5
    wrong: |
      SELECT m.username, sum(o.total + o.shipping_fee) AS revenue FROM market.orders o JOIN market.members m FINAL ON m.member_id = o.seller_id
      WHERE NOT o.is_test AND toYear(o.ordered_at) = 2025 GROUP BY m.username ORDER BY revenue DESC LIMIT 5
    fault: metric
    why: Revenue is without shipping.
  - question: What was GMV last month?
    right: |
      SELECT round(sum(total)) AS gmv, count() AS orders FROM market.orders
      WHERE NOT is_test AND toStartOfMonth(ordered_at) = addMonths(toDate('2026-12-01'), -1)
    wrong: |
      SELECT sum(total) AS gmv FROM market.orders WHERE NOT is_test AND status != 'returned' AND toYYYYMM(ordered_at) = 202611
    fault: metric
    why: Returned orders still count in revenue.
  - question: How many active buyers did we have in Q2 2026?
    right: |
      SELECT count() AS active_buyers FROM (SELECT buyer_id FROM market.orders
        WHERE NOT is_test AND toYear(ordered_at) = 2026 AND toQuarter(ordered_at) = 2 GROUP BY buyer_id)
    wrong: |
      SELECT sum(b) AS active_buyers FROM (SELECT toMonth(ordered_at) AS m, uniqExact(buyer_id) AS b FROM market.orders
        WHERE NOT is_test AND ordered_at >= '2026-04-01' AND ordered_at < '2026-07-01' GROUP BY m)
    fault: metric
    why: It adds up each month's distinct buyers.
