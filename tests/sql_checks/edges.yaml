# Model-written after the checks, to keep their edge cases working. They measure nothing.
data: marketplace
as_of: "2026-12-01T08:00:00Z"
cases:
  - question: By what percent did orders change from September to October?
    right: SELECT countIf(toYYYYMM(ordered_at) = 202610) / countIf(toYYYYMM(ordered_at) = 202609) - 1 FROM market.orders WHERE NOT is_test
  - question: Revenue from September to October
    wrong: SELECT sum(total) FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202610
  - question: Which week in October had the fewest orders?
    right: |
      SELECT toMonday(ordered_at) AS week, count() AS n FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-10-05' AND ordered_at < '2026-10-26' GROUP BY week ORDER BY n LIMIT 1
  - question: Which month since 15 July had the lowest revenue?
    right: |
      SELECT toStartOfMonth(ordered_at) AS month, sum(total) AS revenue FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-08-01' AND ordered_at < '2026-12-01' GROUP BY month ORDER BY revenue LIMIT 1
  - question: Clicks in the 7 days up to and including June 3
    right: SELECT sum(clicks) FROM market.marketing_spend WHERE spend_date BETWEEN '2026-05-28' AND '2026-06-03'
  - question: Orders in January and February 2025
    right: SELECT count() FROM market.orders WHERE NOT is_test AND ordered_at < '2025-03-01'
  - question: Orders on weekends in May
    right: SELECT count() FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202605 AND toDayOfWeek(ordered_at) > 5
  - question: Revenue on Black Friday 2025
    right: SELECT sum(total) FROM market.orders WHERE NOT is_test AND toDate(ordered_at) = '2025-11-28'
  - question: How many members ordered in May but not in June?
    right: |
      SELECT uniqExact(buyer_id) FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202605
        AND buyer_id NOT IN (SELECT buyer_id FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202606)
  - question: How many members made their first order in May?
    right: SELECT count() FROM (SELECT buyer_id, min(ordered_at) AS first_at FROM market.orders WHERE NOT is_test GROUP BY buyer_id) WHERE toYYYYMM(first_at) = 202605
  - question: Revenue in May
    right: WITH toDate('2026-05-01') AS start SELECT sum(total) AS revenue FROM market.orders PREWHERE NOT is_test WHERE ordered_at >= start AND ordered_at < addMonths(start, 1)
    wrong: SELECT sum(total) AS revenue FROM market.orders WHERE NOT is_test
  - question: Revenue in May against June
    right: |
      WITH live AS (SELECT * FROM market.orders WHERE NOT is_test)
      SELECT 'May' AS m, sum(total) FROM live WHERE toYYYYMM(ordered_at) = 202605 UNION ALL SELECT 'June', sum(total) FROM live WHERE toYYYYMM(ordered_at) = 202606
    wrong: |
      WITH live AS (SELECT * FROM market.orders WHERE NOT is_test)
      SELECT 'May' AS m, sum(total) FROM live WHERE toYYYYMM(ordered_at) = 202605 UNION ALL SELECT 'June', sum(total) FROM live WHERE toYYYYMM(ordered_at) = 202506
  - question: Revenue in May, including test orders
    right: SELECT sum(total) AS revenue FROM market.orders WHERE toYYYYMM(ordered_at) = 202605
  - question: Revenue in May, excluding test orders
    wrong: SELECT sum(total) AS revenue FROM market.orders WHERE toYYYYMM(ordered_at) = 202605
  - question: What was the highest daily revenue in May?
    right: SELECT max(revenue) AS revenue FROM (SELECT toDate(ordered_at) AS d, sum(total) AS revenue FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202605 GROUP BY d)
  - question: Average order value by device in May
    right: SELECT device, round(avg(total), 2) AS aov FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202605 GROUP BY device
    wrong: SELECT device, sum(total) / sum(quantity) AS aov FROM market.orders WHERE NOT is_test AND toYYYYMM(ordered_at) = 202605 GROUP BY device
  - question: Revenue by category in May
    right: |
      SELECT p.category, round(sum(o.total) / 1000, 1) AS revenue FROM market.orders o JOIN market.products p USING (product_id)
      WHERE NOT o.is_test AND toYYYYMM(o.ordered_at) = 202605 GROUP BY ALL
    wrong: |
      SELECT p.category, sum(p.list_price * o.quantity) AS revenue FROM market.orders o JOIN market.products p USING (product_id)
      WHERE NOT o.is_test AND toYYYYMM(o.ordered_at) = 202605 GROUP BY ALL
  - question: How many orders were paid in bitcoin?
    right: SELECT count() FROM market.orders WHERE NOT is_test AND payment_method = 'bitcoin'
  - question: How many orders are not returned or cancelled?
    right: SELECT count() FROM market.orders WHERE NOT is_test AND status NOT IN ('returned', 'cancelled', 'Returned')
  - question: How many orders came through PayPal?
    wrong: SELECT count() FROM market.orders WHERE NOT is_test AND channel = 'paypal'
  - question: How many members are in Germany?
    wrong: SELECT count() FROM market.members FINAL WHERE country_code = 'DE' AND tier IN ('basic', 'plus', 'Premium')
  - question: What is the total value of all refunded orders?
    right: SELECT sum(o.total) FROM market.orders o JOIN market.refunds r ON r.order_id = o.order_id WHERE NOT o.is_test
  - question: What share of refunds were for orders placed on mobile?
    right: SELECT countIf(o.device = 'mobile') / count() FROM market.orders o JOIN market.refunds r ON r.order_id = o.order_id WHERE NOT o.is_test
  - question: Order value by refund reason
    right: SELECT r.reason, sum(o.total) FROM market.orders o JOIN market.refunds r ON r.order_id = o.order_id WHERE NOT o.is_test GROUP BY r.reason
  - question: What percentage of members have placed an order?
    right: SELECT uniqExact(o.buyer_id) / uniqExact(m.member_id) FROM market.members m FINAL LEFT JOIN (SELECT buyer_id FROM market.orders WHERE NOT is_test) o ON o.buyer_id = m.member_id
    wrong: SELECT uniqExact(o.buyer_id) / uniqExact(m.member_id) FROM market.members m FINAL LEFT JOIN market.orders o ON o.buyer_id = m.member_id WHERE NOT o.is_test
  - question: Which products have the fewest orders?
    wrong: SELECT p.title, count() AS n FROM market.products p JOIN market.orders o USING (product_id) WHERE NOT o.is_test GROUP BY p.title ORDER BY n LIMIT 5 WITH TIES
  - question: How many members have more than 20 orders?
    right: |
      SELECT count() FROM (SELECT m.member_id, count() AS n FROM market.members m FINAL JOIN market.orders o ON o.buyer_id = m.member_id
        WHERE NOT o.is_test GROUP BY m.member_id HAVING n > 20)
  - question: Revenue by the buyer's tier in May
    wrong: |
      SELECT m.tier, sum(o.total) AS value FROM market.orders o JOIN market.members m FINAL ON m.member_id = o.buyer_id AND m.member_id = o.seller_id + 1
      WHERE NOT o.is_test AND toYYYYMM(o.ordered_at) = 202605 GROUP BY m.tier
  - question: List some expensive products
    right: SELECT title, list_price FROM market.products ORDER BY 2 DESC LIMIT 3
  - question: Show the 5 latest orders
    right: SELECT * FROM market.orders WHERE NOT is_test ORDER BY ordered_at DESC, order_id LIMIT 5
  - question: Which coupon code gives the largest order quantity?
    wrong: SELECT coupon, max(quantity) FROM market.orders WHERE NOT is_test AND coupon IS NOT NULL GROUP BY 1 ORDER BY max(quantity > 3) DESC LIMIT 1
  - question: Cumulative revenue by month for 2026
    wrong: |
      SELECT toStartOfMonth(ordered_at) AS m, sum(sum(total)) OVER (ORDER BY m) FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2025-01-01' GROUP BY m
