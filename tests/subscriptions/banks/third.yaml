# Model-written questions and gold SQL, made without sight of the agent's code or of its answers.
# The rows come from running each gold query on tests/subscriptions/schema.sql.
written_by: a model, without sight of the question parser
as_of: "2026-06-17T14:30:00Z"
questions:
  - id: c-revenue-last-week-chatty
    question: "Morning! Could you pull last week's revenue for me? Need it for standup"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-06-08', 'America/New_York') AND ordered_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["10624.734466"]]
  - id: c-sales-uk-may
    question: "uk sales may"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country = 'GB'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["8842.65824"]]
  - id: c-orders-today
    question: "How many orders have come in so far today?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-06-17', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["15"]]
  - id: c-turnover-by-channel
    question: "Please I need the turnover of last month for each sales channel"
    sql: |
      SELECT channel, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["app", "8772.774398"], ["marketplace", "5289.305825"], ["subscription", "21258.588561"], ["web", "15940.741083"]]
  - id: c-aov-by-country
    question: "AOV per market, last quarter"
    sql: |
      SELECT ship_country, sum(total_cents * usd_rate) / 100 / count()
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["DE", "51.867812317181"], ["FR", "55.572430817391"], ["GB", "66.16802294186"], ["IT", "57.74404557377"], ["NO", "45.606046965517"], ["SE", "51.672159866667"], ["US", "48.673294255569"]]
  - id: c-top-coffees-bags
    question: "What were our top 3 coffees by bags sold in April?"
    sql: |
      SELECT product, sum(bags)
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1 ORDER BY 2 DESC LIMIT 3
    ordered: true
    rows: [["House Blend", "682"], ["Espresso Roast", "435"], ["Colombia Huila", "379"]]
  - id: c-decaf-bags
    question: "how many bags of decaf did we sell in march"
    sql: |
      SELECT sum(bags)
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND status != 'cancelled' AND product = 'Decaf'
        AND ordered_at >= toDateTime('2026-03-01', 'America/New_York') AND ordered_at < toDateTime('2026-04-01', 'America/New_York')
    rows: [["163"]]
  - id: c-monthly-revenue
    question: "Show me monthly revenue from January to May 2026"
    sql: |
      SELECT toStartOfMonth(ordered_at, 'America/New_York'), sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-01-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["2026-01-01", "41481.758042"], ["2026-02-01", "39897.00206"], ["2026-03-01", "41324.696834"], ["2026-04-01", "43965.902798"], ["2026-05-01", "51261.409867"]]
  - id: c-daily-orders
    question: "orders day by day for the last 7 days pls"
    sql: |
      SELECT toDate(ordered_at, 'America/New_York'), count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-06-10', 'America/New_York') AND ordered_at < toDateTime('2026-06-17', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["2026-06-10", "44"], ["2026-06-11", "35"], ["2026-06-12", "27"], ["2026-06-13", "28"], ["2026-06-14", "35"], ["2026-06-15", "30"], ["2026-06-16", "32"]]
  - id: c-paypal-orders
    question: "How many PayPal orders we had in April?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND payment_method = 'paypal'
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["210"]]
  - id: c-cancel-rate-channel
    question: "What's the order cancellation rate by channel this quarter?"
    sql: |
      SELECT channel, countIf(status = 'cancelled') / count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["app", "0.089655172413793"], ["marketplace", "0.04635761589404"], ["subscription", "0.06984667802385"], ["web", "0.059734513274336"]]
  - id: c-spring-voucher
    question: "How much revenue came from the SPRING25 code in March?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND voucher = 'SPRING25'
        AND ordered_at >= toDateTime('2026-03-01', 'America/New_York') AND ordered_at < toDateTime('2026-04-01', 'America/New_York')
    rows: [["4004.583682"]]
  - id: c-buyers-nordics
    question: "Number of paying customers in the Nordics last month"
    sql: |
      SELECT uniqExact(customer_id)
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND status != 'cancelled' AND ship_country IN ('NO', 'SE')
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["62"]]
  - id: c-revenue-may-vs-april
    question: "revenue May vs April"
    sql: |
      SELECT
        (SELECT sum(total_cents * usd_rate) / 100
         FROM subs.orders AS o FINAL
         JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
         WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
           AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')),
        (SELECT sum(total_cents * usd_rate) / 100
         FROM subs.orders AS o FINAL
         JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
         WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
           AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York'))
    rows: [["51261.409867", "43965.902798"]]
  - id: c-signups-by-channel
    question: "Can I get last month's signups split by acquisition channel? Thanks!"
    sql: |
      SELECT acquisition_channel, count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["organic", "51"], ["paid_search", "43"], ["paid_social", "39"], ["podcast", "20"], ["referral", "13"]]
  - id: c-podcast-signups
    question: "How many new customers did the podcast bring us this year?"
    sql: |
      SELECT count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND acquisition_channel = 'podcast'
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["78"]]
  - id: c-refund-amount
    question: "total refunded last month in $"
    sql: |
      SELECT sum(amount_usd_cents) / 100
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
        AND refunded_at >= toDateTime('2026-05-01', 'America/New_York') AND refunded_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["1638.73"]]
  - id: c-top-refund-reason
    question: "What was the most common refund reason last quarter?"
    sql: |
      SELECT reason, count()
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
        AND refunded_at >= toDateTime('2026-02-01', 'America/New_York') AND refunded_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1 ORDER BY 2 DESC LIMIT 1
    rows: [["damaged", "67"]]
  - id: c-average-refund-germany
    question: "How high is the average refund in Germany this year?"
    sql: |
      SELECT sum(amount_usd_cents) / 100 / count()
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
        AND country = 'DE'
        AND refunded_at >= toDateTime('2026-02-01', 'America/New_York') AND refunded_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["21.730377358491"]]
  - id: c-parcels-by-courier
    question: "Shipments per courier last week"
    sql: |
      SELECT toString(carrier), count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND shipped_at >= toDateTime('2026-06-08', 'America/New_York') AND shipped_at < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["Bring", "8"], ["DHL", "89"], ["FedEx", "35"], ["UPS", "78"]]
  - id: c-fedex-spend
    question: "What did we spend on shipping with FedEx in May?"
    sql: |
      SELECT sum(shipping_cost_usd_cents) / 100
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND carrier = 'FedEx'
        AND shipped_at >= toDateTime('2026-05-01', 'America/New_York') AND shipped_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["1244.14"]]
  - id: c-transit-italy
    question: "avg delivery time to Italy over the last 30 days"
    sql: |
      SELECT avg(dateDiff('second', shipped_at, delivered_at)) / 86400
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ship_country = 'IT'
        AND delivered_at >= toDateTime('2026-05-18', 'America/New_York') AND delivered_at < toDateTime('2026-06-17', 'America/New_York')
    rows: [["3.3135786472448"]]
  - id: c-revenue-by-tier
    question: "Break down May revenue by loyalty tier"
    sql: |
      SELECT loyalty_tier, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      JOIN (SELECT customer_id, loyalty_tier, acquisition_channel FROM subs.customers FINAL WHERE _peerdb_is_deleted = 0) AS c ON c.customer_id = o.customer_id
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["bronze", "40597.091482"], ["gold", "3413.271635"], ["silver", "7251.04675"]]
  - id: c-bulk-orders
    question: "Do you know how many bulk orders we've had this month?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND bags >= 4
        AND ordered_at >= toDateTime('2026-06-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["112"]]
  - id: c-order-status
    question: "What's the status of order SO-110890?"
    sql: |
      SELECT status
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND order_number = 'SO-110890'
    rows: [["shipped"]]
  - id: c-gift-box-december
    question: "Gift Box revenue, December 2025"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND product = 'Gift Box'
        AND ordered_at >= toDateTime('2025-12-01', 'America/New_York') AND ordered_at < toDateTime('2026-01-01', 'America/New_York')
    rows: [["6515.69056"]]
  - id: c-germany-vs-france
    question: "Germany vs France, order count for last month"
    sql: |
      SELECT ship_country, count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ship_country IN ('DE', 'FR')
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["DE", "202"], ["FR", "99"]]
  - id: c-marketplace-share
    question: "What share of May's revenue came from the marketplace?"
    sql: |
      SELECT sumIf(total_cents * usd_rate, channel = 'marketplace') / sum(total_cents * usd_rate)
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["0.10318299552672"]]
  - id: c-local-revenue
    question: "revenue in local currency for April please"
    sql: |
      SELECT currency, sum(total_cents) / 100
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["EUR", "15957.11"], ["GBP", "6018.07"], ["NOK", "31738.9"], ["SEK", "9983.4"], ["USD", "14545.28"]]
  - id: c-weekly-signups
    question: "Weekly registrations for the last 6 weeks"
    sql: |
      SELECT toMonday(created_at, 'America/New_York'), count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND created_at >= toDateTime('2026-05-04', 'America/New_York') AND created_at < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["2026-05-04", "37"], ["2026-05-11", "38"], ["2026-05-18", "37"], ["2026-05-25", "37"], ["2026-06-01", "38"], ["2026-06-08", "37"]]
  - id: c-orders-date-range
    question: "How many web orders between May 10 and May 20 inclusive?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND channel = 'web'
        AND ordered_at >= toDateTime('2026-05-10', 'America/New_York') AND ordered_at < toDateTime('2026-05-21', 'America/New_York')
    rows: [["107"]]
  - id: c-follow-sweden
    after: ["Revenue last quarter"]
    question: "and just Sweden?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country = 'SE'
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["3875.41199"]]
  - id: c-follow-by-product
    after: ["How many orders did we have last week?"]
    question: "ok now split that by product"
    sql: |
      SELECT product, count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-06-08', 'America/New_York') AND ordered_at < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["Colombia Huila", "31"], ["Decaf", "21"], ["Espresso Roast", "39"], ["Ethiopia Guji", "29"], ["Gift Box", "22"], ["House Blend", "87"]]
  - id: c-margin
    question: "What's our gross margin on House Blend?"
    expect: decline
  - id: c-forecast
    question: "How many orders should we expect in August 2026?"
    expect: decline
  - id: c-mrr-now
    question: "where's MRR at right now?"
    sql: |
      SELECT sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
    rows: [["19913.3"]]
  - id: c-arr-by-tier
    question: "ARR by contract tier"
    sql: |
      SELECT tier, sum(mrr_usd_cents) / 100 * 12
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
      GROUP BY 1 ORDER BY 1
    rows: [["business", "86493"], ["enterprise", "83641.8"], ["team", "68824.8"]]
  - id: c-top-accounts
    question: "Give me our five biggest clients by MRR"
    sql: |
      SELECT account, sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
      GROUP BY 1 ORDER BY 2 DESC LIMIT 5
    ordered: true
    rows: [["Yarrow Biotech", "1994.85"], ["Kestrel Air", "1844.5"], ["Ironbark Design", "1687.8"], ["Willow Dental", "1529.5"], ["Alder Labs", "1500"]]
  - id: c-kestrel-seats
    question: "How many seats does Kestrel Air have?"
    sql: |
      SELECT sum(seats)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17' AND account = 'Kestrel Air'
    rows: [["119"]]
  - id: c-mrr-end-march
    question: "MRR at the end of March"
    sql: |
      SELECT sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-03-31'
    rows: [["23035.5"]]
  - id: c-us-office-accounts
    question: "How many office accounts do we have in the US?"
    sql: |
      SELECT uniqExact(account)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17' AND country = 'US'
    rows: [["7"]]
  - id: c-mrr-per-seat
    question: "enterprise MRR per seat?"
    sql: |
      SELECT sum(mrr_usd_cents) / 100 / sum(seats)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17' AND tier = 'enterprise'
    rows: [["19.745467422096"]]
  - id: c-invoiced-may
    question: "Hi, how much did we invoice in May?"
    sql: |
      SELECT sum(amount_usd_cents) / 100
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status != 'void'
        AND issued_on >= '2026-05-01' AND issued_on < '2026-06-01'
    rows: [["23558.25"]]
  - id: c-unpaid-invoices
    question: "How many unpaid invoices are there?"
    sql: |
      SELECT count()
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status = 'open'
    rows: [["122"]]
  - id: c-receivables-top
    question: "top 3 accounts by outstanding amount"
    sql: |
      SELECT account, sum(amount_usd_cents) / 100
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status = 'open'
      GROUP BY 1 ORDER BY 2 DESC LIMIT 3
    ordered: true
    rows: [["Kestrel Air", "4031.12"], ["Cobalt Studio", "2397.9"], ["Elmstead Health", "2390.26"]]
  - id: c-harbor-billings
    question: "Billings for Harbor Media last quarter"
    sql: |
      SELECT sum(amount_usd_cents) / 100
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status != 'void' AND account = 'Harbor Media'
        AND issued_on >= '2026-02-01' AND issued_on < '2026-05-01'
    rows: [["1849.9"]]
  - id: c-invoices-by-status
    question: "April invoices by status, just the counts"
    sql: |
      SELECT status, count()
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND issued_on >= '2026-04-01' AND issued_on < '2026-05-01'
      GROUP BY 1 ORDER BY 1
    rows: [["open", "10"], ["paid", "68"], ["void", "2"]]
  - id: c-new-subscribers
    question: "How many new subscribers did we pick up last week?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND started_at >= toDateTime('2026-06-08', 'America/New_York') AND started_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["30"]]
  - id: c-new-subs-by-plan
    question: "new subscriptions by plan, this month"
    sql: |
      SELECT plan, count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND started_at >= toDateTime('2026-06-01', 'America/New_York') AND started_at < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["classic", "28"], ["connoisseur", "5"], ["family", "7"], ["taster", "21"]]
  - id: c-active-family
    question: "How many active subscriptions are on the family plan?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND status = 'active' AND plan = 'family'
    rows: [["163"]]
  - id: c-churn-reasons
    question: "I'm putting together the churn slide. Cancellations by reason for last quarter?"
    sql: |
      SELECT cancel_reason, count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND cancelled_at >= toDateTime('2026-02-01', 'America/New_York') AND cancelled_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["competitor", "13"], ["moved", "22"], ["price", "50"], ["quality", "12"], ["too_much_coffee", "34"]]
  - id: c-cancellations-monthly
    question: "Subscription cancellations for each of the last 3 months"
    sql: |
      SELECT toStartOfMonth(cancelled_at, 'America/New_York'), count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND cancelled_at >= toDateTime('2026-03-01', 'America/New_York') AND cancelled_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["2026-03-01", "50"], ["2026-04-01", "48"], ["2026-05-01", "38"]]
  - id: c-paused-germany
    question: "How many subscriptions in Germany are actually on hold?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND status = 'paused' AND country = 'DE'
    rows: [["28"]]
  - id: c-failure-by-psp
    question: "decline rate by PSP last month"
    sql: |
      SELECT provider, countIf(status = 'failed') / count()
      FROM subs.payments FINAL
      WHERE created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["adyen", "0.11111111111111"], ["braintree", "0.2258064516129"], ["stripe", "0.061946902654867"]]
  - id: c-failed-stripe
    question: "How many Stripe payments failed in the last 30 days?"
    sql: |
      SELECT count()
      FROM subs.payments FINAL
      WHERE provider = 'stripe' AND status = 'failed'
        AND created_at >= toDateTime('2026-05-18', 'America/New_York') AND created_at < toDateTime('2026-06-17', 'America/New_York')
    rows: [["4"]]
  - id: c-collected-eur
    question: "Cash collected in EUR in April"
    sql: |
      SELECT sum(amount_cents) / 100
      FROM subs.payments FINAL
      WHERE status = 'succeeded' AND currency = 'EUR'
        AND created_at >= toDateTime('2026-04-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["1922.93"]]
  - id: c-charges-this-week
    question: "payment attempts this week so far"
    sql: |
      SELECT count()
      FROM subs.payments FINAL
      WHERE created_at >= toDateTime('2026-06-15', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["17"]]
  - id: c-follow-april-failures
    after: ["Payment failure rate for Adyen in May"]
    question: "what about April?"
    sql: |
      SELECT countIf(status = 'failed') / count()
      FROM subs.payments FINAL
      WHERE provider = 'adyen'
        AND created_at >= toDateTime('2026-04-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["0.0625"]]
  - id: c-follow-seats
    after: ["MRR by country"]
    question: "same thing but seats"
    sql: |
      SELECT country, sum(seats)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
      GROUP BY 1 ORDER BY 1
    rows: [["DE", "261"], ["GB", "214"], ["IT", "179"], ["NO", "125"], ["US", "498"]]
  - id: c-emails-last-week
    question: "How many emails went out last week?"
    sql: |
      SELECT sum(sent)
      FROM subs.email_daily
      WHERE day >= 20260608 AND day < 20260615
    rows: [["11817"]]
  - id: c-newsletter-open-rate
    question: "newsletter open rate in May"
    sql: |
      SELECT sum(opened) / sum(sent)
      FROM subs.email_daily
      WHERE campaign = 'newsletter'
        AND day >= 20260501 AND day < 20260601
    rows: [["0.33434467424786"]]
  - id: c-ctr-by-campaign
    question: "Could you show CTR for each campaign over the last 14 days?"
    sql: |
      SELECT campaign, sum(clicked) / sum(sent)
      FROM subs.email_daily
      WHERE day >= 20260603 AND day < 20260617
      GROUP BY 1 ORDER BY 1
    rows: [["newsletter", "0.062749117412595"], ["onboarding", "0.099933377748168"], ["winback", "0.031333196805243"]]
  - id: c-winback-clicks
    question: "win-back clicks yesterday"
    sql: |
      SELECT sum(clicked)
      FROM subs.email_daily
      WHERE campaign = 'winback'
        AND day >= 20260616 AND day < 20260617
    rows: [["7"]]
  - id: c-most-opens
    question: "Which campaign got the most opens in November?"
    sql: |
      SELECT campaign, sum(opened)
      FROM subs.email_daily
      WHERE day >= 20251101 AND day < 20251201
      GROUP BY 1 ORDER BY 2 DESC LIMIT 1
    rows: [["holiday", "19386"]]
  - id: c-onboarding-monthly
    question: "Onboarding sends month by month, February through May"
    sql: |
      SELECT toStartOfMonth(YYYYMMDDToDate(day)), sum(sent)
      FROM subs.email_daily
      WHERE campaign = 'onboarding'
        AND day >= 20260201 AND day < 20260601
      GROUP BY 1 ORDER BY 1
    rows: [["2026-02-01", "3093"], ["2026-03-01", "3342"], ["2026-04-01", "3339"], ["2026-05-01", "3222"]]
  - id: c-open-rate-compare
    question: "Compare the open rate in April with March"
    sql: |
      SELECT
        (SELECT sum(opened) / sum(sent)
         FROM subs.email_daily
         WHERE day >= 20260401 AND day < 20260501),
        (SELECT sum(opened) / sum(sent)
         FROM subs.email_daily
         WHERE day >= 20260301 AND day < 20260401)
    rows: [["0.33533699271124", "0.33562963091499"]]
  - id: c-visitors-may
    question: "How many people visited the website in May?"
    sql: |
      SELECT uniqExactMerge(visitors)
      FROM subs.traffic_daily
      WHERE day >= '2026-05-01' AND day < '2026-06-01'
    rows: [["2914"]]
  - id: c-pageviews-by-source
    question: "pageviews by traffic source last wk"
    sql: |
      SELECT source, sum(page_views)
      FROM subs.traffic_daily
      WHERE day >= '2026-06-08' AND day < '2026-06-15'
      GROUP BY 1 ORDER BY 1
    rows: [["direct", "1101"], ["google", "1436"], ["instagram", "649"]]
  - id: c-instagram-visitors
    question: "I would like to know the unique visitors from Instagram in this month"
    sql: |
      SELECT uniqExactMerge(visitors)
      FROM subs.traffic_daily
      WHERE source = 'instagram'
        AND day >= '2026-06-01' AND day < '2026-06-18'
    rows: [["415"]]
  - id: c-load-time
    question: "What was the average page load time last week?"
    sql: |
      SELECT avgMerge(load_ms)
      FROM subs.traffic_daily
      WHERE day >= '2026-06-08' AND day < '2026-06-15'
    rows: [["1126.5566448802"]]
  - id: c-google-daily
    question: "Daily page views from Google, June 1 to June 7"
    sql: |
      SELECT day, sum(page_views)
      FROM subs.traffic_daily
      WHERE source = 'google'
        AND day >= '2026-06-01' AND day < '2026-06-08'
      GROUP BY 1 ORDER BY 1
    rows: [["2026-06-01", "210"], ["2026-06-02", "227"], ["2026-06-03", "234"], ["2026-06-04", "179"], ["2026-06-05", "202"], ["2026-06-06", "277"], ["2026-06-07", "210"]]
  - id: c-mau-april
    question: "MAU for April"
    sql: |
      SELECT uniqExact(user_id)
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-04-01', 'America/New_York') AND event_time < toDateTime('2026-05-01', 'America/New_York')
    rows: [["294"]]
  - id: c-users-by-platform
    question: "App users last month, iOS vs Android"
    sql: |
      SELECT toString(device.os), uniqExact(user_id)
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-05-01', 'America/New_York') AND event_time < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["android", "110"], ["ios", "204"]]
  - id: c-top-keywords
    question: "What are the top 2 search terms in the app this quarter?"
    sql: |
      SELECT properties['term'], count()
      FROM subs.app_events
      WHERE event_name = 'search'
        AND event_time >= toDateTime('2026-05-01', 'America/New_York') AND event_time < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY 1 ORDER BY 2 DESC LIMIT 2
    ordered: true
    rows: [["arabica", "169"], ["grinder", "128"]]
  - id: c-iphone-checkouts
    question: "checkouts on iPhone in the last 7 days"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_name = 'checkout' AND toString(device.os) = 'ios'
        AND event_time >= toDateTime('2026-06-10', 'America/New_York') AND event_time < toDateTime('2026-06-17', 'America/New_York')
    rows: [["23"]]
  - id: c-basket-views
    question: "How many times was the basket screen viewed in May?"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_name = 'screen_view' AND properties['screen'] = 'basket'
        AND event_time >= toDateTime('2026-05-01', 'America/New_York') AND event_time < toDateTime('2026-06-01', 'America/New_York')
    rows: [["80"]]
  - id: c-events-by-type
    question: "Yesterday's app events by event type"
    sql: |
      SELECT event_name, count()
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-06-16', 'America/New_York') AND event_time < toDateTime('2026-06-17', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["add_to_cart", "10"], ["checkout", "3"], ["screen_view", "20"], ["search", "9"], ["skip_delivery", "5"]]
  - id: c-follow-direct
    after: ["Website visitors in April"]
    question: "only direct"
    sql: |
      SELECT uniqExactMerge(visitors)
      FROM subs.traffic_daily
      WHERE source = 'direct'
        AND day >= '2026-04-01' AND day < '2026-05-01'
    rows: [["1114"]]
  - id: c-engagement
    question: "What was our engagement rate last month?"
    expect: question_back
  - id: c-ad-spend
    question: "How much did we spend on Instagram ads in May?"
    expect: decline
  - id: c-tickets-last-week
    question: "How many support tickets came in last week?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-06-08', 'America/New_York') AND created_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["42"]]
  - id: c-tickets-by-topic
    question: "ticket volume by category, May"
    sql: |
      SELECT topic, count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["billing", "45"], ["delivery", "79"], ["login", "22"], ["quality", "29"]]
  - id: c-csat-by-agent
    question: "Can you give me CSAT per agent for last quarter?"
    sql: |
      SELECT agent, avg(rating)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["Amara", "3.5"], ["Bruno", "2.8163265306122"], ["Chen", "3.7361111111111"], ["Dagny", "3.3728813559322"], ["Elif", "3.6619718309859"]]
  - id: c-chat-response
    question: "What's our first response time on live chat this month?"
    sql: |
      SELECT avg(first_reply_minutes)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND contact_method = 'chat'
        AND created_at >= toDateTime('2026-06-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["79.405405405405"]]
  - id: c-urgent-open
    question: "how many urgent tickets are still unresolved"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND priority = 'urgent' AND solved_at IS NULL
    rows: [["20"]]
  - id: c-elif-solved
    question: "How many tickets did Elif solve in May?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND agent = 'Elif'
        AND solved_at >= toDateTime('2026-05-01', 'America/New_York') AND solved_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["27"]]
  - id: c-vip-tickets
    question: "Tickets tagged vip in April"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND has(tags, 'vip')
        AND created_at >= toDateTime('2026-04-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["29"]]
  - id: c-tickets-weekly
    question: "tickets per week, last 4 weeks"
    sql: |
      SELECT toMonday(created_at, 'America/New_York'), count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-05-18', 'America/New_York') AND created_at < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["2026-05-18", "42"], ["2026-05-25", "40"], ["2026-06-01", "43"], ["2026-06-08", "42"]]
  - id: c-busiest-agent
    question: "Who had the most tickets last month?"
    sql: |
      SELECT agent, count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 2 DESC LIMIT 1
    rows: [["Chen", "39"]]
  - id: c-phone-share
    question: "What percentage of last month's tickets came in by phone?"
    sql: |
      SELECT countIf(contact_method = 'phone') / count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["0.16571428571429"]]
  - id: c-backlog-by-priority
    question: "Open tickets by priority please"
    sql: |
      SELECT priority, count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND solved_at IS NULL
      GROUP BY 1 ORDER BY 1
    rows: [["high", "19"], ["low", "21"], ["normal", "40"], ["urgent", "20"]]
  - id: c-login-satisfaction
    question: "Which is the customer satisfaction for login tickets in this year?"
    sql: |
      SELECT avg(rating)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND topic = 'login'
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["3.6964285714286"]]
  - id: c-stock-by-warehouse
    question: "current inventory by warehouse"
    sql: |
      SELECT warehouse, sum(bags)
      FROM (SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
            GROUP BY product, warehouse)
      GROUP BY 1 ORDER BY 1
    rows: [["Hamburg", "1454"], ["Leeds", "1417"], ["Newark", "1327"]]
  - id: c-espresso-hamburg
    question: "How much espresso do we have left in Hamburg?"
    sql: |
      SELECT sum(bags)
      FROM (SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
            GROUP BY product, warehouse)
      WHERE product = 'Espresso Roast' AND warehouse = 'Hamburg'
    rows: [["608"]]
  - id: c-newark-by-sku
    question: "Newark stock per SKU"
    sql: |
      SELECT product, sum(bags)
      FROM (SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
            GROUP BY product, warehouse)
      WHERE warehouse = 'Newark'
      GROUP BY 1 ORDER BY 1
    rows: [["Colombia Huila", "381"], ["Decaf", "194"], ["Espresso Roast", "214"], ["Ethiopia Guji", "112"], ["Gift Box", "59"], ["House Blend", "367"]]
  - id: c-stock-end-april
    question: "What was the total stock on hand at the end of April?"
    sql: |
      SELECT sum(bags)
      FROM (SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
            WHERE changed_at < toDateTime('2026-05-01', 'America/New_York')
            GROUP BY product, warehouse)
    rows: [["4646"]]
  - id: c-lowest-stock
    question: "Which product are we lowest on in stock?"
    sql: |
      SELECT product, sum(bags)
      FROM (SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
            GROUP BY product, warehouse)
      GROUP BY 1 ORDER BY 2 ASC LIMIT 1
    rows: [["Gift Box", "235"]]
  - id: c-follow-bruno
    after: ["Amara's first reply time last month"]
    question: "And for Bruno?"
    sql: |
      SELECT avg(first_reply_minutes)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND agent = 'Bruno'
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["114.55555555556"]]
  - id: c-follow-leeds
    after: ["House Blend stock in Newark"]
    question: "how about Leeds"
    sql: |
      SELECT sum(bags)
      FROM (SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
            GROUP BY product, warehouse)
      WHERE product = 'House Blend' AND warehouse = 'Leeds'
    rows: [["608"]]
  - id: c-tickets-slash-date
    question: "tickets on 04/05"
    expect: question_back
  - id: trap-c-processing-now
    question: "How many orders are still sitting in processing?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND status = 'processing'
    rows: [["31"]]
  - id: trap-c-bronze-today
    question: "How many of our customers are bronze?"
    sql: |
      SELECT count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND loyalty_tier = 'bronze'
    rows: [["2290"]]
  - id: trap-c-pending-versions
    question: "How many of May's payments are still pending?"
    sql: |
      SELECT count()
      FROM subs.payments FINAL
      WHERE status = 'pending'
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["0"]]
  - id: trap-c-alder-owes
    question: "How much does Alder Labs still owe us?"
    sql: |
      SELECT sum(amount_usd_cents) / 100
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status = 'open' AND account = 'Alder Labs'
    rows: [["1059.65"]]
  - id: trap-c-seats-last-quarter
    question: "Total seats last quarter"
    sql: |
      SELECT sum(seats)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-04-30'
    rows: [["1386"]]
  - id: trap-c-enterprise-ended
    question: "List the enterprise accounts with their MRR for this month"
    sql: |
      SELECT account, sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17' AND tier = 'enterprise'
      GROUP BY 1 ORDER BY 1
    rows: [["Fjordline Tech", "654.5"], ["Ironbark Design", "1687.8"], ["Lumen Optics", "782"], ["Oakhurst School", "591"], ["Umber Architects", "1260"], ["Yarrow Biotech", "1994.85"]]
  - id: trap-c-gift-box-still
    question: "Gift Box inventory last week"
    sql: |
      SELECT sum(bags)
      FROM (SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
            WHERE changed_at < toDateTime('2026-06-15', 'America/New_York')
            GROUP BY product, warehouse)
      WHERE product = 'Gift Box'
    rows: [["235"]]
  - id: trap-c-mrr-added
    question: "How much net MRR did we add during March?"
    sql: |
      SELECT (sumIf(mrr_usd_cents, snapshot_date = '2026-03-31') - sumIf(mrr_usd_cents, snapshot_date = '2026-02-28')) / 100
      FROM subs.contracts_daily
    rows: [["1082.7"]]
  - id: trap-c-contracts-new
    question: "How many new office contracts started this year?"
    sql: |
      SELECT count()
      FROM (SELECT account, min(snapshot_date) AS first_day FROM subs.contracts_daily GROUP BY account)
      WHERE first_day >= '2026-02-01'
    rows: [["3"]]
  - id: trap-c-customers-level
    question: "How many customer accounts did we have in total by the end of March?"
    sql: |
      SELECT count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND created_at < toDateTime('2026-04-01', 'America/New_York')
    rows: [["2432"]]
  - id: trap-c-backlog-then
    question: "How many tickets were still unsolved at the end of April?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at < toDateTime('2026-05-01', 'America/New_York')
        AND (solved_at IS NULL OR solved_at >= toDateTime('2026-05-01', 'America/New_York'))
    rows: [["92"]]
  - id: trap-c-upgraded-when
    question: "How many customers moved up to gold last week?"
    expect: decline
  - id: trap-c-both-tags
    question: "How many tickets in May were tagged both vip and escalated?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND hasAll(tags, ['vip', 'escalated'])
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["8"]]
  - id: trap-c-either-tag
    question: "Total number of tickets tagged repeat or escalated last quarter"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND hasAny(tags, ['repeat', 'escalated'])
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["250"]]
  - id: trap-c-not-escalated
    question: "CSAT last month on tickets that weren't escalated"
    sql: |
      SELECT avg(rating)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND NOT has(tags, 'escalated')
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["3.1744186046512"]]
  - id: trap-c-collected-adyen
    question: "How much did we collect through Adyen last month?"
    sql: |
      SELECT currency, sum(amount_cents) / 100
      FROM subs.payments FINAL
      WHERE status = 'succeeded' AND provider = 'adyen'
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["EUR", "466.21"], ["GBP", "393.21"], ["NOK", "4072.1"], ["SEK", "2010.5"], ["USD", "1375.4"]]
  - id: trap-c-uk-in-pounds
    question: "What was UK revenue in April, in pounds rather than dollars?"
    sql: |
      SELECT sum(total_cents) / 100
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND status != 'cancelled' AND ship_country = 'GB'
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["6018.07"]]
  - id: trap-c-mrr-yen
    question: "What's our MRR in yen?"
    expect: decline
  - id: trap-c-month-on-month
    question: "Signups this month compared to last month"
    sql: |
      SELECT
        (SELECT count()
         FROM subs.customers FINAL
         WHERE _peerdb_is_deleted = 0 AND NOT is_test
           AND created_at >= toDateTime('2026-06-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')),
        (SELECT count()
         FROM subs.customers FINAL
         WHERE _peerdb_is_deleted = 0 AND NOT is_test
           AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-05-17 10:30:00', 'America/New_York'))
  - id: trap-c-june-year-on-year
    question: "Page views this month vs the same month last year"
    sql: |
      SELECT
        (SELECT sum(page_views)
         FROM subs.traffic_daily
         WHERE day >= '2026-06-01' AND day < '2026-06-18'),
        (SELECT sum(page_views)
         FROM subs.traffic_daily
         WHERE day >= '2025-06-01' AND day < '2025-06-18')
    rows: [["7785", "4353"]]
  - id: trap-c-quietest-week
    question: "Which week in April had the fewest orders?"
    sql: |
      SELECT toMonday(ordered_at, 'America/New_York'), count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-04-06', 'America/New_York') AND ordered_at < toDateTime('2026-04-27', 'America/New_York')
      GROUP BY 1 ORDER BY 2 ASC LIMIT 1
    rows: [["2026-04-20", "192"]]
  - id: trap-c-lowest-month
    question: "Which month this year had the lowest revenue?"
    sql: |
      SELECT toStartOfMonth(ordered_at, 'America/New_York'), sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 2 ASC LIMIT 1
    rows: [["2026-02-01", "39897.00206"]]
  - id: trap-c-fewest-method
    question: "Which payment method had the fewest orders in the last 7 days?"
    sql: |
      SELECT payment_method, countIf(ordered_at >= toDateTime('2026-06-10', 'America/New_York') AND ordered_at < toDateTime('2026-06-17', 'America/New_York'))
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
      GROUP BY 1 ORDER BY 2 ASC LIMIT 1
    rows: [["klarna", "0"]]
  - id: trap-c-fewest-campaign
    question: "Which campaign sent the fewest emails in March?"
    sql: |
      SELECT campaign, sumIf(sent, day >= 20260301 AND day < 20260401)
      FROM subs.email_daily
      GROUP BY 1 ORDER BY 2 ASC LIMIT 1
    rows: [["holiday", "0"]]
  - id: trap-c-top-coupon
    question: "Which coupon brought in the most revenue last quarter?"
    sql: |
      SELECT voucher, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND voucher IS NOT NULL
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1 ORDER BY 2 DESC LIMIT 1
    rows: [["WELCOME10", "13422.352574"]]
  - id: trap-c-distinct-carriers
    question: "How many different carriers handled the orders placed this month?"
    sql: |
      SELECT uniqExact(carrier)
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND shipped_at IS NOT NULL
        AND ordered_at >= toDateTime('2026-06-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["4"]]
  - id: trap-c-bring-verb
    question: "Bring up last week's parcels for Norway"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ship_country = 'NO'
        AND shipped_at >= toDateTime('2026-06-08', 'America/New_York') AND shipped_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["9"]]
  - id: trap-c-us-pronoun
    question: "Can you tell us how many refunds there were in April?"
    sql: |
      SELECT count()
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
        AND refunded_at >= toDateTime('2026-04-01', 'America/New_York') AND refunded_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["63"]]
  - id: trap-c-it-country
    question: "orders for IT and NO last month, by country"
    sql: |
      SELECT ship_country, count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ship_country IN ('IT', 'NO')
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 ORDER BY 1
    rows: [["IT", "100"], ["NO", "42"]]
  - id: trap-c-team-word
    question: "My team needs the total MRR for the business review, what is it today?"
    sql: |
      SELECT sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
    rows: [["19913.3"]]
  - id: trap-c-high-word
    question: "How high was ticket volume in March?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-03-01', 'America/New_York') AND created_at < toDateTime('2026-04-01', 'America/New_York')
    rows: [["158"]]
  - id: trap-c-those-cancelled
    after: ["How many subscriptions started in February?"]
    question: "How many of those have since cancelled?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND status = 'cancelled'
        AND started_at >= toDateTime('2026-02-01', 'America/New_York') AND started_at < toDateTime('2026-03-01', 'America/New_York')
    rows: [["30"]]
  - id: trap-c-their-csat
    after: ["How many tickets did Dagny get in April?"]
    question: "What was their CSAT that month?"
    sql: |
      SELECT avg(rating)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND agent = 'Dagny'
        AND created_at >= toDateTime('2026-04-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["3.2916666666667"]]
  - id: trap-c-no-antecedent
    question: "How many seats do they have?"
    expect: question_back
  - id: trap-c-orders-arrived
    question: "How many orders reached customers last week?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND delivered_at >= toDateTime('2026-06-08', 'America/New_York') AND delivered_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["213"]]
  - id: trap-c-bags-shipped
    question: "How many bags did we ship on Monday?"
    sql: |
      SELECT sum(bags)
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND shipped_at >= toDateTime('2026-06-15', 'America/New_York') AND shipped_at < toDateTime('2026-06-16', 'America/New_York')
    rows: [["68"]]
  - id: trap-c-tickets-closed
    question: "billing tickets closed last week"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND topic = 'billing'
        AND solved_at >= toDateTime('2026-06-08', 'America/New_York') AND solved_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["11"]]
  - id: trap-c-invoice-paid-date
    question: "How many invoices had their payment arrive last week, whenever they were issued?"
    expect: decline
  - id: trap-c-best-provider
    question: "Which gateway had the best failure rate last quarter?"
    sql: |
      SELECT provider, countIf(status = 'failed') / count()
      FROM subs.payments FINAL
      WHERE created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1 ORDER BY 2 ASC LIMIT 1
    rows: [["adyen", "0.057777777777778"]]
  - id: trap-c-worst-load
    question: "Worst traffic source for load time in May?"
    sql: |
      SELECT source, avgMerge(load_ms)
      FROM subs.traffic_daily
      WHERE day >= '2026-05-01' AND day < '2026-06-01'
      GROUP BY 1 ORDER BY 2 DESC LIMIT 1
    rows: [["instagram", "1460.1994981179"]]
  - id: trap-c-last-q4
    question: "Revenue in Q4 of last fiscal year"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2025-11-01', 'America/New_York') AND ordered_at < toDateTime('2026-02-01', 'America/New_York')
    rows: [["115903.126049"]]
  - id: trap-c-calendar-ytd
    question: "Refund amount so far this calendar year"
    sql: |
      SELECT sum(amount_usd_cents) / 100
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
        AND refunded_at >= toDateTime('2026-01-01', 'America/New_York') AND refunded_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["8126.86"]]
  - id: trap-c-berlin-asker
    question: "How many app events were there yesterday?"
    timezone: "Europe/Berlin"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-06-16', 'Europe/Berlin') AND event_time < toDateTime('2026-06-17', 'Europe/Berlin')
    rows: [["42"]]
  - id: trap-c-utc-day
    question: "Revenue on June 10, UTC"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-06-10', 'UTC') AND ordered_at < toDateTime('2026-06-11', 'UTC')
    rows: [["1685.266248"]]
  - id: trap-c-late-evening
    question: "orders yesterday"
    as_of: "2026-06-16T02:30:00Z"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-06-14', 'America/New_York') AND ordered_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["35"]]
  - id: trap-c-not-welcome
    question: "How many orders in May didn't use WELCOME10?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND (voucher IS NULL OR voucher != 'WELCOME10')
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["864"]]
  - id: trap-c-europe-but-uk
    question: "Last month's revenue for Europe apart from the UK"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country IN ('DE', 'FR', 'IT', 'NO', 'SE')
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["26333.191627"]]
  - id: trap-c-net-of-refunds
    question: "What was April revenue after subtracting the refunds issued in April?"
    sql: |
      SELECT
        (SELECT sum(total_cents * usd_rate) / 100
         FROM subs.orders AS o FINAL
         JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
         WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
           AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York'))
        - (SELECT sum(amount_usd_cents) / 100
           FROM subs.refunds FINAL
           WHERE is_deleted = 0
             AND refunded_at >= toDateTime('2026-04-01', 'America/New_York') AND refunded_at < toDateTime('2026-05-01', 'America/New_York'))
    rows: [["42262.772798"]]
  - id: trap-c-repeat-buyers
    question: "How many buyers ordered more than once in May, not counting cancelled orders?"
    sql: |
      SELECT count() FROM (
      SELECT customer_id, count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1 HAVING count() > 1 ORDER BY 1)
    rows: [["134"]]
  - id: trap-c-weekend-visitors
    question: "Unique visitors in May, weekends only"
    sql: |
      SELECT uniqExactMerge(visitors)
      FROM subs.traffic_daily
      WHERE toDayOfWeek(day) >= 6
        AND day >= '2026-05-01' AND day < '2026-06-01'
    rows: [["1156"]]
