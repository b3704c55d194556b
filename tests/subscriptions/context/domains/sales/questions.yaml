written_by: a model, without sight of the question parser
as_of: "2026-06-17T14:30:00Z"
questions:
  - id: revenue-last-month
    question: "What was our revenue last month?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["51261.409867"]]
  - id: orders-yesterday
    question: "how many orders did we get yesterday"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-06-16', 'America/New_York') AND ordered_at < toDateTime('2026-06-17', 'America/New_York')
    rows: [["32"]]
  - id: revenue-by-country
    question: "Revenue by country for April"
    sql: |
      SELECT ship_country, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["DE", "8258.08896"]
      - ["FR", "4466.558976"]
      - ["GB", "7541.845324"]
      - ["IT", "5249.440768"]
      - ["NO", "2870.40853"]
      - ["SE", "1034.28024"]
      - ["US", "14545.28"]
  - id: monthly-revenue
    question: "Show me monthly revenue since January 2026"
    sql: |
      SELECT toStartOfMonth(ordered_at, 'America/New_York') AS period, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-01-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-01-01", "41481.758042"]
      - ["2026-02-01", "39897.00206"]
      - ["2026-03-01", "41324.696834"]
      - ["2026-04-01", "43965.902798"]
      - ["2026-05-01", "51261.409867"]
      - ["2026-06-01", "23178.13395"]
  - id: top-products
    question: "top 3 products by revenue last quarter"
    ordered: true
    sql: |
      SELECT product, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY ALL ORDER BY 2 DESC LIMIT 3
    rows:
      - ["House Blend", "32421.3624"]
      - ["Espresso Roast", "24771.384596"]
      - ["Colombia Huila", "21806.223823"]
  - id: aov-by-channel
    question: "AOV by sales channel, last 30 days"
    sql: |
      SELECT channel, sum(total_cents * usd_rate) / 100 / count()
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-18', 'America/New_York') AND ordered_at < toDateTime('2026-06-17', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["app", "56.22132807027"]
      - ["marketplace", "44.706232045977"]
      - ["subscription", "54.524091824926"]
      - ["web", "50.481890037879"]
  - id: daily-orders
    question: "daily orders for the last 7 days"
    sql: |
      SELECT toDate(ordered_at, 'America/New_York') AS period, count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-06-10', 'America/New_York') AND ordered_at < toDateTime('2026-06-17', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-06-10", "44"]
      - ["2026-06-11", "35"]
      - ["2026-06-12", "27"]
      - ["2026-06-13", "28"]
      - ["2026-06-14", "35"]
      - ["2026-06-15", "30"]
      - ["2026-06-16", "32"]
  - id: sales-mtd
    question: "sales MTD"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-06-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["23178.13395"]]
  - id: app-revenue-share
    question: "What percentage of May revenue came from the app?"
    sql: |
      SELECT sumIf(total_cents * usd_rate, channel = 'app') / sum(total_cents * usd_rate)
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["0.17113798509954"]]
  - id: germany-vs-uk
    question: "Germany vs UK revenue in March"
    sql: |
      SELECT ship_country, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country IN ('DE', 'GB')
        AND ordered_at >= toDateTime('2026-03-01', 'America/New_York') AND ordered_at < toDateTime('2026-04-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["DE", "7936.76312"]
      - ["GB", "7942.510576"]
  - id: may-vs-april
    question: "Compare orders in May with April"
    sql: |
      SELECT countIf(ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')),
        countIf(ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York'))
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
    rows: [["965", "878"]]
  - id: revenue-growth
    question: "By what percent did revenue grow from March to April?"
    sql: |
      SELECT sumIf(total_cents * usd_rate, ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')) / 100
        / (sumIf(total_cents * usd_rate, ordered_at >= toDateTime('2026-03-01', 'America/New_York') AND ordered_at < toDateTime('2026-04-01', 'America/New_York')) / 100) - 1
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
    rows: [["0.063913498860249"]]
  - id: countries-over
    question: "Which countries had more than 100 orders last month?"
    sql: |
      SELECT ship_country, count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL HAVING count() > 100 ORDER BY 1
    rows:
      - ["DE", "202"]
      - ["GB", "142"]
      - ["US", "349"]
  - id: nordics
    question: "How much revenue have we made in the Nordics this year?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country IN ('NO', 'SE')
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["16591.51775"]]
  - id: decaf-bags
    question: "How many bags of decaf did we sell last week?"
    sql: |
      SELECT sum(bags)
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND product = 'Decaf'
        AND ordered_at >= toDateTime('2026-06-08', 'America/New_York') AND ordered_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["40"]]
  - id: paypal-orders
    question: "number of PayPal orders between 1 May and 15 May"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND payment_method = 'paypal'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-16', 'America/New_York')
    rows: [["133"]]
  - id: excluding-marketplace
    question: "Revenue last month excluding marketplace"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND channel != 'marketplace'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["45972.104042"]]
  - id: signups-by-channel
    question: "New customers by acquisition channel last month"
    sql: |
      SELECT acquisition_channel, count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["organic", "51"]
      - ["paid_search", "43"]
      - ["paid_social", "39"]
      - ["podcast", "20"]
      - ["referral", "13"]
  - id: weekly-signups
    question: "weekly signups for the last 6 weeks"
    sql: |
      SELECT toMonday(created_at, 'America/New_York') AS period, count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND created_at >= toDateTime('2026-05-04', 'America/New_York') AND created_at < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-05-04", "37"]
      - ["2026-05-11", "38"]
      - ["2026-05-18", "37"]
      - ["2026-05-25", "37"]
      - ["2026-06-01", "38"]
      - ["2026-06-08", "37"]
  - id: refund-amount
    question: "How much did we refund in May?"
    sql: |
      SELECT sum(amount_usd_cents) / 100
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
        AND refunded_at >= toDateTime('2026-05-01', 'America/New_York') AND refunded_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["1638.73"]]
  - id: refund-reason
    question: "What's the most common refund reason this year?"
    sql: |
      SELECT reason, count()
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
        AND refunded_at >= toDateTime('2026-02-01', 'America/New_York') AND refunded_at < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY ALL ORDER BY 2 DESC LIMIT 1
    rows: [["damaged", "105"]]
  - id: parcels-by-carrier
    question: "Parcels by carrier last month"
    sql: |
      SELECT carrier, count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND shipped_at IS NOT NULL
        AND shipped_at >= toDateTime('2026-05-01', 'America/New_York') AND shipped_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["Bring", "50"]
      - ["DHL", "421"]
      - ["FedEx", "125"]
      - ["UPS", "299"]
  - id: dhl-delivery-time
    question: "avg delivery time for DHL in April"
    sql: |
      SELECT avg(dateDiff('second', shipped_at, delivered_at)) / 86400
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND delivered_at IS NOT NULL
        AND carrier = 'DHL'
        AND delivered_at >= toDateTime('2026-04-01', 'America/New_York') AND delivered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["3.2114033966692"]]
  - id: top-customers
    question: "Who are our top 5 customers by revenue this year?"
    ordered: true
    sql: |
      SELECT customer_id, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY ALL ORDER BY 2 DESC LIMIT 5
    rows:
      - ["1646", "860.007447"]
      - ["2248", "573.24"]
      - ["170", "556.74"]
      - ["459", "509.578004"]
      - ["1334", "453.138569"]
  - id: voucher-revenue
    question: "How much revenue did the BLACKFRIDAY code bring in November?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND voucher = 'BLACKFRIDAY'
        AND ordered_at >= toDateTime('2025-11-01', 'America/New_York') AND ordered_at < toDateTime('2025-12-01', 'America/New_York')
    rows: [["5008.03424"]]
  - id: two-metrics
    question: "Give me revenue and bags sold by product for last week"
    sql: |
      SELECT product, sum(total_cents * usd_rate) / 100, sum(bags)
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-06-08', 'America/New_York') AND ordered_at < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["Colombia Huila", "1374.38398", "66"]
      - ["Decaf", "712.460994", "40"]
      - ["Espresso Roast", "1616.394362", "85"]
      - ["Ethiopia Guji", "1595.417454", "69"]
      - ["Gift Box", "1753.594394", "47"]
      - ["House Blend", "3572.483282", "212"]
  - id: best-day
    question: "What was our best day for revenue in May?"
    sql: |
      SELECT toDate(ordered_at, 'America/New_York') AS period, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY 2 DESC LIMIT 1
    rows: [["2026-05-27", "2342.68691"]]
  - id: gold-revenue
    question: "revenue from gold customers last quarter"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND customer_id IN (SELECT customer_id FROM subs.customers FINAL WHERE _peerdb_is_deleted = 0 AND loyalty_tier = 'gold')
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["7283.070331"]]
  - id: orders-berlin
    question: "How many orders came in yesterday?"
    timezone: Europe/Berlin
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-06-16', 'Europe/Berlin') AND ordered_at < toDateTime('2026-06-17', 'Europe/Berlin')
    rows: [["26"]]
  - id: then-april
    after: ["Revenue in France in May"]
    question: "and April?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country = 'FR'
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["4466.558976"]]
  - id: then-split
    after: ["How many orders last month?"]
    question: "break that down by payment method"
    sql: |
      SELECT payment_method, count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["apple_pay", "116"]
      - ["card", "517"]
      - ["klarna", "74"]
      - ["paypal", "258"]
  - id: then-italy
    after: ["Revenue by channel last quarter"]
    question: "just Italy"
    sql: |
      SELECT channel, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country = 'IT'
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["app", "2225.632332"]
      - ["marketplace", "1303.930716"]
      - ["subscription", "6025.284452"]
      - ["web", "4534.69962"]
  - id: buyers-90-days
    question: "How many paying customers did we have in the past 90 days?"
    sql: |
      SELECT uniqExact(customer_id)
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-03-19', 'America/New_York') AND ordered_at < toDateTime('2026-06-17', 'America/New_York')
    rows: [["1620"]]
  - id: cancellation-rate
    question: "order cancellation rate by month, Feb through May"
    sql: |
      SELECT toStartOfMonth(ordered_at, 'America/New_York') AS period, countIf(status = 'cancelled') / count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-02-01", "0.056578947368421"]
      - ["2026-03-01", "0.080552359033372"]
      - ["2026-04-01", "0.055808656036446"]
      - ["2026-05-01", "0.069430051813472"]
  - id: channel-mix
    question: "Share of orders by channel in May"
    sql: |
      SELECT channel, count() / sum(count()) OVER ()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY channel ORDER BY channel
    rows:
      - ["app", "0.1740932642487"]
      - ["marketplace", "0.10777202072539"]
      - ["subscription", "0.41347150259067"]
      - ["web", "0.30466321243523"]
  - id: daily-average
    question: "On average, how many orders a day did we take in April?"
    sql: |
      SELECT count() / 30
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["29.266666666667"]]
  - id: forecast
    question: "What will revenue be next quarter?"
    expect: decline
  - id: margin
    question: "What's our gross margin on Espresso Roast?"
    expect: decline
  - id: trap-us
    question: "show US revenue last month"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country = 'US'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["16085.56"]]
  - id: trap-us-pronoun
    question: "Can you show us the number of orders last week?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-06-08', 'America/New_York') AND ordered_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["229"]]
  - id: trap-it-and-no
    question: "orders from IT and NO in May"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ship_country IN ('IT', 'NO')
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["142"]]
  - id: trap-no-voucher
    question: "How many orders had no voucher in May?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND voucher IS NULL
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["788"]]
  - id: trap-null-wins
    question: "Which voucher was used on the most orders last quarter?"
    sql: |
      SELECT voucher, count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND voucher IS NOT NULL
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY ALL ORDER BY 2 DESC LIMIT 1
    rows: [["WELCOME10", "290"]]
  - id: trap-exclude-nullable
    question: "Orders in April, not counting voucher WELCOME10"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND (voucher IS NULL OR voucher != 'WELCOME10')
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["797"]]
  - id: trap-delivered
    question: "How many orders were delivered last week?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND delivered_at IS NOT NULL
        AND delivered_at >= toDateTime('2026-06-08', 'America/New_York') AND delivered_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["213"]]
  - id: trap-shipped
    question: "how many orders did we ship in May"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND shipped_at IS NOT NULL
        AND shipped_at >= toDateTime('2026-05-01', 'America/New_York') AND shipped_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["895"]]
  - id: trap-fewest-refunds
    question: "Which country had the fewest refunds last week?"
    sql: |
      SELECT country, countIf(refunded_at >= toDateTime('2026-06-08', 'America/New_York') AND refunded_at < toDateTime('2026-06-15', 'America/New_York'))
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
      GROUP BY ALL ORDER BY 2 LIMIT 1
    rows: [["SE", "0"]]
  - id: trap-unused-method
    question: "Which payment method had the fewest orders last week?"
    sql: |
      SELECT payment_method, countIf(ordered_at >= toDateTime('2026-06-08', 'America/New_York') AND ordered_at < toDateTime('2026-06-15', 'America/New_York'))
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
      GROUP BY ALL ORDER BY 2 LIMIT 1
    rows: [["klarna", "0"]]
  - id: trap-best-carrier
    question: "Best carrier by cost per parcel in March"
    sql: |
      SELECT carrier, avg(shipping_cost_usd_cents) / 100
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND shipped_at IS NOT NULL
        AND shipped_at >= toDateTime('2026-03-01', 'America/New_York') AND shipped_at < toDateTime('2026-04-01', 'America/New_York')
      GROUP BY ALL ORDER BY 2 LIMIT 1
    rows: [["GLS", "5.790625"]]
  - id: trap-unfinished-month
    question: "Revenue this month vs last month"
    sql: |
      SELECT sumIf(total_cents * usd_rate, ordered_at >= toDateTime('2026-06-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')) / 100,
        sumIf(total_cents * usd_rate, ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-17 10:30:00', 'America/New_York')) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
  - id: trap-clipped-week
    question: "Which week in March had the lowest revenue?"
    sql: |
      SELECT toMonday(ordered_at, 'America/New_York') AS period, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-03-02', 'America/New_York') AND ordered_at < toDateTime('2026-03-30', 'America/New_York')
      GROUP BY ALL ORDER BY 2 LIMIT 1
    rows: [["2026-03-02", "8207.045772"]]
  - id: trap-fiscal-quarter
    question: "Revenue in Q1"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["125187.601692"]]
  - id: trap-its
    after: ["Revenue in Sweden in April"]
    question: "what was its average order value?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100 / count()
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country = 'SE'
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["44.968706086957"]]
  - id: trap-of-them
    after: ["How many orders did we get from Germany last month?"]
    question: "how many of them were cancelled?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ship_country = 'DE' AND status = 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["5"]]
  - id: trap-local-currency
    question: "Total revenue in local currency last month"
    sql: |
      SELECT currency, sum(total_cents) / 100
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["EUR", "19509.24"]
      - ["GBP", "7122.56"]
      - ["NOK", "23967.8"]
      - ["SEK", "15372.9"]
      - ["USD", "16085.56"]
  - id: trap-rare-value
    question: "What's the revenue from order SO-110412?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND order_number = 'SO-110412'
    rows: [["106.62762"]]
  - id: trap-deleted-order
    question: "How many orders have the order number SO-110325?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND order_number = 'SO-110325'
    rows: [["0"]]
  - id: trap-deleted-refunds
    question: "Total number of refunds, all time"
    sql: |
      SELECT count()
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
    rows: [["732"]]
  - id: trap-deleted-customers
    question: "How many customers have signed up in total?"
    sql: |
      SELECT count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
    rows: [["2847"]]
  - id: trap-pooled-ratio
    question: "Average order value for Norway and the US last quarter"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100 / count()
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country IN ('NO', 'US')
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["48.227652114228"]]
  - id: trap-date-order
    question: "Revenue on 03/04"
    expect: question_back
  - id: trap-unknown-filter
    question: "Revenue from customers under 30 last month"
    expect: decline
