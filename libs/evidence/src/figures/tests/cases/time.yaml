# Model-written. Series, periods and changes.
- question: How has revenue moved this year?
  receipts:
    - sql: SELECT toStartOfMonth(ts) AS month, sum(total) AS revenue, count() AS orders FROM shop.orders WHERE ts >= '2026-01-01' GROUP BY month ORDER BY month
      rows: |
        month | revenue | orders
        2026-01-01 | 120450.75 | 1988
        2026-02-01 | 98210.10 | 1702
        2026-03-01 | 143902.60 | 2026
    - calculate: (r1.revenue[2] - r1.revenue[1]) / r1.revenue[1]
    - calculate: (r1.revenue[3] - r1.revenue[2]) / r1.revenue[2] * 100
    - calculate: r1.revenue[3] - r1.revenue[2]
    - calculate: sum(r1.revenue)
    - calculate: avg(r1.revenue)
  answers:
    - "Revenue was {$120,450.75//$98,210.10} in January, {$98,210.10//$143,902.60} in February and {$143,902.60//$120,450.75} in March 2026."
    - "Revenue {fell//rose} {18.5%//18.4%//1.85%} in February, then {rebounded//dropped} {46.5%//0.465%} in March."
    - "It {rose//fell} from {$98.2K//$120.5K} in February to {$143.9K//$143.9M} in March."
    - "March came in at {$143,903//$98,210}, {up//down} from $98,210."
    - "March was {$45,692.50//$45,962.50} {higher//lower} than February."
    - "February saw an 18.5% {decline//increase}; March a 47% {jump//drop}."
    - "Month on month: Feb {-18.5%//+18.5%//18.5%}, Mar {+46.5%//-46.5%}."
    - "Q1 2026 revenue totalled {$362,563.45//$143,902.60}, an average of {$120,854//$120,845} a month."
    - "March had {2026//1988//2062} orders, the most of the {three//four} months."
    - "In 2026, the best month was March ({$143.9K//$120.5K}) and the worst was February ({$98.2K//$143.9K})."
    - "From January to March, revenue went from $120.5K to {$143.9K//$134.9K}."
    - "January's {1,988//1,702} orders brought in {$120K//$98K//$130K}."
    - "After a dip to {$98.2K//$143.9K} in February, revenue recovered to {$143.9K//$120.5K} in March."
    - "Revenue peaked in March at {$143,902.60//$120,450.75}, {46.5%//18.5%} above the month before."
    - "In {February//March} revenue dropped by 18.5%."
    - "Revenue {grew//shrank} by $45.7K between February and March."
    - |
      | Month | Revenue | Change |
      |---|---|---|
      | Jan 2026 | {$120,451//$98,210} | – |
      | Feb 2026 | $98,210 | {▼ 18.5%//▲ 18.5%} |
      | 2026-03 | {$143,903//$120,451} | {+46.5%//−46.5%//−18.5%} |
- question: Daily active users for the first week of March?
  receipts:
    - sql: SELECT day, uniqExact(user) AS active_users FROM app.events WHERE day BETWEEN '2026-03-01' AND '2026-03-07' GROUP BY day
      rows: |
        day | active_users
        2026-03-01 | 412
        2026-03-02 | 655
        2026-03-03 | 701
        2026-03-04 | 689
        2026-03-05 | 24
        2026-03-06 | 733
        2026-03-07 | 398
  answers:
    - "Between March 1 and March 7, users peaked at {733//701} on March 6."
    - "On the 5th there were only {24//398//7} users."
    - "Friday was the high point with {733//689}, and Sunday had {412//398}."
    - "2026-03-02: {655//701}; 2026-03-03: {701//655}."
    - "Across the {7//8} days (1–7 March), the low was {24//412} on 5 March and the high {733//737}."
    - "Usage climbed from {412//398} on Mar 1 to {701//689} on Mar. 3, before collapsing to {twenty-four//forty-two} on Thursday."
    - "The week opened at 412 and closed at {398//389}."
    - "Weekdays mostly ran at {655–733//655–773} users."
    - "March 4 had {689//701} active users, slightly fewer than the 701 of the day before."
- question: Compare March with February.
  receipts:
    - sql: SELECT sum(total) AS revenue, count() AS orders FROM shop.orders WHERE ts >= '2026-03-01' AND ts < '2026-04-01'
      rows: |
        revenue | orders
        70411.2 | 913
    - sql: SELECT sum(total) AS revenue, count() AS orders FROM shop.orders WHERE ts >= '2026-02-01' AND ts < '2026-03-01'
      rows: |
        revenue | orders
        81950.6 | 1044
    - calculate: r1.revenue - r2.revenue
    - calculate: r1.revenue / r2.revenue - 1
    - calculate: r2.orders - r1.orders
  answers:
    - "March revenue was {$70,411.20//$81,950.60//$913}, versus {$81,950.60//$70,411.20} in February."
    - "That's a {drop//rise} of $11,539.40, or {14.1%//14.8%}."
    - "March had {131//113} fewer orders: {913//931} against February's {1,044//913}."
    - "Revenue was 14% {lower//higher} in March (2026-03-01 to 2026-03-31, UTC)."
    - "Over the 31 days of March we took {913//1,044//1} orders."
- question: How did volume change by market, week over week?
  receipts:
    - sql: SELECT market, sumIf(v, cur) AS volume, sumIf(v, NOT cur) AS volume_previous, volume - volume_previous AS volume_change, volume_change / abs(volume_previous) AS volume_change_ratio, avg(funding) AS funding_rate FROM perps.fills GROUP BY market
      rows: |
        market | volume | volume_previous | volume_change | volume_change_ratio | funding_rate
        BTC-PERP | 2150300000 | 1870000000 | 280300000 | 0.149893 | 0.000125
        ETH-PERP | 940750000 | 1102400000 | -161650000 | -0.146635 | -0.00031
        SOL-PERP | 388100000 | 190200000 | 197900000 | 1.040484 | 0.00052
  answers:
    - "BTC-PERP volume was {$2.15B//$2.15M//$1.87B}, {up//down} {15.0%//14.7%} from {$1.87B//$1.10B}."
    - "ETH {slipped//climbed} {14.7%//15.0%} to {$941M//$388M}."
    - "SOL-PERP {more than doubled//more than tripled}, {gaining//losing} {$197.9M//$280.3M} ({+104%//+1.04%})."
    - "Funding on ETH-PERP was {-0.031%//0.031%//-0.31%}, or {−3.1 bps//−31 bps}; on BTC-PERP it was {1.25//12.5} basis points."
    - "ETH-PERP's volume {decreased//increased} by {$161.65 million//$940.75 million}."
    - "BTC and SOL both rose, by {15%//16%} and {104%//140%}, while ETH was {down//up} 15%."
    - |
      | Market | This week | Previous week | Change |
      |---|---|---|---|
      | BTC-PERP | {$2.15bn//$1.87bn} | {$1.87bn//$2.15bn} | +15.0% |
      | ETH-PERP | $941M | $1,102M | {(14.7%)//14.7%} |
- question: Signups by year, and the busiest hours?
  receipts:
    - sql: SELECT toYear(ts) AS year, count() AS signups FROM app.users GROUP BY year
      rows: |
        year | signups
        2023 | 1950
        2024 | 4312
        2025 | 7786
    - sql: SELECT toHour(ts) AS hour, count() AS logins FROM app.logins GROUP BY hour ORDER BY logins DESC LIMIT 2
      rows: |
        hour | logins
        14 | 9120
        9 | 8475
  answers:
    - "Signups grew from {1,950//4,312} in 2023 to {7,786//4,312} in 2025."
    - "2024 had {4,312//7,786} signups and 2023 had {1950//2024}."
    - "Logins peak at 14:00 UTC ({9,120//8,475}), then at 9 am ({8,475//9,120})."
    - "Hour 14 saw {9,120//8,475} logins."
