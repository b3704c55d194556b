-- Each query is followed by one or more statements that were written without the planner, by a model.
-- The fastest of them is the one to beat.

-- name: by_channel
-- query: {"metrics": ["revenue", "orders"], "groupBy": ["channel"], "period": {"start": "2025-04-01", "end": "2025-10-01"}}
SELECT channel, sum(total), count() FROM db.orders WHERE at >= '2025-04-01' AND at < '2025-10-01' GROUP BY channel;

-- name: by_country
-- query: {"metrics": ["revenue"], "groupBy": ["customer.country"]}
SELECT country, sum(total) FROM db.orders AS o ANY LEFT JOIN db.customers AS c ON customer_id = c.id GROUP BY country;
SELECT country, sum(part) FROM (SELECT customer_id, sum(total) AS part FROM db.orders GROUP BY customer_id) AS o
ANY LEFT JOIN db.customers AS c ON customer_id = c.id GROUP BY country;

-- name: one_country
-- query: {"metrics": ["revenue"], "grain": "GRAIN_MONTH", "where": "customer.country = 'DE'"}
SELECT toStartOfMonth(at) AS month, sum(total) FROM db.orders
WHERE customer_id IN (SELECT id FROM db.customers WHERE country = 'DE') GROUP BY month;

-- name: two_tables
-- query: {"metrics": ["revenue / visits"], "grain": "GRAIN_MONTH"}
SELECT month, toFloat64(revenue) / visits
FROM (SELECT toStartOfMonth(at) AS month, sum(total) AS revenue FROM db.orders GROUP BY month) AS o
JOIN (SELECT toStartOfMonth(at) AS month, count() AS visits FROM db.visits GROUP BY month) AS v USING month;

-- name: running_total
-- query: {"metrics": ["revenue", "cumulative(revenue)"], "grain": "GRAIN_DAY"}
SELECT toDate(at) AS day, sum(total) AS revenue, sum(revenue) OVER (ORDER BY day) FROM db.orders GROUP BY day;

-- name: rolling_buyers
-- query: {"metrics": ["rolling(buyers, 7 days)"], "grain": "GRAIN_DAY", "period": {"start": "2025-06-01", "end": "2025-07-01"}}
SELECT day, buyers FROM (
    SELECT day, uniqExactMerge(state) OVER (ORDER BY day ROWS 6 PRECEDING) AS buyers FROM (
        SELECT toDate(at) AS day, uniqExactState(customer_id) AS state FROM db.orders
        WHERE at >= '2025-05-26' AND at < '2025-07-01' GROUP BY day))
WHERE day >= '2025-06-01';
SELECT day + later AS until, groupBitmapOr(state) FROM (
    SELECT toDate(at) AS day, groupBitmapState(customer_id) AS state FROM db.orders
    WHERE at >= '2025-05-26' AND at < '2025-07-01' GROUP BY day)
ARRAY JOIN range(7) AS later WHERE until >= '2025-06-01' AND until < '2025-07-01' GROUP BY until;

-- name: top_brands
-- query: {"metrics": ["revenue"], "groupBy": ["channel", "product.brand"], "within": ["channel"], "limit": 3}
SELECT channel, brand, sum(part) AS revenue
FROM (SELECT channel, product_id, sum(total) AS part FROM db.orders GROUP BY channel, product_id) AS o
ANY LEFT JOIN db.products AS p ON product_id = p.id GROUP BY channel, brand ORDER BY channel, revenue DESC LIMIT 3 BY channel;

-- name: frequent_buyers
-- query: {"metrics": ["avg(orders >= 110 by customer)"]}
SELECT avg(orders >= 110) FROM (SELECT count() AS orders FROM db.orders GROUP BY customer_id);

-- name: never_ordered
-- query: {"metrics": ["customers"], "groupBy": ["country"], "where": "related(orders) = 0"}
SELECT country, count() FROM db.customers WHERE id NOT IN (SELECT customer_id FROM db.orders) GROUP BY country;
SELECT country, count() FROM db.customers WHERE id NOT IN (SELECT customer_id FROM db.orders GROUP BY customer_id) GROUP BY country;

-- name: funnel
-- query: {"metrics": ["funnel(visits, orders, 1 hour by customer)"], "period": {"start": "2025-04-01", "end": "2025-07-01"}}
SELECT countIf(level = 2) FROM (
    SELECT windowFunnel(3600)(at, step = 1, step = 2) AS level FROM (
        SELECT customer_id, at, 1 AS step FROM db.visits WHERE at >= '2025-04-01' AND at < '2025-07-01'
        UNION ALL
        SELECT customer_id, at, 2 FROM db.orders WHERE at >= '2025-04-01' AND at <= '2025-07-01 01:00:00')
    GROUP BY customer_id);
SELECT uniqExact(v.customer_id)
FROM (SELECT customer_id, at FROM db.visits WHERE at >= '2025-04-01' AND at < '2025-07-01') AS v
ASOF JOIN (SELECT customer_id, at FROM db.orders WHERE at >= '2025-04-01' AND at <= '2025-07-01 01:00:00') AS o
    ON v.customer_id = o.customer_id AND v.at <= o.at
WHERE o.at <= v.at + 3600;
