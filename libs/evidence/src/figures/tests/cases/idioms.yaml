# Model-written. Everyday phrasing, over statements that say little about their columns.
- question: Which warehouses shipped the most in Q2 2026?
  receipts:
    - sql: SELECT * FROM ops.shipping_summary WHERE quarter = '2026-Q2'
      rows: |
        warehouse | shipments | late | late_share | avg_days | cost
        Rotterdam | 15230 | 412 | 0.027052 | 2.84 | 301877.4
        São Paulo | 9871 | 1105 | 0.111944 | 5.1 | 188002.15
        New York | 7420 | 96 | 0.012938 | 1.97 | 254310
        York | 1260 | 33 | 0.02619 | 3.4 | 40110.8
  answers:
    - "Rotterdam shipped the most ({15,230//9,871//412}), well ahead of Sao Paulo's {9,871//7,420}."
    - "New York handled {7,420//1,260} shipments and York {1,260//7,420}."
    - "São Paulo is the problem: {1,105//412//9,871} late shipments, {11.2%//2.7%//1.12%} of its total."
    - "It takes {5.1//2.84} days on average from São Paulo, but {under two//under one} from New York."
    - "Costs were highest in Rotterdam, at {€301,877//€254,310}, and lowest in York, at {€40,111//€188,002}."
    - "Rotterdam, the largest site, spent {€302k//€188k}."
    - "Second place goes to São Paulo with {9,871//15,230} shipments."
    - "Compared with Rotterdam's {2.7%//1.3%}, New York's late share of {1.3%//2.7%} looks good."
    - "Only {96//33//412} of New York's {7,420//15,230} shipments were late."
    - "Here are the {4//5} warehouses for Q2 2026. York is last, on {1,260//7,420} shipments."
    - "About {1 in 9//1 in 4} shipments from São Paulo was late."
    - "Rotterdam ({15,230//9,871} shipments, {412//96} late) beat São Paulo ({9,871//15,230} shipments, {1,105//412} late)."
    - "At {5.1//3.4} days, São Paulo is slowest; next is York at {3.4//2.84}."
    - "Rotterdam's shipments: {15,230//15,320}. Its cost: {301,877.40//254,310.00}."
    - "For York the figure is {1,260//9,871}, and for Rotterdam it is {15,230//7,420}."
    - "São Paulo shipped {9,871//7,420} parcels, which is fewer than the {15,230//7,420} that Rotterdam managed."
    - "Rotterdam led on shipments with {15,230//412}, then São Paulo with {9,871//7,420}, then New York with {7,420//1,260}."
- question: How did the token do on March 3 versus March 2?
  receipts:
    - sql: SELECT * FROM market.candles WHERE symbol = 'ARB'
      rows: |
        date | open | high | low | close | volume | pct_change
        2026-03-02 | 1.204 | 1.262 | 1.188 | 1.251 | 48210933 | 3.9
        2026-03-03 | 1.251 | 1.259 | 1.102 | 1.117 | 91377120 | -10.71
  answers:
    - "ARB closed at {$1.117//$1.251//$1.102} on March 3, {down//up} {10.7%//3.9%} on the day."
    - "On 2 March it opened at {$1.204//$1.262}, hit a high of {$1.262//$1.259} and closed {3.9% higher//3.9% lower}."
    - "Volume on the 3rd was {91.4M//48.2M//91.4K}, against {48.2M//91.4M} on the 2nd."
    - "The token {tanked//rallied} 10.71% on March 3rd."
    - "March 3's low was {$1.10//$1.19//$1.26}."
    - "It was a {10.7% down day//10.7% up day} on 03/03/2026."
    - "The price change was {minus 10.71 percent//10.71 percent} on Tuesday, after {plus 3.9 percent//minus 3.9 percent} on Monday."
    - "ARB {gained//shed} 3.9% on March 2 but {gave back//added} 10.7% the next day."
- question: How many support tickets did we get?
  receipts:
    - sql: SELECT priority, count() AS c, avg(hours) AS hours_to_close FROM help.tickets GROUP BY priority
      rows: |
        priority | c | hours_to_close
        low | 1840 | 52.3
        normal | 960 | 24.75
        high | 215 | 6.2
        P0 | 3 | 0.8
    - calculate: sum(r1.c)
  answers:
    - "We got {3,018//3,051//1,840} tickets in total: {1,840//960} low, {960//215} normal, {215//3} high and {three//four} P0."
    - "High-priority tickets ({215//960}) close in {6.2//24.75} hours, while low-priority ones take {52.3//6.2}."
    - "P0 incidents were closed in {0.8//8} hours on average, and there were just {3//4//215} of them."
    - "Most tickets — {1,840//960} of {3,018//3,105} — were low priority."
    - "Normal tickets take about {25//35} hours, or roughly a day."
    - "{Three thousand and eighteen//Three thousand and fifty} tickets came in."
    - "Support is staffed 24/7. First, note the {215//251} high tickets; second, the {960//690} normal ones."
