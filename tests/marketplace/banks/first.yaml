# Model-written questions and gold SQL, made without sight of the question parser or of other banks' questions
# (but for the first 30 lines of one bank, for the format). The rows are what the gold SQL returns on schema.sql.
# Times are UTC and weeks start on Monday. "The last N days, weeks or months" are whole ones before the current one.
# A bare month or quarter is the latest that has begun. Shares and growth are fractions. Two compared periods are two
# columns of one row. A growth series reads the bucket before its period; a running total starts with its period.
written_by: a model, without sight of the question parser
as_of: "2026-12-01T09:00:00Z"
questions:
  - id: s1-simple-01
    question: "What was revenue last month?"
    sql: |
      SELECT sum(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
    rows: [["107795.2"]]
  - id: s1-simple-02
    question: "orders yesterday"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-30' AND o.ordered_at < '2026-12-01'
    rows: [["28"]]
  - id: s1-simple-03
    question: "How many new members did we get in October?"
    sql: |
      SELECT count()
      FROM market.members AS m FINAL
      WHERE m.signed_up_at >= '2026-10-01' AND m.signed_up_at < '2026-11-01'
    rows: [["132"]]
  - id: s1-simple-04
    question: "GMV by channel, Q3 2026"
    sql: |
      SELECT o.channel, sum(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      GROUP BY o.channel
      ORDER BY o.channel
    rows: [["affiliate", "20748.46"], ["direct", "85028.83"], ["email", "60593.93"], ["search", "97024.65"], ["social", "75538.55"]]
  - id: s1-simple-05
    question: "Show me monthly commission for 2025"
    sql: |
      SELECT toStartOfMonth(o.ordered_at), sum(o.commission)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY toStartOfMonth(o.ordered_at)
      ORDER BY toStartOfMonth(o.ordered_at)
    rows: [["2025-01-01", "4907.37"], ["2025-02-01", "5331.14"], ["2025-03-01", "7391.35"], ["2025-04-01", "7699.94"], ["2025-05-01", "10106.48"], ["2025-06-01", "8234.76"], ["2025-07-01", "9612.8"], ["2025-08-01", "8018.14"], ["2025-09-01", "9885.3"], ["2025-10-01", "9978.84"], ["2025-11-01", "10018.23"], ["2025-12-01", "9501.71"]]
  - id: s1-simple-06
    question: "AOV on mobile last week"
    sql: |
      SELECT sum(toFloat64(o.total)) / count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-23' AND o.ordered_at < '2026-11-30' AND o.device = 'mobile'
    rows: [["124.89696629213483"]]
  - id: s1-simple-07
    question: "sessions per day for the last 7 days"
    sql: |
      SELECT toDate(v.started_at), count()
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-24' AND v.started_at < '2026-12-01'
      GROUP BY toDate(v.started_at)
      ORDER BY toDate(v.started_at)
    rows: [["2026-11-24", "70"], ["2026-11-25", "53"], ["2026-11-26", "58"], ["2026-11-27", "43"], ["2026-11-28", "62"], ["2026-11-29", "51"], ["2026-11-30", "53"]]
  - id: s1-simple-08
    question: "Top 3 campaigns by ad spend this year"
    sql: |
      SELECT k.campaign, sum(k.spend) AS value
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2026-01-01' AND k.spend_date < '2027-01-01'
      GROUP BY k.campaign
      ORDER BY value DESC
      LIMIT 3
    ordered: true
    rows: [["Big Deals", "13630.19"], ["Win Back", "13096.56"], ["Gift Guide", "13005.2"]]
  - id: s1-simple-09
    question: "How much did we refund in September 2026?"
    sql: |
      SELECT sum(r.amount)
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2026-09-01' AND r.refunded_at < '2026-10-01'
    rows: [["8596.71"]]
  - id: s1-simple-10
    question: "number of refunds by reason in 2025"
    sql: |
      SELECT r.reason, count()
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2025-01-01' AND r.refunded_at < '2026-01-01'
      GROUP BY r.reason
      ORDER BY r.reason
    rows: [["changed_mind", "126"], ["damaged", "210"], ["late_delivery", "84"], ["not_as_described", "84"], ["wrong_item", "144"]]
  - id: s1-simple-11
    question: "Which payment method brought in the most revenue last quarter?"
    sql: |
      SELECT o.payment_method, sum(o.total) AS value
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      GROUP BY o.payment_method
      ORDER BY value DESC
      LIMIT 1
    rows: [["card", "144736.65"]]
  - id: s1-simple-12
    question: "units sold year to date"
    sql: |
      SELECT sum(o.quantity)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
    rows: [["15587"]]
  - id: s1-simple-13
    question: "How many active buyers did we have in the last 30 days?"
    sql: |
      SELECT uniqExact(o.buyer_id)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
    rows: [["702"]]
  - id: s1-simple-14
    question: "November page views split by device"
    sql: |
      SELECT v.device, sum(v.page_views)
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01'
      GROUP BY v.device
      ORDER BY v.device
    rows: [["desktop", "3743"], ["mobile", "7633"], ["tablet", "1579"]]
  - id: s1-simple-15
    question: "PayPal orders in August"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-08-01' AND o.ordered_at < '2026-09-01' AND o.payment_method = 'paypal'
    rows: [["235"]]
  - id: s1-simple-16
    question: "What's our average rating this year?"
    sql: |
      SELECT avg(o.rating)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
    rows: [["3.8009058684521464"]]
  - id: s1-simple-17
    question: "ad clicks from social in the first half of 2026"
    sql: |
      SELECT sum(k.clicks)
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2026-01-01' AND k.spend_date < '2026-07-01' AND k.channel = 'social'
    rows: [["15270"]]
  - id: s1-simple-18
    question: "top 10 sellers by revenue in 2026"
    sql: |
      SELECT s.username, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      GROUP BY s.username
      ORDER BY value DESC
      LIMIT 10
    ordered: true
    rows: [["briskowl1", "92888.72"], ["cedarelk2", "45058.41"], ["duskywren3", "40095.57"], ["emberlynx4", "30542.95"], ["fablehare5", "28535.32"], ["duskyibis10", "28138.4"], ["amberseal7", "27880.51"], ["emberfox11", "27173.31"], ["cedarnewt9", "26277.94"], ["gladecrow6", "26137.07"]]
  - id: s1-simple-19
    question: "Average delivery time by month in Q2 2026"
    sql: |
      SELECT toStartOfMonth(o.ordered_at), avg(o.delivery_days)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-07-01'
      GROUP BY toStartOfMonth(o.ordered_at)
      ORDER BY toStartOfMonth(o.ordered_at)
    rows: [["2026-04-01", "4.966537966537967"], ["2026-05-01", "4.904441453566622"], ["2026-06-01", "4.591755319148936"]]
  - id: s1-simple-20
    question: "How many orders used the SAVE15 coupon last month?"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01' AND o.coupon = 'SAVE15'
    rows: [["26"]]
  - id: s1-related-01
    question: "revenue by product category last month"
    sql: |
      SELECT p.category, sum(o.total)
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
      GROUP BY p.category
      ORDER BY p.category
    rows: [["Beauty", "10691.38"], ["Electronics", "28369.44"], ["Fashion", "19550.82"], ["Home", "16287.8"], ["Sports", "22187.11"], ["Toys", "10708.65"]]
  - id: s1-related-02
    question: "Orders by buyer country in Q3"
    sql: |
      SELECT bc.name, count()
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      GROUP BY bc.name
      ORDER BY bc.name
    rows: [["Australia", "174"], ["Brazil", "204"], ["Canada", "151"], ["France", "147"], ["Germany", "301"], ["Japan", "167"], ["Mexico", "182"], ["Spain", "170"], ["United Kingdom", "334"], ["United States", "689"]]
  - id: s1-related-03
    question: "What was GMV by seller region in 2025?"
    sql: |
      SELECT sc.region, sum(o.total)
      FROM market.orders AS o
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      JOIN market.countries AS sc ON sc.country_code = s.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY sc.region
      ORDER BY sc.region
    rows: [["Asia Pacific", "116876.08"], ["Europe", "358969.28"], ["Latin America", "110759.05"], ["North America", "340960.34"]]
  - id: s1-related-04
    question: "How much did we sell to buyers in Germany this year?"
    sql: |
      SELECT sum(o.total)
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01' AND bc.name = 'Germany'
    rows: [["140497.84"]]
  - id: s1-related-05
    question: "refund amount by brand, 2026"
    sql: |
      SELECT p.brand, sum(r.amount)
      FROM market.refunds AS r
      JOIN market.orders AS o ON o.order_id = r.order_id
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2027-01-01'
      GROUP BY p.brand
      ORDER BY p.brand
    rows: [["Bellwick", "9145.48"], ["Kestrel", "6236.99"], ["Lumora", "15268.56"], ["Norvik", "13040.27"], ["Oakhart", "15245.77"], ["Quillon", "9470.92"], ["Tamarack", "9209.35"], ["Zephra", "11438.89"]]
  - id: s1-related-06
    question: "How many sessions came from premium members in October?"
    sql: |
      SELECT count()
      FROM market.sessions AS v
      JOIN market.members AS m FINAL ON m.member_id = v.member_id
      WHERE v.started_at >= '2026-10-01' AND v.started_at < '2026-11-01' AND m.tier = 'premium'
    rows: [["199"]]
  - id: s1-related-07
    question: "signups by region last quarter"
    sql: |
      SELECT mc.region, count()
      FROM market.members AS m FINAL
      JOIN market.countries AS mc ON mc.country_code = m.country_code
      WHERE m.signed_up_at >= '2026-07-01' AND m.signed_up_at < '2026-10-01'
      GROUP BY mc.region
      ORDER BY mc.region
    rows: [["Asia Pacific", "58"], ["Europe", "138"], ["Latin America", "54"], ["North America", "136"]]
  - id: s1-related-08
    question: "How many orders did US sellers get from European buyers in 2026?"
    sql: |
      SELECT count()
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      JOIN market.countries AS sc ON sc.country_code = s.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01' AND sc.name = 'United States' AND bc.region = 'Europe'
    rows: [["988"]]
  - id: s1-numeric-01
    question: "How many orders over $200 did we get last month?"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01' AND o.total > 200
    rows: [["143"]]
  - id: s1-numeric-02
    question: "revenue from orders with a quantity of 3 or more in Q3"
    sql: |
      SELECT sum(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01' AND o.quantity >= 3
    rows: [["156187.15"]]
  - id: s1-numeric-03
    question: "number of refunds above $100 this year"
    sql: |
      SELECT count()
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2027-01-01' AND r.amount > 100
    rows: [["268"]]
  - id: s1-numeric-04
    question: "Sessions longer than 10 minutes in November, by device"
    sql: |
      SELECT v.device, count()
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01' AND v.duration_seconds > 600
      GROUP BY v.device
      ORDER BY v.device
    rows: [["desktop", "97"], ["mobile", "148"], ["tablet", "37"]]
  - id: s1-numeric-05
    question: "Count orders between $50 and $100 in October"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01' AND o.total BETWEEN 50 AND 100
    rows: [["165"]]
  - id: s1-numeric-06
    question: "How many orders placed in September took more than 7 days to deliver?"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-09-01' AND o.ordered_at < '2026-10-01' AND o.delivery_days > 7
    rows: [["189"]]
  - id: s1-numeric-07
    question: "orders under $25 by channel in 2025"
    sql: |
      SELECT o.channel, count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01' AND o.total < 25
      GROUP BY o.channel
      ORDER BY o.channel
    rows: [["affiliate", "68"], ["direct", "238"], ["email", "166"], ["search", "324"], ["social", "251"]]
  - id: s1-spread-01
    question: "median order value last month"
    sql: |
      SELECT quantileExact(0.5)(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
    rows: [["79.95"]]
  - id: s1-spread-02
    question: "What's the 90th percentile of delivery time for orders placed in Q3?"
    sql: |
      SELECT quantileExact(0.9)(o.delivery_days)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
    rows: [["11"]]
  - id: s1-spread-03
    question: "What was the highest order value in 2025?"
    sql: |
      SELECT max(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
    rows: [["3493"]]
  - id: s1-spread-04
    question: "Median session duration by device in October"
    sql: |
      SELECT v.device, quantileExact(0.5)(v.duration_seconds)
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-10-01' AND v.started_at < '2026-11-01'
      GROUP BY v.device
      ORDER BY v.device
    rows: [["desktop", "240"], ["mobile", "180"], ["tablet", "210"]]
  - id: s1-spread-05
    question: "smallest refund amount this year"
    sql: |
      SELECT min(r.amount)
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2027-01-01'
    rows: [["5.3"]]
  - id: s1-spread-06
    question: "max order value per category in 2026"
    sql: |
      SELECT p.category, max(o.total)
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      GROUP BY p.category
      ORDER BY p.category
    rows: [["Beauty", "1547"], ["Electronics", "3493"], ["Fashion", "1699.9"], ["Home", "1869.89"], ["Sports", "2245.5"], ["Toys", "1071"]]
  - id: s1-spread-07
    question: "p90 order value, 2025"
    sql: |
      SELECT quantileExact(0.9)(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
    rows: [["249.5"]]
  - id: s1-running-01
    question: "Cumulative revenue by month for 2026"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, sum(o.total) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-01-01", "95496.73"], ["2026-02-01", "178171.68"], ["2026-03-01", "281005.33"], ["2026-04-01", "384092.09"], ["2026-05-01", "480110.73"], ["2026-06-01", "579961.81"], ["2026-07-01", "697077.61"], ["2026-08-01", "808314.57"], ["2026-09-01", "918896.23"], ["2026-10-01", "1020667.56"], ["2026-11-01", "1128462.76"], ["2026-12-01", "1130280.9"]]
  - id: s1-running-02
    question: "running total of orders by day in November"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toDate(o.ordered_at) AS bucket, count() AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-11-01", "19"], ["2026-11-02", "42"], ["2026-11-03", "66"], ["2026-11-04", "90"], ["2026-11-05", "109"], ["2026-11-06", "133"], ["2026-11-07", "158"], ["2026-11-08", "189"], ["2026-11-09", "223"], ["2026-11-10", "248"], ["2026-11-11", "274"], ["2026-11-12", "305"], ["2026-11-13", "324"], ["2026-11-14", "354"], ["2026-11-15", "386"], ["2026-11-16", "419"], ["2026-11-17", "444"], ["2026-11-18", "477"], ["2026-11-19", "508"], ["2026-11-20", "534"], ["2026-11-21", "565"], ["2026-11-22", "608"], ["2026-11-23", "633"], ["2026-11-24", "657"], ["2026-11-25", "681"], ["2026-11-26", "704"], ["2026-11-27", "733"], ["2026-11-28", "756"], ["2026-11-29", "787"], ["2026-11-30", "815"]]
  - id: s1-running-03
    question: "Show cumulative signups month by month in 2025"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfMonth(m.signed_up_at) AS bucket, count() AS value
        FROM market.members AS m FINAL
        WHERE m.signed_up_at >= '2025-01-01' AND m.signed_up_at < '2026-01-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2025-01-01", "198"], ["2025-02-01", "315"], ["2025-03-01", "449"], ["2025-04-01", "573"], ["2025-05-01", "701"], ["2025-06-01", "831"], ["2025-07-01", "961"], ["2025-08-01", "1092"], ["2025-09-01", "1216"], ["2025-10-01", "1349"], ["2025-11-01", "1475"], ["2025-12-01", "1605"]]
  - id: s1-running-04
    question: "daily running total of ad spend last week"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toDate(k.spend_date) AS bucket, sum(k.spend) AS value
        FROM market.marketing_spend AS k
        WHERE k.spend_date >= '2026-11-23' AND k.spend_date < '2026-11-30'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-11-23", "208.81"], ["2026-11-24", "443.64"], ["2026-11-25", "673.24"], ["2026-11-26", "858.17"], ["2026-11-27", "1077.71"], ["2026-11-28", "1245.73"], ["2026-11-29", "1423.58"]]
  - id: s1-running-05
    question: "Give me a quarterly running total of commission for 2025"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfQuarter(o.ordered_at) AS bucket, sum(o.commission) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2025-01-01", "17629.86"], ["2025-04-01", "43671.04"], ["2025-07-01", "71187.28"], ["2025-10-01", "100686.06"]]
  - id: s1-running-06
    question: "cumulative Electronics revenue per month this year"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, sum(o.total) AS value
        FROM market.orders AS o
        JOIN market.products AS p ON p.product_id = o.product_id
        WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01' AND p.category = 'Electronics'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-01-01", "26803.37"], ["2026-02-01", "54220.72"], ["2026-03-01", "83753.11"], ["2026-04-01", "110009.19"], ["2026-05-01", "135688.03"], ["2026-06-01", "170859.58"], ["2026-07-01", "204652.6"], ["2026-08-01", "238214.22"], ["2026-09-01", "272279.34"], ["2026-10-01", "304741.43"], ["2026-11-01", "333110.87"], ["2026-12-01", "333348.87"]]
  - id: s1-running-07
    question: "Monthly refund amount as a running total, January to June 2026"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfMonth(r.refunded_at) AS bucket, sum(r.amount) AS value
        FROM market.refunds AS r
        WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2026-07-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-01-01", "5481.24"], ["2026-02-01", "11952.83"], ["2026-03-01", "19498.72"], ["2026-04-01", "26928.87"], ["2026-05-01", "37338.13"], ["2026-06-01", "44496.29"]]
  - id: s1-growth-01
    question: "Month-over-month revenue growth for the last 6 months"
    sql: |
      WITH series AS (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, sum(o.total) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test
        GROUP BY bucket
      )
      SELECT cur.bucket, toFloat64(cur.value) / toFloat64(prev.value) - 1
      FROM series AS cur
      JOIN series AS prev ON cur.bucket = prev.bucket + INTERVAL 1 MONTH
      WHERE cur.bucket >= '2026-06-01' AND cur.bucket < '2026-12-01'
      ORDER BY cur.bucket
    rows: [["2026-06-01", "0.039913500128724966"], ["2026-07-01", "0.1729046896638473"], ["2026-08-01", "-0.05019681375185925"], ["2026-09-01", "-0.005891027586514386"], ["2026-10-01", "-0.07967261478983045"], ["2026-11-01", "0.05919024542570095"]]
  - id: s1-growth-02
    question: "MoM % change in orders in Q3 2026, by month"
    sql: |
      WITH series AS (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, count() AS value
        FROM market.orders AS o
        WHERE NOT o.is_test
        GROUP BY bucket
      )
      SELECT cur.bucket, toFloat64(cur.value) / toFloat64(prev.value) - 1
      FROM series AS cur
      JOIN series AS prev ON cur.bucket = prev.bucket + INTERVAL 1 MONTH
      WHERE cur.bucket >= '2026-07-01' AND cur.bucket < '2026-10-01'
      ORDER BY cur.bucket
    rows: [["2026-07-01", "0.14494680851063824"], ["2026-08-01", "-0.03484320557491294"], ["2026-09-01", "-0.004813477737665495"]]
  - id: s1-growth-03
    question: "What was year-over-year revenue growth in October?"
    sql: |
      SELECT toFloat64(sumIf(o.total, o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01'))
        / toFloat64(sumIf(o.total, o.ordered_at >= '2025-10-01' AND o.ordered_at < '2025-11-01')) - 1 AS growth
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["0.07491682626848184"]]
  - id: s1-growth-04
    question: "quarter over quarter growth in sessions for the last 3 quarters"
    sql: |
      WITH series AS (
        SELECT toStartOfQuarter(v.started_at) AS bucket, count() AS value
        FROM market.sessions AS v
        GROUP BY bucket
      )
      SELECT cur.bucket, toFloat64(cur.value) / toFloat64(prev.value) - 1
      FROM series AS cur
      JOIN series AS prev ON cur.bucket = prev.bucket + INTERVAL 1 QUARTER
      WHERE cur.bucket >= '2026-01-01' AND cur.bucket < '2026-10-01'
      ORDER BY cur.bucket
    rows: [["2026-01-01", "-0.012376237623762387"], ["2026-04-01", "0.057644110275689275"], ["2026-07-01", "0.05331753554502372"]]
  - id: s1-growth-05
    question: "week-over-week order growth for the last 4 weeks"
    sql: |
      WITH series AS (
        SELECT toMonday(o.ordered_at) AS bucket, count() AS value
        FROM market.orders AS o
        WHERE NOT o.is_test
        GROUP BY bucket
      )
      SELECT cur.bucket, toFloat64(cur.value) / toFloat64(prev.value) - 1
      FROM series AS cur
      JOIN series AS prev ON cur.bucket = prev.bucket + INTERVAL 1 WEEK
      WHERE cur.bucket >= '2026-11-02' AND cur.bucket < '2026-11-30'
      ORDER BY cur.bucket
    rows: [["2026-11-02", "0.03658536585365857"], ["2026-11-09", "0.1588235294117648"], ["2026-11-16", "0.12690355329949243"], ["2026-11-23", "-0.1936936936936937"]]
  - id: s1-growth-06
    question: "By what percent did signups change from October to November?"
    sql: |
      SELECT toFloat64(countIf(m.signed_up_at >= '2026-11-01' AND m.signed_up_at < '2026-12-01'))
        / toFloat64(countIf(m.signed_up_at >= '2026-10-01' AND m.signed_up_at < '2026-11-01')) - 1 AS growth
      FROM market.members AS m FINAL
    rows: [["-0.12878787878787878"]]
  - id: s1-growth-07
    question: "YoY revenue growth by category for Q3 2026"
    sql: |
      SELECT p.category, toFloat64(sumIf(o.total, o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'))
        / toFloat64(sumIf(o.total, o.ordered_at >= '2025-07-01' AND o.ordered_at < '2025-10-01')) - 1 AS growth
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test
      GROUP BY p.category
      ORDER BY p.category
    rows: [["Beauty", "0.4279451960401497"], ["Electronics", "0.3757902130648558"], ["Fashion", "0.3199733185892082"], ["Home", "0.19731676270125065"], ["Sports", "0.48054902812764455"], ["Toys", "0.25933800739568147"]]
  - id: s1-topeach-01
    question: "Top 3 products in each category by revenue this year"
    sql: |
      SELECT p.category AS parent, p.title AS label, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 3 BY parent
    rows: [["Beauty", "Alto Perfume", "21663.95"], ["Beauty", "Crest Serum", "11412.1"], ["Beauty", "Crest Trimmer", "9799.65"], ["Electronics", "Alto Headphones", "60202.1"], ["Electronics", "Alto Camera", "37287.74"], ["Electronics", "Alto Speaker", "31108.14"], ["Fashion", "Alto Scarf", "30079.69"], ["Fashion", "Alto Jacket", "19538.68"], ["Fashion", "Crest Sneakers", "13854.17"], ["Home", "Alto Skillet", "21775.68"], ["Home", "Crest Blanket", "13310.19"], ["Home", "Drift Skillet", "12757.73"], ["Sports", "Breeze Helmet", "22953.95"], ["Sports", "Alto Skateboard", "20051.5"], ["Sports", "Alto Tent", "18648.22"], ["Toys", "Crest Dollhouse", "14012.25"], ["Toys", "Alto Puzzle", "13149.73"], ["Toys", "Breeze Kite", "8670.52"]]
  - id: s1-topeach-02
    question: "best-selling brand by revenue per channel in Q3"
    sql: |
      SELECT o.channel AS parent, p.brand AS label, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 1 BY parent
    rows: [["affiliate", "Oakhart", "3968.54"], ["direct", "Oakhart", "15878.96"], ["email", "Norvik", "13644.12"], ["search", "Norvik", "20898.46"], ["social", "Norvik", "13133.05"]]
  - id: s1-topeach-03
    question: "For each buyer region, what were the top 2 categories by GMV in 2025?"
    sql: |
      SELECT bc.region AS parent, p.category AS label, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 2 BY parent
    rows: [["Asia Pacific", "Electronics", "34913.44"], ["Asia Pacific", "Home", "18393.94"], ["Europe", "Electronics", "110012.97"], ["Europe", "Sports", "74583.93"], ["Latin America", "Electronics", "30597.21"], ["Latin America", "Fashion", "23594.98"], ["North America", "Electronics", "99808.77"], ["North America", "Sports", "51137.16"]]
  - id: s1-topeach-04
    question: "Who was the top seller by commission in each month of 2025?"
    sql: |
      SELECT toStartOfMonth(o.ordered_at) AS parent, s.username AS label, sum(o.commission) AS value
      FROM market.orders AS o
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 1 BY parent
    rows: [["2025-01-01", "emberlynx4", "298.22"], ["2025-02-01", "emberlynx4", "311.48"], ["2025-03-01", "gladecrow6", "515.83"], ["2025-04-01", "briskowl1", "469.27"], ["2025-05-01", "duskywren3", "622.52"], ["2025-06-01", "briskowl1", "546.21"], ["2025-07-01", "emberlynx4", "756.66"], ["2025-08-01", "fablehare5", "403.58"], ["2025-09-01", "fablelynx26", "622.6"], ["2025-10-01", "cedarelk2", "727.91"], ["2025-11-01", "briskowl1", "691.73"], ["2025-12-01", "briskowl1", "498.05"]]
  - id: s1-topeach-05
    question: "top 2 campaigns per channel by spend in 2026"
    sql: |
      SELECT k.channel AS parent, k.campaign AS label, sum(k.spend) AS value
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2026-01-01' AND k.spend_date < '2027-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 2 BY parent
    rows: [["affiliate", "Big Deals", "2036.89"], ["affiliate", "Fresh Finds", "2017.35"], ["email", "Fresh Finds", "1072.89"], ["email", "Big Deals", "1051.13"], ["search", "Win Back", "6798.81"], ["search", "Big Deals", "6227.67"], ["social", "Always On", "5267.12"], ["social", "Big Deals", "4314.5"]]
  - id: s1-topeach-06
    question: "Which refund reason had the highest refund amount in each category this year?"
    sql: |
      SELECT p.category AS parent, r.reason AS label, sum(r.amount) AS value
      FROM market.refunds AS r
      JOIN market.orders AS o ON o.order_id = r.order_id
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2027-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 1 BY parent
    rows: [["Beauty", "not_as_described", "3315.94"], ["Electronics", "damaged", "7630.78"], ["Fashion", "changed_mind", "3976.3"], ["Home", "damaged", "4387.53"], ["Sports", "damaged", "6124.92"], ["Toys", "damaged", "4256.9"]]
  - id: s1-topeach-07
    question: "top 2 channels by sessions for every device last month"
    sql: |
      SELECT v.device AS parent, v.channel AS label, count() AS value
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 2 BY parent
    rows: [["desktop", "social", "157"], ["desktop", "search", "151"], ["mobile", "social", "329"], ["mobile", "search", "312"], ["tablet", "social", "84"], ["tablet", "search", "46"]]
  - id: s1-average-01
    question: "average daily revenue last month"
    sql: |
      SELECT toFloat64(sum(o.total)) / 30
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
    rows: [["3593.173333333333"]]
  - id: s1-average-02
    question: "How many orders did we average per day in Q3?"
    sql: |
      SELECT toFloat64(count()) / 92
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
    rows: [["27.380434782608695"]]
  - id: s1-average-03
    question: "Average monthly ad spend in 2025"
    sql: |
      SELECT toFloat64(sum(k.spend)) / 12
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2025-01-01' AND k.spend_date < '2026-01-01'
    rows: [["4250.119166666666"]]
  - id: s1-average-04
    question: "average weekly sessions over the last 8 weeks"
    sql: |
      SELECT toFloat64(count()) / 8
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-10-05' AND v.started_at < '2026-11-30'
    rows: [["407.375"]]
  - id: s1-average-05
    question: "avg orders per day by channel in October"
    sql: |
      SELECT o.channel, toFloat64(count()) / 31
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01'
      GROUP BY o.channel
      ORDER BY o.channel
    rows: [["affiliate", "1.6451612903225807"], ["direct", "6.516129032258065"], ["email", "3.6451612903225805"], ["search", "8.03225806451613"], ["social", "5.645161290322581"]]
  - id: s1-average-06
    question: "On average, how many signups a month did we get in the first half of 2026?"
    sql: |
      SELECT toFloat64(count()) / 6
      FROM market.members AS m FINAL
      WHERE m.signed_up_at >= '2026-01-01' AND m.signed_up_at < '2026-07-01'
    rows: [["127"]]
  - id: s1-average-07
    question: "average daily active buyers in November"
    sql: |
      SELECT sum(value) / 30
      FROM (
        SELECT toDate(o.ordered_at) AS bucket, uniqExact(o.buyer_id) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
        GROUP BY bucket
      )
    rows: [["27.066666666666666"]]
  - id: s1-negation-01
    question: "Revenue last month excluding Electronics"
    sql: |
      SELECT sum(o.total)
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01' AND p.category != 'Electronics'
    rows: [["79425.76"]]
  - id: s1-negation-02
    question: "How many orders in Q3 were not paid by card?"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01' AND o.payment_method != 'card'
    rows: [["1401"]]
  - id: s1-negation-03
    question: "orders without a coupon in October"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01' AND o.coupon IS NULL
    rows: [["668"]]
  - id: s1-negation-04
    question: "sessions by channel last week, except direct"
    sql: |
      SELECT v.channel, count()
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-23' AND v.started_at < '2026-11-30' AND v.channel != 'direct'
      GROUP BY v.channel
      ORDER BY v.channel
    rows: [["affiliate", "34"], ["email", "43"], ["search", "113"], ["social", "136"]]
  - id: s1-negation-05
    question: "How many members have never placed an order?"
    sql: |
      SELECT count()
      FROM market.members AS m FINAL
      WHERE m.member_id NOT IN (
        SELECT o.buyer_id
        FROM market.orders AS o
        WHERE NOT o.is_test
      )
    rows: [["752"]]
  - id: s1-negation-06
    question: "Which products have never been ordered?"
    sql: |
      SELECT title
      FROM market.products
      WHERE product_id NOT IN (
        SELECT o.product_id
        FROM market.orders AS o
        WHERE NOT o.is_test
      )
      ORDER BY title
    rows: [["Grove Blanket"], ["Grove Camera"], ["Grove Dollhouse"], ["Grove Hairdryer"], ["Grove Handbag"], ["Grove Helmet"], ["Grove Keyboard"], ["Grove Kite"], ["Grove Scarf"], ["Grove Skateboard"], ["Grove Skillet"], ["Grove Trimmer"]]
  - id: s1-negation-07
    question: "How many buyers placed at least 5 orders in 2026?"
    sql: |
      SELECT count()
      FROM (
        SELECT o.buyer_id
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
        GROUP BY o.buyer_id
        HAVING count() >= 5
      )
    rows: [["692"]]
  - id: s1-negation-08
    question: "number of members with no sessions in November"
    sql: |
      SELECT count()
      FROM market.members AS m FINAL
      WHERE m.member_id NOT IN (
        SELECT v.member_id
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01'
      )
    rows: [["1692"]]
  - id: s1-negation-09
    question: "Which sellers had more than 30 orders last month?"
    sql: |
      SELECT s.username
      FROM market.orders AS o
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
      GROUP BY s.username
      HAVING count(o.order_id) > 30
      ORDER BY s.username
    rows: [["briskowl1"], ["cedarelk2"]]
  - id: s1-compare-01
    question: "Revenue this November vs last November"
    sql: |
      SELECT sumIf(o.total, o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'),
        sumIf(o.total, o.ordered_at >= '2025-11-01' AND o.ordered_at < '2025-12-01')
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["107795.2", "93037.65"]]
  - id: s1-compare-02
    question: "Compare orders in Q3 2026 with Q3 2025"
    sql: |
      SELECT countIf(o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'),
        countIf(o.ordered_at >= '2025-07-01' AND o.ordered_at < '2025-10-01')
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["2519", "1947"]]
  - id: s1-compare-03
    question: "How did signups in October compare to April?"
    sql: |
      SELECT countIf(m.signed_up_at >= '2026-10-01' AND m.signed_up_at < '2026-11-01'),
        countIf(m.signed_up_at >= '2026-04-01' AND m.signed_up_at < '2026-05-01')
      FROM market.members AS m FINAL
    rows: [["132", "125"]]
  - id: s1-compare-04
    question: "AOV last month versus the same month last year"
    sql: |
      SELECT avgIf(toFloat64(o.total), o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'),
        avgIf(toFloat64(o.total), o.ordered_at >= '2025-11-01' AND o.ordered_at < '2025-12-01')
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["132.26404907975456", "125.89668470906622"]]
  - id: s1-compare-05
    question: "sessions by channel, November vs September"
    sql: |
      SELECT v.channel, countIf(v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01'),
        countIf(v.started_at >= '2026-09-01' AND v.started_at < '2026-10-01')
      FROM market.sessions AS v
      GROUP BY v.channel
      ORDER BY v.channel
    rows: [["affiliate", "159", "157"], ["direct", "330", "356"], ["email", "187", "189"], ["search", "509", "540"], ["social", "570", "534"]]
  - id: s1-compare-06
    question: "ad spend in H1 2026 compared with H1 2025"
    sql: |
      SELECT sumIf(k.spend, k.spend_date >= '2026-01-01' AND k.spend_date < '2026-07-01'),
        sumIf(k.spend, k.spend_date >= '2025-01-01' AND k.spend_date < '2025-07-01')
      FROM market.marketing_spend AS k
    rows: [["33013.39", "22482.9"]]
  - id: s1-compare-07
    question: "Fashion sales in Q3 against Q1"
    sql: |
      SELECT sumIf(o.total, o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'),
        sumIf(o.total, o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-04-01')
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND p.category = 'Fashion'
    rows: [["53548.11", "52041.51"]]
  - id: s1-declared-01
    question: "What was cart conversion in October?"
    sql: |
      SELECT uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-10-01' AND v.started_at < '2026-11-01' AND v.added_to_cart
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
    rows: [["0.6005509641873278"]]
  - id: s1-declared-02
    question: "cart conversion rate by device for Q3"
    sql: |
      SELECT label, uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT v.device AS label, v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-07-01' AND v.started_at < '2026-10-01' AND v.added_to_cart
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
      GROUP BY label
      ORDER BY label
    rows: [["desktop", "0.7023004059539919"], ["mobile", "0.5961722488038278"], ["tablet", "0.6491803278688525"]]
  - id: s1-declared-03
    question: "Monthly cart conversion in the first half of 2026"
    sql: |
      SELECT label, uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT toStartOfMonth(v.started_at) AS label, v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-01-01' AND v.started_at < '2026-07-01' AND v.added_to_cart
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
      GROUP BY label
      ORDER BY label
    rows: [["2026-01-01", "0.6318327974276527"], ["2026-02-01", "0.6180555555555556"], ["2026-03-01", "0.6541471048513302"], ["2026-04-01", "0.6390625"], ["2026-05-01", "0.6109467455621301"], ["2026-06-01", "0.6054216867469879"]]
  - id: s1-declared-04
    question: "checkout funnel conversion on mobile in September"
    sql: |
      SELECT uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-09-01' AND v.started_at < '2026-10-01' AND v.added_to_cart AND v.device = 'mobile'
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
    rows: [["0.5540540540540541"]]
  - id: s1-declared-05
    question: "buyer retention for September 2026"
    sql: |
      SELECT avg((buyer_id, addMonths(first_month, 1)) IN (
        SELECT buyer_id, toStartOfMonth(ordered_at) FROM market.orders WHERE NOT is_test))
      FROM (
        SELECT DISTINCT o.buyer_id AS buyer_id, toStartOfMonth(o.ordered_at) AS first_month
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-09-01' AND o.ordered_at < '2026-10-01'
      )
    rows: [["0.28846153846153844"]]
  - id: s1-declared-06
    question: "Show buyer retention by month for 2025"
    sql: |
      SELECT label, avg((buyer_id, addMonths(first_month, 1)) IN (
        SELECT buyer_id, toStartOfMonth(ordered_at) FROM market.orders WHERE NOT is_test))
      FROM (
        SELECT DISTINCT toStartOfMonth(o.ordered_at) AS label, o.buyer_id AS buyer_id, toStartOfMonth(o.ordered_at) AS first_month
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      )
      GROUP BY label
      ORDER BY label
    rows: [["2025-01-01", "0.8583333333333333"], ["2025-02-01", "0.8042328042328042"], ["2025-03-01", "0.7293233082706767"], ["2025-04-01", "0.65625"], ["2025-05-01", "0.5867768595041323"], ["2025-06-01", "0.5584415584415584"], ["2025-07-01", "0.5023809523809524"], ["2025-08-01", "0.5271493212669683"], ["2025-09-01", "0.4842105263157895"], ["2025-10-01", "0.4765625"], ["2025-11-01", "0.4438202247191011"], ["2025-12-01", "0.42328042328042326"]]
  - id: s1-declared-07
    question: "What was the retention rate by buyer tier in August?"
    sql: |
      SELECT label, avg((buyer_id, addMonths(first_month, 1)) IN (
        SELECT buyer_id, toStartOfMonth(ordered_at) FROM market.orders WHERE NOT is_test))
      FROM (
        SELECT DISTINCT b.tier AS label, o.buyer_id AS buyer_id, toStartOfMonth(o.ordered_at) AS first_month
        FROM market.orders AS o
        JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
        WHERE NOT o.is_test AND o.ordered_at >= '2026-08-01' AND o.ordered_at < '2026-09-01'
      )
      GROUP BY label
      ORDER BY label
    rows: [["basic", "0.28874734607218683"], ["plus", "0.34782608695652173"], ["premium", "0.3023255813953488"]]
  - id: s1-together-01
    question: "revenue and ad spend by month in 2025"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT toStartOfMonth(o.ordered_at) AS label, toFloat64(sum(o.total)) AS m1, toFloat64(0) AS m2
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
        GROUP BY label
        UNION ALL
        SELECT toStartOfMonth(k.spend_date) AS label, toFloat64(0) AS m1, toFloat64(sum(k.spend)) AS m2
        FROM market.marketing_spend AS k
        WHERE k.spend_date >= '2025-01-01' AND k.spend_date < '2026-01-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["2025-01-01", "47416.32", "3639.28"], ["2025-02-01", "49187.17", "3080.24"], ["2025-03-01", "67953.54", "3791.35"], ["2025-04-01", "71382.52", "3951.53"], ["2025-05-01", "90413.09", "3910.34"], ["2025-06-01", "74518.76", "4110.16"], ["2025-07-01", "87196.19", "4449.83"], ["2025-08-01", "73740.19", "4717.71"], ["2025-09-01", "89624.27", "4595.15"], ["2025-10-01", "94678.33", "5021"], ["2025-11-01", "93037.65", "4808.04"], ["2025-12-01", "88416.72", "4926.8"]]
  - id: s1-together-02
    question: "How many sessions and orders did we have last week?"
    sql: |
      SELECT (
        SELECT count()
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-11-23' AND v.started_at < '2026-11-30'
      ), (
        SELECT count()
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-11-23' AND o.ordered_at < '2026-11-30'
      )
    rows: [["394", "179"]]
  - id: s1-together-03
    question: "Show marketing spend next to revenue for each channel in Q3"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT k.channel AS label, toFloat64(sum(k.spend)) AS m1, toFloat64(0) AS m2
        FROM market.marketing_spend AS k
        WHERE k.spend_date >= '2026-07-01' AND k.spend_date < '2026-10-01'
        GROUP BY label
        UNION ALL
        SELECT o.channel AS label, toFloat64(0) AS m1, toFloat64(sum(o.total)) AS m2
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["affiliate", "2778.87", "20748.46"], ["direct", "0", "85028.83"], ["email", "1237.84", "60593.93"], ["search", "8967.22", "97024.65"], ["social", "6189.71", "75538.55"]]
  - id: s1-together-04
    question: "sales and refund amount by category this year"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT p.category AS label, toFloat64(sum(o.total)) AS m1, toFloat64(0) AS m2
        FROM market.orders AS o
        JOIN market.products AS p ON p.product_id = o.product_id
        WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
        GROUP BY label
        UNION ALL
        SELECT p.category AS label, toFloat64(0) AS m1, toFloat64(sum(r.amount)) AS m2
        FROM market.refunds AS r
        JOIN market.orders AS o ON o.order_id = r.order_id
        JOIN market.products AS p ON p.product_id = o.product_id
        WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2027-01-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["Beauty", "120389.43", "10353.22"], ["Electronics", "333348.87", "28488.42"], ["Fashion", "189655.86", "13805.19"], ["Home", "162690.13", "10369.62"], ["Sports", "217183.87", "17597.23"], ["Toys", "107012.74", "8442.55"]]
  - id: s1-together-05
    question: "signups, sessions and orders for November"
    sql: |
      SELECT (
        SELECT count()
        FROM market.members AS m FINAL
        WHERE m.signed_up_at >= '2026-11-01' AND m.signed_up_at < '2026-12-01'
      ), (
        SELECT count()
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01'
      ), (
        SELECT count()
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
      )
    rows: [["115", "1755", "815"]]
  - id: s1-together-06
    question: "What was the refund rate last quarter?"
    sql: |
      SELECT toFloat64((
        SELECT sum(r.amount)
        FROM market.refunds AS r
        WHERE r.refunded_at >= '2026-07-01' AND r.refunded_at < '2026-10-01'
      )) / toFloat64((
        SELECT sum(o.total)
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      ))
    rows: [["0.08204392460346754"]]
  - id: s1-together-07
    question: "orders and visits by device, October"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT o.device AS label, toFloat64(count()) AS m1, toFloat64(0) AS m2
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01'
        GROUP BY label
        UNION ALL
        SELECT v.device AS label, toFloat64(0) AS m1, toFloat64(count()) AS m2
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-10-01' AND v.started_at < '2026-11-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["desktop", "294", "502"], ["mobile", "393", "1059"], ["tablet", "103", "227"]]
