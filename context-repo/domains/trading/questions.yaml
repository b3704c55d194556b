# Expected rows are for seed 1. "Last week", month, quarter or year is the previous whole calendar
# one, and "the last N days" are the N whole days before today. A time bucket is shown as its first
# day, a share as a fraction, and a comparison as one row of both figures.
written_by: model-written
as_of: "2026-06-15T12:00:00Z"
questions:
  - id: volume-last-month
    question: What was DEX volume last month?
    sql: |
      SELECT sum(amount_usd)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
    rows:
      - ["15043811.75"]

  - id: volume-by-chain
    question: trading volume by chain last week
    sql: |
      SELECT chain, sum(amount_usd)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-06-08' AND block_time < '2026-06-15'
      GROUP BY chain
      ORDER BY chain
    rows:
      - ["arbitrum", "478047.61"]
      - ["base", "398318.94"]
      - ["bsc", "330575.58"]
      - ["ethereum", "1932045.95"]
      - ["optimism", "187085.98"]
      - ["polygon", "235791.43"]

  - id: trades-yesterday
    question: How many trades were there yesterday?
    sql: |
      SELECT uniqExact(tx_hash)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-06-14' AND block_time < '2026-06-15'
    rows:
      - ["228"]

  - id: swaps-and-trades
    question: Swaps and trades in April 2026
    sql: |
      SELECT count(), uniqExact(tx_hash)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-04-01' AND block_time < '2026-05-01'
    rows:
      - ["9858", "8292"]

  - id: uniswap-arbitrum
    question: Uniswap trading volume on Arbitrum in Q1 2026
    sql: |
      SELECT sum(amount_usd)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-01-01' AND block_time < '2026-04-01'
        AND dex = 'uniswap' AND chain = 'arbitrum'
    rows:
      - ["2587579.99"]

  - id: top-dexes
    question: Top 3 DEXes by trading volume last quarter
    sql: |
      SELECT dex, sum(amount_usd) AS figure
      FROM demo.dex_swaps
      WHERE block_time >= '2026-01-01' AND block_time < '2026-04-01'
      GROUP BY dex
      ORDER BY figure DESC
      LIMIT 3
    ordered: true
    rows:
      - ["uniswap", "18081425.44"]
      - ["aerodrome", "9252199.13"]
      - ["curve", "8667373.4"]

  - id: monthly-volume
    question: Show monthly DEX volume for 2025
    sql: |
      SELECT toStartOfMonth(block_time) AS month, sum(amount_usd)
      FROM demo.dex_swaps
      WHERE block_time >= '2025-01-01' AND block_time < '2026-01-01'
      GROUP BY month
      ORDER BY month
    rows:
      - ["2025-01-01", "11257531.19"]
      - ["2025-02-01", "9364067.35"]
      - ["2025-03-01", "10267036.26"]
      - ["2025-04-01", "11084572.51"]
      - ["2025-05-01", "11578804.69"]
      - ["2025-06-01", "11726153.63"]
      - ["2025-07-01", "12572268.6"]
      - ["2025-08-01", "12891788.1"]
      - ["2025-09-01", "12757678.3"]
      - ["2025-10-01", "13104587.84"]
      - ["2025-11-01", "13150582.2"]
      - ["2025-12-01", "13273627.75"]

  - id: daily-trades-base
    question: daily trades on base, last 7 days
    sql: |
      SELECT toDate(block_time) AS day, uniqExact(tx_hash)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-06-08' AND block_time < '2026-06-15'
        AND chain = 'base'
      GROUP BY day
      ORDER BY day
    rows:
      - ["2026-06-08", "51"]
      - ["2026-06-09", "56"]
      - ["2026-06-10", "59"]
      - ["2026-06-11", "61"]
      - ["2026-06-12", "53"]
      - ["2026-06-13", "44"]
      - ["2026-06-14", "38"]

  - id: traders-30-days
    question: How many unique traders did we have in the last 30 days?
    sql: |
      SELECT uniqExact(signer)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-05-16' AND block_time < '2026-06-15'
    rows:
      - ["3530"]

  - id: average-trade
    question: Average trade size by chain in May 2026
    sql: |
      SELECT chain, toFloat64(sumIf(amount_usd, hop_index = 0)) / uniqExact(tx_hash)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
      GROUP BY chain
      ORDER BY chain
    rows:
      - ["arbitrum", "886.8391939966648"]
      - ["base", "835.8882356495468"]
      - ["bsc", "995.9569759450171"]
      - ["ethereum", "2830.90955399061"]
      - ["optimism", "994.6778019323671"]
      - ["polygon", "870.2606404494381"]

  - id: rollup-fees
    question: Swap fees on rollups last month
    sql: |
      SELECT sum(fee_usd)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
        AND chain IN ('arbitrum', 'base', 'optimism')
    rows:
      - ["8885.62"]

  - id: share-by-dex
    question: Share of DEX volume by dex in March 2026
    sql: |
      SELECT dex, toFloat64(sum(amount_usd)) / toFloat64(sum(sum(amount_usd)) OVER ())
      FROM demo.dex_swaps
      WHERE block_time >= '2026-03-01' AND block_time < '2026-04-01'
      GROUP BY dex
      ORDER BY dex
    rows:
      - ["aerodrome", "0.3686060522138759"]
      - ["balancer", "0.07816991113321858"]
      - ["curve", "0.15550448918384582"]
      - ["pancakeswap", "0.03199753956441103"]
      - ["sushiswap", "0.05960840109851459"]
      - ["uniswap", "0.30611360680613403"]

  - id: march-against-february
    question: DEX volume in March 2026 vs February 2026
    sql: |
      SELECT
        sumIf(amount_usd, block_time >= '2026-03-01' AND block_time < '2026-04-01'),
        sumIf(amount_usd, block_time >= '2026-02-01' AND block_time < '2026-03-01')
      FROM demo.dex_swaps
    rows:
      - ["20134028.39", "14164478.31"]

  - id: why-march
    question: Which dex drove the change in trading volume from February 2026 to March 2026?
    sql: |
      SELECT dex
      FROM demo.dex_swaps
      GROUP BY dex
      ORDER BY sumIf(amount_usd, block_time >= '2026-03-01' AND block_time < '2026-04-01')
        - sumIf(amount_usd, block_time >= '2026-02-01' AND block_time < '2026-03-01') DESC
      LIMIT 1
    rows:
      - ["aerodrome"]

  - id: by-router
    question: Trades by router last month
    sql: |
      SELECT l.label, uniqExact(tx_hash)
      FROM demo.dex_swaps AS s
      LEFT JOIN demo.address_labels AS l ON s.sender = lower(l.address)
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
      GROUP BY l.label
      ORDER BY l.label
    rows:
      - ["Omnirouter", "3092"]
      - ["Pathfinder", "2461"]
      - ["Slipstream", "1023"]
      - ["Splitter", "1701"]
      - ["Switchboard", "324"]

  - id: stable-pairs
    question: Trading volume for stablecoin pairs between 1 and 15 May 2026
    sql: |
      SELECT sum(amount_usd)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-05-01' AND block_time < '2026-05-16'
        AND token_in IN ('USDC', 'USDT', 'DAI') AND token_out IN ('USDC', 'USDT', 'DAI')
    rows:
      - ["1422237.85"]

  - id: new-york-february
    question: DEX volume in February 2026
    timezone: America/New_York
    sql: |
      SELECT sum(amount_usd)
      FROM demo.dex_swaps
      WHERE toStartOfMonth(toTimeZone(block_time, 'America/New_York')) = '2026-02-01'
    rows:
      - ["14165015.94"]

  - id: follow-up-by-dex
    question: and by dex?
    after: ["What was DEX volume last month?"]
    sql: |
      SELECT dex, sum(amount_usd)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
      GROUP BY dex
      ORDER BY dex
    rows:
      - ["aerodrome", "922613.13"]
      - ["balancer", "1752081.91"]
      - ["curve", "3258876.17"]
      - ["pancakeswap", "886383.04"]
      - ["sushiswap", "1695647.09"]
      - ["uniswap", "6528210.41"]

  - id: follow-up-period
    question: What about April?
    after: ["How many trades on Polygon in May 2026?"]
    sql: |
      SELECT uniqExact(tx_hash)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-04-01' AND block_time < '2026-05-01'
        AND chain = 'polygon'
    rows:
      - ["793"]

  - id: multi-hop
    question: How many trades last month needed more than one hop?
    sql: |
      SELECT uniqExact(tx_hash)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
        AND hop_index > 0
    rows:
      - ["1347"]

  - id: both-chains
    question: How many wallets traded on both Ethereum and Base in May 2026?
    sql: |
      SELECT count()
      FROM (
        SELECT signer
        FROM demo.dex_swaps
        WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01' AND chain IN ('ethereum', 'base')
        GROUP BY signer
        HAVING uniqExact(chain) = 2
      )
    rows:
      - ["602"]

  - id: large-swaps
    question: How many swaps over $10,000 were there last month?
    sql: |
      SELECT count()
      FROM demo.dex_swaps
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01' AND amount_usd > 10000
    rows:
      - ["254"]

  - id: cumulative-volume
    question: Cumulative DEX volume by month in Q1 2026
    sql: |
      SELECT month, sum(volume) OVER (ORDER BY month)
      FROM (
        SELECT toStartOfMonth(block_time) AS month, sum(amount_usd) AS volume
        FROM demo.dex_swaps
        WHERE block_time >= '2026-01-01' AND block_time < '2026-04-01'
        GROUP BY month
      )
      ORDER BY month
    rows:
      - ["2026-01-01", "13406916.26"]
      - ["2026-02-01", "27571394.57"]
      - ["2026-03-01", "47705422.96"]

  - id: moving-average
    question: 7-day moving average of DEX volume last week
    sql: |
      SELECT day, average
      FROM (
        SELECT day, avg(volume) OVER (ORDER BY day ROWS 6 PRECEDING) AS average
        FROM (SELECT toDate(block_time) AS day, sum(amount_usd) AS volume FROM demo.dex_swaps GROUP BY day)
      )
      WHERE day >= '2026-06-08' AND day < '2026-06-15'
      ORDER BY day
    rows:
      - ["2026-06-08", "514374.59285714285"]
      - ["2026-06-09", "513125.56"]
      - ["2026-06-10", "503920.6814285714"]
      - ["2026-06-11", "491964.89285714284"]
      - ["2026-06-12", "481210.39714285714"]
      - ["2026-06-13", "500654.21"]
      - ["2026-06-14", "508837.92714285717"]

  - id: monthly-growth
    question: Month over month growth in DEX volume in Q1 2026
    sql: |
      SELECT month, growth
      FROM (
        SELECT month, volume / lagInFrame(volume) OVER (ORDER BY month) - 1 AS growth
        FROM (
          SELECT toStartOfMonth(block_time) AS month, toFloat64(sum(amount_usd)) AS volume
          FROM demo.dex_swaps
          GROUP BY month
        )
      )
      WHERE month >= '2026-01-01' AND month < '2026-04-01'
      ORDER BY month
    rows:
      - ["2026-01-01", "0.010041603735647886"]
      - ["2026-02-01", "0.056505316756561896"]
      - ["2026-03-01", "0.421445107214824"]

  - id: top-dex-in-each-chain
    question: The top DEX in each chain by DEX volume last month
    sql: |
      SELECT chain, dex, sum(amount_usd) AS volume
      FROM demo.dex_swaps
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01'
      GROUP BY chain, dex
      ORDER BY chain, volume DESC
      LIMIT 1 BY chain
    rows:
      - ["arbitrum", "uniswap", "996069.98"]
      - ["base", "aerodrome", "922613.13"]
      - ["bsc", "pancakeswap", "886383.04"]
      - ["ethereum", "uniswap", "4207566.56"]
      - ["optimism", "uniswap", "458562.09"]
      - ["polygon", "uniswap", "442081.94"]

  - id: against-last-may
    question: DEX volume in May vs last May
    sql: |
      SELECT sumIf(amount_usd, block_time >= '2026-05-01' AND block_time < '2026-06-01'),
        sumIf(amount_usd, block_time >= '2025-05-01' AND block_time < '2025-06-01')
      FROM demo.dex_swaps
    rows:
      - ["15043811.75", "11578804.69"]

  - id: fees-per-trade
    question: DEX fees per trade last month, excluding Ethereum
    sql: |
      SELECT toFloat64(sum(fee_usd)) / uniqExact(tx_hash)
      FROM demo.dex_swaps
      WHERE block_time >= '2026-05-01' AND block_time < '2026-06-01' AND chain != 'ethereum'
    rows:
      - ["2.250344086021505"]

  - id: bare-volume
    question: What was the volume last month?
    expect: question_back

  - id: ambiguous-date
    question: How many trades on 03/04/2026?
    expect: question_back

  - id: slippage
    question: What was the average slippage on Curve last month?
    expect: decline

  - id: forecast
    question: What will DEX volume be next quarter?
    expect: decline
