# Model-written questions and gold SQL, made without sight of the agent's code or the other banks' questions
# (but for the first 25 lines of one bank, for the format). The rows are what the gold SQL returns on schema.sql.
written_by: a model, without sight of the agent's code
as_of: "2026-06-17T14:30:00Z"
questions:
  - id: b-sales-last-week
    question: "Morning! What did sales come to last week?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-06-08', 'America/New_York') AND ordered_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["10624.734466000002"]]
  - id: b-orders-today
    question: "orders so far today?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-06-17', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["15"]]
  - id: b-uk-turnover-q1
    question: "UK turnover for Q1 please"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country = 'GB'
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["22761.799892000003"]]
  - id: b-revenue-by-channel
    question: "Can you split May's revenue by sales channel?"
    sql: |
      SELECT channel, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["app", "8772.774397999998"], ["marketplace", "5289.3058249999995"], ["subscription", "21258.588561000004"], ["web", "15940.741082999997"]]
  - id: b-top-coffees-bags
    question: "top 3 coffees by bags sold this quarter"
    sql: |
      SELECT product, sum(bags)
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 3
    ordered: true
    rows: [["House Blend", "1126"], ["Espresso Roast", "767"], ["Colombia Huila", "528"]]
  - id: b-aov-app
    question: "What's the AOV on app orders this month?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100 / count()
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND channel = 'app'
        AND ordered_at >= toDateTime('2026-06-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["53.38035021238938"]]
  - id: b-monthly-revenue
    question: "I need monthly revenue for the last 6 months for the board deck"
    sql: |
      SELECT toStartOfMonth(ordered_at, 'America/New_York'), sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2025-12-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["2025-12-01", "39064.122197000026"], ["2026-01-01", "41481.75804200002"], ["2026-02-01", "39897.00205999999"], ["2026-03-01", "41324.696833999995"], ["2026-04-01", "43965.902797999996"], ["2026-05-01", "51261.40986700006"]]
  - id: b-daily-orders
    question: "daily order count, last 7 days"
    sql: |
      SELECT toDate(ordered_at, 'America/New_York'), count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-06-10', 'America/New_York') AND ordered_at < toDateTime('2026-06-17', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["2026-06-10", "44"], ["2026-06-11", "35"], ["2026-06-12", "27"], ["2026-06-13", "28"], ["2026-06-14", "35"], ["2026-06-15", "30"], ["2026-06-16", "32"]]
  - id: b-spring25
    question: "How many orders used SPRING25 in April?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND voucher = 'SPRING25'
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["66"]]
  - id: b-nordics-revenue
    question: "How much revenue did the Nordics bring in last quarter?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country IN ('NO', 'SE')
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["10488.288799999998"]]
  - id: b-cancel-rate-payment-method
    question: "order cancellation rate by payment method, last month"
    sql: |
      SELECT payment_method, countIf(status = 'cancelled') / count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["apple_pay", "0.06896551724137931"], ["card", "0.06576402321083172"], ["klarna", "0.0945945945945946"], ["paypal", "0.06976744186046512"]]
  - id: b-buyers-march
    question: "How many different customers bought from us in March?"
    sql: |
      SELECT uniqExact(customer_id)
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-03-01', 'America/New_York') AND ordered_at < toDateTime('2026-04-01', 'America/New_York')
    rows: [["667"]]
  - id: b-may-vs-april
    question: "Espresso Roast revenue, May vs April"
    sql: |
      SELECT sumIf(total_cents * usd_rate, ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')) / 100,
        sumIf(total_cents * usd_rate, ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND product = 'Espresso Roast'
    rows: [["10690.199410000001", "8429.281486"]]
  - id: b-gold-revenue
    question: "revenue from gold tier customers year to date"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      JOIN (SELECT customer_id, acquisition_channel, loyalty_tier FROM subs.customers FINAL WHERE _peerdb_is_deleted = 0) AS c ON c.customer_id = o.customer_id
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND loyalty_tier = 'gold'
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["12411.807518000001"]]
  - id: b-signups-by-acquisition
    question: "Sign-ups by acquisition channel over the last 30 days"
    sql: |
      SELECT acquisition_channel, count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND created_at >= toDateTime('2026-05-18', 'America/New_York') AND created_at < toDateTime('2026-06-17', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["organic", "41"], ["paid_search", "44"], ["paid_social", "37"], ["podcast", "20"], ["referral", "18"]]
  - id: b-signups-france
    question: "how many new customers did we get in france last month"
    sql: |
      SELECT count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND country = 'FR'
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["25"]]
  - id: b-refunded-may
    question: "How much did we refund in May?"
    sql: |
      SELECT sum(amount_usd_cents) / 100
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
        AND refunded_at >= toDateTime('2026-05-01', 'America/New_York') AND refunded_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["1638.73"]]
  - id: b-refund-reason
    question: "What was the most common refund reason last quarter?"
    sql: |
      SELECT reason, count()
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
        AND refunded_at >= toDateTime('2026-02-01', 'America/New_York') AND refunded_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 1
    rows: [["damaged", "67"]]
  - id: b-average-refund-damaged
    question: "avg refund for damaged goods this year"
    sql: |
      SELECT avg(amount_usd_cents) / 100
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
        AND reason = 'damaged'
        AND refunded_at >= toDateTime('2026-02-01', 'America/New_York') AND refunded_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["21.269904761904762"]]
  - id: b-bulk-orders
    question: "Number of bulk orders in the US last month"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND bags >= 4 AND ship_country = 'US'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["96"]]
  - id: b-gift-box-december
    question: "How many Gift Box units did we sell in December?"
    sql: |
      SELECT sum(bags)
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND product = 'Gift Box'
        AND ordered_at >= toDateTime('2025-12-01', 'America/New_York') AND ordered_at < toDateTime('2026-01-01', 'America/New_York')
    rows: [["168"]]
  - id: b-germany-vs-uk
    question: "Germany vs UK: average order value in May"
    sql: |
      SELECT ship_country, sum(total_cents * usd_rate) / 100 / count()
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country IN ('DE', 'GB')
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["DE", "57.22577411675131"], ["GB", "69.08326749999999"]]
  - id: b-marketplace-share
    question: "What share of last month's revenue came from the marketplace?"
    sql: |
      SELECT sumIf(total_cents * usd_rate, channel = 'marketplace') / sum(total_cents * usd_rate)
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["0.1031829955267196"]]
  - id: b-date-range
    question: "Pull revenue from 4 May through 10 May for me"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-04', 'America/New_York') AND ordered_at < toDateTime('2026-05-11', 'America/New_York')
    rows: [["9805.595760000002"]]
  - id: b-top-customers
    question: "Who are our top 5 customers by revenue this year?"
    sql: |
      SELECT customer_id, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-02-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 5
    ordered: true
    rows: [["1646", "860.007447"], ["2248", "573.24"], ["170", "556.74"], ["459", "509.578004"], ["1334", "453.13856899999996"]]
  - id: b-apple-pay
    question: "apple pay orders last wk"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND payment_method = 'apple_pay'
        AND ordered_at >= toDateTime('2026-06-08', 'America/New_York') AND ordered_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["35"]]
  - id: b-follow-product
    after: ["Revenue in Germany last month"]
    question: "break that down by product"
    sql: |
      SELECT product, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country = 'DE'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["Colombia Huila", "1701.271495"], ["Decaf", "750.3670680000001"], ["Espresso Roast", "2074.3876999999998"], ["Ethiopia Guji", "2235.9039449999996"], ["Gift Box", "1309.6943199999998"], ["House Blend", "3201.8529729999996"]]
  - id: b-follow-february
    after: ["How many signups did we have in March?"]
    question: "and February?"
    sql: |
      SELECT count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-03-01', 'America/New_York')
    rows: [["150"]]
  - id: b-local-revenue
    question: "Last week's revenue in local currency"
    sql: |
      SELECT currency, sum(total_cents) / 100
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-06-08', 'America/New_York') AND ordered_at < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["EUR", "4425.7"], ["GBP", "1481.08"], ["NOK", "5743.5"], ["SEK", "1946.7"], ["USD", "3394.8"]]
  - id: b-margin
    question: "What's our gross margin on Decaf?"
    expect: decline
  - id: b-mrr-now
    question: "Where's MRR at right now?"
    sql: |
      SELECT sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
    rows: [["19913.3"]]
  - id: b-arr-by-tier
    question: "ARR by contract tier"
    sql: |
      SELECT tier, sum(mrr_usd_cents) * 12 / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
      GROUP BY 1
      ORDER BY 1
    rows: [["business", "86493"], ["enterprise", "83641.8"], ["team", "68824.8"]]
  - id: b-seats-kestrel
    question: "How many seats does Kestrel Air have?"
    sql: |
      SELECT sum(seats)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
        AND account = 'Kestrel Air'
    rows: [["119"]]
  - id: b-top-clients
    question: "Give me our five biggest clients by MRR"
    sql: |
      SELECT account, sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 5
    ordered: true
    rows: [["Yarrow Biotech", "1994.85"], ["Kestrel Air", "1844.5"], ["Ironbark Design", "1687.8"], ["Willow Dental", "1529.5"], ["Alder Labs", "1500"]]
  - id: b-mrr-end-march
    question: "US MRR at the end of March"
    sql: |
      SELECT sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-03-31'
        AND country = 'US'
    rows: [["12208.9"]]
  - id: b-enterprise-contracts
    question: "how many enterprise contracts do we have"
    sql: |
      SELECT uniqExact(account)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
        AND tier = 'enterprise'
    rows: [["6"]]
  - id: b-mrr-per-seat
    question: "MRR per seat by country, please"
    sql: |
      SELECT country, sum(mrr_usd_cents) / 100 / sum(seats)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
      GROUP BY 1
      ORDER BY 1
    rows: [["DE", "16.1860153256705"], ["GB", "14.01285046728972"], ["IT", "15.362569832402235"], ["NO", "15.1592"], ["US", "16.155020080321286"]]
  - id: b-billings-may
    question: "Total amount invoiced in May?"
    sql: |
      SELECT sum(amount_usd_cents) / 100
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status != 'void'
        AND issued_on >= '2026-05-01' AND issued_on < '2026-06-01'
    rows: [["23558.25"]]
  - id: b-unpaid-invoices
    question: "How many unpaid invoices are there?"
    sql: |
      SELECT count()
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status = 'open'
    rows: [["122"]]
  - id: b-owes-most
    question: "Which client owes us the most?"
    sql: |
      SELECT account, sum(amount_usd_cents) / 100
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status = 'open'
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 1
    rows: [["Kestrel Air", "4031.12"]]
  - id: b-harbor-billings
    question: "What did we bill Harbor Media last quarter?"
    sql: |
      SELECT sum(amount_usd_cents) / 100
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status != 'void' AND account = 'Harbor Media'
        AND issued_on >= '2026-02-01' AND issued_on < '2026-05-01'
    rows: [["1849.9"]]
  - id: b-invoices-by-status
    question: "invoice count by status for April"
    sql: |
      SELECT status, count()
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND issued_on >= '2026-04-01' AND issued_on < '2026-05-01'
      GROUP BY 1
      ORDER BY 1
    rows: [["open", "10"], ["paid", "68"], ["void", "2"]]
  - id: b-failed-last-week
    question: "How many payments failed last week?"
    sql: |
      SELECT count()
      FROM subs.payments FINAL
      WHERE status = 'failed'
        AND created_at >= toDateTime('2026-06-08', 'America/New_York') AND created_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["5"]]
  - id: b-decline-rate-gateway
    question: "Decline rate per gateway over the last 3 months"
    sql: |
      SELECT provider, countIf(status = 'failed') / count()
      FROM subs.payments FINAL
      WHERE created_at >= toDateTime('2026-03-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["adyen", "0.0847457627118644"], ["braintree", "0.15476190476190477"], ["stripe", "0.06769230769230769"]]
  - id: b-cash-collected
    question: "cash collected this month"
    sql: |
      SELECT currency, sum(amount_cents) / 100
      FROM subs.payments FINAL
      WHERE status = 'succeeded'
        AND created_at >= toDateTime('2026-06-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["EUR", "1032.79"], ["GBP", "990.54"], ["NOK", "4793.8"], ["SEK", "4572.3"], ["USD", "1285.8"]]
  - id: b-stripe-gbp
    question: "How much did we collect in GBP through Stripe in May?"
    sql: |
      SELECT sum(amount_cents) / 100
      FROM subs.payments FINAL
      WHERE status = 'succeeded' AND currency = 'GBP' AND provider = 'stripe'
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["701.95"]]
  - id: b-adyen-weekly
    question: "Weekly Adyen charges for the last 4 weeks, just the count"
    sql: |
      SELECT toMonday(created_at, 'America/New_York'), count()
      FROM subs.payments FINAL
      WHERE provider = 'adyen'
        AND created_at >= toDateTime('2026-05-18', 'America/New_York') AND created_at < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["2026-05-18", "21"], ["2026-05-25", "16"], ["2026-06-01", "16"], ["2026-06-08", "19"]]
  - id: b-new-subs-plan
    question: "New subscribers by plan last month"
    sql: |
      SELECT plan, count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND started_at >= toDateTime('2026-05-01', 'America/New_York') AND started_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["classic", "47"], ["connoisseur", "19"], ["family", "12"], ["taster", "37"]]
  - id: b-active-family
    question: "How many active subscriptions are on the family plan?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND status = 'active' AND plan = 'family'
    rows: [["163"]]
  - id: b-churn-reasons
    question: "Could I get last quarter's cancellations by churn reason?"
    sql: |
      SELECT cancel_reason, count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND cancelled_at >= toDateTime('2026-02-01', 'America/New_York') AND cancelled_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["competitor", "13"], ["moved", "22"], ["price", "50"], ["quality", "12"], ["too_much_coffee", "34"]]
  - id: b-on-hold
    question: "subscriptions on hold in Germany - how many?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND status = 'paused' AND country = 'DE'
    rows: [["28"]]
  - id: b-churn-monthly
    question: "Churned subscriptions per month, February through May"
    sql: |
      SELECT toStartOfMonth(cancelled_at, 'America/New_York'), count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND cancelled_at >= toDateTime('2026-02-01', 'America/New_York') AND cancelled_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["2026-02-01", "33"], ["2026-03-01", "50"], ["2026-04-01", "48"], ["2026-05-01", "38"]]
  - id: b-follow-braintree
    after: ["What was the payment failure rate last quarter?"]
    question: "just Braintree"
    sql: |
      SELECT countIf(status = 'failed') / count()
      FROM subs.payments FINAL
      WHERE provider = 'braintree'
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["0.125"]]
  - id: b-forecast-mrr
    question: "What will MRR be by Christmas?"
    expect: decline
  - id: b-emails-last-week
    question: "How many emails went out last week?"
    sql: |
      SELECT sum(sent)
      FROM subs.email_daily
      WHERE day >= 20260608 AND day < 20260615
    rows: [["11817"]]
  - id: b-newsletter-open-rate
    question: "newsletter open rate for May"
    sql: |
      SELECT sum(opened) / sum(sent)
      FROM subs.email_daily
      WHERE campaign = 'newsletter'
        AND day >= 20260501 AND day < 20260601
    rows: [["0.33434467424786346"]]
  - id: b-ctr-campaign
    question: "CTR by campaign this quarter"
    sql: |
      SELECT campaign, sum(clicked) / sum(sent)
      FROM subs.email_daily
      WHERE day >= 20260501 AND day < 20260618
      GROUP BY 1
      ORDER BY 1
    rows: [["newsletter", "0.057453249127982914"], ["onboarding", "0.10212596860719253"], ["winback", "0.029294844352027397"]]
  - id: b-winback-clicks
    question: "How many clicks did the win-back campaign get in April?"
    sql: |
      SELECT sum(clicked)
      FROM subs.email_daily
      WHERE campaign = 'winback'
        AND day >= 20260401 AND day < 20260501
    rows: [["307"]]
  - id: b-holiday-sends
    question: "Holiday campaign sends in November 2025"
    sql: |
      SELECT sum(sent)
      FROM subs.email_daily
      WHERE campaign = 'holiday'
        AND day >= 20251101 AND day < 20251201
    rows: [["69150"]]
  - id: b-opens-daily
    question: "Show me email opens day by day for last week"
    sql: |
      SELECT YYYYMMDDToDate(day), sum(opened)
      FROM subs.email_daily
      WHERE day >= 20260608 AND day < 20260615
      GROUP BY 1
      ORDER BY 1
    rows: [["2026-06-08", "580"], ["2026-06-09", "618"], ["2026-06-10", "542"], ["2026-06-11", "497"], ["2026-06-12", "565"], ["2026-06-13", "528"], ["2026-06-14", "614"]]
  - id: b-best-open-rate
    question: "Which campaign had the highest open rate last month?"
    sql: |
      SELECT campaign, sum(opened) / sum(sent)
      FROM subs.email_daily
      WHERE day >= 20260501 AND day < 20260601
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 1
    rows: [["onboarding", "0.6554934823091247"]]
  - id: b-onboarding-compare
    question: "Compare onboarding click rate in April with March"
    sql: |
      SELECT sumIf(clicked, day >= 20260401 AND day < 20260501) / sumIf(sent, day >= 20260401 AND day < 20260501),
        sumIf(clicked, day >= 20260301 AND day < 20260401) / sumIf(sent, day >= 20260301 AND day < 20260401)
      FROM subs.email_daily
      WHERE campaign = 'onboarding'
    rows: [["0.1099131476489967", "0.09036505086774387"]]
  - id: b-visitors-yesterday
    question: "How many people visited the website yesterday?"
    sql: |
      SELECT uniqExactMerge(visitors)
      FROM subs.traffic_daily
      WHERE day = '2026-06-16'
    rows: [["118"]]
  - id: b-pageviews-source
    question: "pageviews by traffic source, last 30 days"
    sql: |
      SELECT source, sum(page_views)
      FROM subs.traffic_daily
      WHERE day >= '2026-05-18' AND day < '2026-06-17'
      GROUP BY 1
      ORDER BY 1
    rows: [["direct", "4928"], ["google", "6288"], ["instagram", "2842"]]
  - id: b-instagram-visitors
    question: "Unique visitors from Instagram month to date"
    sql: |
      SELECT uniqExactMerge(visitors)
      FROM subs.traffic_daily
      WHERE source = 'instagram'
        AND day >= '2026-06-01' AND day < '2026-06-18'
    rows: [["415"]]
  - id: b-load-time
    question: "What was the average page load time last week?"
    sql: |
      SELECT avgMerge(load_ms)
      FROM subs.traffic_daily
      WHERE day >= '2026-06-08' AND day < '2026-06-15'
    rows: [["1126.5566448801742"]]
  - id: b-visitors-monthly
    question: "Website visitors by month for the last 3 months"
    sql: |
      SELECT toStartOfMonth(day), uniqExactMerge(visitors)
      FROM subs.traffic_daily
      WHERE day >= '2026-03-01' AND day < '2026-06-01'
      GROUP BY 1
      ORDER BY 1
    rows: [["2026-03-01", "2821"], ["2026-04-01", "2773"], ["2026-05-01", "2914"]]
  - id: b-peak-pageviews
    question: "Which day in May had the most page views?"
    sql: |
      SELECT day, sum(page_views)
      FROM subs.traffic_daily
      WHERE day >= '2026-05-01' AND day < '2026-06-01'
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 1
    rows: [["2026-05-21", "560"]]
  - id: b-mau
    question: "MAU for May?"
    sql: |
      SELECT uniqExact(user_id)
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-05-01', 'America/New_York') AND event_time < toDateTime('2026-06-01', 'America/New_York')
    rows: [["314"]]
  - id: b-users-platform
    question: "App users last week, iOS vs Android"
    sql: |
      SELECT toString(device.os), uniqExact(user_id)
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-06-08', 'America/New_York') AND event_time < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["android", "59"], ["ios", "121"]]
  - id: b-top-keywords
    question: "What were the top 2 search terms in the app last month?"
    sql: |
      SELECT properties['term'], count()
      FROM subs.app_events
      WHERE event_name = 'search'
        AND event_time >= toDateTime('2026-05-01', 'America/New_York') AND event_time < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 2
    ordered: true
    rows: [["arabica", "110"], ["grinder", "87"]]
  - id: b-iphone-checkouts
    question: "checkouts on iPhone this month"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_name = 'checkout' AND toString(device.os) = 'ios'
        AND event_time >= toDateTime('2026-06-01', 'America/New_York') AND event_time < toDateTime('2026-06-18', 'America/New_York')
    rows: [["57"]]
  - id: b-add-to-cart
    question: "How many add to cart events did we see in the last 7 days?"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_name = 'add_to_cart'
        AND event_time >= toDateTime('2026-06-10', 'America/New_York') AND event_time < toDateTime('2026-06-17', 'America/New_York')
    rows: [["57"]]
  - id: b-basket-views
    question: "Views of the basket screen in April"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_name = 'screen_view' AND properties['screen'] = 'basket'
        AND event_time >= toDateTime('2026-04-01', 'America/New_York') AND event_time < toDateTime('2026-05-01', 'America/New_York')
    rows: [["68"]]
  - id: b-follow-google
    after: ["Page views in April"]
    question: "what about Google only?"
    sql: |
      SELECT sum(page_views)
      FROM subs.traffic_daily
      WHERE source = 'google'
        AND day >= '2026-04-01' AND day < '2026-05-01'
    rows: [["6529"]]
  - id: b-engagement
    question: "What was our engagement rate in May?"
    expect: question_back
  - id: b-ad-spend
    question: "How much did we spend on Instagram ads last month?"
    expect: decline
  - id: b-tickets-yesterday
    question: "How many tickets came in yesterday?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-06-16', 'America/New_York') AND created_at < toDateTime('2026-06-17', 'America/New_York')
    rows: [["5"]]
  - id: b-tickets-topic
    question: "Ticket volume by category for last month"
    sql: |
      SELECT topic, count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["billing", "45"], ["delivery", "79"], ["login", "22"], ["quality", "29"]]
  - id: b-csat-agent
    question: "CSAT per agent, last quarter"
    sql: |
      SELECT agent, avg(rating)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["Amara", "3.5"], ["Bruno", "2.816326530612245"], ["Chen", "3.736111111111111"], ["Dagny", "3.3728813559322033"], ["Elif", "3.6619718309859155"]]
  - id: b-chat-response
    question: "What's our first response time on live chat this month?"
    sql: |
      SELECT avg(first_reply_minutes)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND contact_method = 'chat'
        AND created_at >= toDateTime('2026-06-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["79.4054054054054"]]
  - id: b-urgent-open
    question: "How many urgent tickets are still unresolved?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND priority = 'urgent' AND solved_at IS NULL
    rows: [["20"]]
  - id: b-escalated
    question: "tickets tagged escalated in May"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND has(tags, 'escalated')
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["46"]]
  - id: b-resolved-weekly
    question: "Resolved tickets per week for the past 4 weeks"
    sql: |
      SELECT toMonday(solved_at, 'America/New_York'), count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND solved_at >= toDateTime('2026-05-18', 'America/New_York') AND solved_at < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["2026-05-18", "37"], ["2026-05-25", "41"], ["2026-06-01", "38"], ["2026-06-08", "42"]]
  - id: b-dagny
    question: "What was Dagny's average rating in April?"
    sql: |
      SELECT avg(rating)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND agent = 'Dagny'
        AND created_at >= toDateTime('2026-04-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["3.2916666666666665"]]
  - id: b-phone-share
    question: "What percentage of tickets came in by phone last quarter?"
    sql: |
      SELECT countIf(contact_method = 'phone') / count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["0.16071428571428573"]]
  - id: b-login-tickets
    question: "any idea how many login tickets we've had this year?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND topic = 'login'
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["93"]]
  - id: b-stock-warehouse
    question: "Current inventory by warehouse"
    sql: |
      SELECT warehouse, sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        GROUP BY product, warehouse
      )
      GROUP BY 1
      ORDER BY 1
    rows: [["Hamburg", "1454"], ["Leeds", "1417"], ["Newark", "1327"]]
  - id: b-house-blend-hamburg
    question: "How much House Blend do we have in Hamburg?"
    sql: |
      SELECT sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        GROUP BY product, warehouse
      )
      WHERE product = 'House Blend' AND warehouse = 'Hamburg'
    rows: [["114"]]
  - id: b-lowest-stock-newark
    question: "Which product is lowest on stock in Newark?"
    sql: |
      SELECT product, sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        GROUP BY product, warehouse
      )
      WHERE warehouse = 'Newark'
      GROUP BY 1
      ORDER BY 2 LIMIT 1
    rows: [["Gift Box", "59"]]
  - id: b-stock-end-may
    question: "I need stock on hand by SKU as of May 31 for the month-end close"
    sql: |
      SELECT product, sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        WHERE changed_at < toDateTime('2026-06-01', 'America/New_York')
        GROUP BY product, warehouse
      )
      GROUP BY 1
      ORDER BY 1
    rows: [["Colombia Huila", "804"], ["Decaf", "291"], ["Espresso Roast", "955"], ["Ethiopia Guji", "896"], ["Gift Box", "235"], ["House Blend", "1003"]]
  - id: b-parcels-carrier
    question: "Parcels by courier last week"
    sql: |
      SELECT toString(carrier), count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND shipped_at >= toDateTime('2026-06-08', 'America/New_York') AND shipped_at < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["Bring", "8"], ["DHL", "89"], ["FedEx", "35"], ["UPS", "78"]]
  - id: b-shipping-spend
    question: "What did we spend on shipping in April?"
    sql: |
      SELECT sum(shipping_cost_usd_cents) / 100
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND shipped_at >= toDateTime('2026-04-01', 'America/New_York') AND shipped_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["6152.52"]]
  - id: b-fedex-cost
    question: "FedEx cost per parcel last month"
    sql: |
      SELECT avg(shipping_cost_usd_cents) / 100
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND toString(carrier) = 'FedEx'
        AND shipped_at >= toDateTime('2026-05-01', 'America/New_York') AND shipped_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["9.95312"]]
  - id: b-delivery-time-sweden
    question: "How long did delivery to Sweden take on average in May?"
    sql: |
      SELECT avg(dateDiff('second', shipped_at, delivered_at)) / 86400
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ship_country = 'SE'
        AND delivered_at >= toDateTime('2026-05-01', 'America/New_York') AND delivered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["4.055294141123882"]]
  - id: b-deliveries-this-week
    question: "deliveries this week so far"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND delivered_at >= toDateTime('2026-06-15', 'America/New_York') AND delivered_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["71"]]
  - id: b-processing
    question: "How many orders are sitting in processing right now?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND status = 'processing'
    rows: [["31"]]
  - id: b-order-status
    question: "Can you check the status of order SO-110901?"
    sql: |
      SELECT status
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND order_number = 'SO-110901'
    rows: [["shipped"]]
  - id: b-follow-priority
    after: ["Tickets by agent in April"]
    question: "now by priority instead"
    sql: |
      SELECT priority, count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-04-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["high", "22"], ["low", "33"], ["normal", "80"], ["urgent", "27"]]
  - id: b-follow-leeds
    after: ["How much stock is in Newark?"]
    question: "and Leeds?"
    sql: |
      SELECT sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        GROUP BY product, warehouse
      )
      WHERE warehouse = 'Leeds'
    rows: [["1417"]]
  - id: trap-b-failed-for-good
    question: "How many of May's charges ended up failing?"
    sql: |
      SELECT count()
      FROM subs.payments FINAL
      WHERE status = 'failed'
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["23"]]
  - id: trap-b-pending
    question: "How many payments are still pending?"
    sql: |
      SELECT count()
      FROM subs.payments FINAL
      WHERE status = 'pending'
    rows: [["0"]]
  - id: trap-b-alder-outstanding
    question: "What's outstanding for Alder Labs?"
    sql: |
      SELECT sum(amount_usd_cents) / 100
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status = 'open' AND account = 'Alder Labs'
    rows: [["1059.65"]]
  - id: trap-b-bronze-accounts
    question: "How many customer accounts are still on bronze?"
    sql: |
      SELECT count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND loyalty_tier = 'bronze'
    rows: [["2290"]]
  - id: trap-b-seats-last-quarter
    question: "Total seats last quarter"
    sql: |
      SELECT sum(seats)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-04-30'
    rows: [["1386"]]
  - id: trap-b-ended-contract
    question: "Enterprise MRR in the US this month"
    sql: |
      SELECT sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
        AND tier = 'enterprise' AND country = 'US'
    rows: [["3845.85"]]
  - id: trap-b-mrr-added
    question: "How much net MRR did we add in May?"
    sql: |
      SELECT (sumIf(mrr_usd_cents, snapshot_date = '2026-05-31') - sumIf(mrr_usd_cents, snapshot_date = '2026-04-30')) / 100
      FROM subs.contracts_daily
    rows: [["-307.15"]]
  - id: trap-b-still-stock
    question: "Gift Box inventory last week"
    sql: |
      SELECT sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        WHERE changed_at < toDateTime('2026-06-15', 'America/New_York')
        GROUP BY product, warehouse
      )
      WHERE product = 'Gift Box'
    rows: [["235"]]
  - id: trap-b-customers-level
    question: "How many customer accounts did we have in total at the end of March?"
    sql: |
      SELECT count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND created_at < toDateTime('2026-04-01', 'America/New_York')
    rows: [["2432"]]
  - id: trap-b-subs-level
    question: "How many subscriptions had started and not yet been cancelled as of the end of April?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND started_at < toDateTime('2026-05-01', 'America/New_York')
        AND (cancelled_at IS NULL OR cancelled_at >= toDateTime('2026-05-01', 'America/New_York'))
    rows: [["1152"]]
  - id: trap-b-backlog-then
    question: "How many tickets were still open at the end of May?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at < toDateTime('2026-06-01', 'America/New_York')
        AND (solved_at IS NULL OR solved_at >= toDateTime('2026-06-01', 'America/New_York'))
    rows: [["95"]]
  - id: trap-b-average-daily-visitors
    question: "Average daily visitors last week"
    sql: |
      SELECT avg(n) FROM (
      SELECT day, uniqExactMerge(visitors) AS n
      FROM subs.traffic_daily
      WHERE day >= '2026-06-08' AND day < '2026-06-15'
      GROUP BY day
      )
    rows: [["129.57142857142858"]]
  - id: trap-b-either-tag
    question: "How many tickets last quarter were tagged vip or escalated?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND hasAny(tags, ['vip', 'escalated'])
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["185"]]
  - id: trap-b-both-tags
    question: "Tickets tagged both bug and repeat this year"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND hasAll(tags, ['bug', 'repeat'])
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["40"]]
  - id: trap-b-not-tag
    question: "CSAT in May excluding vip tickets"
    sql: |
      SELECT avg(rating)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND NOT has(tags, 'vip')
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["3.3908045977011496"]]
  - id: trap-b-sterling-revenue
    question: "What was UK revenue in May, in pounds?"
    sql: |
      SELECT sum(total_cents) / 100
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country = 'GB'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["7122.56"]]
  - id: trap-b-total-collected
    question: "Total collections through Adyen last quarter"
    sql: |
      SELECT currency, sum(amount_cents) / 100
      FROM subs.payments FINAL
      WHERE status = 'succeeded' AND provider = 'adyen'
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 1
    rows: [["EUR", "1870.21"], ["GBP", "1683.36"], ["NOK", "7941.4"], ["SEK", "5637.7"], ["USD", "3222.13"]]
  - id: trap-b-yen
    question: "What was last month's revenue in yen?"
    expect: decline
  - id: trap-b-month-vs-month
    question: "Emails sent this month vs last month"
    sql: |
      SELECT sumIf(sent, day >= 20260601 AND day < 20260618), sumIf(sent, day >= 20260501 AND day < 20260518)
      FROM subs.email_daily
    rows: [["29576", "32162"]]
  - id: trap-b-june-vs-last-june
    question: "How do page views this month compare with the same month last year?"
    sql: |
      SELECT sumIf(page_views, day >= '2026-06-01' AND day < '2026-06-18'),
        sumIf(page_views, day >= '2025-06-01' AND day < '2025-06-18')
      FROM subs.traffic_daily
    rows: [["7785", "4353"]]
  - id: trap-b-slowest-week
    question: "Which week in May had the fewest orders?"
    sql: |
      SELECT toMonday(ordered_at, 'America/New_York'), count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-05-04', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 2 LIMIT 1
    rows: [["2026-05-04", "195"]]
  - id: trap-b-lowest-month
    question: "Which month this year had the lowest number of emails sent?"
    sql: |
      SELECT toStartOfMonth(YYYYMMDDToDate(day)), sum(sent)
      FROM subs.email_daily
      WHERE day >= 20260201 AND day < 20260601
      GROUP BY 1
      ORDER BY 2 LIMIT 1
    rows: [["2026-02-01", "50299"]]
  - id: trap-b-fewest-refunds
    question: "Which market had the fewest refunds last week?"
    sql: |
      SELECT country, countIf(refunded_at >= toDateTime('2026-06-08', 'America/New_York') AND refunded_at < toDateTime('2026-06-15', 'America/New_York'))
      FROM subs.refunds FINAL
      WHERE is_deleted = 0
      GROUP BY 1
      ORDER BY 2 LIMIT 1
    rows: [["SE", "0"]]
  - id: trap-b-least-used-method
    question: "Least used payment method for orders last week?"
    sql: |
      SELECT payment_method, countIf(ordered_at >= toDateTime('2026-06-08', 'America/New_York') AND ordered_at < toDateTime('2026-06-15', 'America/New_York'))
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
      GROUP BY 1
      ORDER BY 2 LIMIT 1
    rows: [["klarna", "0"]]
  - id: trap-b-top-voucher
    question: "Which promo code was on the most orders in March?"
    sql: |
      SELECT voucher, count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND voucher IS NOT NULL
        AND ordered_at >= toDateTime('2026-03-01', 'America/New_York') AND ordered_at < toDateTime('2026-04-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 1
    rows: [["WELCOME10", "116"]]
  - id: trap-b-busiest-screen
    question: "Which app screen had the most events last month?"
    sql: |
      SELECT properties['screen'], count()
      FROM subs.app_events
      WHERE properties['screen'] != ''
        AND event_time >= toDateTime('2026-05-01', 'America/New_York') AND event_time < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 1
    rows: [["home", "232"]]
  - id: trap-b-not-voucher
    question: "How many orders in May didn't use WELCOME10?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND (voucher IS NULL OR voucher != 'WELCOME10')
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["864"]]
  - id: trap-b-bring-us
    question: "How much revenue did Decaf bring us in April?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND product = 'Decaf'
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["2656.01992"]]
  - id: trap-b-it-and-no
    question: "orders from IT and NO last month"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ship_country IN ('IT', 'NO')
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["142"]]
  - id: trap-b-business-team
    question: "The sales team is asking: what's total MRR across the whole business?"
    sql: |
      SELECT sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
    rows: [["19913.3"]]
  - id: trap-b-moved
    question: "How many subscribers cancelled last quarter because they moved?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND cancel_reason = 'moved'
        AND cancelled_at >= toDateTime('2026-02-01', 'America/New_York') AND cancelled_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["22"]]
  - id: trap-b-pronoun-them
    after: ["How many orders came from France in April?"]
    question: "how many of them were cancelled?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND status = 'cancelled' AND ship_country = 'FR'
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["1"]]
  - id: trap-b-pronoun-it
    after: ["Average order value on the web channel in May"]
    question: "What was it the month before?"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100 / count()
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND channel = 'web'
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["54.586214721311485"]]
  - id: trap-b-pronoun-nothing
    question: "How many seats do they have?"
    expect: question_back
  - id: trap-b-orders-arrived
    question: "How many orders were delivered last week?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND delivered_at >= toDateTime('2026-06-08', 'America/New_York') AND delivered_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["213"]]
  - id: trap-b-bags-shipped
    question: "How many bags did we ship on Monday?"
    sql: |
      SELECT sum(bags)
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND shipped_at >= toDateTime('2026-06-15', 'America/New_York') AND shipped_at < toDateTime('2026-06-16', 'America/New_York')
    rows: [["68"]]
  - id: trap-b-bruno-closed
    question: "How many tickets did Bruno close in May?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND agent = 'Bruno'
        AND solved_at >= toDateTime('2026-05-01', 'America/New_York') AND solved_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["38"]]
  - id: trap-b-cohort
    question: "Of the subscriptions started in February, how many have since cancelled?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND status = 'cancelled'
        AND started_at >= toDateTime('2026-02-01', 'America/New_York') AND started_at < toDateTime('2026-03-01', 'America/New_York')
    rows: [["30"]]
  - id: trap-b-invoices-paid-when
    question: "How many invoices had their payment arrive last week, whenever they were issued?"
    expect: decline
  - id: trap-b-best-reply
    question: "Who had the best first reply time last month?"
    sql: |
      SELECT agent, avg(first_reply_minutes)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 2 LIMIT 1
    rows: [["Dagny", "34.93939393939394"]]
  - id: trap-b-worst-carrier
    question: "Worst carrier for transit time last quarter?"
    sql: |
      SELECT toString(carrier), avg(dateDiff('second', shipped_at, delivered_at)) / 86400
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND delivered_at >= toDateTime('2026-02-01', 'America/New_York') AND delivered_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 1
    rows: [["Bring", "4.454986951521586"]]
  - id: trap-b-q4
    question: "Revenue in Q4 of last fiscal year"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2025-11-01', 'America/New_York') AND ordered_at < toDateTime('2026-02-01', 'America/New_York')
    rows: [["115903.12604900003"]]
  - id: trap-b-calendar-year
    question: "Signups so far this calendar year"
    sql: |
      SELECT count()
      FROM subs.customers FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND created_at >= toDateTime('2026-01-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["895"]]
  - id: trap-b-utc-day
    question: "How many app events on June 9, UTC?"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-06-09', 'UTC') AND event_time < toDateTime('2026-06-10', 'UTC')
    rows: [["48"]]
  - id: trap-b-berlin-asker
    question: "How many orders did we take yesterday?"
    timezone: Europe/Berlin
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND ordered_at >= toDateTime('2026-06-16', 'Europe/Berlin') AND ordered_at < toDateTime('2026-06-17', 'Europe/Berlin')
    rows: [["26"]]
  - id: trap-b-outside
    question: "Revenue outside the US and UK last month, not counting gift boxes"
    sql: |
      SELECT sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ship_country NOT IN ('US', 'GB') AND product != 'Gift Box'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["22597.392117"]]
  - id: trap-b-more-than
    question: "Orders of more than 4 bags in May"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND bags > 4
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["138"]]
  - id: trap-b-weekends
    question: "How many orders were placed on weekends in April?"
    sql: |
      SELECT count()
      FROM subs.orders FINAL
      WHERE _peerdb_is_deleted = 0 AND NOT is_test
        AND toDayOfWeek(toDate(ordered_at, 'America/New_York')) >= 6
        AND ordered_at >= toDateTime('2026-04-01', 'America/New_York') AND ordered_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["237"]]
  - id: trap-b-second
    question: "Which country was second by revenue in May?"
    sql: |
      SELECT ship_country, sum(total_cents * usd_rate) / 100
      FROM subs.orders AS o FINAL
      JOIN subs.fx_rates AS fx ON fx.currency = o.currency AND fx.month = toStartOfMonth(o.ordered_at, 'UTC')
      WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status != 'cancelled'
        AND ordered_at >= toDateTime('2026-05-01', 'America/New_York') AND ordered_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY 1
      ORDER BY 2 DESC LIMIT 1 OFFSET 1
    rows: [["DE", "11273.477501000008"]]
  - id: trap-b-users-not-searches
    question: "How many users searched for grinder last month?"
    sql: |
      SELECT uniqExact(user_id)
      FROM subs.app_events
      WHERE event_name = 'search' AND properties['term'] = 'grinder'
        AND event_time >= toDateTime('2026-05-01', 'America/New_York') AND event_time < toDateTime('2026-06-01', 'America/New_York')
    rows: [["62"]]
