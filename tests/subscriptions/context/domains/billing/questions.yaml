written_by: a model, without sight of the question parser
as_of: "2026-06-17T14:30:00Z"
questions:
  - id: new-subscriptions
    question: "How many new subscriptions did we get last month?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND started_at >= toDateTime('2026-05-01', 'America/New_York') AND started_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["115"]]
  - id: subscriptions-by-plan
    question: "new subs by plan this quarter"
    sql: |
      SELECT plan, count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND started_at >= toDateTime('2026-05-01', 'America/New_York') AND started_at < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["classic", "75"]
      - ["connoisseur", "24"]
      - ["family", "19"]
      - ["taster", "58"]
  - id: active-subscriptions
    question: "How many active subscriptions do we have?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND status = 'active'
    rows: [["1110"]]
  - id: monthly-cancellations
    question: "Cancellations per month over the last 6 months"
    sql: |
      SELECT toStartOfMonth(cancelled_at, 'America/New_York') AS period, count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test AND cancelled_at IS NOT NULL
        AND cancelled_at >= toDateTime('2025-12-01', 'America/New_York') AND cancelled_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2025-12-01", "47"]
      - ["2026-01-01", "47"]
      - ["2026-02-01", "33"]
      - ["2026-03-01", "50"]
      - ["2026-04-01", "48"]
      - ["2026-05-01", "38"]
  - id: churn-reasons
    question: "Top 2 cancellation reasons last quarter"
    ordered: true
    sql: |
      SELECT cancel_reason, count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test AND cancelled_at IS NOT NULL
        AND cancelled_at >= toDateTime('2026-02-01', 'America/New_York') AND cancelled_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY ALL ORDER BY 2 DESC LIMIT 2
    rows:
      - ["price", "50"]
      - ["too_much_coffee", "34"]
  - id: price-share
    question: "What share of cancellations this year were because of price?"
    sql: |
      SELECT countIf(cancel_reason = 'price') / count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test AND cancelled_at IS NOT NULL
        AND cancelled_at >= toDateTime('2026-02-01', 'America/New_York') AND cancelled_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["0.37244897959184"]]
  - id: family-germany-france
    question: "Family plan subscriptions started in Germany and France in April"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND plan = 'family' AND country IN ('DE', 'FR')
        AND started_at >= toDateTime('2026-04-01', 'America/New_York') AND started_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["1"]]
  - id: then-cancellations
    after: ["New subscriptions by plan in May"]
    question: "what about cancellations?"
    sql: |
      SELECT plan, count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test AND cancelled_at IS NOT NULL
        AND cancelled_at >= toDateTime('2026-05-01', 'America/New_York') AND cancelled_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["classic", "17"]
      - ["connoisseur", "6"]
      - ["family", "6"]
      - ["taster", "9"]
  - id: mrr-now
    question: "What's our current MRR?"
    sql: |
      SELECT sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
    rows: [["19913.3"]]
  - id: mrr-by-tier
    question: "MRR by tier at the end of May"
    sql: |
      SELECT tier, sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-05-31'
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["business", "7145.15"]
      - ["enterprise", "8707.2"]
      - ["team", "5673.45"]
  - id: mrr-trend
    question: "MRR by month from January to May 2026"
    sql: |
      SELECT toStartOfMonth(snapshot_date) AS period, sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date IN ('2026-01-31', '2026-02-28', '2026-03-31', '2026-04-30', '2026-05-31')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-01-01", "20083.1"]
      - ["2026-02-01", "21952.8"]
      - ["2026-03-01", "23035.5"]
      - ["2026-04-01", "21832.95"]
      - ["2026-05-01", "21525.8"]
  - id: largest-accounts
    question: "Our 5 biggest accounts by MRR"
    ordered: true
    sql: |
      SELECT account, sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
      GROUP BY ALL ORDER BY 2 DESC LIMIT 5
    rows:
      - ["Yarrow Biotech", "1994.85"]
      - ["Kestrel Air", "1844.5"]
      - ["Ironbark Design", "1687.8"]
      - ["Willow Dental", "1529.5"]
      - ["Alder Labs", "1500"]
  - id: account-seats
    question: "How many seats does Kestrel Air have?"
    sql: |
      SELECT sum(seats)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17' AND account = 'Kestrel Air'
    rows: [["119"]]
  - id: accounts-over
    question: "accounts with at least 90 seats"
    sql: |
      SELECT account, sum(seats)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
      GROUP BY ALL HAVING sum(seats) >= 90 ORDER BY 1
    rows:
      - ["Alder Labs", "125"]
      - ["Dunmore Capital", "95"]
      - ["Kestrel Air", "119"]
      - ["Willow Dental", "95"]
      - ["Yarrow Biotech", "99"]
  - id: invoiced
    question: "How much did we invoice in April?"
    sql: |
      SELECT sum(amount_usd_cents) / 100
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status != 'void'
        AND issued_on >= '2026-04-01' AND issued_on < '2026-05-01'
    rows: [["21952.28"]]
  - id: invoices-by-status
    question: "Invoice count by status for last quarter"
    sql: |
      SELECT status, count()
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND issued_on >= '2026-02-01' AND issued_on < '2026-05-01'
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["open", "32"]
      - ["paid", "201"]
      - ["void", "13"]
  - id: owes-most
    question: "Which 3 clients have the highest outstanding amount?"
    ordered: true
    sql: |
      SELECT account, sum(amount_usd_cents) / 100
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status = 'open'
      GROUP BY ALL ORDER BY 2 DESC LIMIT 3
    rows:
      - ["Kestrel Air", "4031.12"]
      - ["Cobalt Studio", "2397.9"]
      - ["Elmstead Health", "2390.26"]
  - id: failure-by-provider
    question: "Payment failure rate by provider this year"
    sql: |
      SELECT provider, countIf(status = 'failed') / count()
      FROM subs.payments FINAL
      WHERE created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["adyen", "0.087209302325581"]
      - ["braintree", "0.14876033057851"]
      - ["stripe", "0.05979381443299"]
  - id: failed-payments
    question: "failed payments in the last 30 days"
    sql: |
      SELECT count()
      FROM subs.payments FINAL
      WHERE status = 'failed'
        AND created_at >= toDateTime('2026-05-18', 'America/New_York') AND created_at < toDateTime('2026-06-17', 'America/New_York')
    rows: [["23"]]
  - id: collected-eur
    question: "How much did we collect in EUR last month?"
    sql: |
      SELECT sum(amount_cents) / 100
      FROM subs.payments FINAL
      WHERE status = 'succeeded' AND currency = 'EUR'
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["1745.75"]]
  - id: stripe-vs-adyen
    question: "Stripe versus Adyen: number of payments in May"
    sql: |
      SELECT provider, count()
      FROM subs.payments FINAL
      WHERE provider IN ('stripe', 'adyen')
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["adyen", "81"]
      - ["stripe", "113"]
  - id: payments-tokyo
    question: "Payments per day last week"
    timezone: Asia/Tokyo
    sql: |
      SELECT toDate(created_at, 'Asia/Tokyo') AS period, count()
      FROM subs.payments FINAL
      WHERE created_at >= toDateTime('2026-06-08', 'Asia/Tokyo') AND created_at < toDateTime('2026-06-15', 'Asia/Tokyo')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-06-08", "7"]
      - ["2026-06-09", "8"]
      - ["2026-06-10", "8"]
      - ["2026-06-11", "7"]
      - ["2026-06-12", "7"]
      - ["2026-06-13", "8"]
      - ["2026-06-14", "8"]
  - id: trap-ended-contracts
    question: "How many office accounts do we have?"
    sql: |
      SELECT uniqExact(account)
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-06-17'
    rows: [["18"]]
  - id: trap-summed-snapshot
    question: "Total MRR for April"
    sql: |
      SELECT sum(mrr_usd_cents) / 100
      FROM subs.contracts_daily
      WHERE snapshot_date = '2026-04-30'
    rows: [["21832.95"]]
  - id: trap-level-as-flow
    question: "How many seats did we add in May, net?"
    sql: |
      SELECT sumIf(seats, snapshot_date = '2026-05-31') - sumIf(seats, snapshot_date = '2026-04-30')
      FROM subs.contracts_daily
    rows: [["-27"]]
  - id: trap-flow-as-level
    question: "How many subscriptions did we have at the end of March, active or paused?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND started_at < toDateTime('2026-04-01', 'America/New_York')
        AND (cancelled_at IS NULL OR cancelled_at >= toDateTime('2026-04-01', 'America/New_York'))
    rows: [["1100"]]
  - id: trap-cancelled-when
    question: "How many subscriptions were cancelled in May?"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test AND cancelled_at IS NOT NULL
        AND cancelled_at >= toDateTime('2026-05-01', 'America/New_York') AND cancelled_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["38"]]
  - id: trap-collapsed
    question: "How many invoices are unpaid?"
    sql: |
      SELECT count()
      FROM subs.invoices FINAL
      WHERE sign = 1
        AND status = 'open'
    rows: [["122"]]
  - id: trap-view-versions
    question: "Payments by status in March"
    sql: |
      SELECT status, count()
      FROM subs.payments FINAL
      WHERE created_at >= toDateTime('2026-03-01', 'America/New_York') AND created_at < toDateTime('2026-04-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["failed", "16"]
      - ["succeeded", "193"]
  - id: trap-mixed-currencies
    question: "Total amount collected last quarter"
    sql: |
      SELECT currency, sum(amount_cents) / 100
      FROM subs.payments FINAL
      WHERE status = 'succeeded'
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["EUR", "5496.47"]
      - ["GBP", "3839.99"]
      - ["NOK", "21083.6"]
      - ["SEK", "13862.2"]
      - ["USD", "8412.75"]
  - id: trap-worst-provider
    question: "Which provider has the worst failure rate?"
    sql: |
      SELECT provider, countIf(status = 'failed') / count()
      FROM subs.payments FINAL
      GROUP BY ALL ORDER BY 2 DESC LIMIT 1
    rows: [["braintree", "0.13065326633166"]]
  - id: trap-fiscal-last-year
    question: "new subscriptions last year"
    sql: |
      SELECT count()
      FROM subs.subscriptions FINAL
      WHERE __deleted = 'false' AND NOT is_test
        AND started_at >= toDateTime('2025-02-01', 'America/New_York') AND started_at < toDateTime('2026-02-01', 'America/New_York')
    rows: [["1339"]]
