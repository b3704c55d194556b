# Model-written questions and gold SQL, made without sight of the question parser or of other banks' questions
# (but for the first 30 lines of one bank, for the format). The rows are what the gold SQL returns on schema.sql.
# Times are UTC and weeks start on Monday. "The last N days, weeks or months" are whole ones before the current one.
# A bare month or quarter is the latest that has begun. Shares and growth are fractions. Two compared periods are two
# columns of one row. A growth series reads the bucket before its period; a running total starts with its period.
written_by: a model, without sight of the question parser
as_of: "2026-12-01T09:00:00Z"
questions:
  - id: s3-simple-01
    question: "total ad spend last month"
    sql: |
      SELECT sum(k.spend)
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2026-11-01' AND k.spend_date < '2026-12-01'
    rows: [["6506.64"]]
  - id: s3-simple-02
    question: "How many orders have we had so far this year?"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
    rows: [["8585"]]
  - id: s3-simple-03
    question: "sales by device for last week"
    sql: |
      SELECT o.device, sum(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-23' AND o.ordered_at < '2026-11-30'
      GROUP BY o.device
      ORDER BY o.device
    rows: [["desktop", "9588.1"], ["mobile", "11115.83"], ["tablet", "3455.1"]]
  - id: s3-simple-04
    question: "What was the average basket in February 2026?"
    sql: |
      SELECT sum(toFloat64(o.total)) / count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-02-01' AND o.ordered_at < '2026-03-01'
    rows: [["126.41429663608558"]]
  - id: s3-simple-05
    question: "registrations per month, June to November"
    sql: |
      SELECT toStartOfMonth(m.signed_up_at), count()
      FROM market.members AS m FINAL
      WHERE m.signed_up_at >= '2026-06-01' AND m.signed_up_at < '2026-12-01'
      GROUP BY toStartOfMonth(m.signed_up_at)
      ORDER BY toStartOfMonth(m.signed_up_at)
    rows: [["2026-06-01", "126"], ["2026-07-01", "130"], ["2026-08-01", "128"], ["2026-09-01", "128"], ["2026-10-01", "132"], ["2026-11-01", "115"]]
  - id: s3-simple-06
    question: "Top 3 refund reasons by amount refunded, Q3"
    sql: |
      SELECT r.reason, sum(r.amount) AS value
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2026-07-01' AND r.refunded_at < '2026-10-01'
      GROUP BY r.reason
      ORDER BY value DESC
      LIMIT 3
    ordered: true
    rows: [["damaged", "7465.05"], ["changed_mind", "6037.36"], ["not_as_described", "5425.38"]]
  - id: s3-simple-07
    question: "How many visits did we get yesterday?"
    sql: |
      SELECT count()
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-30' AND v.started_at < '2026-12-01'
    rows: [["53"]]
  - id: s3-simple-08
    question: "commission from the affiliate channel by quarter in 2025"
    sql: |
      SELECT toStartOfQuarter(o.ordered_at), sum(o.commission)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01' AND o.channel = 'affiliate'
      GROUP BY toStartOfQuarter(o.ordered_at)
      ORDER BY toStartOfQuarter(o.ordered_at)
    rows: [["2025-01-01", "1145.78"], ["2025-04-01", "2185.23"], ["2025-07-01", "2748.58"], ["2025-10-01", "2498.16"]]
  - id: s3-simple-09
    question: "Which month of 2025 had the most orders?"
    sql: |
      SELECT toStartOfMonth(o.ordered_at), count() AS value
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY toStartOfMonth(o.ordered_at)
      ORDER BY value DESC
      LIMIT 1
    rows: [["2025-12-01", "762"]]
  - id: s3-simple-10
    question: "Give me revenue from 1 to 15 October"
    sql: |
      SELECT sum(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-10-16'
    rows: [["50027.34"]]
  - id: s3-simple-11
    question: "bottom 5 sellers by sales in 2025"
    sql: |
      SELECT s.username, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY s.username
      ORDER BY value
      LIMIT 5
    ordered: true
    rows: [["duskylynx59", "7167.88"], ["briskcrow50", "7200.22"], ["duskyowl45", "7346.21"], ["fablewren47", "7935.28"], ["emberhare60", "8048.48"]]
  - id: s3-simple-12
    question: "Marketing cost per channel in Q2 please"
    sql: |
      SELECT k.channel, sum(k.spend)
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2026-04-01' AND k.spend_date < '2026-07-01'
      GROUP BY k.channel
      ORDER BY k.channel
    rows: [["affiliate", "2476.27"], ["email", "1245.39"], ["search", "7938.61"], ["social", "5696.41"]]
  - id: s3-simple-13
    question: "How long did delivery take on average for October orders?"
    sql: |
      SELECT avg(o.delivery_days)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01'
    rows: [["4.877215189873418"]]
  - id: s3-simple-14
    question: "tablet pageviews, May 2026"
    sql: |
      SELECT sum(v.page_views)
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-05-01' AND v.started_at < '2026-06-01' AND v.device = 'tablet'
    rows: [["1470"]]
  - id: s3-simple-15
    question: "weekly revenue for the last 6 weeks"
    sql: |
      SELECT toMonday(o.ordered_at), sum(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-10-19' AND o.ordered_at < '2026-11-30'
      GROUP BY toMonday(o.ordered_at)
      ORDER BY toMonday(o.ordered_at)
    rows: [["2026-10-19", "23405.84"], ["2026-10-26", "23034.66"], ["2026-11-02", "24007.39"], ["2026-11-09", "25020.62"], ["2026-11-16", "28618.69"], ["2026-11-23", "24159.03"]]
  - id: s3-simple-16
    question: "How many business accounts signed up in 2025?"
    sql: |
      SELECT count()
      FROM market.members AS m FINAL
      WHERE m.signed_up_at >= '2025-01-01' AND m.signed_up_at < '2026-01-01' AND m.account_type = 'business'
    rows: [["319"]]
  - id: s3-simple-17
    question: "average rating by channel last quarter"
    sql: |
      SELECT o.channel, avg(o.rating)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      GROUP BY o.channel
      ORDER BY o.channel
    rows: [["affiliate", "3.5392156862745097"], ["direct", "3.7485380116959064"], ["email", "3.824324324324324"], ["search", "3.8385093167701863"], ["social", "3.9237288135593222"]]
  - id: s3-simple-18
    question: "What revenue did promo code WELCOME15 bring in this year?"
    sql: |
      SELECT sum(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01' AND o.coupon = 'WELCOME15'
    rows: [["74858.4"]]
  - id: s3-simple-19
    question: "paying customers by payment type in April"
    sql: |
      SELECT o.payment_method, uniqExact(o.buyer_id)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-05-01'
      GROUP BY o.payment_method
      ORDER BY o.payment_method
    rows: [["apple_pay", "126"], ["bank_transfer", "72"], ["card", "333"], ["paypal", "183"]]
  - id: s3-simple-20
    question: "How many items did we sell in Q4 2025?"
    sql: |
      SELECT sum(o.quantity)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-10-01' AND o.ordered_at < '2026-01-01'
    rows: [["3960"]]
  - id: s3-related-01
    question: "Top 10 products by sales last quarter"
    sql: |
      SELECT p.title, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      GROUP BY p.title
      ORDER BY value DESC
      LIMIT 10
    ordered: true
    rows: [["Alto Headphones", "15446.2"], ["Alto Camera", "11614.22"], ["Alto Speaker", "8873.46"], ["Breeze Helmet", "7821.8"], ["Drift Speaker", "7372.71"], ["Alto Perfume", "7128.1"], ["Flint Keyboard", "7085.79"], ["Alto Skateboard", "7074.55"], ["Echo Speaker", "6674.12"], ["Alto Scarf", "6442.6"]]
  - id: s3-related-02
    question: "Which seller country generated the most commission in 2025?"
    sql: |
      SELECT sc.name, sum(o.commission) AS value
      FROM market.orders AS o
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      JOIN market.countries AS sc ON sc.country_code = s.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY sc.name
      ORDER BY value DESC
      LIMIT 1
    rows: [["United States", "26871.8"]]
  - id: s3-related-03
    question: "orders per buyer tier, November"
    sql: |
      SELECT b.tier, count()
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
      GROUP BY b.tier
      ORDER BY b.tier
    rows: [["basic", "553"], ["plus", "167"], ["premium", "95"]]
  - id: s3-related-04
    question: "What's the average rating for Kestrel products this year?"
    sql: |
      SELECT avg(o.rating)
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01' AND p.brand = 'Kestrel'
    rows: [["3.753351206434316"]]
  - id: s3-related-05
    question: "Amount refunded by buyer country in 2025"
    sql: |
      SELECT bc.name, sum(r.amount)
      FROM market.refunds AS r
      JOIN market.orders AS o ON o.order_id = r.order_id
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      WHERE r.refunded_at >= '2025-01-01' AND r.refunded_at < '2026-01-01'
      GROUP BY bc.name
      ORDER BY bc.name
    rows: [["Australia", "3813.84"], ["Brazil", "3256.3"], ["Canada", "6708.12"], ["France", "2240.96"], ["Germany", "7653.93"], ["Japan", "5514.86"], ["Mexico", "4577.95"], ["Spain", "5098.55"], ["United Kingdom", "9799.13"], ["United States", "26834.27"]]
  - id: s3-related-06
    question: "visits from APAC members last month"
    sql: |
      SELECT count()
      FROM market.sessions AS v
      JOIN market.members AS m FINAL ON m.member_id = v.member_id
      JOIN market.countries AS mc ON mc.country_code = m.country_code
      WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01' AND mc.region = 'Asia Pacific'
    rows: [["226"]]
  - id: s3-related-07
    question: "For UK buyers, show Q2 revenue by category"
    sql: |
      SELECT p.category, sum(o.total)
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-07-01' AND bc.name = 'United Kingdom'
      GROUP BY p.category
      ORDER BY p.category
    rows: [["Beauty", "5136.54"], ["Electronics", "10427.46"], ["Fashion", "6910.73"], ["Home", "4668.6"], ["Sports", "9420.63"], ["Toys", "5342.23"]]
  - id: s3-related-08
    question: "units sold by seller account type in the last 30 days"
    sql: |
      SELECT s.account_type, sum(o.quantity)
      FROM market.orders AS o
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
      GROUP BY s.account_type
      ORDER BY s.account_type
    rows: [["business", "811"], ["personal", "674"]]
  - id: s3-numeric-01
    question: "orders above 1000 dollars this year"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01' AND o.total > 1000
    rows: [["31"]]
  - id: s3-numeric-02
    question: "What's the average rating of 2026 orders where delivery time was over 10 days?"
    sql: |
      SELECT avg(o.rating)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01' AND o.delivery_days > 10
    rows: [["3.676950998185118"]]
  - id: s3-numeric-03
    question: "How many sessions lasted less than 60 seconds in October?"
    sql: |
      SELECT count()
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-10-01' AND v.started_at < '2026-11-01' AND v.duration_seconds < 60
    rows: [["447"]]
  - id: s3-numeric-04
    question: "total refunded amount for refunds of at least $250 in 2025"
    sql: |
      SELECT sum(r.amount)
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2025-01-01' AND r.refunded_at < '2026-01-01' AND r.amount >= 250
    rows: [["25827.7"]]
  - id: s3-numeric-05
    question: "By category, how many orders were bigger than $150 last quarter?"
    sql: |
      SELECT p.category, count()
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01' AND o.total > 150
      GROUP BY p.category
      ORDER BY p.category
    rows: [["Beauty", "57"], ["Electronics", "227"], ["Fashion", "112"], ["Home", "97"], ["Sports", "155"], ["Toys", "46"]]
  - id: s3-numeric-06
    question: "number of orders with more than 4 units in 2025"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01' AND o.quantity > 4
    rows: [["110"]]
  - id: s3-numeric-07
    question: "commission on mobile orders below $50 in November"
    sql: |
      SELECT sum(o.commission)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01' AND o.device = 'mobile' AND o.total < 50
    rows: [["503.08"]]
  - id: s3-spread-01
    question: "What was the median order value on desktop in 2026?"
    sql: |
      SELECT quantileExact(0.5)(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01' AND o.device = 'desktop'
    rows: [["79.95"]]
  - id: s3-spread-02
    question: "95th percentile of session length last month"
    sql: |
      SELECT quantileExact(0.95)(v.duration_seconds)
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01'
    rows: [["810"]]
  - id: s3-spread-03
    question: "maximum refund amount by reason, 2025"
    sql: |
      SELECT r.reason, max(r.amount)
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2025-01-01' AND r.refunded_at < '2026-01-01'
      GROUP BY r.reason
      ORDER BY r.reason
    rows: [["changed_mind", "1699.9"], ["damaged", "998"], ["late_delivery", "748.5"], ["not_as_described", "748.5"], ["wrong_item", "848.3"]]
  - id: s3-spread-04
    question: "lowest order value in Sports last quarter"
    sql: |
      SELECT min(o.total)
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01' AND p.category = 'Sports'
    rows: [["21.2"]]
  - id: s3-spread-05
    question: "monthly median delivery time in Q1"
    sql: |
      SELECT toStartOfMonth(o.ordered_at), quantileExact(0.5)(o.delivery_days)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-04-01'
      GROUP BY toStartOfMonth(o.ordered_at)
      ORDER BY toStartOfMonth(o.ordered_at)
    rows: [["2026-01-01", "3"], ["2026-02-01", "3"], ["2026-03-01", "3"]]
  - id: s3-spread-06
    question: "What's the largest quantity in a single order this year?"
    sql: |
      SELECT max(o.quantity)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
    rows: [["14"]]
  - id: s3-spread-07
    question: "median and p90 order value for October"
    sql: |
      SELECT quantileExact(0.5)(o.total), quantileExact(0.9)(o.total)
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01'
    rows: [["74.85", "249.5"]]
  - id: s3-running-01
    question: "Cumulative orders by quarter for 2025"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfQuarter(o.ordered_at) AS bucket, count() AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2025-01-01", "1297"], ["2025-04-01", "3079"], ["2025-07-01", "5026"], ["2025-10-01", "7250"]]
  - id: s3-running-02
    question: "I'd like a running sum of daily commission over the last 14 days"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toDate(o.ordered_at) AS bucket, sum(o.commission) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-11-17' AND o.ordered_at < '2026-12-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-11-17", "361.13"], ["2026-11-18", "757.73"], ["2026-11-19", "1260.87"], ["2026-11-20", "1635.72"], ["2026-11-21", "2035.87"], ["2026-11-22", "2757.83"], ["2026-11-23", "3253.42"], ["2026-11-24", "3640.01"], ["2026-11-25", "3997.51"], ["2026-11-26", "4323.53"], ["2026-11-27", "4673.92"], ["2026-11-28", "4845.75"], ["2026-11-29", "5371.57"], ["2026-11-30", "5687.57"]]
  - id: s3-running-03
    question: "new members from March to October, monthly running total"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfMonth(m.signed_up_at) AS bucket, count() AS value
        FROM market.members AS m FINAL
        WHERE m.signed_up_at >= '2026-03-01' AND m.signed_up_at < '2026-11-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-03-01", "132"], ["2026-04-01", "257"], ["2026-05-01", "390"], ["2026-06-01", "516"], ["2026-07-01", "646"], ["2026-08-01", "774"], ["2026-09-01", "902"], ["2026-10-01", "1034"]]
  - id: s3-running-04
    question: "cumulative ad clicks per day in September"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toDate(k.spend_date) AS bucket, sum(k.clicks) AS value
        FROM market.marketing_spend AS k
        WHERE k.spend_date >= '2026-09-01' AND k.spend_date < '2026-10-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-09-01", "321"], ["2026-09-02", "618"], ["2026-09-03", "936"], ["2026-09-04", "1259"], ["2026-09-05", "1449"], ["2026-09-06", "1676"], ["2026-09-07", "1948"], ["2026-09-08", "2245"], ["2026-09-09", "2559"], ["2026-09-10", "2813"], ["2026-09-11", "3178"], ["2026-09-12", "3592"], ["2026-09-13", "3910"], ["2026-09-14", "4173"], ["2026-09-15", "4413"], ["2026-09-16", "4666"], ["2026-09-17", "4958"], ["2026-09-18", "5306"], ["2026-09-19", "5600"], ["2026-09-20", "5981"], ["2026-09-21", "6266"], ["2026-09-22", "6520"], ["2026-09-23", "6788"], ["2026-09-24", "7081"], ["2026-09-25", "7338"], ["2026-09-26", "7567"], ["2026-09-27", "7822"], ["2026-09-28", "8121"], ["2026-09-29", "8387"], ["2026-09-30", "8559"]]
  - id: s3-running-05
    question: "Show the running total of revenue from European buyers for each month of 2025"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, sum(o.total) AS value
        FROM market.orders AS o
        JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
        JOIN market.countries AS bc ON bc.country_code = b.country_code
        WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01' AND bc.region = 'Europe'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2025-01-01", "17228.8"], ["2025-02-01", "34028.82"], ["2025-03-01", "60514.41"], ["2025-04-01", "88879.31"], ["2025-05-01", "126934.17"], ["2025-06-01", "157726.49"], ["2025-07-01", "200946.17"], ["2025-08-01", "229668.1"], ["2025-09-01", "272185.71"], ["2025-10-01", "310418.74"], ["2025-11-01", "344664.18"], ["2025-12-01", "380633.93"]]
  - id: s3-running-06
    question: "weekly cumulative GMV over the past 8 weeks"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toMonday(o.ordered_at) AS bucket, sum(o.total) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-10-05' AND o.ordered_at < '2026-11-30'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-10-05", "21509.43"], ["2026-10-12", "44229.36"], ["2026-10-19", "67635.2"], ["2026-10-26", "90669.86"], ["2026-11-02", "114677.25"], ["2026-11-09", "139697.87"], ["2026-11-16", "168316.56"], ["2026-11-23", "192475.59"]]
  - id: s3-running-07
    question: "How did page views accumulate month by month during Q3?"
    sql: |
      SELECT bucket, sum(value) OVER (ORDER BY bucket)
      FROM (
        SELECT toStartOfMonth(v.started_at) AS bucket, sum(v.page_views) AS value
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-07-01' AND v.started_at < '2026-10-01'
        GROUP BY bucket
      )
      ORDER BY bucket
    rows: [["2026-07-01", "13113"], ["2026-08-01", "25554"], ["2026-09-01", "37983"]]
  - id: s3-growth-01
    question: "signups growth month over month, April to September 2026"
    sql: |
      WITH series AS (
        SELECT toStartOfMonth(m.signed_up_at) AS bucket, count() AS value
        FROM market.members AS m FINAL
        GROUP BY bucket
      )
      SELECT cur.bucket, toFloat64(cur.value) / toFloat64(prev.value) - 1
      FROM series AS cur
      JOIN series AS prev ON cur.bucket = prev.bucket + INTERVAL 1 MONTH
      WHERE cur.bucket >= '2026-04-01' AND cur.bucket < '2026-10-01'
      ORDER BY cur.bucket
    rows: [["2026-04-01", "-0.05303030303030298"], ["2026-05-01", "0.06400000000000006"], ["2026-06-01", "-0.052631578947368474"], ["2026-07-01", "0.031746031746031855"], ["2026-08-01", "-0.01538461538461533"], ["2026-09-01", "0"]]
  - id: s3-growth-02
    question: "What was the WoW revenue growth last week?"
    sql: |
      SELECT toFloat64(sumIf(o.total, o.ordered_at >= '2026-11-23' AND o.ordered_at < '2026-11-30'))
        / toFloat64(sumIf(o.total, o.ordered_at >= '2026-11-16' AND o.ordered_at < '2026-11-23')) - 1 AS growth
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["-0.15583033325424744"]]
  - id: s3-growth-03
    question: "Year-on-year growth in units sold for each of the last 3 months"
    sql: |
      WITH series AS (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, sum(o.quantity) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test
        GROUP BY bucket
      )
      SELECT cur.bucket, toFloat64(cur.value) / toFloat64(prev.value) - 1
      FROM series AS cur
      JOIN series AS prev ON cur.bucket = prev.bucket + INTERVAL 1 YEAR
      WHERE cur.bucket >= '2026-09-01' AND cur.bucket < '2026-12-01'
      ORDER BY cur.bucket
    rows: [["2026-09-01", "0.30041493775933614"], ["2026-10-01", "0.03814510097232615"], ["2026-11-01", "0.11654135338345872"]]
  - id: s3-growth-04
    question: "percentage change in AOV from Q1 to Q2"
    sql: |
      SELECT toFloat64(avgIf(toFloat64(o.total), o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-07-01'))
        / toFloat64(avgIf(toFloat64(o.total), o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-04-01')) - 1 AS growth
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["0.018460870826157105"]]
  - id: s3-growth-05
    question: "MoM growth in orders by channel for October"
    sql: |
      SELECT o.channel, toFloat64(countIf(o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01'))
        / toFloat64(countIf(o.ordered_at >= '2026-09-01' AND o.ordered_at < '2026-10-01')) - 1 AS growth
      FROM market.orders AS o
      WHERE NOT o.is_test
      GROUP BY o.channel
      ORDER BY o.channel
    rows: [["affiliate", "-0.13559322033898302"], ["direct", "0.03589743589743599"], ["email", "-0.06611570247933884"], ["search", "-0.04230769230769227"], ["social", "-0.08854166666666663"]]
  - id: s3-growth-06
    question: "Show the monthly growth rate of Beauty sales during the second half of 2025"
    sql: |
      WITH series AS (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, sum(o.total) AS value
        FROM market.orders AS o
        JOIN market.products AS p ON p.product_id = o.product_id
        WHERE NOT o.is_test AND p.category = 'Beauty'
        GROUP BY bucket
      )
      SELECT cur.bucket, toFloat64(cur.value) / toFloat64(prev.value) - 1
      FROM series AS cur
      JOIN series AS prev ON cur.bucket = prev.bucket + INTERVAL 1 MONTH
      WHERE cur.bucket >= '2025-07-01' AND cur.bucket < '2026-01-01'
      ORDER BY cur.bucket
    rows: [["2025-07-01", "0.24311399089988028"], ["2025-08-01", "0.08542174392505775"], ["2025-09-01", "-0.16251193403121011"], ["2025-10-01", "0.39586049831398484"], ["2025-11-01", "-0.00238411649015402"], ["2025-12-01", "-0.21501444393128488"]]
  - id: s3-growth-07
    question: "How much did traffic grow year over year in Q2, in percent?"
    sql: |
      SELECT toFloat64(countIf(v.started_at >= '2026-04-01' AND v.started_at < '2026-07-01'))
        / toFloat64(countIf(v.started_at >= '2025-04-01' AND v.started_at < '2025-07-01')) - 1 AS growth
      FROM market.sessions AS v
    rows: [["0.26127023661270243"]]
  - id: s3-topeach-01
    question: "What are the top 2 brands in each category by commission for 2025?"
    sql: |
      SELECT p.category AS parent, p.brand AS label, sum(o.commission) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 2 BY parent
    rows: [["Beauty", "Oakhart", "3750.47"], ["Beauty", "Kestrel", "1870.6"], ["Electronics", "Norvik", "8737.53"], ["Electronics", "Lumora", "7958.76"], ["Fashion", "Quillon", "4026.13"], ["Fashion", "Zephra", "3932.45"], ["Home", "Lumora", "3577.97"], ["Home", "Quillon", "2711.42"], ["Sports", "Bellwick", "4736.18"], ["Sports", "Norvik", "3762.76"], ["Toys", "Bellwick", "2560.64"], ["Toys", "Quillon", "2191.08"]]
  - id: s3-topeach-02
    question: "number one product by revenue for each month in Q3"
    sql: |
      SELECT toStartOfMonth(o.ordered_at) AS parent, p.title AS label, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 1 BY parent
    rows: [["2026-07-01", "Alto Camera", "5913.15"], ["2026-08-01", "Alto Headphones", "6586.65"], ["2026-09-01", "Echo Speaker", "4291.4"]]
  - id: s3-topeach-03
    question: "top 3 buyer countries per category by sales, this year"
    sql: |
      SELECT p.category AS parent, bc.name AS label, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 3 BY parent
    rows: [["Beauty", "United States", "30898.38"], ["Beauty", "United Kingdom", "17484.16"], ["Beauty", "Germany", "14558.91"], ["Electronics", "United States", "83089.26"], ["Electronics", "United Kingdom", "44918.5"], ["Electronics", "Germany", "33927.22"], ["Fashion", "United States", "44110.56"], ["Fashion", "Germany", "29201.23"], ["Fashion", "United Kingdom", "26569.82"], ["Home", "United States", "43774.63"], ["Home", "Germany", "20031.72"], ["Home", "United Kingdom", "19662.16"], ["Sports", "United States", "55412.66"], ["Sports", "Germany", "28050.03"], ["Sports", "United Kingdom", "27324.42"], ["Toys", "United States", "27101.97"], ["Toys", "United Kingdom", "15109.75"], ["Toys", "Germany", "14728.73"]]
  - id: s3-topeach-04
    question: "For every payment method show the channel with the most revenue last month"
    sql: |
      SELECT o.payment_method AS parent, o.channel AS label, sum(o.total) AS value
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 1 BY parent
    rows: [["apple_pay", "search", "6930.56"], ["bank_transfer", "search", "2672.28"], ["card", "search", "14231.33"], ["paypal", "search", "8702.43"]]
  - id: s3-topeach-05
    question: "3 biggest sellers by revenue in each category last quarter"
    sql: |
      SELECT p.category AS parent, s.username AS label, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      JOIN market.members AS s FINAL ON s.member_id = o.seller_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 3 BY parent
    rows: [["Beauty", "emberlynx4", "2137.01"], ["Beauty", "duskyibis10", "1934.98"], ["Beauty", "briskowl1", "1495.16"], ["Electronics", "briskowl1", "9033.56"], ["Electronics", "cedarnewt9", "4658.24"], ["Electronics", "emberfox11", "4333.95"], ["Fashion", "briskowl1", "5320.1"], ["Fashion", "duskywren3", "3033.89"], ["Fashion", "briskmoth8", "2384.24"], ["Home", "briskowl1", "3977.62"], ["Home", "duskyibis10", "1974.85"], ["Home", "amberwren14", "1940.64"], ["Sports", "briskowl1", "5879.1"], ["Sports", "briskwren36", "2965.03"], ["Sports", "cedarhare16", "2907.39"], ["Toys", "briskowl1", "3565.74"], ["Toys", "cedarelk2", "1660.27"], ["Toys", "duskyowl45", "1423"]]
  - id: s3-topeach-06
    question: "Within each region, which country had the most signups in 2025?"
    sql: |
      SELECT mc.region AS parent, mc.name AS label, count() AS value
      FROM market.members AS m FINAL
      JOIN market.countries AS mc ON mc.country_code = m.country_code
      WHERE m.signed_up_at >= '2025-01-01' AND m.signed_up_at < '2026-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 1 BY parent
    rows: [["Asia Pacific", "Japan", "115"], ["Europe", "United Kingdom", "238"], ["Latin America", "Mexico", "119"], ["North America", "United States", "407"]]
  - id: s3-topeach-07
    question: "top two channels by ad spend in each quarter of 2025"
    sql: |
      SELECT toStartOfQuarter(k.spend_date) AS parent, k.channel AS label, sum(k.spend) AS value
      FROM market.marketing_spend AS k
      WHERE k.spend_date >= '2025-01-01' AND k.spend_date < '2026-01-01'
      GROUP BY parent, label
      ORDER BY parent, value DESC
      LIMIT 2 BY parent
    rows: [["2025-01-01", "search", "4864.58"], ["2025-01-01", "social", "3358.4"], ["2025-04-01", "search", "5395.78"], ["2025-04-01", "social", "4012.95"], ["2025-07-01", "search", "6259.09"], ["2025-07-01", "social", "4621.8"], ["2025-10-01", "search", "6481.29"], ["2025-10-01", "social", "5007.76"]]
  - id: s3-average-01
    question: "How many sessions do we get on an average day, based on the last 30 days?"
    sql: |
      SELECT toFloat64(count()) / 30
      FROM market.sessions AS v
      WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01'
    rows: [["58.5"]]
  - id: s3-average-02
    question: "average weekly GMV in the last 10 weeks"
    sql: |
      SELECT toFloat64(sum(o.total)) / 10
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-09-21' AND o.ordered_at < '2026-11-30'
    rows: [["24179.759"]]
  - id: s3-average-03
    question: "How much did we refund per month on average in the first half of 2026?"
    sql: |
      SELECT toFloat64(sum(r.amount)) / 6
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2026-07-01'
    rows: [["7416.048333333333"]]
  - id: s3-average-04
    question: "average daily sales by device in Q1"
    sql: |
      SELECT o.device, toFloat64(sum(o.total)) / 90
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-04-01'
      GROUP BY o.device
      ORDER BY o.device
    rows: [["desktop", "1214.581"], ["mobile", "1509.4546666666668"], ["tablet", "398.2457777777778"]]
  - id: s3-average-05
    question: "What was the average number of Home orders per month in 2025?"
    sql: |
      SELECT toFloat64(count()) / 12
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01' AND p.category = 'Home'
    rows: [["101.91666666666667"]]
  - id: s3-average-06
    question: "average monthly active buyers over the last 6 months"
    sql: |
      SELECT sum(value) / 6
      FROM (
        SELECT toStartOfMonth(o.ordered_at) AS bucket, uniqExact(o.buyer_id) AS value
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-06-01' AND o.ordered_at < '2026-12-01'
        GROUP BY bucket
      )
    rows: [["673.5"]]
  - id: s3-average-07
    question: "units sold per day on average last week"
    sql: |
      SELECT toFloat64(sum(o.quantity)) / 7
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-11-23' AND o.ordered_at < '2026-11-30'
    rows: [["47.714285714285715"]]
  - id: s3-negation-01
    question: "top 5 buyer countries by revenue in 2025, not counting the US"
    sql: |
      SELECT bc.name, sum(o.total) AS value
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01' AND bc.name != 'United States'
      GROUP BY bc.name
      ORDER BY value DESC
      LIMIT 5
    ordered: true
    rows: [["United Kingdom", "133579.67"], ["Germany", "126315.96"], ["Spain", "67615.21"], ["Brazil", "64625.71"], ["Canada", "61283.11"]]
  - id: s3-negation-02
    question: "How many refunds this year were for reasons other than late delivery?"
    sql: |
      SELECT count()
      FROM market.refunds AS r
      WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2027-01-01' AND r.reason != 'late_delivery'
    rows: [["670"]]
  - id: s3-negation-03
    question: "Q2 commission excl. Toys and Beauty"
    sql: |
      SELECT sum(o.commission)
      FROM market.orders AS o
      JOIN market.products AS p ON p.product_id = o.product_id
      WHERE NOT o.is_test AND o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-07-01' AND p.category NOT IN ('Toys', 'Beauty')
    rows: [["25653.31"]]
  - id: s3-negation-04
    question: "How many orders placed in August have no rating?"
    sql: |
      SELECT count()
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.ordered_at >= '2026-08-01' AND o.ordered_at < '2026-09-01' AND o.rating IS NULL
    rows: [["352"]]
  - id: s3-negation-05
    question: "Fashion products with zero orders in 2026"
    sql: |
      SELECT title
      FROM market.products
      WHERE category = 'Fashion' AND product_id NOT IN (
        SELECT o.product_id
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2027-01-01'
      )
      ORDER BY title
    rows: [["Grove Handbag"], ["Grove Scarf"]]
  - id: s3-negation-06
    question: "How many users who signed up in 2025 had no sessions in Q3 2026?"
    sql: |
      SELECT count()
      FROM market.members AS m FINAL
      WHERE m.signed_up_at >= '2025-01-01' AND m.signed_up_at < '2026-01-01' AND m.member_id NOT IN (
        SELECT v.member_id
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-07-01' AND v.started_at < '2026-10-01'
      )
    rows: [["184"]]
  - id: s3-negation-07
    question: "How many buyers ordered more than once last month?"
    sql: |
      SELECT count()
      FROM (
        SELECT o.buyer_id
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'
        GROUP BY o.buyer_id
        HAVING count() > 1
      )
    rows: [["101"]]
  - id: s3-negation-08
    question: "number of sellers with at least $10,000 in sales in Q3"
    sql: |
      SELECT count()
      FROM (
        SELECT o.seller_id
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
        GROUP BY o.seller_id
        HAVING sum(o.total) >= 10000
      )
    rows: [["4"]]
  - id: s3-negation-09
    question: "Which buyers have placed 40 or more orders in total?"
    sql: |
      SELECT b.username
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      WHERE NOT o.is_test
      GROUP BY b.username
      HAVING count(o.order_id) >= 40
      ORDER BY b.username
    rows: [["amberelk35"], ["amberibis98"], ["amberseal7"], ["briskhare71"], ["briskmoth8"], ["briskowl1"], ["cedarelk2"], ["cedarfox44"], ["duskycrow17"], ["duskywren3"], ["embercrow116"], ["emberlynx4"], ["embernewt53"], ["fablelynx26"], ["gladecrow6"], ["gladeseal62"]]
  - id: s3-compare-01
    question: "How many orders did we get in November compared with November last year?"
    sql: |
      SELECT countIf(o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01'),
        countIf(o.ordered_at >= '2025-11-01' AND o.ordered_at < '2025-12-01')
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["815", "739"]]
  - id: s3-compare-02
    question: "GMV Q2 2026 vs Q2 2025 by buyer region"
    sql: |
      SELECT bc.region, sumIf(o.total, o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-07-01'),
        sumIf(o.total, o.ordered_at >= '2025-04-01' AND o.ordered_at < '2025-07-01')
      FROM market.orders AS o
      JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
      JOIN market.countries AS bc ON bc.country_code = b.country_code
      WHERE NOT o.is_test
      GROUP BY bc.region
      ORDER BY bc.region
    rows: [["Asia Pacific", "35682.67", "31823.95"], ["Europe", "122651.48", "97212.08"], ["Latin America", "50256.62", "30877.74"], ["North America", "90365.71", "76400.6"]]
  - id: s3-compare-03
    question: "average delivery time in September versus June"
    sql: |
      SELECT avgIf(o.delivery_days, o.ordered_at >= '2026-09-01' AND o.ordered_at < '2026-10-01'),
        avgIf(o.delivery_days, o.ordered_at >= '2026-06-01' AND o.ordered_at < '2026-07-01')
      FROM market.orders AS o
      WHERE NOT o.is_test
    rows: [["4.8295042321644495", "4.591755319148936"]]
  - id: s3-compare-04
    question: "Compare clicks last month with December 2025"
    sql: |
      SELECT sumIf(k.clicks, k.spend_date >= '2026-11-01' AND k.spend_date < '2026-12-01'),
        sumIf(k.clicks, k.spend_date >= '2025-12-01' AND k.spend_date < '2026-01-01')
      FROM market.marketing_spend AS k
    rows: [["9340", "6951"]]
  - id: s3-compare-05
    question: "page views: last quarter vs the same quarter a year ago"
    sql: |
      SELECT sumIf(v.page_views, v.started_at >= '2026-07-01' AND v.started_at < '2026-10-01'),
        sumIf(v.page_views, v.started_at >= '2025-07-01' AND v.started_at < '2025-10-01')
      FROM market.sessions AS v
    rows: [["37983", "31763"]]
  - id: s3-compare-06
    question: "PayPal revenue for October against July"
    sql: |
      SELECT sumIf(o.total, o.ordered_at >= '2026-10-01' AND o.ordered_at < '2026-11-01'),
        sumIf(o.total, o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-08-01')
      FROM market.orders AS o
      WHERE NOT o.is_test AND o.payment_method = 'paypal'
    rows: [["22616.44", "33696.35"]]
  - id: s3-compare-07
    question: "Show marketing spend per campaign in Q3 compared to Q2"
    sql: |
      SELECT k.campaign, sumIf(k.spend, k.spend_date >= '2026-07-01' AND k.spend_date < '2026-10-01'),
        sumIf(k.spend, k.spend_date >= '2026-04-01' AND k.spend_date < '2026-07-01')
      FROM market.marketing_spend AS k
      GROUP BY k.campaign
      ORDER BY k.campaign
    rows: [["Always On", "3646.02", "3624.06"], ["Big Deals", "4403.53", "3409.16"], ["Fresh Finds", "3252.23", "3076.55"], ["Gift Guide", "3257.39", "3816.47"], ["Win Back", "4614.47", "3430.44"]]
  - id: s3-declared-01
    question: "purchase funnel conversion rate for May 2026"
    sql: |
      SELECT uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-05-01' AND v.started_at < '2026-06-01' AND v.added_to_cart
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
    rows: [["0.6109467455621301"]]
  - id: s3-declared-02
    question: "cart conversion by member region in Q1"
    sql: |
      SELECT label, uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT mc.region AS label, v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        JOIN market.members AS m FINAL ON m.member_id = v.member_id
        JOIN market.countries AS mc ON mc.country_code = m.country_code
        WHERE v.started_at >= '2026-01-01' AND v.started_at < '2026-04-01' AND v.added_to_cart
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
      GROUP BY label
      ORDER BY label
    rows: [["Asia Pacific", "0.7257142857142858"], ["Europe", "0.6873786407766991"], ["Latin America", "0.7166666666666667"], ["North America", "0.7167919799498746"]]
  - id: s3-declared-03
    question: "What was cart conversion for social traffic last quarter?"
    sql: |
      SELECT uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-07-01' AND v.started_at < '2026-10-01' AND v.added_to_cart AND v.channel = 'social'
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
    rows: [["0.532258064516129"]]
  - id: s3-declared-04
    question: "Trend cart conversion by month from July to October"
    sql: |
      SELECT label, uniqExactIf(carts.member_id, placed.ordered_at >= started_at AND placed.ordered_at <= started_at + INTERVAL 3 DAY)
        / uniqExact(carts.member_id)
      FROM (
        SELECT toStartOfMonth(v.started_at) AS label, v.member_id AS member_id, v.started_at AS started_at
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-07-01' AND v.started_at < '2026-11-01' AND v.added_to_cart
      ) AS carts
      LEFT JOIN (SELECT buyer_id, ordered_at FROM market.orders WHERE NOT is_test) AS placed ON placed.buyer_id = carts.member_id
      GROUP BY label
      ORDER BY label
    rows: [["2026-07-01", "0.6300813008130082"], ["2026-08-01", "0.6155988857938719"], ["2026-09-01", "0.6121621621621621"], ["2026-10-01", "0.6005509641873278"]]
  - id: s3-declared-05
    question: "retention in December 2025"
    sql: |
      SELECT avg((buyer_id, addMonths(first_month, 1)) IN (
        SELECT buyer_id, toStartOfMonth(ordered_at) FROM market.orders WHERE NOT is_test))
      FROM (
        SELECT DISTINCT o.buyer_id AS buyer_id, toStartOfMonth(o.ordered_at) AS first_month
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2025-12-01' AND o.ordered_at < '2026-01-01'
      )
    rows: [["0.42328042328042326"]]
  - id: s3-declared-06
    question: "How did buyer retention look in each month of Q3?"
    sql: |
      SELECT label, avg((buyer_id, addMonths(first_month, 1)) IN (
        SELECT buyer_id, toStartOfMonth(ordered_at) FROM market.orders WHERE NOT is_test))
      FROM (
        SELECT DISTINCT toStartOfMonth(o.ordered_at) AS label, o.buyer_id AS buyer_id, toStartOfMonth(o.ordered_at) AS first_month
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      )
      GROUP BY label
      ORDER BY label
    rows: [["2026-07-01", "0.3328550932568149"], ["2026-08-01", "0.302158273381295"], ["2026-09-01", "0.28846153846153844"]]
  - id: s3-declared-07
    question: "buyer retention for business buyers, May 2026"
    sql: |
      SELECT avg((buyer_id, addMonths(first_month, 1)) IN (
        SELECT buyer_id, toStartOfMonth(ordered_at) FROM market.orders WHERE NOT is_test))
      FROM (
        SELECT DISTINCT o.buyer_id AS buyer_id, toStartOfMonth(o.ordered_at) AS first_month
        FROM market.orders AS o
        JOIN market.members AS b FINAL ON b.member_id = o.buyer_id
        WHERE NOT o.is_test AND o.ordered_at >= '2026-05-01' AND o.ordered_at < '2026-06-01' AND b.account_type = 'business'
      )
    rows: [["0.34545454545454546"]]
  - id: s3-together-01
    question: "Monthly revenue alongside refund amount for the last 6 months"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT toStartOfMonth(o.ordered_at) AS label, toFloat64(sum(o.total)) AS m1, toFloat64(0) AS m2
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-06-01' AND o.ordered_at < '2026-12-01'
        GROUP BY label
        UNION ALL
        SELECT toStartOfMonth(r.refunded_at) AS label, toFloat64(0) AS m1, toFloat64(sum(r.amount)) AS m2
        FROM market.refunds AS r
        WHERE r.refunded_at >= '2026-06-01' AND r.refunded_at < '2026-12-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["2026-06-01", "99851.08", "7158.16"], ["2026-07-01", "117115.8", "8655.28"], ["2026-08-01", "111236.96", "10555.52"], ["2026-09-01", "110581.66", "8596.71"], ["2026-10-01", "101771.33", "8261.43"], ["2026-11-01", "107795.2", "8491"]]
  - id: s3-together-02
    question: "ad spend, clicks and orders last quarter"
    sql: |
      SELECT (
        SELECT sum(k.spend)
        FROM market.marketing_spend AS k
        WHERE k.spend_date >= '2026-07-01' AND k.spend_date < '2026-10-01'
      ), (
        SELECT sum(k.clicks)
        FROM market.marketing_spend AS k
        WHERE k.spend_date >= '2026-07-01' AND k.spend_date < '2026-10-01'
      ), (
        SELECT count()
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-07-01' AND o.ordered_at < '2026-10-01'
      )
    rows: [["19173.64", "26827", "2519"]]
  - id: s3-together-03
    question: "By channel, how many cart sessions and orders did we have in September?"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT v.channel AS label, toFloat64(countIf(v.added_to_cart)) AS m1, toFloat64(0) AS m2
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-09-01' AND v.started_at < '2026-10-01'
        GROUP BY label
        UNION ALL
        SELECT o.channel AS label, toFloat64(0) AS m1, toFloat64(count()) AS m2
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-09-01' AND o.ordered_at < '2026-10-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["affiliate", "71", "59"], ["direct", "197", "195"], ["email", "106", "121"], ["search", "274", "260"], ["social", "233", "192"]]
  - id: s3-together-04
    question: "new members and active buyers per month in Q1"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT toStartOfMonth(m.signed_up_at) AS label, toFloat64(count()) AS m1, toFloat64(0) AS m2
        FROM market.members AS m FINAL
        WHERE m.signed_up_at >= '2026-01-01' AND m.signed_up_at < '2026-04-01'
        GROUP BY label
        UNION ALL
        SELECT toStartOfMonth(o.ordered_at) AS label, toFloat64(0) AS m1, toFloat64(uniqExact(o.buyer_id)) AS m2
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-04-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["2026-01-01", "127", "559"], ["2026-02-01", "119", "523"], ["2026-03-01", "132", "593"]]
  - id: s3-together-05
    question: "Give me page views and sales for mobile in November"
    sql: |
      SELECT (
        SELECT sum(v.page_views)
        FROM market.sessions AS v
        WHERE v.started_at >= '2026-11-01' AND v.started_at < '2026-12-01' AND v.device = 'mobile'
      ), (
        SELECT sum(o.total)
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-11-01' AND o.ordered_at < '2026-12-01' AND o.device = 'mobile'
      )
    rows: [["7633", "50395.73"]]
  - id: s3-together-06
    question: "monthly refund rate for the first half of 2026"
    sql: |
      SELECT label, sum(m1) / sum(m2)
      FROM (
        SELECT toStartOfMonth(r.refunded_at) AS label, toFloat64(sum(r.amount)) AS m1, toFloat64(0) AS m2
        FROM market.refunds AS r
        WHERE r.refunded_at >= '2026-01-01' AND r.refunded_at < '2026-07-01'
        GROUP BY label
        UNION ALL
        SELECT toStartOfMonth(o.ordered_at) AS label, toFloat64(0) AS m1, toFloat64(sum(o.total)) AS m2
        FROM market.orders AS o
        WHERE NOT o.is_test AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-07-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["2026-01-01", "0.0573971485725218"], ["2026-02-01", "0.07827751936953092"], ["2026-03-01", "0.07337957954424452"], ["2026-04-01", "0.07207666629545831"], ["2026-05-01", "0.10840874230253626"], ["2026-06-01", "0.0716883583031851"]]
  - id: s3-together-07
    question: "units sold and number of refunds by seller region in 2025"
    sql: |
      SELECT label, sum(m1), sum(m2)
      FROM (
        SELECT sc.region AS label, toFloat64(sum(o.quantity)) AS m1, toFloat64(0) AS m2
        FROM market.orders AS o
        JOIN market.members AS s FINAL ON s.member_id = o.seller_id
        JOIN market.countries AS sc ON sc.country_code = s.country_code
        WHERE NOT o.is_test AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
        GROUP BY label
        UNION ALL
        SELECT sc.region AS label, toFloat64(0) AS m1, toFloat64(count()) AS m2
        FROM market.refunds AS r
        JOIN market.orders AS o ON o.order_id = r.order_id
        JOIN market.members AS s FINAL ON s.member_id = o.seller_id
        JOIN market.countries AS sc ON sc.country_code = s.country_code
        WHERE r.refunded_at >= '2025-01-01' AND r.refunded_at < '2026-01-01'
        GROUP BY label
      )
      GROUP BY label
      ORDER BY label
    rows: [["Asia Pacific", "1626", "77"], ["Europe", "5178", "263"], ["Latin America", "1537", "75"], ["North America", "4787", "233"]]