- question: What's our TVL and how many depositors are there?
  receipts:
    - sql: SELECT sum(usd) AS tvl, uniqExact(owner) AS depositors, avg(apy) AS avg_apy, max(usd) AS largest_deposit FROM vault.positions FINAL
      rows: |
        tvl | depositors | avg_apy | largest_deposit
        2504999123.77 | 100482 | 4.62 | 75000000
  answers:
    - "TVL stands at {$2.5B//$2.6B//$2.5M//$25B//$75M} across {100,482//100,428} depositors."
    - "We hold {two and a half billion//three and a half billion//two and a half million} dollars."
    - "TVL is {US$2,505 million//US$2,504 million}."
    - "There are {just over 100k//just under 100k//over 200k} depositors earning {4.62%//46.2%//4.26%} on average."
    - "{A hundred thousand//A hundred million//Two hundred thousand} or so people have deposited."
    - "The biggest single deposit is {seventy-five million//fifty-seven million} dollars."
    - "TVL: {2,504,999,123.77//2,504,999,132.77} USD | Depositors: {100482//104082}"
    - "TVL is {≈$2.50bn//≈$2.05bn} (Aave V3, ERC-4626 vaults, chain ID 1)."
    - "Depositors number {100,482//75,000,000}."
    - "TVL is {$2.5 billion//$3 billion exactly, or $3.0B}; see [the dashboard](https://example.com/d/42?from=7)."
- question: Show spend against budget by team.
  receipts:
    - sql: SELECT * FROM fin.budget
      rows: |
        team | budget | spend | variance | variance_pct
        Marketing | 250000 | 281400 | 31400 | 12.56
        R&D | 900000 | 842750 | -57250 | -6.36
        Customer Success | 120000 | 119100 | -900 | -0.75
  answers:
    - "Marketing spent {$281,400//$250,000} against a budget of {$250,000//$281,400}."
    - "Marketing is {$31,400//$57,250} {over//under} budget ({12.6%//6.4%})."
    - "R&D came in {6.4%//0.75%} {under//over} budget."
    - "R&D {underspent//overspent} by $57,250."
    - "Customer Success was within {$900//$9,000} of its {$120K//$250K} budget."
    - "R&D has the largest budget ({$900K//$843K}) and has used {$843K//$281K} of it."
    - "Variance: Marketing {+12.56%//-12.56%}, R&D {-6.36%//6.36%}, Customer Success {-0.75%//-7.5%}."
    - |
      | Team | Budget | Actual | Var. |
      |:--|--:|--:|--:|
      | Marketing | {250,000//281,400} | 281,400 | 31,400 |
      | R&D | 900,000 | {842,750//900,000} | {(57,250)//57,250} |
      | Customer Success | 120,000 | {119,100//842,750} | (900) |
- question: List the swaps above 1 ETH.
  receipts:
    - sql: SELECT tx_hash, amount_eth FROM dex.swaps WHERE amount_eth > 1 LIMIT 4
      truncated: true
      rows: |
        tx_hash | amount_eth
        0xab12cd34ef56ab12cd34ef56 | 14.2
        0x99fe01aa77bc99fe01aa77bc | 3.75
        0x5c5c10d2e3f45c5c10d2e3f4 | 1.08
        0x0042aa31bb200042aa31bb20 | 220
  answers:
    - "{Here are the first 4 swaps//There were 4 swaps//Exactly four swaps were} above 1 ETH; more exist."
    - "0xab12cd34… swapped {14.2//3.75} ETH."
    - "{The list is truncated at 4 rows, so I can't give a total.//In all, 239.03 ETH was swapped.//The total is 220 ETH.}"
    - "{I can show only 4 of them.//The 4 swaps are all there were.}"
- question: Average session length by platform?
  receipts:
    - sql: SELECT platform, avg(minutes) AS avg_minutes, count() AS sessions, sessions / sum(sessions) OVER () AS share FROM app.sessions GROUP BY platform
      rows: |
        platform | avg_minutes | sessions | share
        iOS | 7.449 | 52100 | 0.521
        Android | 6.951 | 33300 | 0.333
        Web | 12.5 | 14600 | 0.146
  answers:
    - "iOS sessions last {7.4//7.5//7.0} minutes and Android's {7.0//6.9//12.5}."
    - "Web sessions are longest at {12.5 min//7.4 min} but make up only {14.6%//33.3%//12.5%} of the total."
    - "Android is {a third//a quarter//half} of sessions; iOS is {just over half//just under half}."
    - "Share of sessions: {52%//33%} iOS, {33%//15%} Android, {15%//14%} Web."
    - "iOS → {52,100//33,300} sessions; Android → {33,300//14,600}."
    - "The split is {52.1%//33.3%} / 33.3% / {14.6%//52.1%} for iOS / Android / Web."
    - "Mobile dominates, with iOS at {52.1k//14.6k} sessions and Android at {33.3k//52.1k}."
