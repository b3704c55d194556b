# Model-written. Longer answers over several results, in looser wording.
- question: What happened to stablecoin flows yesterday?
  receipts:
    - sql: SELECT symbol, sumIf(usd, dir = 'in') AS inflow_usd, sumIf(usd, dir = 'out') AS outflow_usd, inflow_usd - outflow_usd AS net_flow_usd, count() AS n FROM chain.flows WHERE day = yesterday() GROUP BY symbol
      rows: |
        symbol | inflow_usd | outflow_usd | net_flow_usd | n
        USDC | 18450210.5 | 12200940.25 | 6249270.25 | 4410
        USDT | 9310500 | 14875020.75 | -5564520.75 | 3876
        DAI | 720300.1 | 698120.4 | 22179.7 | 295
  answers:
    - "USDC saw a net {inflow//outflow} of {$6.25M//$18.45M}, whereas USDT had a net {outflow//inflow} of {$5.56M//$14.88M}."
    - "{$18.5M//$9.3M} of USDC came in and {$12.2M//$14.9M} went out."
    - "DAI was basically flat ({+$22K//-$22K//+$220K} net on {295//3,876} transfers)."
    - "USDT outflows of {$14.9M//$9.3M} exceeded inflows of {$9.3M//$14.9M}, leaving it {$5.6M//$6.2M} in the red."
    - "Net flows: USDC {+$6.2M//+$18.5M}, USDT {−$5.6M//+$5.6M//$5.6M}, DAI +$22.2K."
    - "On net, $5.56M of USDT {left//entered} the exchange."
    - "In the past 24 hours, USDC had the most transfers at {4,410//3,876}; USDT wasn't far behind with {3,876//295}."
    - "USDC outflows were {−$12.2M//−$14.9M}."
    - "All 3 stablecoins were active, but DAI's inflow was only {720 thousand//720 million//698 thousand} dollars."
