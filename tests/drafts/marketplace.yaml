written_by: model-written, from the tables' definitions and before any draft was seen
# A draft doesn't know that test rows shouldn't count, so the gold SQL counts them.
as_of: "2026-12-01T08:00:00Z"
questions:
  # One table
  - {id: one-orders, question: "Orders per month in 2025", sql: "SELECT toStartOfMonth(ordered_at), count() FROM market.orders WHERE toYear(ordered_at) = 2025 GROUP BY 1"}
  - {id: one-commission, question: "What was the total commission last quarter?", sql: "SELECT sum(commission) FROM market.orders WHERE toStartOfQuarter(ordered_at) = '2026-07-01'"}
  - {id: one-average, question: "Average order total by payment method", sql: "SELECT payment_method, avg(total) FROM market.orders GROUP BY 1"}
  - {id: one-premium, question: "How many premium members are there?", sql: "SELECT count() FROM market.members FINAL WHERE tier = 'premium'"}
  - {id: one-price, question: "Average list price by brand", sql: "SELECT brand, avg(list_price) FROM market.products GROUP BY 1"}
  - {id: one-spend, question: "Marketing spend by campaign in October", sql: "SELECT campaign, sum(spend) FROM market.marketing_spend WHERE toYYYYMM(spend_date) = 202610 GROUP BY 1"}
  - {id: one-views, question: "Page views on mobile last month", sql: "SELECT sum(page_views) FROM market.sessions WHERE device = 'mobile' AND toYYYYMM(started_at) = 202611"}
  - {id: one-buyers, question: "How many distinct buyers were there in 2025?", sql: "SELECT uniqExact(buyer_id) FROM market.orders WHERE toYear(ordered_at) = 2025"}
  - {id: one-total-orders, question: "Total orders by channel", sql: "SELECT channel, count() FROM market.orders GROUP BY 1"}
  # Several tables
  - {id: span-category, question: "Number of orders by product category", sql: "SELECT category, count() FROM market.orders JOIN market.products USING product_id GROUP BY 1"}
  - {id: span-sellers, question: "Top 5 sellers by commission", sql: "SELECT username, sum(commission) AS s FROM market.orders AS o JOIN market.members AS m FINAL ON m.member_id = o.seller_id GROUP BY 1 ORDER BY s DESC LIMIT 5"}
  - {id: span-products, question: "Top 3 products by quantity", sql: "SELECT title, sum(quantity) AS s FROM market.orders JOIN market.products USING product_id GROUP BY 1 ORDER BY s DESC LIMIT 3"}
  - {id: span-buyer-tier, question: "Orders by buyer tier last month", sql: "SELECT tier, count() FROM market.orders AS o JOIN market.members AS m FINAL ON m.member_id = o.buyer_id WHERE toYYYYMM(ordered_at) = 202611 GROUP BY 1"}
  - {id: span-seller-type, question: "Total shipping fees by seller account type", sql: "SELECT account_type, sum(shipping_fee) FROM market.orders AS o JOIN market.members AS m FINAL ON m.member_id = o.seller_id GROUP BY 1"}
  - {id: span-region, question: "Members by region", sql: "SELECT region, count() FROM market.members AS m FINAL JOIN market.countries USING country_code GROUP BY 1"}
  - {id: span-germany, question: "How many members are in Germany?", sql: "SELECT count() FROM market.members FINAL WHERE country_code = 'DE'"}
  - {id: span-brand, question: "Average rating for Norvik products", sql: "SELECT avg(rating) FROM market.orders JOIN market.products USING product_id WHERE brand = 'Norvik'"}
  - {id: span-refunds, question: "Refund amount by category in 2026", sql: "SELECT category, sum(amount) FROM market.refunds AS r JOIN market.orders AS o ON o.order_id = r.order_id JOIN market.products AS p ON p.product_id = o.product_id WHERE toYear(refunded_at) = 2026 GROUP BY 1"}
  - {id: span-refunds-method, question: "How many refunds were there for PayPal orders?", sql: "SELECT count() FROM market.refunds JOIN market.orders USING order_id WHERE payment_method = 'paypal'"}
  - {id: span-sessions, question: "Sessions by member tier", sql: "SELECT tier, count() FROM market.sessions AS s JOIN market.members AS m FINAL ON m.member_id = s.member_id GROUP BY 1"}
  - {id: span-europe, question: "Average session duration in Europe", sql: "SELECT avg(duration_seconds) FROM market.sessions WHERE member_id IN (SELECT member_id FROM market.members FINAL WHERE country_code IN (SELECT country_code FROM market.countries WHERE region = 'Europe'))"}
