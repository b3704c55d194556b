# One question for each form that the first bank lacks. The conventions are the first bank's.
written_by: a model, with sight of the question parser
as_of: "2026-12-01T09:00:00Z"
questions:
  - id: weekday
    question: "Orders by day of week in November"
    sql: |
      SELECT toDayOfWeek(ordered_at) AS day, count()
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01'
      GROUP BY day ORDER BY day
    rows: [["1", "143"], ["2", "98"], ["3", "107"], ["4", "104"], ["5", "98"], ["6", "109"], ["7", "156"]]
  - id: best-hour
    question: "Which hour of the day had the most sessions in November?"
    sql: |
      SELECT toHour(started_at) AS hour, count() AS n
      FROM market.sessions
      WHERE started_at >= '2026-11-01' AND started_at < '2026-12-01'
      GROUP BY hour ORDER BY n DESC LIMIT 1
    rows: [["2", "87"]]
  - id: weekends
    question: "Revenue on weekends in November"
    sql: |
      SELECT sum(total)
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01' AND toDayOfWeek(ordered_at) > 5
    rows: [["37910.51"]]
  - id: share-over
    question: "What percentage of orders were over $200 in 2025?"
    sql: |
      SELECT avg(total > 200)
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2025-01-01' AND ordered_at < '2026-01-01'
    rows: [["0.1713103448275862"]]
  - id: column
    question: "Total shipping fees for orders rated 5 stars in November"
    sql: |
      SELECT sum(shipping_fee)
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01' AND rating = 5
    rows: [["1237.64"]]
  - id: list-price
    question: "Average list price by category"
    sql: |
      SELECT category, avg(list_price)
      FROM market.products
      GROUP BY category ORDER BY category
    rows: [["Beauty", "48.49035714285714"], ["Electronics", "111.19392857142857"], ["Fashion", "64.71892857142858"], ["Home", "73.43107142857143"], ["Sports", "97.07571428571428"], ["Toys", "42.152499999999996"]]
  - id: largest
    question: "The 3 largest refunds in 2025"
    sql: |
      SELECT amount
      FROM market.refunds
      WHERE refunded_at >= '2025-01-01' AND refunded_at < '2026-01-01'
      ORDER BY amount DESC LIMIT 3
    rows: [["1699.9"], ["998"], ["998"]]
  - id: longest
    question: "What was the longest session in November?"
    sql: |
      SELECT max(duration_seconds)
      FROM market.sessions
      WHERE started_at >= '2026-11-01' AND started_at < '2026-12-01'
    rows: [["3180"]]
  - id: per-buyer
    question: "Average orders per customer in 2025"
    sql: |
      SELECT count() / uniqExact(buyer_id)
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2025-01-01' AND ordered_at < '2026-01-01'
    rows: [["6.154499151103566"]]
  - id: repeat-share
    question: "What percentage of buyers ordered more than once in November?"
    sql: |
      SELECT avg(n > 1)
      FROM (SELECT count() AS n FROM market.orders WHERE NOT is_test AND ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01' GROUP BY buyer_id)
    rows: [["0.14387464387464388"]]
  - id: products-ordered
    question: "How many different products were ordered yesterday?"
    sql: |
      SELECT uniqExact(product_id)
      FROM market.orders
      WHERE NOT is_test AND toDate(ordered_at) = '2026-11-30'
    rows: [["23"]]
  - id: quiet-days
    question: "How many days had fewer than 25 orders in November?"
    sql: |
      SELECT countIf(n < 25)
      FROM (SELECT count() AS n FROM market.orders WHERE NOT is_test AND ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01' GROUP BY toDate(ordered_at))
    rows: [["11"]]
  - id: daily-by-month
    question: "Average daily revenue by month in Q3"
    sql: |
      SELECT toStartOfMonth(ordered_at) AS month, toFloat64(sum(total)) / toDayOfMonth(toLastDayOfMonth(month))
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-07-01' AND ordered_at < '2026-10-01'
      GROUP BY month ORDER BY month
    rows: [["2026-07-01", "3777.9290322580646"], ["2026-08-01", "3588.2890322580647"], ["2026-09-01", "3686.0553333333332"]]
  - id: daily-compared
    question: "Average daily orders in November vs October"
    sql: |
      SELECT countIf(ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01') / 30,
        countIf(ordered_at >= '2026-10-01' AND ordered_at < '2026-11-01') / 31
      FROM market.orders
      WHERE NOT is_test
    rows: [["27.166666666666668", "25.483870967741936"]]
  - id: daily-ranked
    question: "Which channel had the highest average daily revenue in November?"
    sql: |
      SELECT channel, toFloat64(sum(total)) / 30 AS daily
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01'
      GROUP BY channel ORDER BY daily DESC LIMIT 1
    rows: [["search", "1084.5533333333333"]]
  - id: rolling-buyers
    question: "Rolling 7-day active buyers by day last week"
    sql: |
      SELECT day, uniqExact(buyer_id)
      FROM market.orders
      ARRAY JOIN arrayMap(n -> toDate(ordered_at) + n, range(7)) AS day
      WHERE NOT is_test AND day >= '2026-11-23' AND day < '2026-11-30'
      GROUP BY day ORDER BY day
    rows: [["2026-11-23", "204"], ["2026-11-24", "205"], ["2026-11-25", "199"], ["2026-11-26", "192"], ["2026-11-27", "194"], ["2026-11-28", "188"], ["2026-11-29", "172"]]
  - id: year-earlier
    question: "Monthly orders in Q3 2026 vs Q3 2025"
    sql: |
      SELECT makeDate(2026, toMonth(ordered_at), 1) AS month, countIf(toYear(ordered_at) = 2026), countIf(toYear(ordered_at) = 2025)
      FROM market.orders
      WHERE NOT is_test AND toQuarter(ordered_at) = 3
      GROUP BY month ORDER BY month
    rows: [["2026-07-01", "861", "657"], ["2026-08-01", "831", "617"], ["2026-09-01", "827", "673"]]
  - id: per-session
    question: "Revenue per session by device in November"
    sql: |
      SELECT device, toFloat64(revenue) / sessions
      FROM (SELECT device, sum(total) AS revenue FROM market.orders WHERE NOT is_test AND ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01' GROUP BY device) AS o
      JOIN (SELECT device, count() AS sessions FROM market.sessions WHERE started_at >= '2026-11-01' AND started_at < '2026-12-01' GROUP BY device) AS s USING device
      ORDER BY device
    rows: [["desktop", "85.34973790322582"], ["mobile", "48.36442418426104"], ["tablet", "69.42857142857143"]]
  - id: percentage-of
    question: "Commission as a percentage of revenue in 2025"
    sql: |
      SELECT 100 * toFloat64(sum(commission)) / toFloat64(sum(total))
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2025-01-01' AND ordered_at < '2026-01-01'
    rows: [["10.854882098527353"]]
  - id: unsold
    question: "How many products had no sales in November?"
    sql: |
      SELECT count()
      FROM market.products
      WHERE product_id NOT IN (SELECT product_id FROM market.orders WHERE NOT is_test AND ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01')
    rows: [["14"]]
  - id: joined-never
    question: "How many members signed up in 2025 and never ordered?"
    sql: |
      SELECT count()
      FROM market.members FINAL
      WHERE toYear(signed_up_at) = 2025 AND member_id NOT IN (SELECT buyer_id FROM market.orders WHERE NOT is_test)
    rows: [["192"]]
  - id: few-orders
    question: "How many members have fewer than 3 orders?"
    sql: |
      SELECT count()
      FROM market.members FINAL
      WHERE member_id NOT IN (SELECT buyer_id FROM market.orders WHERE NOT is_test GROUP BY buyer_id HAVING count() >= 3)
    rows: [["1399"]]
  - id: found-value
    question: "Units sold of the Alto Lamp in 2025"
    sql: |
      SELECT sum(quantity)
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2025-01-01' AND ordered_at < '2026-01-01'
        AND product_id IN (SELECT product_id FROM market.products WHERE title = 'Alto Lamp')
    rows: [["203"]]
  - id: follow-condition
    after: ["Orders over $200 in November"]
    question: "by device"
    sql: |
      SELECT device, count()
      FROM market.orders
      WHERE NOT is_test AND ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01' AND total > 200
      GROUP BY device ORDER BY device
    rows: [["desktop", "60"], ["mobile", "64"], ["tablet", "19"]]
  - id: follow-series
    after: ["Cumulative revenue by quarter in 2025"]
    question: "what about orders?"
    sql: |
      SELECT quarter, sum(n) OVER (ORDER BY quarter)
      FROM (SELECT toStartOfQuarter(ordered_at) AS quarter, count() AS n FROM market.orders WHERE NOT is_test AND ordered_at >= '2025-01-01' AND ordered_at < '2026-01-01' GROUP BY quarter)
      ORDER BY quarter
    rows: [["2025-01-01", "1297"], ["2025-04-01", "3079"], ["2025-07-01", "5026"], ["2025-10-01", "7250"]]
  - id: follow-tables
    after: ["Orders and refunds by device in October"]
    question: "what about November?"
    sql: |
      SELECT device, countIf(ordered_at >= '2026-11-01' AND ordered_at < '2026-12-01'),
        countIf(order_id IN (SELECT order_id FROM market.refunds WHERE refunded_at >= '2026-11-01' AND refunded_at < '2026-12-01'))
      FROM market.orders
      WHERE NOT is_test
      GROUP BY device ORDER BY device
    rows: [["desktop", "299", "19"], ["mobile", "404", "27"], ["tablet", "112", "16"]]
  - id: follow-figure
    after: ["How many buyers placed at least 5 orders in 2026?"]
    question: "and in 2025?"
    sql: |
      SELECT countIf(n >= 5)
      FROM (SELECT count() AS n FROM market.orders WHERE NOT is_test AND ordered_at >= '2025-01-01' AND ordered_at < '2026-01-01' GROUP BY buyer_id)
    rows: [["555"]]
  - id: whose-country
    question: "Revenue by country last month"
    expect: question_back
