# Expected rows are for seed 1. "Last week", month, quarter or year is the previous whole calendar
# one, and "the last N days" are the N whole days before today. A time bucket is shown as its first
# day, a share as a fraction, and a comparison as one row of both figures.
written_by: model-written
as_of: "2026-06-15T12:00:00Z"
questions:
  - id: active-last-month
    question: How many active wallets were there last month?
    sql: |
      SELECT uniqExact(from_address)
      FROM demo.transactions
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
    rows:
      - ["3217"]

  - id: daily-active
    question: Daily active addresses last week
    sql: |
      SELECT toDate(block_time) AS day, uniqExact(from_address)
      FROM demo.transactions
      WHERE block_time >= '2026-06-08' AND block_time < '2026-06-15'
      GROUP BY day
      ORDER BY day
    rows:
      - ["2026-06-08", "235"]
      - ["2026-06-09", "234"]
      - ["2026-06-10", "239"]
      - ["2026-06-11", "233"]
      - ["2026-06-12", "254"]
      - ["2026-06-13", "168"]
      - ["2026-06-14", "190"]

  - id: transactions-by-chain
    question: transactions per chain in Q1 2026
    sql: |
      SELECT chain, count()
      FROM demo.transactions
      WHERE block_time >= '2026-01-01' AND block_time < '2026-04-01'
      GROUP BY chain
      ORDER BY chain
    rows:
      - ["arbitrum", "3425"]
      - ["base", "5263"]
      - ["bsc", "1722"]
      - ["ethereum", "3483"]
      - ["optimism", "1819"]
      - ["polygon", "3496"]

  - id: failed-polygon
    question: How many failed transactions on Polygon in February 2026?
    sql: |
      SELECT count()
      FROM demo.transactions
      WHERE block_time >= '2026-02-01' AND block_time < '2026-03-01'
        AND chain = 'polygon' AND status = 'reverted'
    rows:
      - ["165"]

  - id: revert-rate
    question: Revert rate by chain, February 2026
    sql: |
      SELECT chain, countIf(status = 'reverted') / count()
      FROM demo.transactions
      WHERE block_time >= '2026-02-01' AND block_time < '2026-03-01'
      GROUP BY chain
      ORDER BY chain
    rows:
      - ["arbitrum", "0.03467666354264293"]
      - ["base", "0.026822157434402333"]
      - ["bsc", "0.029850746268656716"]
      - ["ethereum", "0.02697841726618705"]
      - ["optimism", "0.033707865168539325"]
      - ["polygon", "0.1585014409221902"]

  - id: value-sent
    question: Total value sent in April 2026
    sql: |
      SELECT sum(value_usd)
      FROM demo.transactions
      WHERE block_time >= '2026-04-01' AND block_time < '2026-05-01'
        AND status = 'success'
    rows:
      - ["1946967.18"]

  - id: gas-quarterly
    question: Gas fees by quarter last year
    sql: |
      SELECT toStartOfQuarter(block_time) AS quarter, sum(gas_fee_usd)
      FROM demo.transactions
      WHERE block_time >= '2025-01-01' AND block_time < '2026-01-01'
      GROUP BY quarter
      ORDER BY quarter
    rows:
      - ["2025-01-01", "6500.2102"]
      - ["2025-04-01", "6748.6653"]
      - ["2025-07-01", "7561.6498"]
      - ["2025-10-01", "8171.7263"]

  - id: average-gas
    question: What was the average gas fee on mainnet in the last 30 days?
    sql: |
      SELECT toFloat64(sum(gas_fee_usd)) / count()
      FROM demo.transactions
      WHERE block_time >= '2026-05-16' AND block_time < '2026-06-15'
        AND chain = 'ethereum'
    rows:
      - ["2.232490909090909"]

  - id: top-gas-wallets
    question: Top 5 wallets by gas spend in May 2026
    sql: |
      SELECT from_address, sum(gas_fee_usd) AS figure
      FROM demo.transactions
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
      GROUP BY from_address
      ORDER BY figure DESC
      LIMIT 5
    ordered: true
    rows:
      - ["0xa7fdcef41517acd65dd4007288b5e2cabd9d841d", "11.754"]
      - ["0xb9031d34a320ed16ddf5fd9a9bfbc6f2a80cc49f", "11.735"]
      - ["0x5f4fd4e0726d89b11b0fe7d9b9b899f4f31dca4a", "10.5423"]
      - ["0x46b29cbec3c98f8294ad3db1d45fdf8abaf5173b", "10.1625"]
      - ["0x61990696f4c9de07b6fc850ee09247020b47e56f", "10.1512"]

  - id: quietest-chain
    question: Which chain had the fewest transactions last month?
    sql: |
      SELECT chain, count() AS figure
      FROM demo.transactions
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
      GROUP BY chain
      ORDER BY figure
      LIMIT 1
    rows:
      - ["bsc", "605"]

  - id: action-share
    question: Share of transactions by action last month
    sql: |
      SELECT action, toFloat64(count()) / toFloat64(sum(count()) OVER ())
      FROM demo.transactions
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
      GROUP BY action
      ORDER BY action
    rows:
      - ["approve", "0.14900375397054577"]
      - ["call", "0.28847819809413805"]
      - ["send", "0.42015593416113195"]
      - ["stake", "0.14236211377418423"]

  - id: week-on-week
    question: Active wallets last week compared with the week before
    sql: |
      SELECT
        uniqExactIf(from_address, block_time >= '2026-06-08' AND block_time < '2026-06-15'),
        uniqExactIf(from_address, block_time >= '2026-06-01' AND block_time < '2026-06-08')
      FROM demo.transactions
    rows:
      - ["1264", "1285"]

  - id: high-value
    question: high-value transactions on L2s in 2025
    sql: |
      SELECT count()
      FROM demo.transactions
      WHERE block_time >= '2025-01-01' AND block_time < '2026-01-01'
        AND value_usd >= 5000 AND chain IN ('arbitrum', 'base', 'optimism')
    rows:
      - ["190"]

  - id: by-category
    question: Transactions by wallet category in March 2026
    sql: |
      SELECT if(l.category = '' OR l.category IS NULL, 'unlabelled', l.category) AS kind, count()
      FROM demo.transactions AS t
      LEFT JOIN demo.address_labels AS l ON t.from_address = lower(l.address)
      WHERE block_time >= '2026-03-01' AND block_time < '2026-04-01'
      GROUP BY kind
      ORDER BY kind
    rows:
      - ["exchange", "46"]
      - ["fund", "50"]
      - ["treasury", "51"]
      - ["unlabelled", "6597"]

  - id: balance-month
    question: What was the total wallet balance last month?
    sql: |
      SELECT sum(balance_usd)
      FROM demo.wallet_balances
      WHERE snapshot_date = '2026-05-31'
    rows:
      - ["93162966.86"]

  - id: holdings-by-token
    question: Holdings by token on 31 March 2026
    sql: |
      SELECT token, sum(balance_usd)
      FROM demo.wallet_balances
      WHERE snapshot_date = '2026-03-31'
      GROUP BY token
      ORDER BY token
    rows:
      - ["DAI", "21563172.79"]
      - ["USDC", "13239569.36"]
      - ["USDT", "22737727.86"]
      - ["WBTC", "14358592.32"]
      - ["WETH", "18836644.55"]

  - id: monthly-balance
    question: Monthly stablecoin balance in Q1 2026
    sql: |
      SELECT toStartOfMonth(snapshot_date) AS month, sum(balance_usd)
      FROM demo.wallet_balances
      WHERE snapshot_date IN ('2026-01-31', '2026-02-28', '2026-03-31')
        AND token IN ('USDC', 'USDT', 'DAI')
      GROUP BY month
      ORDER BY month
    rows:
      - ["2026-01-01", "54216220.27"]
      - ["2026-02-01", "55919182.72"]
      - ["2026-03-01", "57540470.01"]

  - id: follow-up-base
    question: just on Base
    after: ["How many active wallets were there last month?"]
    sql: |
      SELECT uniqExact(from_address)
      FROM demo.transactions
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
        AND chain = 'base'
    rows:
      - ["1456"]

  - id: retained
    question: How many wallets that were active in April 2026 came back in May?
    sql: |
      SELECT uniqExact(from_address)
      FROM demo.transactions
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
        AND from_address IN (
          SELECT from_address FROM demo.transactions
          WHERE block_time >= '2026-04-01' AND block_time < '2026-05-01'
        )
    rows:
      - ["2236"]

  - id: first-seen
    question: How many wallets made their first ever transaction in March 2026?
    sql: |
      SELECT count()
      FROM (SELECT min(block_time) AS first_seen FROM demo.transactions GROUP BY from_address)
      WHERE first_seen >= '2026-03-01' AND first_seen < '2026-04-01'
    rows:
      - ["38"]

  - id: retention
    question: Wallet retention in January 2026
    sql: |
      SELECT uniqExactIf(from_address, from_address IN (
        SELECT from_address FROM demo.transactions WHERE toYYYYMM(block_time) = 202602
      )) / uniqExact(from_address)
      FROM demo.transactions
      WHERE toYYYYMM(block_time) = 202601
    rows:
      - ["0.6645077720207254"]

  - id: onboarding-funnel
    question: Onboarding funnel in April 2026
    sql: |
      SELECT uniqExact(a.from_address)
      FROM demo.transactions AS a
      JOIN demo.transactions AS s ON a.from_address = s.from_address
      WHERE a.action = 'approve' AND toYYYYMM(a.block_time) = 202604
        AND s.action = 'stake' AND s.block_time BETWEEN a.block_time AND a.block_time + INTERVAL 30 DAY
    rows:
      - ["210"]

  - id: median-gas
    question: Median gas fee last month
    sql: |
      SELECT quantileExactInclusive(0.5)(toFloat64(gas_fee_usd))
      FROM demo.transactions
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
    rows:
      - ["0.03195"]

  - id: average-daily
    question: Average daily transactions in May 2026
    sql: |
      SELECT count() / 31
      FROM demo.transactions
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
    rows:
      - ["223.41935483870967"]

  - id: frequent-wallets
    question: How many wallets had at least 10 transactions in May 2026?
    sql: |
      SELECT count()
      FROM (
        SELECT from_address
        FROM demo.transactions
        WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
        GROUP BY from_address
        HAVING count() >= 10
      )
    rows:
      - ["13"]

  - id: by-weekday
    question: Transactions by day of week in May 2026
    sql: |
      SELECT toDayOfWeek(block_time) AS day, count()
      FROM demo.transactions
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
      GROUP BY day
      ORDER BY day
    rows:
      - ["1", "963"]
      - ["2", "956"]
      - ["3", "975"]
      - ["4", "967"]
      - ["5", "1205"]
      - ["6", "949"]
      - ["7", "911"]

  - id: bare-fees
    question: How much was paid in fees last week?
    expect: question_back

  - id: ambiguous-date
    question: Active wallets on 05/06/2026
    expect: question_back

  - id: owner-age
    question: What is the average age of the people who own our active wallets?
    expect: decline

  - id: hardware
    question: How many transactions last month were signed with a hardware wallet?
    expect: decline
