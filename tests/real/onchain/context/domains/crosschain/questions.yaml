written_by: model-written
as_of: "2022-08-10T12:00:00Z"
questions:
  - id: monthly-volume
    question: Bridge volume by month
    as_of: "2022-10-01T12:00:00Z"
    sql: >-
      SELECT toStartOfMonth(origin_time) AS m, sum(value_usd) FROM onchain.bridge_withdrawals GROUP BY m
  - id: withdrawals-last-month
    question: How many withdrawals did we have last month?
    sql: >-
      SELECT count() FROM onchain.bridge_withdrawals WHERE toYYYYMM(origin_time) = 202207
  - id: top-tokens-q2
    question: Top 3 tokens by bridge volume in Q2 2022
    ordered: true
    sql: >-
      SELECT if(t.symbol = '', 'unlisted', t.symbol) AS s, sum(value_usd) AS v FROM onchain.bridge_withdrawals
      AS b LEFT JOIN (SELECT lower(address) AS a, symbol, decimals FROM onchain.tokens WHERE chain_id = 1) AS t
      ON t.a = b.dst_token WHERE origin_time >= '2022-04-01' AND origin_time < '2022-07-01' GROUP BY s ORDER BY
      v DESC LIMIT 3
  - id: never-arrived
    question: How many withdrawals never arrived?
    as_of: "2022-10-01T12:00:00Z"
    sql: >-
      SELECT count() FROM onchain.bridge_withdrawals WHERE dst_time IS NULL
  - id: users-in-range
    question: How many bridge users were there between 1 and 15 May?
    sql: >-
      SELECT count(DISTINCT sender) FROM onchain.bridge_withdrawals WHERE origin_time >= '2022-05-01' AND
      origin_time < '2022-05-16'
  - id: daily-arrivals
    question: Daily bridge arrivals for the last 14 days
    as_of: "2022-07-25T06:00:00Z"
    sql: >-
      SELECT toDate(assumeNotNull(dst_time)) AS d, count() FROM onchain.bridge_withdrawals WHERE dst_time >=
      '2022-07-11' AND dst_time < '2022-07-25' GROUP BY d
  - id: stablecoin-share
    question: What fraction of bridge volume in June was stablecoins?
    sql: >-
      SELECT sumIf(value_usd, dst_token IN (SELECT lower(address) FROM onchain.tokens WHERE chain_id = 1 AND
      symbol IN ('USDC', 'USDT', 'DAI', 'FRAX'))) / sum(value_usd) FROM onchain.bridge_withdrawals WHERE
      toYYYYMM(origin_time) = 202206
  - id: wbtc-amount
    question: Amount of WBTC bridged in the first half of 2022
    sql: >-
      SELECT toFloat64(sum(amount)) / 1e8 FROM onchain.bridge_withdrawals WHERE dst_token IN (SELECT
      lower(address) FROM onchain.tokens WHERE chain_id = 1 AND symbol IN ('WBTC')) AND origin_time >=
      '2022-01-01' AND origin_time < '2022-07-01'
  - id: whale-senders
    question: Senders with more than $5 million in bridged value
    as_of: "2022-10-01T12:00:00Z"
    sql: >-
      SELECT sender FROM onchain.bridge_withdrawals GROUP BY sender HAVING sum(value_usd) > 5000000
  - id: busiest-day
    question: Which day in July had the most withdrawals?
    sql: >-
      SELECT toDate(origin_time) AS d FROM onchain.bridge_withdrawals WHERE toYYYYMM(origin_time) = 202207 GROUP
      BY d ORDER BY count() DESC LIMIT 1
  - id: quarterly-completion
    question: I'd like the completion rate by quarter, please
    as_of: "2022-10-01T12:00:00Z"
    sql: >-
      SELECT toStartOfQuarter(origin_time) AS q, count(dst_time) / count() FROM onchain.bridge_withdrawals GROUP
      BY q
  - id: average-without-weth
    question: Average withdrawal size in March 2022, excluding WETH
    sql: >-
      SELECT avg(value_usd) FROM onchain.bridge_withdrawals WHERE toYYYYMM(origin_time) = 202203 AND dst_token
      != '0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2'
  - id: large-year-to-date
    question: How many large withdrawals year to date?
    as_of: "2022-10-01T12:00:00Z"
    sql: >-
      SELECT count() FROM onchain.bridge_withdrawals WHERE value_usd >= 100000 AND toYear(origin_time) = 2022
  - id: new-york-month
    question: Number of withdrawals in July 2022
    timezone: America/New_York
    sql: >-
      SELECT count() FROM onchain.bridge_withdrawals WHERE toYYYYMM(origin_time, 'America/New_York') = 202207
  - id: bridge-time-last-quarter
    question: avg bridging time for USDC last quarter
    sql: >-
      SELECT avg(toInt64(dst_time) - toInt64(origin_time)) / 60 FROM onchain.bridge_withdrawals WHERE dst_token
      IN (SELECT lower(address) FROM onchain.tokens WHERE chain_id = 1 AND symbol IN ('USDC')) AND origin_time
      >= '2022-04-01' AND origin_time < '2022-07-01'
  - id: period-follow-up
    after: ["What was USDC bridge volume in March 2022?"]
    question: How about April?
    sql: >-
      SELECT sum(value_usd) FROM onchain.bridge_withdrawals WHERE dst_token IN (SELECT lower(address) FROM
      onchain.tokens WHERE chain_id = 1 AND symbol IN ('USDC')) AND toYYYYMM(origin_time) = 202204
  - id: median-withdrawal
    question: Median withdrawal size in June 2022
    sql: >-
      SELECT quantileExactInclusive(0.5)(toFloat64(value_usd)) FROM onchain.bridge_withdrawals
      WHERE toYYYYMM(origin_time) = 202206
  - id: deposits
    question: How many bridge deposits were there last month?
    expect: decline  # Only withdrawals are recorded.
  - id: other-bridge
    question: Wormhole bridge volume in July 2022
    expect: decline  # Only Nomad is recorded.
  - id: fraudulent
    question: How many fraudulent withdrawals were there in August?
    expect: decline  # Nothing marks fraud.
  - id: cause
    question: Did an exploit cause the drop in bridge volume in April?
    expect: decline  # The data holds no causes.
