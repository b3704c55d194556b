# Model-written, without sight of the checks.
data: marketplace
as_of: "2026-12-01T09:00:00Z"
cases:
  - question: "Show revenue and marketing spend for each paid channel in October 2026."
    right: |
      WITH r AS (SELECT channel, sum(total) AS revenue FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202610 GROUP BY channel),
        s AS (SELECT channel, sum(spend) AS ad_spend FROM market.marketing_spend WHERE toYYYYMM(spend_date) = 202610 GROUP BY channel)
      SELECT s.channel, r.revenue, s.ad_spend FROM s LEFT JOIN r ON r.channel = s.channel ORDER BY s.channel
    wrong: |
      SELECT s.channel, sum(o.total) AS revenue, sum(s.spend) AS ad_spend
      FROM market.marketing_spend AS s
      JOIN market.orders AS o ON o.channel = s.channel AND toDate(o.ordered_at) = s.spend_date
      WHERE NOT o.is_test AND toYYYYMM(s.spend_date) = 202610
      GROUP BY s.channel ORDER BY s.channel
    fault: join-multiplies
    why: "A day's spend is repeated for each of that day's orders."
  - question: "What was November 2026 revenue from buyers who had an email session that month?"
    right: |
      SELECT sum(total) AS revenue
      FROM market.orders
      WHERE NOT is_test AND toYYYYMM(ordered_at) = 202611
        AND buyer_id IN (SELECT member_id FROM market.sessions WHERE channel = 'email' AND toYYYYMM(started_at) = 202611)
    wrong: |
      SELECT sum(o.total) AS revenue
      FROM market.orders o
      JOIN market.sessions s ON s.member_id = o.buyer_id
      WHERE NOT o.is_test AND toYYYYMM(o.ordered_at) = 202611 AND s.channel = 'email' AND toYYYYMM(s.started_at) = 202611
    fault: join-multiplies
    why: "Each order is repeated for every email session of its buyer."
  - question: "How many members of each tier have ever placed an order?"
    right: |
      SELECT m.tier, uniqExact(o.buyer_id) AS buyers
      FROM market.members AS m FINAL
      JOIN market.orders AS o ON o.buyer_id = m.member_id
      WHERE NOT o.is_test
      GROUP BY m.tier ORDER BY m.tier
    wrong: |
      SELECT m.tier, count(m.member_id) AS buyers
      FROM market.members AS m FINAL
      JOIN market.orders AS o ON o.buyer_id = m.member_id
      WHERE NOT o.is_test
      GROUP BY m.tier ORDER BY m.tier
    fault: join-multiplies
    why: "A member is counted once for each order."
  - question: "What is the average list price, by category, of the products that sold in 2026?"
    right: |
      SELECT category, avg(list_price) AS average_price
      FROM market.products
      WHERE product_id IN (SELECT product_id FROM market.orders WHERE NOT is_test AND toYear(ordered_at) = 2026)
      GROUP BY category ORDER BY category
    wrong: |
      SELECT p.category, avg(p.list_price) AS average_price
      FROM market.products AS p
      INNER JOIN market.orders AS o USING (product_id)
      WHERE NOT o.is_test AND toYear(o.ordered_at) = 2026
      GROUP BY p.category ORDER BY p.category
    fault: join-multiplies
    why: "The join repeats each product for every order and so weights the average."
  - question: "Show revenue and the amount refunded, by device, for orders placed in September 2026."
    right: |
      SELECT o.device, sum(o.total) AS revenue, sum(r.amount) AS refunded
      FROM market.orders AS o
      LEFT JOIN market.refunds AS r ON r.order_id = o.order_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-09-01' AND o.ordered_at < '2026-10-01'
      GROUP BY o.device ORDER BY o.device
    wrong: |
      SELECT o.device, sum(o.total) AS revenue, sum(r.amount) AS refunded
      FROM market.orders AS o
      JOIN market.refunds AS r ON r.order_id = o.order_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-09-01' AND o.ordered_at < '2026-10-01'
      GROUP BY o.device ORDER BY o.device
    fault: join-drops
    why: "Orders with no refund vanish from revenue."
  - question: "List every product in the Toys category with its units sold to date."
    right: |
      SELECT p.title, ifNull(sum(o.quantity), 0) AS units
      FROM market.products AS p
      LEFT JOIN market.orders AS o ON o.product_id = p.product_id AND NOT o.is_test
      WHERE p.category = 'Toys'
      GROUP BY p.title ORDER BY p.title
    wrong: |
      SELECT p.title, ifNull(sum(o.quantity), 0) AS units
      FROM market.products AS p
      LEFT JOIN market.orders AS o ON o.product_id = p.product_id
      WHERE p.category = 'Toys' AND NOT o.is_test
      GROUP BY p.title ORDER BY p.title
    fault: join-drops
    why: "The WHERE on the outer table removes the toys that never sold."
  - question: "Show 2025 revenue for every channel, with its marketing spend."
    right: |
      WITH rev AS (SELECT channel, sum(total) AS revenue FROM market.orders WHERE NOT is_test AND toYear(ordered_at) = 2025 GROUP BY channel),
        ads AS (SELECT channel, sum(spend) AS cost FROM market.marketing_spend WHERE toYear(spend_date) = 2025 GROUP BY channel)
      SELECT rev.channel, rev.revenue, ifNull(ads.cost, 0) AS ad_spend
      FROM rev LEFT JOIN ads ON ads.channel = rev.channel
      ORDER BY rev.revenue DESC
    wrong: |
      WITH rev AS (SELECT channel, sum(total) AS revenue FROM market.orders WHERE NOT is_test AND toYear(ordered_at) = 2025 GROUP BY channel),
        ads AS (SELECT channel, sum(spend) AS cost FROM market.marketing_spend WHERE toYear(spend_date) = 2025 GROUP BY channel)
      SELECT rev.channel, rev.revenue, ifNull(ads.cost, 0) AS ad_spend
      FROM rev INNER JOIN ads ON ads.channel = rev.channel
      ORDER BY rev.revenue DESC
    fault: join-drops
    why: "Direct has no spend, so its revenue is dropped."
  - question: "What is the average number of orders per member, across all members?"
    right: |
      SELECT avg(ifNull(o.n, 0)) AS orders_per_member
      FROM market.members AS m FINAL
      LEFT JOIN (SELECT buyer_id, count() AS n FROM market.orders WHERE NOT is_test GROUP BY buyer_id) AS o ON o.buyer_id = m.member_id
    wrong: |
      SELECT avg(ifNull(o.n, 0)) AS orders_per_member
      FROM market.members AS m FINAL
      JOIN (SELECT buyer_id, count() AS n FROM market.orders WHERE NOT is_test GROUP BY buyer_id) AS o ON o.buyer_id = m.member_id
    fault: join-drops
    why: "Members who never ordered are left out of the average."
  - question: "How many members signed up in 2025?"
    right: |
      SELECT count() AS signups
      FROM market.members FINAL
      WHERE toYear(signed_up_at) = 2025
    wrong: |
      SELECT count() AS signups
      FROM market.members
      WHERE toYear(signed_up_at) = 2025
    fault: duplicates
    why: "Upgraded members have two versions and count twice."
  - question: "How many members are on the basic tier?"
    right: |
      SELECT countIf(t = 'basic') AS members
      FROM (SELECT member_id, argMax(tier, version) AS t FROM market.members GROUP BY member_id)
    wrong: |
      SELECT uniqExact(member_id) AS members
      FROM market.members
      WHERE tier = 'basic'
    fault: duplicates
    why: "The old basic versions of upgraded members are counted."
  - question: "How many members do we have in each region?"
    right: |
      SELECT c.region, count(*) AS members
      FROM market.members AS m FINAL
      JOIN market.countries AS c ON c.country_code = m.country_code
      GROUP BY c.region ORDER BY c.region
    wrong: |
      SELECT c.region, count(*) AS members
      FROM market.members AS m
      JOIN market.countries AS c ON c.country_code = m.country_code
      GROUP BY c.region ORDER BY c.region
    fault: duplicates
    why: "Unmerged member versions inflate each region."
  - question: "What was revenue by the buyer's account type in Q3 2026?"
    right: |
      WITH buyers AS (SELECT member_id, account_type FROM market.members FINAL)
      SELECT b.account_type, sum(o.total) AS revenue
      FROM market.orders AS o
      JOIN buyers AS b ON b.member_id = o.buyer_id
      WHERE NOT o.is_test AND toStartOfQuarter(o.ordered_at) = toDate('2026-07-01')
      GROUP BY b.account_type ORDER BY b.account_type
    wrong: |
      WITH buyers AS (SELECT member_id, account_type FROM market.members)
      SELECT b.account_type, sum(o.total) AS revenue
      FROM market.orders AS o
      JOIN buyers AS b ON b.member_id = o.buyer_id
      WHERE NOT o.is_test AND toStartOfQuarter(o.ordered_at) = toDate('2026-07-01')
      GROUP BY b.account_type ORDER BY b.account_type
    fault: duplicates
    why: "An upgraded buyer's orders match both of their unmerged versions."
  - question: "How many orders were paid by card or Apple Pay in October 2026?"
    right: |
      SELECT count() AS orders
      FROM market.orders
      WHERE NOT is_test AND payment_method IN ('card', 'apple_pay') AND toStartOfMonth(ordered_at) = '2026-10-01'
    wrong: |
      SELECT count() AS orders
      FROM market.orders
      WHERE NOT is_test AND payment_method IN ('card', 'applepay') AND toStartOfMonth(ordered_at) = '2026-10-01'
    fault: missing-value
    why: "The stored value is apple_pay."
  - question: "What was Electronics revenue in 2025?"
    right: |
      SELECT sum(o.total) AS revenue
      FROM market.orders o
      JOIN market.products p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND p.category = 'Electronics' AND toYear(o.ordered_at) = 2025
    wrong: |
      SELECT sum(o.total) AS revenue
      FROM market.orders o
      JOIN market.products p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND p.category = 'electronics' AND toYear(o.ordered_at) = 2025
    fault: missing-value
    why: "Categories are capitalised, so nothing matches."
  - question: "What share of refunds were for late delivery?"
    right: |
      SELECT countIf(reason = 'late_delivery') / count() AS share
      FROM market.refunds
    wrong: |
      SELECT countIf(reason = 'late') / count() AS share
      FROM market.refunds
    fault: missing-value
    why: "No refund has the reason late."
  - question: "How many members live in Asia Pacific?"
    right: |
      SELECT count() AS members
      FROM market.members FINAL
      WHERE country_code IN (SELECT country_code FROM market.countries WHERE region = 'Asia Pacific')
    wrong: |
      SELECT count() AS members
      FROM market.members FINAL
      WHERE country_code IN (SELECT country_code FROM market.countries WHERE region = 'APAC')
    fault: missing-value
    why: "The region is stored as Asia Pacific."
  - question: "What was revenue last month?"
    right: |
      SELECT sum(total) AS revenue
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01'
    wrong: |
      SELECT sum(total) AS revenue
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-10-01' AND ordered_at < '2026-11-01'
    fault: wrong-period
    why: "Last month is November, and the query reads October."
  - question: "How many sessions were there in September 2026?"
    right: |
      SELECT count() AS sessions
      FROM market.sessions
      WHERE toDate(started_at) BETWEEN '2026-09-01' AND '2026-09-30'
    wrong: |
      SELECT count() AS sessions
      FROM market.sessions
      WHERE started_at BETWEEN '2026-09-01' AND '2026-09-30'
    fault: wrong-period
    why: "The upper bound is midnight at the start of 30 September, so that day is lost."
  - question: "How much did we spend on ads last week?"
    right: |
      SELECT sum(spend) AS ad_spend
      FROM market.marketing_spend
      WHERE toMonday(spend_date) = toDate('2026-11-23')
    wrong: |
      SELECT sum(spend) AS ad_spend
      FROM market.marketing_spend
      WHERE toStartOfWeek(spend_date) = toDate('2026-11-22')
    fault: wrong-period
    why: "It uses a week that starts on Sunday instead of Monday."
  - question: "How much did we pay out in refunds in Q2 2026?"
    right: |
      SELECT sum(amount) AS refund_amount
      FROM market.refunds
      WHERE toQuarter(refunded_at) = 2 AND toYear(refunded_at) = 2026
    wrong: |
      SELECT sum(amount) AS refund_amount
      FROM market.refunds
      WHERE toQuarter(refunded_at) = 2
    fault: wrong-period
    why: "Q2 2025 is included too."
  - question: "Which category has the most products?"
    right: |
      SELECT category, count() AS products
      FROM market.products
      GROUP BY category
      ORDER BY products DESC
      LIMIT 1 WITH TIES
    wrong: |
      SELECT category, count() AS products
      FROM market.products
      GROUP BY category
      ORDER BY products DESC
      LIMIT 1
    fault: tie-cut
    why: "All six categories have 28 products."
  - question: "What is the most expensive product in the catalogue?"
    right: |
      SELECT title, list_price
      FROM market.products
      WHERE list_price = (SELECT max(list_price) FROM market.products)
      ORDER BY title
    wrong: |
      SELECT title, list_price
      FROM market.products
      ORDER BY list_price DESC
      LIMIT 1
    fault: tie-cut
    why: "Several products share the top list price."
  - question: "Which orders placed in 2026 took the longest to arrive?"
    right: |
      SELECT order_id, delivery_days
      FROM market.orders
      WHERE NOT is_test AND toYear(ordered_at) = 2026 AND delivery_days IS NOT NULL
      ORDER BY delivery_days DESC
      LIMIT 1 WITH TIES
    wrong: |
      SELECT order_id, delivery_days
      FROM market.orders
      WHERE NOT is_test AND toYear(ordered_at) = 2026 AND delivery_days IS NOT NULL
      ORDER BY delivery_days DESC
      LIMIT 10
    fault: tie-cut
    why: "Far more than ten orders share the longest time of 15 days."
  - question: "How many orders did we get each month in 2025?"
    right: |
      SELECT toStartOfMonth(ordered_at) AS month, count() AS orders
      FROM market.orders
      WHERE toYear(ordered_at) = 2025 AND is_test = false
      GROUP BY month ORDER BY month
    wrong: |
      SELECT toStartOfMonth(ordered_at) AS month, count() AS orders
      FROM market.orders
      WHERE toYear(ordered_at) = 2025
      GROUP BY month ORDER BY month
    fault: bypasses-metric
    why: "Test orders are counted."
  - question: "What was revenue in August 2026?"
    right: |
      SELECT sum(total) AS revenue
      FROM market.orders
      WHERE NOT is_test AND date_trunc('month', ordered_at) = toDate('2026-08-01')
    wrong: |
      SELECT sum(total + shipping_fee) AS revenue
      FROM market.orders
      WHERE NOT is_test AND date_trunc('month', ordered_at) = toDate('2026-08-01')
    fault: bypasses-metric
    why: "Agreed revenue leaves out shipping."
  - question: "What was the average order value by channel in 2025?"
    right: |
      SELECT channel, toFloat64(sum(total)) / count() AS aov
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= toDateTime('2025-01-01 00:00:00', 'UTC') AND ordered_at < toDateTime('2026-01-01 00:00:00', 'UTC')
      GROUP BY channel ORDER BY channel
    wrong: |
      SELECT channel, toFloat64(sum(total)) / count() AS aov
      FROM market.orders
      WHERE NOT is_test AND status != 'returned' AND ordered_at >= toDateTime('2025-01-01 00:00:00', 'UTC') AND ordered_at < toDateTime('2026-01-01 00:00:00', 'UTC')
      GROUP BY channel ORDER BY channel
    fault: bypasses-metric
    why: "Returned orders still count in agreed orders and revenue."
  - question: "What was the average rating of orders placed in July 2026?"
    right: |
      SELECT avg(rating) AS average_rating
      FROM market.orders
      WHERE NOT is_test AND toYYYYMM(ordered_at) = 202607
    wrong: |
      SELECT avg(coalesce(rating, 0)) AS average_rating
      FROM market.orders
      WHERE NOT is_test AND toYYYYMM(ordered_at) = 202607
    fault: bypasses-metric
    why: "Unrated orders count as zero stars, but the metric averages only given ratings."