- question: How is conversion by plan?
  receipts:
    - sql: SELECT plan, trials, conversions, round(100 * conversions / trials, 2) AS conversion_pct, churn_rate, mrr FROM app.plans
      rows: |
        plan | trials | conversions | conversion_pct | churn_rate | mrr
        free | 12040 | 301 | 2.5 | 0.081 | 0
        pro | 3320 | 764 | 23.01 | 0.034 | 37436
        team | 905 | 372 | 41.1 | 0.019 | 73656
        enterprise | 48 | 31 | 64.58 | 0.004 | 155000
    - calculate: r1.conversion_pct[3] - r1.conversion_pct[2]
    - calculate: sum(r1.conversions) / sum(r1.trials)
  answers:
    - "Enterprise converts best: {31//48} of {48//905} trials, or {64.6%//41.1%//6.46%}."
    - "Pro converts at {23%//3.4%//2,301%} and churns at {3.4%//23%//0.034%}."
    - "Team's conversion rate is {18.1//18.9} percentage points higher than Pro's."
    - "Overall, {9.0%//23.0%//9.5%} of trials convert."
    - "Churn is lowest on Enterprise ({0.4%//4%//1.9%}) and highest on Free ({8.1%//2.5%})."
    - "The Team plan brings in {$73,656//$37,436//$372} a month from {372//764} conversions."
    - "Roughly {two thirds//three quarters} of Enterprise trials convert, versus {fewer than a quarter//more than half} on Pro."
    - "Free has {$0//$301} MRR despite {12k//1.2k} trials."
    - "For Pro, {764 out of 3,320//372 out of 3,320//764 out of 12,040} trials converted ({23.01%//41.10%})."
    - "Pro: {764/3,320//746/3,320} trials converted."
    - "MRR is concentrated in Enterprise, which has {$155K//$74K} from just {thirty-one//forty-eight} conversions."
    - |
      **Short answer:** bigger plans convert better.

      **Pro**
      Trials: {3,320//905}
      Conversion: {23.0%//41.1%}

      **Team**
      Trials: {905//372}
      Conversion: {41.1%//1.9%}

      Note that Enterprise has only {48//31} trials, so its rate is noisy.
    - |
      Plan | Conversion (%) | Churn (%) | MRR ($k)
      --- | --- | --- | ---
      Pro | {23.0//41.1} | {3.4//0.034//23.0} | {37.4//374}
      Team | 41.1 | 1.9 | {73.7//155.0}
- question: Why was the cluster slow?
  receipts:
    - sql: SELECT user, count() AS queries, quantile(0.5)(ms) AS p50_ms, quantile(0.99)(ms) AS p99_ms, formatReadableSize(sum(bytes)) AS read FROM system.query_log WHERE event_time > now() - INTERVAL 6 HOUR GROUP BY user
      rows: |
        user | queries | p50_ms | p99_ms | read
        etl_loader | 1290 | 840 | 45210 | 1.82 TiB
        grafana | 88412 | 12 | 310 | 96.40 GiB
        analyst_7 | 143 | 2205 | 118400 | 640.25 GiB
    - sql: SELECT count() AS errors FROM system.query_log WHERE exception_code = 241
      rows: |
        errors
        17
  answers:
    - "`etl_loader` read {1.82 TiB//1.28 TiB//96.40 GiB} in {1,290//143} queries over the last 6 hours."
    - "grafana runs the most queries ({88,412//1,290}) but they're quick: p50 {12 ms//310 ms}, p99 {310 ms//12 ms}."
    - "analyst_7's median query takes {2,205 ms//840 ms//118,400 ms}."
    - "analyst_7's median query takes {2.2 seconds//22 seconds}."
    - "{Seventeen//Seventy} queries failed with exception code 241."
    - "There were {17//12//143} errors."
- question: What were the biggest liquidations on 2026-02-14?
  receipts:
    - sql: SELECT ts, account_id, market, side, size, notional_usd, leverage FROM perps.liquidations WHERE toDate(ts) = '2026-02-14' ORDER BY notional_usd DESC LIMIT 3
      rows: |
        ts | account_id | market | side | size | notional_usd | leverage
        2026-02-14 03:12:45 | 90412 | BTC | long | 41.5 | 2801250 | 25
        2026-02-14 03:14:02 | 77105 | ETH | long | 610 | 1189500 | 20
        2026-02-14 17:40:19 | 31877 | BTC | short | 9.25 | 642875 | 50
    - sql: SELECT count() AS liquidations, sum(notional_usd) AS notional_usd FROM perps.liquidations WHERE toDate(ts) = '2026-02-14'
      rows: |
        liquidations | notional_usd
        1873 | 22904118.4
  answers:
    - "The largest was a {41.5//9.25} BTC long worth {$2.80M//$1.19M}, at {25x//50x} leverage, at 03:12 UTC."
    - "Account 77105 lost a {610//41.5} ETH position ({$1,189,500//$642,875})."
    - "Account {90412//90421} was liquidated for $2,801,250."
    - "In all, {1,873//3} liquidations wiped out {$22.9M//$2.8M//$29.2M} on February 14."
    - "At 17:40 a {50×//20×} BTC short was closed for {$643K//$2.8M}."
    - "Two of the top three were longs, and both came within minutes. The day's total was {$22,904,118//$2,801,250}."
    - "The second-largest, on ETH, was {$1.19M//$0.64M}."
- question: Which regions grew?
  receipts:
    - sql: SELECT region, this_year, last_year, (this_year - last_year) / last_year * 100 AS yoy FROM sales.regions
      rows: |
        region | this_year | last_year | yoy
        North America | 5400200 | 4980000 | 8.4378
        EMEA | 3105900 | 3390500 | -8.394
        Asia Pacific | 2210450 | 1420300 | 55.6326
        Latin America | 480120 | 495000 | -3.0061
  answers:
    - "Asia Pacific {grew//shrank} fastest, at {55.6%//8.4%}."
    - "North America {added//lost} 8.4% while EMEA {gave up//put on} 8.4%."
    - "Two regions shrank: EMEA ({-8.4%//-3.0%}) and Latin America ({-3.0%//+3.0%})."
    - "EMEA and Latin America {declined//grew} by 8.4% and {3.0%//55.6%}, respectively."
    - "APAC rose {56%//65%} to {$2.21M//$2.12M}."
    - "Latin America is the smallest region at {$480K//$2.2M}, {down//up} slightly from {$495K//$1.42M} last year."
    - "EMEA sold {$3.11M//$3.39M} this year and {$3.39M//$3.11M} last year."
    - "Growth in EMEA was {-8.4%//8.4%}."
    - "Latin America was 3% {smaller//larger} than a year ago."
    - "Sales in North America were {up//off} 8.4% year over year."
    - |
      Decliners:
      - EMEA: {8.4%//55.6%}
      - Latin America: 3.0%
- question: How many validators are active, and what's the average stake?
  receipts:
    - sql: SELECT status, count() AS validators, avg(stake) AS avg_stake, min(stake) AS min_stake, max(stake) AS max_stake FROM beacon.validators GROUP BY status WITH ROLLUP
      rows: |
        status | validators | avg_stake | min_stake | max_stake
        active | 10422 | 32.418 | 31.2 | 2048
        exited | 1307 | 0.52 | 0 | 16.1
        slashed | 14 | 29.87 | 27.5 | 31
         | 11743 | 28.865 | 0 | 2048
  answers:
    - "{10,422//11,743//1,307} validators are active, out of {11,743//11,734} in total."
    - "Active validators stake {32.42//29.87//31.2} ETH on average."
    - "Stakes of active validators range from {31.2//27.5} to {2,048//2,084} ETH."
    - "Only {fourteen//forty//four} have been slashed; their largest stake is {31//27.5} ETH."
    - "There are {11,743//10,422} validators altogether."
    - "The minimum stake among slashed validators is {27.5//29.87//31.2}."
    - "Of these, {1,307//14} have exited and {14//1,307} were slashed."
- question: How did weekly retention look?
  receipts:
    - sql: SELECT toMonday(ts) AS week, new_users, retained, retained / new_users AS retention FROM app.cohorts
      rows: |
        week | new_users | retained | retention
        2026-03-02 | 840 | 353 | 0.42024
        2026-03-09 | 912 | 347 | 0.38048
        2026-03-16 | 1105 | 508 | 0.45973
  answers:
    - "The week of March 9 had {912//840//347} new users, of whom {347//353} ({38%//42%}) were retained."
    - "Retention {improved//worsened} from 38.0% to {46.0%//45.0%} in the latest week."
    - "Retention went {42.0%//42.2%} → 38.0% → {46.0%//4.6%} over the three weeks."
    - "For March 16–22, retention was {0.46//0.42//4.6}."
    - "Week 1 had 840 new users, week 2 had 912 and week 3 had {1,105//1,150}."
    - "The March 2 cohort ({840//912} users) retained {42%//46%}."
    - "Retention stayed between {38//36} and {46//49} percent."
- question: What does gas cost?
  receipts:
    - sql: SELECT avg(gas_price) / 1e9 AS avg_gwei, max(gas_price) / 1e9 AS max_gwei, sum(fee_cents) AS fee_cents, countIf(status = 0) AS failed_txs, count() AS total_txs FROM chain.txs
      rows: |
        avg_gwei | max_gwei | fee_cents | failed_txs | total_txs
        23.456 | 412.9 | 1845099 | 9 | 298
  answers:
    - "Gas averaged {23.5//23.4//412.9} gwei and peaked at {413//23.5} gwei."
    - "{Nine//Eight} of the {298//289} transactions failed."
    - "Users paid {$18,450.99//$1,845,099} in fees."
    - "There were {298//9} transactions in total, including {9//298} failed ones."
    - "After EIP-1559 the average price is {~23//~32} gwei."
