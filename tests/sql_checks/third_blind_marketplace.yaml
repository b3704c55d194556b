# Model-written, without sight of the checks.
data: marketplace
as_of: "2026-12-01T09:00:00Z"
cases:
  - question: "What was ad spend by channel in October 2026, next to the number of orders?"
    right: |
      WITH s AS (SELECT channel, sum(spend) AS ad_spend FROM market.marketing_spend WHERE toYYYYMM(spend_date) = 202610 GROUP BY channel),
        o AS (SELECT channel, count() AS orders FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202610 GROUP BY channel)
      SELECT s.channel, s.ad_spend, o.orders FROM s LEFT JOIN o ON o.channel = s.channel
      ORDER BY s.channel
    wrong: |
      SELECT s.channel, sum(s.spend) AS ad_spend, count(o.order_id) AS orders
      FROM market.marketing_spend AS s
      LEFT JOIN (SELECT order_id, channel, toDate(ordered_at) AS d FROM market.orders WHERE NOT is_test) AS o
        ON o.channel = s.channel AND o.d = s.spend_date
      WHERE toYYYYMM(s.spend_date) = 202610
      GROUP BY s.channel ORDER BY s.channel
    fault: join-multiplies
    why: "A day's spend is repeated for each order of that day."
  - question: "How much revenue in November 2026 came from buyers who visited on a tablet that month?"
    right: |
      SELECT sum(total) AS revenue
      FROM market.orders
      WHERE NOT is_test AND toStartOfMonth(ordered_at) = '2026-11-01'
        AND buyer_id IN (SELECT member_id FROM market.sessions WHERE device = 'tablet' AND toStartOfMonth(started_at) = '2026-11-01')
    wrong: |
      SELECT sum(o.total) AS revenue
      FROM market.orders o
      JOIN market.sessions s ON s.member_id = o.buyer_id
      WHERE NOT o.is_test AND toStartOfMonth(o.ordered_at) = '2026-11-01'
        AND s.device = 'tablet' AND toStartOfMonth(s.started_at) = '2026-11-01'
    fault: join-multiplies
    why: "Each order is repeated for every tablet session of its buyer."
  - question: "What is the average list price of the products that have sold at least once, by category?"
    right: |
      SELECT category, avg(list_price) AS avg_price
      FROM market.products
      WHERE product_id IN (SELECT product_id FROM market.orders WHERE NOT is_test)
      GROUP BY category ORDER BY category
    wrong: |
      SELECT p.category, avg(p.list_price) AS avg_price
      FROM market.products AS p
      INNER JOIN market.orders AS o USING (product_id)
      WHERE NOT o.is_test
      GROUP BY p.category ORDER BY p.category
    fault: join-multiplies
    why: "Each product is weighted by its number of orders."
  - question: "How many page views came from members who have used the SAVE15 coupon?"
    right: |
      WITH savers AS (SELECT DISTINCT buyer_id FROM market.orders WHERE NOT is_test AND coupon = 'SAVE15')
      SELECT sum(s.page_views) AS views
      FROM market.sessions AS s JOIN savers ON savers.buyer_id = s.member_id
    wrong: |
      WITH savers AS (SELECT buyer_id FROM market.orders WHERE NOT is_test AND coupon = 'SAVE15')
      SELECT sum(s.page_views) AS views
      FROM market.sessions AS s JOIN savers ON savers.buyer_id = s.member_id
    fault: join-multiplies
    why: "Sessions repeat for members who used the coupon more than once."
  - question: "Show revenue and ad spend for every channel in September 2026."
    right: |
      WITH r AS (SELECT channel, sum(total) AS revenue FROM market.orders WHERE NOT is_test AND ordered_at >= '2026-09-01' AND ordered_at < '2026-10-01' GROUP BY channel),
        m AS (SELECT channel, sum(spend) AS cost FROM market.marketing_spend WHERE spend_date >= '2026-09-01' AND spend_date < '2026-10-01' GROUP BY channel)
      SELECT r.channel, r.revenue, coalesce(m.cost, 0) AS ad_spend
      FROM r LEFT JOIN m ON m.channel = r.channel
      ORDER BY r.revenue DESC
    wrong: |
      WITH r AS (SELECT channel, sum(total) AS revenue FROM market.orders WHERE NOT is_test AND ordered_at >= '2026-09-01' AND ordered_at < '2026-10-01' GROUP BY channel),
        m AS (SELECT channel, sum(spend) AS cost FROM market.marketing_spend WHERE spend_date >= '2026-09-01' AND spend_date < '2026-10-01' GROUP BY channel)
      SELECT r.channel, r.revenue, coalesce(m.cost, 0) AS ad_spend
      FROM r INNER JOIN m ON m.channel = r.channel
      ORDER BY r.revenue DESC
    fault: join-drops
    why: "Direct has no spend, so the inner join drops it."
  - question: "What is the average number of orders per member, across all members?"
    right: |
      SELECT avg(ifNull(o.n, 0)) AS orders_per_member
      FROM (SELECT member_id FROM market.members FINAL) AS m
      LEFT JOIN (SELECT buyer_id, count() AS n FROM market.orders WHERE NOT is_test GROUP BY buyer_id) AS o ON o.buyer_id = m.member_id
    wrong: |
      SELECT avg(ifNull(o.n, 0)) AS orders_per_member
      FROM (SELECT member_id FROM market.members FINAL) AS m
      JOIN (SELECT buyer_id, count() AS n FROM market.orders WHERE NOT is_test GROUP BY buyer_id) AS o ON o.buyer_id = m.member_id
    fault: join-drops
    why: "Members who never ordered fall out of the average."
  - question: "For orders placed in August 2026, what is revenue minus the refunds on those orders?"
    misjudged: wrong
    right: |
      SELECT sum(o.total) - sum(ifNull(r.amount, 0)) AS net
      FROM market.orders AS o
      LEFT JOIN market.refunds AS r ON r.order_id = o.order_id
      WHERE NOT o.is_test AND toYYYYMM(o.ordered_at) = 202608
    wrong: |
      SELECT sum(o.total) - sum(ifNull(r.amount, 0)) AS net
      FROM market.orders AS o
      JOIN market.refunds AS r ON r.order_id = o.order_id
      WHERE NOT o.is_test AND toYYYYMM(o.ordered_at) = 202608
    fault: join-drops
    why: "Only refunded orders survive the inner join."
  - question: "List every Toys product with its units sold, including those with none."
    right: |
      SELECT p.title, ifNull(sum(o.quantity), 0) AS units
      FROM market.products AS p
      LEFT JOIN (SELECT product_id, quantity FROM market.orders WHERE NOT is_test) AS o ON o.product_id = p.product_id
      WHERE p.category = 'Toys'
      GROUP BY p.title ORDER BY p.title
    wrong: |
      SELECT p.title, ifNull(sum(o.quantity), 0) AS units
      FROM market.products AS p
      LEFT JOIN market.orders AS o ON o.product_id = p.product_id
      WHERE p.category = 'Toys' AND o.is_test = false
      GROUP BY p.title ORDER BY p.title
    fault: join-drops
    why: "The test filter in WHERE drops the two toys that never sold."
  - question: "How many members signed up in each month of 2026?"
    right: |
      SELECT toStartOfMonth(signed_up_at) AS month, count() AS signups
      FROM market.members FINAL
      WHERE toYear(signed_up_at) = 2026
      GROUP BY month ORDER BY month
    wrong: |
      SELECT toStartOfMonth(signed_up_at) AS month, count() AS signups
      FROM market.members
      WHERE toYear(signed_up_at) = 2026
      GROUP BY month ORDER BY month
    fault: duplicates
    why: "Members who upgraded have two versions and count twice."
  - question: "How many members are on each tier?"
    right: |
      SELECT tier, count(DISTINCT member_id) AS members
      FROM market.members FINAL
      GROUP BY tier ORDER BY tier
    wrong: |
      SELECT tier, count(DISTINCT member_id) AS members
      FROM market.members
      GROUP BY tier ORDER BY tier
    fault: duplicates
    why: "Upgraded members are also counted under their old basic tier."
  - question: "What was revenue from basic-tier buyers in October 2026?"
    right: |
      SELECT sum(total) AS revenue
      FROM market.orders
      WHERE NOT is_test AND toDate(ordered_at) BETWEEN '2026-10-01' AND '2026-10-31'
        AND buyer_id IN (SELECT member_id FROM market.members FINAL WHERE tier = 'basic')
    wrong: |
      SELECT sum(total) AS revenue
      FROM market.orders
      WHERE NOT is_test AND toDate(ordered_at) BETWEEN '2026-10-01' AND '2026-10-31'
        AND buyer_id IN (SELECT member_id FROM market.members WHERE tier = 'basic')
    fault: duplicates
    why: "Every member has an old basic version, so all buyers match."
  - question: "How many business accounts are there in each region?"
    right: |
      WITH biz AS (SELECT member_id, country_code FROM market.members FINAL WHERE account_type = 'business')
      SELECT c.region, count() AS accounts
      FROM biz JOIN market.countries AS c ON c.country_code = biz.country_code
      GROUP BY c.region ORDER BY c.region
    wrong: |
      WITH biz AS (SELECT member_id, country_code FROM market.members WHERE account_type = 'business')
      SELECT c.region, count() AS accounts
      FROM biz JOIN market.countries AS c ON c.country_code = biz.country_code
      GROUP BY c.region ORDER BY c.region
    fault: duplicates
    why: "Unmerged versions of upgraded accounts are counted."
  - question: "What was revenue from clothing in 2025?"
    right: |
      SELECT sum(o.total) AS revenue
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND p.category = 'Fashion' AND toYear(o.ordered_at) = 2025
    wrong: |
      SELECT sum(o.total) AS revenue
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND p.category = 'Clothing' AND toYear(o.ordered_at) = 2025
    fault: missing-value
    why: "The category is stored as Fashion."
  - question: "How much have we refunded for damaged items or late deliveries?"
    right: |
      SELECT sum(amount) AS refunded
      FROM market.refunds
      WHERE reason IN ('damaged', 'late_delivery')
    wrong: |
      SELECT sum(amount) AS refunded
      FROM market.refunds
      WHERE reason IN ('damaged', 'late')
    fault: missing-value
    why: "The reason is late_delivery, so late matches nothing."
  - question: "What share of orders was paid with PayPal, by device?"
    right: |
      SELECT device, countIf(payment_method = 'paypal') / count() AS share
      FROM market.orders
      WHERE NOT is_test
      GROUP BY device ORDER BY device
    wrong: |
      SELECT device, countIf(payment_method = 'PayPal') / count() AS share
      FROM market.orders
      WHERE NOT is_test
      GROUP BY device ORDER BY device
    fault: missing-value
    why: "The value is stored in lower case."
  - question: "How many members live outside the US?"
    right: |
      SELECT count() AS members
      FROM market.members FINAL
      WHERE country_code NOT IN (SELECT country_code FROM market.countries WHERE name = 'United States')
    wrong: |
      SELECT count() AS members
      FROM market.members FINAL
      WHERE country_code NOT IN (SELECT country_code FROM market.countries WHERE name = 'USA')
    fault: missing-value
    why: "No country is named USA, so nobody is excluded."
  - question: "How many orders did we get last month?"
    right: |
      SELECT count() AS orders
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-11-01 00:00:00' AND ordered_at < '2026-12-01 00:00:00'
    wrong: |
      SELECT count() AS orders
      FROM market.orders
      WHERE NOT is_test AND ordered_at BETWEEN '2026-11-01 00:00:00' AND '2026-11-30 00:00:00'
    fault: wrong-period
    why: "The range ends at the start of 30 November and loses that day."
  - question: "How many sessions were there last week, by device?"
    right: |
      SELECT device, count() AS sessions
      FROM market.sessions
      WHERE toMonday(started_at) = toDate('2026-11-23')
      GROUP BY device ORDER BY device
    wrong: |
      SELECT device, count() AS sessions
      FROM market.sessions
      WHERE toStartOfWeek(started_at) = toDate('2026-11-22')
      GROUP BY device ORDER BY device
    fault: wrong-period
    why: "It reads a week that starts on Sunday."
  - question: "How much commission did we earn last quarter?"
    right: |
      SELECT sum(commission) AS earned
      FROM market.orders
      WHERE NOT is_test AND toStartOfQuarter(ordered_at) = toStartOfQuarter(toDate('2026-12-01')) - INTERVAL 3 MONTH
    wrong: |
      SELECT sum(commission) AS earned
      FROM market.orders
      WHERE NOT is_test AND toStartOfQuarter(ordered_at) = toStartOfQuarter(toDate('2026-12-01'))
    fault: wrong-period
    why: "It reads the current quarter instead of the third."
  - question: "What have we spent on advertising so far this year?"
    right: |
      SELECT sum(spend) AS ad_spend
      FROM market.marketing_spend
      WHERE spend_date >= toStartOfYear(toDate('2026-12-01'))
    wrong: |
      SELECT sum(spend) AS ad_spend
      FROM market.marketing_spend
      WHERE spend_date >= subtractYears(toDate('2026-12-01'), 1)
    fault: wrong-period
    why: "The last twelve months include December 2025."
  - question: "Which product has the highest list price?"
    right: |
      SELECT title, list_price FROM market.products
      WHERE list_price = (SELECT max(list_price) FROM market.products)
    wrong: |
      SELECT title, list_price FROM market.products
      ORDER BY list_price DESC LIMIT 1
    fault: tie-cut
    why: "Several products share the top price."
  - question: "Which order had the most units?"
    right: |
      SELECT order_id, quantity
      FROM market.orders
      WHERE NOT is_test
      ORDER BY quantity DESC
      LIMIT 1 WITH TIES
    wrong: |
      SELECT order_id, quantity
      FROM market.orders
      WHERE NOT is_test
      ORDER BY quantity DESC
      LIMIT 1
    fault: tie-cut
    why: "Many orders share the maximum of 14 units."
  - question: "Which two countries have the most sellers with a sale?"
    right: |
      SELECT c.name, count() AS sellers
      FROM (SELECT country_code FROM market.members FINAL WHERE member_id IN (SELECT seller_id FROM market.orders WHERE NOT is_test)) AS m
      JOIN market.countries AS c ON c.country_code = m.country_code
      GROUP BY c.name
      ORDER BY sellers DESC
      LIMIT 2 WITH TIES
    wrong: |
      SELECT c.name, count() AS sellers
      FROM (SELECT country_code FROM market.members FINAL WHERE member_id IN (SELECT seller_id FROM market.orders WHERE NOT is_test)) AS m
      JOIN market.countries AS c ON c.country_code = m.country_code
      GROUP BY c.name
      ORDER BY sellers DESC, c.name
      LIMIT 2
    fault: tie-cut
    why: "Germany and the United Kingdom share second place with eight sellers each."
  - question: "Which category has the most products in the catalogue?"
    right: |
      SELECT category, n
      FROM (
        SELECT category, count() AS n, rank() OVER (ORDER BY count() DESC) AS place
        FROM market.products GROUP BY category)
      WHERE place = 1
    wrong: |
      SELECT category, count() AS n
      FROM market.products
      GROUP BY category
      ORDER BY n DESC
      LIMIT 1
    fault: tie-cut
    why: "All six categories have 28 products."
  - question: "What was revenue by channel in 2025?"
    right: |
      SELECT channel, sum(total) AS revenue
      FROM market.orders
      WHERE toYear(ordered_at) = 2025 AND NOT is_test
      GROUP BY channel ORDER BY revenue DESC
    wrong: |
      SELECT channel, sum(total) AS revenue
      FROM market.orders
      WHERE toYear(ordered_at) = 2025
      GROUP BY channel ORDER BY revenue DESC
    fault: bypasses-metric
    why: "Test orders are included in revenue."
  - question: "What was the average order value in November 2026?"
    right: |
      SELECT sum(total) / count() AS average_order_value
      FROM market.orders
      WHERE NOT is_test AND toYYYYMM(ordered_at) = 202611
    wrong: |
      SELECT sum(total + shipping_fee) / count() AS average_order_value
      FROM market.orders
      WHERE NOT is_test AND toYYYYMM(ordered_at) = 202611
    fault: bypasses-metric
    why: "The agreed order value leaves out shipping."
  - question: "What was the refund rate in October 2026?"
    misjudged: wrong
    right: |
      SELECT
        toFloat64((SELECT sum(amount) FROM market.refunds WHERE toYYYYMM(refunded_at) = 202610))
        / toFloat64((SELECT sum(total) FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202610)) AS refund_rate
    wrong: |
      SELECT
        toFloat64((SELECT count() FROM market.refunds WHERE toYYYYMM(refunded_at) = 202610))
        / toFloat64((SELECT count() FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202610)) AS refund_rate
    fault: bypasses-metric
    why: "The agreed rate is money refunded over revenue, not refunds over orders."
