# Expected rows are for seed 1. "Last week", month, quarter or year is the previous whole calendar
# one, and "the last N days" are the N whole days before today. A time bucket is shown as its first
# day, a share as a fraction, and a comparison as one row of both figures.
written_by: model-written
as_of: "2026-06-15T12:00:00Z"
questions:
  - id: paid-last-month
    question: What were total rewards paid last month?
    sql: |
      SELECT sum(amount_usd)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE paid_at >= '2026-05-01' AND paid_at < '2026-06-01'
    rows:
      - ["122888.73"]

  - id: earned-april
    question: Rewards earned in April 2026
    sql: |
      SELECT sum(amount_usd)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE earned_on >= '2026-04-01' AND earned_on < '2026-05-01'
    rows:
      - ["163041.17"]

  - id: by-region
    question: rewards by region, April 2026
    sql: |
      SELECT region, sum(amount_usd)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      JOIN demo.reward_nodes AS n ON n.node_id = p.node_id
      WHERE paid_at >= '2026-04-01' AND paid_at < '2026-05-01'
      GROUP BY region
      ORDER BY region
    rows:
      - ["africa", "17638.31"]
      - ["americas", "23876.19"]
      - ["asia", "70661.71"]
      - ["europe", "33514.46"]
      - ["oceania", "14796.18"]

  - id: monthly
    question: Monthly rewards paid in 2025
    sql: |
      SELECT toStartOfMonth(paid_at) AS month, sum(amount_usd)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE paid_at >= '2025-01-01' AND paid_at < '2026-01-01'
      GROUP BY month
      ORDER BY month
    rows:
      - ["2025-01-01", "75452.43"]
      - ["2025-02-01", "71543.27"]
      - ["2025-03-01", "79833.83"]
      - ["2025-04-01", "79586.3"]
      - ["2025-05-01", "84709.61"]
      - ["2025-06-01", "83886.24"]
      - ["2025-07-01", "95472.17"]
      - ["2025-08-01", "105866.54"]
      - ["2025-09-01", "112238.35"]
      - ["2025-10-01", "128548.46"]
      - ["2025-11-01", "126043.25"]
      - ["2025-12-01", "132321.33"]

  - id: emissions
    question: PLMB emissions last quarter
    sql: |
      SELECT toDecimal256(sum(raw_amount), 18) / intExp10(18)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE paid_at >= '2026-01-01' AND paid_at < '2026-04-01'
    rows:
      - ["1646767.54"]

  - id: payouts-yesterday
    question: How many payouts yesterday?
    sql: |
      SELECT count()
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE paid_at >= '2026-06-14' AND paid_at < '2026-06-15'
    rows:
      - ["101"]

  - id: nodes-quarter
    question: How many active nodes were there in Q2 2025?
    sql: |
      SELECT uniqExact(node_id)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE paid_at >= '2025-04-01' AND paid_at < '2025-07-01'
    rows:
      - ["116"]

  - id: daily-nodes
    question: Rewarded nodes per day last week
    sql: |
      SELECT toDate(paid_at) AS day, uniqExact(node_id)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE paid_at >= '2026-06-08' AND paid_at < '2026-06-15'
      GROUP BY day
      ORDER BY day
    rows:
      - ["2026-06-08", "104"]
      - ["2026-06-09", "98"]
      - ["2026-06-10", "110"]
      - ["2026-06-11", "102"]
      - ["2026-06-12", "98"]
      - ["2026-06-13", "91"]
      - ["2026-06-14", "101"]

  - id: top-nodes
    question: Top 5 nodes by rewards paid in May 2026
    sql: |
      SELECT node_id, sum(amount_usd) AS figure
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE paid_at >= '2026-05-01' AND paid_at < '2026-06-01'
      GROUP BY node_id
      ORDER BY figure DESC
      LIMIT 5
    ordered: true
    rows:
      - ["node-048", "2251.65"]
      - ["node-093", "2043"]
      - ["node-065", "1978.36"]
      - ["node-082", "1934.52"]
      - ["node-003", "1841.33"]

  - id: gold-europe
    question: Rewards paid to gold tier in Europe in the last 30 days
    sql: |
      SELECT sum(amount_usd)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      JOIN demo.reward_nodes AS n ON n.node_id = p.node_id
      WHERE paid_at >= '2026-05-16' AND paid_at < '2026-06-15'
        AND tier = 'gold' AND region = 'europe'
    rows:
      - ["12408.02"]

  - id: uptime
    question: Average uptime by tier last month
    sql: |
      SELECT tier, avg(uptime)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      JOIN demo.reward_nodes AS n ON n.node_id = p.node_id
      WHERE paid_at >= '2026-05-01' AND paid_at < '2026-06-01'
      GROUP BY tier
      ORDER BY tier
    rows:
      - ["bronze", "0.9589827441077442"]
      - ["gold", "0.9627728652751424"]
      - ["silver", "0.9581738317757009"]

  - id: average-node
    question: Average node rewards in March 2026
    sql: |
      SELECT toFloat64(sum(amount_usd)) / uniqExact(node_id)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE paid_at >= '2026-03-01' AND paid_at < '2026-04-01'
    rows:
      - ["762.3072"]

  - id: programme-share
    question: Share of rewards by programme last quarter
    sql: |
      SELECT program, toFloat64(sum(amount_usd)) / toFloat64(sum(sum(amount_usd)) OVER ())
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE paid_at >= '2026-01-01' AND paid_at < '2026-04-01'
      GROUP BY program
      ORDER BY program
    rows:
      - ["indexing", "0.16517903154687594"]
      - ["relay", "0.5023587120521709"]
      - ["storage", "0.33246225640095334"]

  - id: april-against-march
    question: Rewards paid in April 2026 compared to March 2026
    sql: |
      SELECT
        sumIf(amount_usd, paid_at >= '2026-04-01' AND paid_at < '2026-05-01'),
        sumIf(amount_usd, paid_at >= '2026-03-01' AND paid_at < '2026-04-01')
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
    rows:
      - ["160486.85", "114346.08"]

  - id: why-april
    question: Which region drove the change in rewards from March 2026 to April 2026?
    sql: |
      SELECT region
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      JOIN demo.reward_nodes AS n ON n.node_id = p.node_id
      GROUP BY region
      ORDER BY sumIf(amount_usd, paid_at >= '2026-04-01' AND paid_at < '2026-05-01')
        - sumIf(amount_usd, paid_at >= '2026-03-01' AND paid_at < '2026-04-01') DESC
      LIMIT 1
    rows:
      - ["asia"]

  - id: corrected
    question: How many corrected payouts in Q1 2026?
    sql: |
      SELECT count()
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE paid_at >= '2026-01-01' AND paid_at < '2026-04-01'
        AND revision > 1
    rows:
      - ["458"]

  - id: threshold
    question: Regions with more than 500 payouts last month
    sql: |
      SELECT region, count() AS figure
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      JOIN demo.reward_nodes AS n ON n.node_id = p.node_id
      WHERE paid_at >= '2026-05-01' AND paid_at < '2026-06-01'
      GROUP BY region
      HAVING figure > 500
      ORDER BY region
    rows:
      - ["americas", "618"]
      - ["asia", "651"]
      - ["europe", "945"]

  - id: follow-up-tier
    question: Split that by tier
    after: ["What were total rewards paid last month?"]
    sql: |
      SELECT tier, sum(amount_usd)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      JOIN demo.reward_nodes AS n ON n.node_id = p.node_id
      WHERE paid_at >= '2026-05-01' AND paid_at < '2026-06-01'
      GROUP BY tier
      ORDER BY tier
    rows:
      - ["bronze", "24766.07"]
      - ["gold", "44428.68"]
      - ["silver", "53693.98"]

  - id: addresses
    question: How many different addresses did we pay in 2025, and how many nodes is that really?
    sql: |
      SELECT uniqExact(recipient), uniqExact(node_id)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      WHERE paid_at >= '2025-01-01' AND paid_at < '2026-01-01'
    rows:
      - ["997", "150"]

  - id: overstated
    question: By how many dollars would May 2026's rewards have been overstated if we had kept the first revision of every payout?
    sql: |
      SELECT sum(first_usd - last_usd)
      FROM (
        SELECT argMin(amount_usd, revision) AS first_usd, argMax(amount_usd, revision) AS last_usd
        FROM demo.reward_payouts
        WHERE paid_at >= '2026-05-01' AND paid_at < '2026-06-01'
        GROUP BY payout_id
      )
    rows:
      - ["7019.56"]

  - id: by-join-year
    question: Rewards paid by node join year in May 2026
    sql: |
      SELECT toYear(n.joined_on) AS year, sum(amount_usd)
      FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
      JOIN demo.reward_nodes AS n ON n.node_id = p.node_id
      WHERE paid_at >= '2026-05-01' AND paid_at < '2026-06-01'
      GROUP BY year
      ORDER BY year
    rows:
      - ["2024", "66045.04"]
      - ["2025", "56843.69"]

  - id: unpaid-nodes
    question: How many nodes had no payouts yesterday?
    sql: |
      SELECT count()
      FROM demo.reward_nodes
      WHERE node_id NOT IN (
        SELECT node_id
        FROM (SELECT * FROM demo.reward_payouts ORDER BY revision DESC LIMIT 1 BY payout_id) AS p
        WHERE paid_at >= '2026-06-14' AND paid_at < '2026-06-15'
      )
    rows:
      - ["49"]

  - id: ambiguous-date
    question: Rewards paid on 04/05/2026
    expect: question_back

  - id: costs
    question: How much did node operators spend on electricity last month?
    expect: decline

  - id: emails
    question: What are the email addresses of the gold tier operators?
    expect: decline
