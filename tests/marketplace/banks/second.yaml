# Model-written questions and gold SQL, made without sight of the question parser or of other banks' questions
# (but for the first 30 lines of one bank, for the format). The rows are what the gold SQL returns on schema.sql.
# Times are UTC and weeks start on Monday. "The last N days, weeks or months" are whole ones before the current one.
# A bare month or quarter is the latest that has begun. Shares and growth are fractions. Two compared periods are two
# columns of one row. A growth series reads the bucket before its period; a running total starts with its period.
written_by: a model, without sight of the question parser
as_of: "2026-12-01T09:00:00Z"
questions:
  - id: s2-simple-01
    question: "commission earned last week"
    sql: |
      SELECT sum(o.commission)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-23' AND o.ordered_at < '2026-11-30'
    rows: [["2613.74"]]
  - id: s2-simple-02
    question: "Can you give me total sales for 2025?"
    sql: |
      SELECT sum(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
    rows: [["927564.75"]]
  - id: s2-simple-03
    question: "Orders by status in November"
    sql: |
      SELECT o.status, count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
      GROUP BY o.status
      ORDER BY o.status
    rows: [["delivered", "659"], ["processing", "19"], ["returned", "35"], ["shipped", "102"]]
  - id: s2-simple-04
    question: "How much traffic did email send us in July?"
    sql: |
      SELECT count()
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-07-01' AND v.started_at < '2026-08-01' AND v.channel = 'email'
    rows: [["219"]]
  - id: s2-simple-05
    question: "quarterly signups 2025"
    sql: |
      SELECT toStartOfQuarter(m.signed_up_at), count()
      FROM market.members AS m FINAL
      WHERE m.signed_up_at >= '2025-01-01' AND m.signed_up_at < '2026-01-01'
      GROUP BY toStartOfQuarter(m.signed_up_at)
      ORDER BY toStartOfQuarter(m.signed_up_at)
    rows: [["2025-01-01", "449"], ["2025-04-01", "382"], ["2025-07-01", "385"], ["2025-10-01", "389"]]
  - id: s2-simple-06
    question: "What did we spend on the Gift Guide campaign last quarter?"
    sql: |
      SELECT sum(k.spend)
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2026-07-01' AND k.spend_date < '2026-10-01' AND k.campaign = 'Gift Guide'
    rows: [["3257.39"]]
  - id: s2-simple-07
    question: "average order value per payment method this year"
    sql: |
      SELECT o.payment_method, sum(toFloat64(o.total)) / count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      GROUP BY o.payment_method
      ORDER BY o.payment_method
    rows: [["apple_pay", "131.92577215189849"], ["bank_transfer", "122.75180722891572"], ["card", "132.73621065989724"], ["paypal", "132.51160914581473"]]
  - id: s2-simple-08
    question: "Which day in October had the highest revenue?"
    sql: |
      SELECT toDate(o.ordered_at), sum(o.total) AS value
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01'
      GROUP BY toDate(o.ordered_at)
      ORDER BY value DESC
      LIMIT 1
    rows: [["2026-10-27", "4898.51"]]
  - id: s2-simple-09
    question: "Our 5 biggest buyers by GMV in 2025"
    sql: |
      SELECT b.username, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY b.username
      ORDER BY value DESC
      LIMIT 5
    ordered: true
    rows: [["briskmoth8", "7747.76"], ["briskhare71", "7086.32"], ["duskycrow17", "5779.46"], ["cedarelk2", "5628.01"], ["fableowl89", "5394.23"]]
  - id: s2-simple-10
    question: "How many refunds were for damaged items in Q2?"
    sql: |
      SELECT count()
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2026-04-01' AND r.refunded_at < '2026-07-01' AND r.reason = 'damaged'
    rows: [["77"]]
  - id: s2-simple-11
    question: "daily units sold, last 14 days"
    sql: |
      SELECT toDate(o.ordered_at), sum(o.quantity)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-17' AND o.ordered_at < '2026-12-01'
      GROUP BY toDate(o.ordered_at)
      ORDER BY toDate(o.ordered_at)
    rows: [["2026-11-17", "45"], ["2026-11-18", "59"], ["2026-11-19", "58"], ["2026-11-20", "40"], ["2026-11-21", "58"], ["2026-11-22", "78"], ["2026-11-23", "51"], ["2026-11-24", "46"], ["2026-11-25", "40"], ["2026-11-26", "48"], ["2026-11-27", "48"], ["2026-11-28", "38"], ["2026-11-29", "63"], ["2026-11-30", "47"]]
  - id: s2-simple-12
    question: "avg session duration by channel last month"
    sql: |
      SELECT v.channel, avg(v.duration_seconds)
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01'
      GROUP BY v.channel
      ORDER BY v.channel
    rows: [["affiliate", "284.7169811320755"], ["direct", "323.1818181818182"], ["email", "347.4866310160428"], ["search", "313.2023575638507"], ["social", "271.89473684210526"]]
  - id: s2-simple-13
    question: "I need the number of returned orders for March 2026"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-03-01' AND o.ordered_at < '2026-04-01' AND o.status = 'returned'
    rows: [["48"]]
  - id: s2-simple-14
    question: "unique buyers per month over the last 6 months"
    sql: |
      SELECT toStartOfMonth(o.ordered_at), uniqExact(o.buyer_id)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-06-01' AND o.ordered_at < '2026-12-01'
      GROUP BY toStartOfMonth(o.ordered_at)
      ORDER BY toStartOfMonth(o.ordered_at)
    rows: [["2026-06-01", "618"], ["2026-07-01", "697"], ["2026-08-01", "695"], ["2026-09-01", "676"], ["2026-10-01", "653"], ["2026-11-01", "702"]]
  - id: s2-simple-15
    question: "Revenue on 27 November"
    sql: |
      SELECT sum(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-27' AND o.ordered_at < '2026-11-28'
    rows: [["3273.88"]]
  - id: s2-simple-16
    question: "cart sessions yesterday"
    sql: |
      SELECT countIf(v.added_to_cart)
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-30' AND v.started_at < '2026-12-01'
    rows: [["34"]]
  - id: s2-simple-17
    question: "Break down Q1 orders by channel and device"
    sql: |
      SELECT o.channel, o.device, count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-04-01'
      GROUP BY o.channel, o.device
      ORDER BY o.channel, o.device
    rows: [["affiliate", "desktop", "60"], ["affiliate", "mobile", "88"], ["affiliate", "tablet", "24"], ["direct", "desktop", "177"], ["direct", "mobile", "259"], ["direct", "tablet", "44"], ["email", "desktop", "139"], ["email", "mobile", "180"], ["email", "tablet", "39"], ["search", "desktop", "270"], ["search", "mobile", "333"], ["search", "tablet", "73"], ["social", "desktop", "174"], ["social", "mobile", "246"], ["social", "tablet", "69"]]
  - id: s2-simple-18
    question: "Which channel got the fewest orders in 2025?"
    sql: |
      SELECT o.channel, count() AS value
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY o.channel
      ORDER BY value
      LIMIT 1
    rows: [["affiliate", "543"]]
  - id: s2-simple-19
    question: "desktop Apple Pay revenue in June"
    sql: |
      SELECT sum(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-06-01' AND o.ordered_at < '2026-07-01' AND o.device = 'desktop' AND o.payment_method = 'apple_pay'
    rows: [["8392.1"]]
  - id: s2-simple-20
    question: "clicks by campaign, past 30 days"
    sql: |
      SELECT k.campaign, sum(k.clicks)
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2026-11-01' AND k.spend_date < '2026-12-01'
      GROUP BY k.campaign
      ORDER BY k.campaign
    rows: [["Always On", "2048"], ["Big Deals", "1555"], ["Fresh Finds", "2024"], ["Gift Guide", "2285"], ["Win Back", "1428"]]
  - id: s2-related-01
    question: "Which 5 brands sold the most units in 2025?"
    sql: |
      SELECT p.brand, sum(o.quantity) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY p.brand
      ORDER BY value DESC
      LIMIT 5
    ordered: true
    rows: [["Norvik", "2393"], ["Lumora", "2029"], ["Oakhart", "1971"], ["Quillon", "1888"], ["Bellwick", "1853"]]
  - id: s2-related-02
    question: "average delivery time by seller country this year"
    sql: |
      SELECT sc.name, avg(o.delivery_days)
      FROM market.orders AS o
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      JOIN market.countries AS sc ON sc.country_code = s.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      GROUP BY sc.name
      ORDER BY sc.name
    rows: [["Australia", "4.777777777777778"], ["Brazil", "5.787937743190661"], ["Canada", "4.826388888888889"], ["France", "5.815742397137746"], ["Germany", "5.84424778761062"], ["Japan", "3.6336805555555554"], ["Mexico", "5.923076923076923"], ["Spain", "3.5184381778741867"], ["United Kingdom", "4.11989574283232"], ["United States", "4.475180144115292"]]
  - id: s2-related-03
    question: "AOV for business buyers in Q2"
    sql: |
      SELECT sum(toFloat64(o.total)) / count()
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-07-01' AND b.account_type = 'business'
    rows: [["130.29806741573032"]]
  - id: s2-related-04
    question: "Split last month's commission by the buyer's region"
    sql: |
      SELECT bc.region, sum(o.commission)
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
      GROUP BY bc.region
      ORDER BY bc.region
    rows: [["Asia Pacific", "1909.94"], ["Europe", "5158.04"], ["Latin America", "1244.17"], ["North America", "3530.7"]]
  - id: s2-related-05
    question: "How many refunds did we issue on Toys in 2026?"
    sql: |
      SELECT count()
      FROM market.refunds AS r
      JOIN market.orders AS o ON o.order_id = r.order_id
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2027-01-01' AND p.category = 'Toys'
    rows: [["120"]]
  - id: s2-related-06
    question: "page views by member country in September"
    sql: |
      SELECT mc.name, sum(v.page_views)
      FROM market.sessions AS v
      JOIN market.members AS m FINAL ON m.member_id = v.member_id
      JOIN market.countries AS mc ON mc.country_code = m.country_code
      WHERE v.started_at >= '2026-09-01' AND v.started_at < '2026-10-01'
      GROUP BY mc.name
      ORDER BY mc.name
    rows: [["Australia", "725"], ["Brazil", "994"], ["Canada", "832"], ["France", "823"], ["Germany", "1553"], ["Japan", "638"], ["Mexico", "936"], ["Spain", "817"], ["United Kingdom", "1455"], ["United States", "3656"]]
  - id: s2-related-07
    question: "monthly sales from Japanese sellers in 2025"
    sql: |
      SELECT toStartOfMonth(o.ordered_at), sum(o.total)
      FROM market.orders AS o
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      JOIN market.countries AS sc ON sc.country_code = s.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01' AND sc.name = 'Japan'
      GROUP BY toStartOfMonth(o.ordered_at)
      ORDER BY toStartOfMonth(o.ordered_at)
    rows: [["2025-01-01", "2114.04"], ["2025-02-01", "3254.18"], ["2025-03-01", "6121.2"], ["2025-04-01", "7516.45"], ["2025-05-01", "6175.08"], ["2025-06-01", "7107.6"], ["2025-07-01", "6968.19"], ["2025-08-01", "4828.73"], ["2025-09-01", "5810.27"], ["2025-10-01", "8938.93"], ["2025-11-01", "4246.97"], ["2025-12-01", "4499.17"]]
  - id: s2-related-08
    question: "Q3 revenue by buyer region and seller region"
    sql: |
      SELECT bc.region, sc.region, sum(o.total)
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      JOIN market.countries AS sc ON sc.country_code = s.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      GROUP BY bc.region, sc.region
      ORDER BY bc.region, sc.region
    rows: [["Asia Pacific", "Asia Pacific", "6717.12"], ["Asia Pacific", "Europe", "23719.07"], ["Asia Pacific", "Latin America", "6446.04"], ["Asia Pacific", "North America", "15211.06"], ["Europe", "Asia Pacific", "15124.16"], ["Europe", "Europe", "44424.95"], ["Europe", "Latin America", "16506.29"], ["Europe", "North America", "43896.56"], ["Latin America", "Asia Pacific", "8662.14"], ["Latin America", "Europe", "22807.17"], ["Latin America", "Latin America", "3346.64"], ["Latin America", "North America", "21193.9"], ["North America", "Asia Pacific", "14013.14"], ["North America", "Europe", "44125.25"], ["North America", "Latin America", "12804.43"], ["North America", "North America", "39936.5"]]
  - id: s2-numeric-01
    question: "How much revenue came from orders above $500 in 2025?"
    sql: |
      SELECT sum(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01' AND o.total > 500
    rows: [["154036.84"]]
  - id: s2-numeric-02
    question: "orders rated 2 stars or lower in Q3"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01' AND o.rating <= 2
    rows: [["282"]]
  - id: s2-numeric-03
    question: "How many visits had at least 10 page views last week?"
    sql: |
      SELECT count()
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-23' AND v.started_at < '2026-11-30' AND v.page_views >= 10
    rows: [["131"]]
  - id: s2-numeric-04
    question: "Monthly count of orders worth $300 or more in the first half of 2026"
    sql: |
      SELECT toStartOfMonth(o.ordered_at), count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-07-01' AND o.total >= 300
      GROUP BY toStartOfMonth(o.ordered_at)
      ORDER BY toStartOfMonth(o.ordered_at)
    rows: [["2026-01-01", "67"], ["2026-02-01", "55"], ["2026-03-01", "74"], ["2026-04-01", "63"], ["2026-05-01", "69"], ["2026-06-01", "63"]]
  - id: s2-numeric-05
    question: "orders with a shipping fee over $10 last month"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01' AND o.shipping_fee > 10
    rows: [["208"]]
  - id: s2-numeric-06
    question: "units sold this year of products with a list price below $30"
    sql: |
      SELECT sum(o.quantity)
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01' AND p.list_price < 30
    rows: [["3595"]]
  - id: s2-numeric-07
    question: "How many unique buyers placed an order over $400 in October?"
    sql: |
      SELECT uniqExact(o.buyer_id)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01' AND o.total > 400
    rows: [["47"]]
  - id: s2-spread-01
    question: "What is the median delivery time by seller region for 2025?"
    sql: |
      SELECT sc.region, quantileExact(0.5)(o.delivery_days)
      FROM market.orders AS o
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      JOIN market.countries AS sc ON sc.country_code = s.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY sc.region
      ORDER BY sc.region
    rows: [["Asia Pacific", "3"], ["Europe", "3"], ["Latin America", "4"], ["North America", "3"]]
  - id: s2-spread-02
    question: "75th percentile order value in Q2"
    sql: |
      SELECT quantileExact(0.75)(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-07-01'
    rows: [["159.9"]]
  - id: s2-spread-03
    question: "How long was the longest session last month, in seconds?"
    sql: |
      SELECT max(v.duration_seconds)
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01'
    rows: [["3180"]]
  - id: s2-spread-04
    question: "min and max order value in September"
    sql: |
      SELECT min(o.total), max(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-09-01' AND o.ordered_at < '2026-10-01'
    rows: [["10.61", "2544.9"]]
  - id: s2-spread-05
    question: "median refund amount in 2026"
    sql: |
      SELECT quantileExact(0.5)(r.amount)
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2027-01-01'
    rows: [["59.99"]]
  - id: s2-spread-06
    question: "Median order value per channel for 2025"
    sql: |
      SELECT o.channel, quantileExact(0.5)(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY o.channel
      ORDER BY o.channel
    rows: [["affiliate", "79.96"], ["direct", "74.85"], ["email", "79.95"], ["search", "74.85"], ["social", "79.95"]]
  - id: s2-spread-07
    question: "p90 page views per session in Q3"
    sql: |
      SELECT quantileExact(0.9)(v.page_views)
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-07-01' AND v.started_at < '2026-10-01'
    rows: [["15"]]
  - id: s2-running-01
    question: "running total of units sold by month, 2025"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, sum(o.quantity) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2025-01-01", "656"], ["2025-02-01", "1407"], ["2025-03-01", "2367"], ["2025-04-01", "3429"], ["2025-05-01", "4605"], ["2025-06-01", "5651"], ["2025-07-01", "6870"], ["2025-08-01", "7963"], ["2025-09-01", "9168"], ["2025-10-01", "10505"], ["2025-11-01", "11835"], ["2025-12-01", "13128"]]
  - id: s2-running-02
    question: "Plot cumulative daily sales for October"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toDate(o.ordered_at) AS bucket, sum(o.total) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-10-01", "4494.35"], ["2026-10-02", "7704.78"], ["2026-10-03", "9874.42"], ["2026-10-04", "14370.71"], ["2026-10-05", "18798.79"], ["2026-10-06", "22705.6"], ["2026-10-07", "25558.96"], ["2026-10-08", "26914.2"], ["2026-10-09", "29505.8"], ["2026-10-10", "34198.22"], ["2026-10-11", "35880.14"], ["2026-10-12", "39497.76"], ["2026-10-13", "41720.26"], ["2026-10-14", "45885.2"], ["2026-10-15", "50027.34"], ["2026-10-16", "52845.11"], ["2026-10-17", "56490.87"], ["2026-10-18", "58600.07"], ["2026-10-19", "62302.61"], ["2026-10-20", "65113.1"], ["2026-10-21", "69161.27"], ["2026-10-22", "73670.82"], ["2026-10-23", "76502.69"], ["2026-10-24", "78855.84"], ["2026-10-25", "82005.91"], ["2026-10-26", "84037.42"], ["2026-10-27", "88935.93"], ["2026-10-28", "93256.06"], ["2026-10-29", "95925.56"], ["2026-10-30", "98864.82"], ["2026-10-31", "101771.33"]]
  - id: s2-running-03
    question: "cumulative marketing spend by quarter in 2025"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfQuarter(k.spend_date) AS bucket, sum(k.spend) AS value
        FROM market.marketing_spend AS k
        WHERE k.spend_date >= '2025-01-01' AND k.spend_date < '2026-01-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2025-01-01", "10510.87"], ["2025-04-01", "22482.9"], ["2025-07-01", "36245.59"], ["2025-10-01", "51001.43"]]
  - id: s2-running-04
    question: "Running total of the number of refunds, by month, over the last 6 months"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfMonth(r.refunded_at) AS bucket, count() AS value
        FROM market.refunds AS r
        WHERE r.refunded_at >= '2026-06-01' AND r.refunded_at < '2026-12-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-06-01", "67"], ["2026-07-01", "150"], ["2026-08-01", "230"], ["2026-09-01", "301"], ["2026-10-01", "374"], ["2026-11-01", "436"]]
  - id: s2-running-05
    question: "sessions last week, cumulative by day"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toDate(v.started_at) AS bucket, count() AS value
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-11-23' AND v.started_at < '2026-11-30'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-11-23", "57"], ["2026-11-24", "127"], ["2026-11-25", "180"], ["2026-11-26", "238"], ["2026-11-27", "281"], ["2026-11-28", "343"], ["2026-11-29", "394"]]
  - id: s2-running-06
    question: "Running monthly total of mobile orders in 2026"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, count() AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01' AND o.device = 'mobile'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-01-01", "357"], ["2026-02-01", "694"], ["2026-03-01", "1106"], ["2026-04-01", "1510"], ["2026-05-01", "1875"], ["2026-06-01", "2252"], ["2026-07-01", "2658"], ["2026-08-01", "3072"], ["2026-09-01", "3478"], ["2026-10-01", "3871"], ["2026-11-01", "4275"], ["2026-12-01", "4283"]]
  - id: s2-running-07
    question: "cumulative monthly commission by channel for Q3"
    sql: |
      SELECT bucket, label, sum(value) OVER (PARTITION BY label ORDER BY bucket)
      FROM (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, o.channel AS label, sum(o.commission) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
        GROUP BY bucket, label
      )
      ORDER BY bucket, label
    rows: [["2026-07-01", "affiliate", "974.74"], ["2026-07-01", "direct", "3004.78"], ["2026-07-01", "email", "2043.91"], ["2026-07-01", "search", "3515.59"], ["2026-07-01", "social", "2940.37"], ["2026-08-01", "affiliate", "1469.15"], ["2026-08-01", "direct", "6454.24"], ["2026-08-01", "email", "4189.6"], ["2026-08-01", "search", "6813.24"], ["2026-08-01", "social", "5527.89"], ["2026-09-01", "affiliate", "2244.79"], ["2026-09-01", "direct", "9231.54"], ["2026-09-01", "email", "6453.54"], ["2026-09-01", "search", "10389.08"], ["2026-09-01", "social", "8024.1"]]
  - id: s2-growth-01
    question: "How did commission grow month over month from March to August 2026, in percent?"
    sql: |
      WITH series AS (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, sum(o.commission) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test
        GROUP BY bucket
      )
      SELECT cur.bucket, toFloat64(cur.value) / toFloat64(prev.value) - 1
      FROM series AS cur
      JOIN series AS prev ON cur.bucket = prev.bucket + INTERVAL 1 MONTH
      WHERE cur.bucket >= '2026-03-01' AND cur.bucket < '2026-09-01'
      ORDER BY cur.bucket
    rows: [["2026-03-01", "0.24393656155211785"], ["2026-04-01", "-0.026365217574818578"], ["2026-05-01", "-0.06426368386114967"], ["2026-06-01", "0.04871148946027337"], ["2026-07-01", "0.14853448855044737"], ["2026-08-01", "-0.04043947660903291"]]
  - id: s2-growth-02
    question: "monthly YoY growth in orders for the first half of 2026"
    sql: |
      WITH series AS (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, count() AS value
        FROM market.orders AS o
        WHERE NOT o.is_test
        GROUP BY bucket
      )
      SELECT cur.bucket, toFloat64(cur.value) / toFloat64(prev.value) - 1
      FROM series AS cur
      JOIN series AS prev ON cur.bucket = prev.bucket + INTERVAL 1 YEAR
      WHERE cur.bucket >= '2026-01-01' AND cur.bucket < '2026-07-01'
      ORDER BY cur.bucket
    rows: [["2026-01-01", "1.0619718309859154"], ["2026-02-01", "0.5683453237410072"], ["2026-03-01", "0.5028571428571429"], ["2026-04-01", "0.37522123893805315"], ["2026-05-01", "0.18312101910828016"], ["2026-06-01", "0.27674023769100176"]]
  - id: s2-growth-03
    question: "QoQ revenue growth in Q3"
    sql: |
      SELECT toFloat64(sumIf(o.total, o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'))
        / toFloat64(sumIf(o.total, o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-07-01')) - 1 AS growth
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["0.13372494886212194"]]
  - id: s2-growth-04
    question: "Day-over-day percent change in sessions for the last 7 days"
    sql: |
      WITH series AS (
        SELECT toDate(v.started_at) AS bucket, count() AS value
        FROM market.sessions AS v
        GROUP BY bucket
      )
      SELECT cur.bucket, toFloat64(cur.value) / toFloat64(prev.value) - 1
      FROM series AS cur
      JOIN series AS prev ON cur.bucket = prev.bucket + INTERVAL 1 DAY
      WHERE cur.bucket >= '2026-11-24' AND cur.bucket < '2026-12-01'
      ORDER BY cur.bucket
    rows: [["2026-11-24", "0.22807017543859653"], ["2026-11-25", "-0.24285714285714288"], ["2026-11-26", "0.09433962264150941"], ["2026-11-27", "-0.2586206896551724"], ["2026-11-28", "0.44186046511627897"], ["2026-11-29", "-0.17741935483870963"], ["2026-11-30", "0.03921568627450989"]]
  - id: s2-growth-05
    question: "Which category had the highest revenue growth rate from Q2 to Q3?"
    sql: |
      SELECT p.category, toFloat64(sumIf(o.total, o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'))
        / toFloat64(sumIf(o.total, o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-07-01')) - 1 AS growth
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test
      GROUP BY p.category
      ORDER BY growth DESC
      LIMIT 1
    rows: [["Sports", "0.1670268759197011"]]
  - id: s2-growth-06
    question: "ad spend MoM growth, last 3 months"
    sql: |
      WITH series AS (
        SELECT toStartOfMonth(k.spend_date) AS bucket, sum(k.spend) AS value
        FROM market.marketing_spend AS k
        GROUP BY bucket
      )
      SELECT cur.bucket, toFloat64(cur.value) / toFloat64(prev.value) - 1
      FROM series AS cur
      JOIN series AS prev ON cur.bucket = prev.bucket + INTERVAL 1 MONTH
      WHERE cur.bucket >= '2026-09-01' AND cur.bucket < '2026-12-01'
      ORDER BY cur.bucket
    rows: [["2026-09-01", "-0.05477400275926403"], ["2026-10-01", "0.03809679980387415"], ["2026-11-01", "0.017622881594504758"]]
  - id: s2-growth-07
    question: "What was the month-on-month growth rate of active buyers in November?"
    sql: |
      SELECT toFloat64(uniqExactIf(o.buyer_id, o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'))
        / toFloat64(uniqExactIf(o.buyer_id, o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01')) - 1 AS growth
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["0.07503828483920372"]]
  - id: s2-topeach-01
    question: "top 2 sellers by GMV within each seller region, 2026"
    sql: |
      SELECT sc.region AS parent, s.username AS label, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      JOIN market.countries AS sc ON sc.country_code = s.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 2 BY parent
    rows: [["Asia Pacific", "duskyibis10", "28138.4"], ["Asia Pacific", "gladecrow6", "26137.07"], ["Europe", "cedarelk2", "45058.41"], ["Europe", "duskywren3", "40095.57"], ["Latin America", "emberfox11", "27173.31"], ["Latin America", "briskmoth8", "23524.46"], ["North America", "briskowl1", "92888.72"], ["North America", "emberlynx4", "30542.95"]]
  - id: s2-topeach-02
    question: "In each quarter of 2025, which category made the most revenue?"
    sql: |
      SELECT toStartOfQuarter(o.ordered_at) AS parent, p.category AS label, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 1 BY parent
    rows: [["2025-01-01", "Electronics", "50350.5"], ["2025-04-01", "Electronics", "73282.33"], ["2025-07-01", "Electronics", "73717.46"], ["2025-10-01", "Electronics", "77982.1"]]
  - id: s2-topeach-03
    question: "Show the three highest-revenue products for every brand in 2025"
    sql: |
      SELECT p.brand AS parent, p.title AS label, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 3 BY parent
    rows: [["Bellwick", "Alto Tent", "14414.8"], ["Bellwick", "Breeze Helmet", "13922.08"], ["Bellwick", "Alto Puzzle", "12108.95"], ["Kestrel", "Drift Skillet", "12426.26"], ["Kestrel", "Alto Trimmer", "8743.52"], ["Kestrel", "Echo Camera", "6910.08"], ["Lumora", "Alto Headphones", "57625.75"], ["Lumora", "Alto Skillet", "17721.42"], ["Lumora", "Crest Headphones", "10258.88"], ["Norvik", "Alto Camera", "28717.44"], ["Norvik", "Breeze Speaker", "20533.81"], ["Norvik", "Echo Helmet", "17664.58"], ["Oakhart", "Alto Speaker", "27410.86"], ["Oakhart", "Drift Speaker", "17115.69"], ["Oakhart", "Alto Keyboard", "14446.6"], ["Quillon", "Alto Skateboard", "12703.25"], ["Quillon", "Crest Sneakers", "12145.76"], ["Quillon", "Alto Sneakers", "9472.4"], ["Tamarack", "Alto Perfume", "13637.4"], ["Tamarack", "Echo Skateboard", "13131.72"], ["Tamarack", "Grove Sneakers", "9629.92"], ["Zephra", "Alto Scarf", "27172.87"], ["Zephra", "Crest Camera", "16841.22"], ["Zephra", "Flint Keyboard", "11614.21"]]
  - id: s2-topeach-04
    question: "top payment method by sales in each buyer country this year"
    sql: |
      SELECT bc.name AS parent, o.payment_method AS label, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 1 BY parent
    rows: [["Australia", "card", "35112.15"], ["Brazil", "card", "41468.55"], ["Canada", "card", "33047.81"], ["France", "card", "35689.91"], ["Germany", "card", "75010.99"], ["Japan", "card", "33000.69"], ["Mexico", "card", "38776.01"], ["Spain", "card", "30935.01"], ["United Kingdom", "card", "72194.25"], ["United States", "card", "127745.3"]]
  - id: s2-topeach-05
    question: "per device, top 3 brands by units sold in 2025"
    sql: |
      SELECT o.device AS parent, p.brand AS label, sum(o.quantity) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 3 BY parent
    rows: [["desktop", "Norvik", "842"], ["desktop", "Oakhart", "765"], ["desktop", "Lumora", "725"], ["mobile", "Norvik", "1231"], ["mobile", "Lumora", "1046"], ["mobile", "Oakhart", "963"], ["tablet", "Norvik", "320"], ["tablet", "Quillon", "274"], ["tablet", "Bellwick", "264"]]
  - id: s2-topeach-06
    question: "Which campaign got the most clicks each month in Q3?"
    sql: |
      SELECT toStartOfMonth(k.spend_date) AS parent, k.campaign AS label, sum(k.clicks) AS value
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2026-07-01' AND k.spend_date < '2026-10-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 1 BY parent
    rows: [["2026-07-01", "Win Back", "2833"], ["2026-08-01", "Big Deals", "2616"], ["2026-09-01", "Big Deals", "2159"]]
  - id: s2-topeach-07
    question: "Top 3 buyers per channel by commission this year"
    sql: |
      SELECT o.channel AS parent, b.username AS label, sum(o.commission) AS value
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 3 BY parent
    rows: [["affiliate", "fablemoth173", "122.5"], ["affiliate", "cedarelk2", "108.78"], ["affiliate", "gladeseal1294", "99.8"], ["direct", "glademoth426", "463.88"], ["direct", "briskmoth85", "281.52"], ["direct", "fableowl89", "226.74"], ["email", "gladecrow2162", "314.37"], ["email", "amberseal7", "213.47"], ["email", "amberowl672", "205.68"], ["search", "cedarwren289", "305.38"], ["search", "gladeowl34", "265.24"], ["search", "duskyibis857", "223.22"], ["social", "duskyseal458", "309.38"], ["social", "duskyhare1655", "261.28"], ["social", "cedarlynx2347", "214.27"]]
  - id: s2-average-01
    question: "What's our average monthly revenue over the last 12 months?"
    sql: |
      SELECT toFloat64(sum(o.total)) / 12
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-12-01' AND o.ordered_at < '2026-12-01'
    rows: [["101406.62333333334"]]
  - id: s2-average-02
    question: "daily average page views in September"
    sql: |
      SELECT toFloat64(sum(v.page_views)) / 30
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-09-01' AND v.started_at < '2026-10-01'
    rows: [["414.3"]]
  - id: s2-average-03
    question: "Average orders per week for the past 12 weeks"
    sql: |
      SELECT toFloat64(count()) / 12
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-09-07' AND o.ordered_at < '2026-11-30'
    rows: [["185.83333333333334"]]
  - id: s2-average-04
    question: "How much did we spend on search ads per day on average in Q2?"
    sql: |
      SELECT toFloat64(sum(k.spend)) / 91
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2026-04-01' AND k.spend_date < '2026-07-01' AND k.channel = 'search'
    rows: [["87.23747252747252"]]
  - id: s2-average-05
    question: "average monthly units sold by category in 2025"
    sql: |
      SELECT p.category, toFloat64(sum(o.quantity)) / 12
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY p.category
      ORDER BY p.category
    rows: [["Beauty", "174.91666666666666"], ["Electronics", "197.58333333333334"], ["Fashion", "191.08333333333334"], ["Home", "186.16666666666666"], ["Sports", "168.41666666666666"], ["Toys", "175.83333333333334"]]
  - id: s2-average-06
    question: "avg number of refunds per day in October"
    sql: |
      SELECT toFloat64(count()) / 31
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2026-10-01' AND r.refunded_at < '2026-11-01'
    rows: [["2.3548387096774195"]]
  - id: s2-average-07
    question: "mean weekly commission, last 4 weeks"
    sql: |
      SELECT toFloat64(sum(o.commission)) / 4
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-02' AND o.ordered_at < '2026-11-30'
    rows: [["2793.665"]]
  - id: s2-negation-01
    question: "GMV from buyers outside Europe in Q3"
    sql: |
      SELECT sum(o.total)
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01' AND bc.region != 'Europe'
    rows: [["218982.46"]]
  - id: s2-negation-02
    question: "What was AOV in 2025 if we leave out returned orders?"
    sql: |
      SELECT sum(toFloat64(o.total)) / count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01' AND o.status != 'returned'
    rows: [["127.51717378410439"]]
  - id: s2-negation-03
    question: "ad spend this year on everything but search and social"
    sql: |
      SELECT sum(k.spend)
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2026-01-01' AND k.spend_date < '2027-01-01' AND k.channel NOT IN ('search', 'social')
    rows: [["13842.73"]]
  - id: s2-negation-04
    question: "non-mobile sessions in August"
    sql: |
      SELECT count()
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-08-01' AND v.started_at < '2026-09-01' AND v.device != 'mobile'
    rows: [["736"]]
  - id: s2-negation-05
    question: "How many products had no sales last month?"
    sql: |
      SELECT count()
      FROM market.products
      WHERE product_id NOT IN (
        SELECT o.product_id
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
      )
    rows: [["14"]]
  - id: s2-negation-06
    question: "How many premium members haven't bought anything in 2026?"
    sql: |
      SELECT count()
      FROM market.members AS m FINAL
      WHERE m.tier = 'premium' AND m.member_id NOT IN (
        SELECT o.buyer_id
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      )
    rows: [["69"]]
  - id: s2-negation-07
    question: "count of members with 10 or more sessions in Q3"
    sql: |
      SELECT count()
      FROM (
        SELECT v.member_id
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-07-01' AND v.started_at < '2026-10-01'
        GROUP BY v.member_id
        HAVING count() >= 10
      )
    rows: [["3"]]
  - id: s2-negation-08
    question: "List the products that sold at least 200 units this year"
    sql: |
      SELECT p.title
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      GROUP BY p.title
      HAVING sum(o.quantity) >= 200
      ORDER BY p.title
    rows: [["Alto Headphones"], ["Alto Jacket"], ["Alto Kettle"], ["Alto Lamp"], ["Alto Puzzle"], ["Alto Serum"], ["Alto Tent"]]
  - id: s2-negation-09
    question: "How many orders from September have no refund?"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-09-01' AND o.ordered_at < '2026-10-01' AND o.order_id NOT IN (SELECT order_id FROM market.refunds)
    rows: [["763"]]
  - id: s2-compare-01
    question: "units sold in November 2026 vs November 2025"
    sql: |
      SELECT sumIf(o.quantity, o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'),
        sumIf(o.quantity, o.ordered_at >= '2025-11-01' AND o.ordered_at < '2025-12-01')
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["1485", "1330"]]
  - id: s2-compare-02
    question: "How does last quarter's commission compare with Q4 2025?"
    sql: |
      SELECT sumIf(o.commission, o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'),
        sumIf(o.commission, o.ordered_at >= '2025-10-01' AND o.ordered_at < '2026-01-01')
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["36343.05", "29498.78"]]
  - id: s2-compare-03
    question: "revenue by category, October vs October last year"
    sql: |
      SELECT p.category, sumIf(o.total, o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01'),
        sumIf(o.total, o.ordered_at >= '2025-10-01' AND o.ordered_at < '2025-11-01')
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test
      GROUP BY p.category
      ORDER BY p.category
    rows: [["Beauty", "9425.27", "11069.09"], ["Electronics", "32462.09", "27502.58"], ["Fashion", "17348.77", "14253.77"], ["Home", "19001.24", "16735.34"], ["Sports", "13961.73", "16860.37"], ["Toys", "9572.23", "8257.18"]]
  - id: s2-compare-04
    question: "Active buyers last month compared to January"
    sql: |
      SELECT uniqExactIf(o.buyer_id, o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'),
        uniqExactIf(o.buyer_id, o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-02-01')
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["702", "559"]]
  - id: s2-compare-05
    question: "refund amount Q2 vs Q1"
    sql: |
      SELECT sumIf(r.amount, r.refunded_at >= '2026-04-01' AND r.refunded_at < '2026-07-01'),
        sumIf(r.amount, r.refunded_at >= '2026-01-01' AND r.refunded_at < '2026-04-01')
      FROM market.refunds AS r
    rows: [["24997.57", "19498.72"]]
  - id: s2-compare-06
    question: "Compare last week's orders to the week before"
    sql: |
      SELECT countIf(o.ordered_at >= '2026-11-23' AND o.ordered_at < '2026-11-30'),
        countIf(o.ordered_at >= '2026-11-16' AND o.ordered_at < '2026-11-23')
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["179", "222"]]
  - id: s2-compare-07
    question: "mobile traffic this November versus last November"
    sql: |
      SELECT countIf(v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01'),
        countIf(v.started_at >= '2025-11-01' AND v.started_at < '2025-12-01')
      FROM market.sessions AS v
      WHERE v.device = 'mobile'
    rows: [["1042", "925"]]
  - id: s2-declared-01
    question: "cart to order conversion, Q2 2026"
    sql: |
      SELECT uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-04-01' AND v.started_at < '2026-07-01' AND v.added_to_cart
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
    rows: [["0.6819141449683321"]]
  - id: s2-declared-02
    question: "How did cart conversion differ by channel in August?"
    sql: |
      SELECT label, uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT v.channel AS label, v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-08-01' AND v.started_at < '2026-09-01' AND v.added_to_cart
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
      GROUP BY label
      ORDER BY label
    rows: [["affiliate", "0.5423728813559322"], ["direct", "0.6976744186046512"], ["email", "0.7314814814814815"], ["search", "0.6111111111111112"], ["social", "0.45867768595041325"]]
  - id: s2-declared-03
    question: "What's the cart conversion rate for premium members in 2025?"
    sql: |
      SELECT uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        JOIN market.members AS m FINAL ON m.member_id = v.member_id
        WHERE v.started_at >= '2025-01-01' AND v.started_at < '2026-01-01' AND v.added_to_cart AND m.tier = 'premium'
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
    rows: [["0.8394160583941606"]]
  - id: s2-declared-04
    question: "cart conversion per quarter last year"
    sql: |
      SELECT label, uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT toStartOfQuarter(v.started_at) AS label, v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        WHERE v.started_at >= '2025-01-01' AND v.started_at < '2026-01-01' AND v.added_to_cart
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
      GROUP BY label
      ORDER BY label
    rows: [["2025-01-01", "0.7876106194690266"], ["2025-04-01", "0.7933753943217665"], ["2025-07-01", "0.75"], ["2025-10-01", "0.7347670250896058"]]
  - id: s2-declared-05
    question: "What was our customer retention in March?"
    sql: |
      SELECT avg((buyer_id, addMonths(first_month, 1)) IN (
        SELECT buyer_id, toStartOfMonth(ordered_at) FROM market.orders WHERE NOT is_test))
      FROM (
        SELECT DISTINCT o.buyer_id AS buyer_id, toStartOfMonth(o.ordered_at) AS first_month
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-03-01' AND o.ordered_at < '2026-04-01'
      )
    rows: [["0.38785834738617203"]]
  - id: s2-declared-06
    question: "monthly retention rate, January through June 2026"
    sql: |
      SELECT label, avg((buyer_id, addMonths(first_month, 1)) IN (
        SELECT buyer_id, toStartOfMonth(ordered_at) FROM market.orders WHERE NOT is_test))
      FROM (
        SELECT DISTINCT toStartOfMonth(o.ordered_at) AS label, o.buyer_id AS buyer_id, toStartOfMonth(o.ordered_at) AS first_month
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-07-01'
      )
      GROUP BY label
      ORDER BY label
    rows: [["2026-01-01", "0.34525939177101966"], ["2026-02-01", "0.38049713193116635"], ["2026-03-01", "0.38785834738617203"], ["2026-04-01", "0.3462157809983897"], ["2026-05-01", "0.33389544688026984"], ["2026-06-01", "0.37216828478964403"]]
  - id: s2-declared-07
    question: "July buyer retention by buyer region"
    sql: |
      SELECT label, avg((buyer_id, addMonths(first_month, 1)) IN (
        SELECT buyer_id, toStartOfMonth(ordered_at) FROM market.orders WHERE NOT is_test))
      FROM (
        SELECT DISTINCT bc.region AS label, o.buyer_id AS buyer_id, toStartOfMonth(o.ordered_at) AS first_month
        FROM market.orders AS o
        JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
        JOIN market.countries AS bc ON bc.country_code = b.country_code
        WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-08-01'
      )
      GROUP BY label
      ORDER BY label
    rows: [["Asia Pacific", "0.28865979381443296"], ["Europe", "0.3283582089552239"], ["Latin America", "0.39"], ["North America", "0.33189655172413796"]]
  - id: s2-together-01
    question: "Daily orders and sessions for the last 7 days"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT toDate(o.ordered_at) AS label, toFloat64(count()) AS m1, toFloat64(0) AS m2
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-11-24' AND o.ordered_at < '2026-12-01'
        GROUP BY label
        UNION ALL
        SELECT toDate(v.started_at) AS label, toFloat64(0) AS m1, toFloat64(count()) AS m2
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-11-24' AND v.started_at < '2026-12-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["2026-11-24", "24", "70"], ["2026-11-25", "24", "53"], ["2026-11-26", "23", "58"], ["2026-11-27", "29", "43"], ["2026-11-28", "23", "62"], ["2026-11-29", "31", "51"], ["2026-11-30", "28", "53"]]
  - id: s2-together-02
    question: "What were commission and marketing spend in October?"
    sql: |
      SELECT (
        SELECT sum(o.commission)
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01'
      ), (
        SELECT sum(k.spend)
        FROM market.marketing_spend AS k
        WHERE k.spend_date >= '2026-10-01' AND k.spend_date < '2026-11-01'
      )
    rows: [["10916.98", "6393.96"]]
  - id: s2-together-03
    question: "clicks and sessions per channel last month"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT k.channel AS label, toFloat64(sum(k.clicks)) AS m1, toFloat64(0) AS m2
        FROM market.marketing_spend AS k
        WHERE k.spend_date >= '2026-11-01' AND k.spend_date < '2026-12-01'
        GROUP BY label
        UNION ALL
        SELECT v.channel AS label, toFloat64(0) AS m1, toFloat64(count()) AS m2
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["affiliate", "1186", "159"], ["direct", "0", "330"], ["email", "644", "187"], ["search", "4644", "509"], ["social", "2866", "570"]]
  - id: s2-together-04
    question: "order count and refund count by brand, 2025"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT p.brand AS label, toFloat64(count()) AS m1, toFloat64(0) AS m2
        FROM market.orders AS o
        JOIN market.products AS p ON p.product_id = o.product_id
        WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
        GROUP BY label
        UNION ALL
        SELECT p.brand AS label, toFloat64(0) AS m1, toFloat64(count()) AS m2
        FROM market.refunds AS r
        JOIN market.orders AS o ON o.order_id = r.order_id
        JOIN market.products AS p ON p.product_id = o.product_id
        WHERE r.refunded_at >= '2025-01-01' AND r.refunded_at < '2026-01-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["Bellwick", "1025", "89"], ["Kestrel", "537", "48"], ["Lumora", "1079", "105"], ["Norvik", "1286", "116"], ["Oakhart", "1115", "102"], ["Quillon", "1050", "82"], ["Tamarack", "460", "48"], ["Zephra", "698", "58"]]
  - id: s2-together-05
    question: "Put signups and ad spend side by side for each quarter of 2025"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT toStartOfQuarter(m.signed_up_at) AS label, toFloat64(count()) AS m1, toFloat64(0) AS m2
        FROM market.members AS m FINAL
        WHERE m.signed_up_at >= '2025-01-01' AND m.signed_up_at < '2026-01-01'
        GROUP BY label
        UNION ALL
        SELECT toStartOfQuarter(k.spend_date) AS label, toFloat64(0) AS m1, toFloat64(sum(k.spend)) AS m2
        FROM market.marketing_spend AS k
        WHERE k.spend_date >= '2025-01-01' AND k.spend_date < '2026-01-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["2025-01-01", "449", "10510.87"], ["2025-04-01", "382", "11972.03"], ["2025-07-01", "385", "13762.69"], ["2025-10-01", "389", "14755.84"]]
  - id: s2-together-06
    question: "refund rate by category in 2026"
    sql: |
      SELECT label, sum(m1) / sum(m2)
      FROM (
        SELECT p.category AS label, toFloat64(sum(r.amount)) AS m1, toFloat64(0) AS m2
        FROM market.refunds AS r
        JOIN market.orders AS o ON o.order_id = r.order_id
        JOIN market.products AS p ON p.product_id = o.product_id
        WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2027-01-01'
        GROUP BY label
        UNION ALL
        SELECT p.category AS label, toFloat64(0) AS m1, toFloat64(sum(o.total)) AS m2
        FROM market.orders AS o
        JOIN market.products AS p ON p.product_id = o.product_id
        WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["Beauty", "0.08599774913794342"], ["Electronics", "0.08546127664989535"], ["Fashion", "0.07279073791867018"], ["Home", "0.06373847018254887"], ["Sports", "0.08102457148406095"], ["Toys", "0.07889294302715731"]]
  - id: s2-together-07
    question: "For the email channel, give me spend and revenue in Q2"
    sql: |
      SELECT (
        SELECT sum(k.spend)
        FROM market.marketing_spend AS k
        WHERE k.spend_date >= '2026-04-01' AND k.spend_date < '2026-07-01' AND k.channel = 'email'
      ), (
        SELECT sum(o.total)
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-07-01' AND o.channel = 'email'
      )
    rows: [["1245.39", "52470.57"]]
