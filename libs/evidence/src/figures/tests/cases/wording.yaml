# Model-written. One or two answers for each kind of wording or column that the other files lack.
- question: How did our stores do in March 2026? Leave out orders under $20.
  today: 2026-06-15
  receipts:
    - sql: SELECT store, sum(total) AS revenue, count() AS orders, avg(total) AS avg_total, countIf(late) / count() AS late_pct FROM shop.orders WHERE at >= toDate('2026-03-01') AND at < toDate('2026-04-01') AND total BETWEEN 20 AND 5000 GROUP BY store ORDER BY revenue DESC LIMIT 10
      rows: |
        store | revenue | orders | avg_total | late_pct
        Leeds | 48210.4 | 612 | 78.7752 | 0.0425
        Bristol | 31775.9 | 455 | 69.8371 | 0.1011
        Cardiff | 12040.25 | 198 | 60.8093 | 0.0253
        Dundee | 4410 | 73 | 60.411 | 0
    - calculate: sum(r1.revenue)
    - calculate: sum(r1.revenue) - r1.revenue[1]
    - calculate: r1.revenue[2] - r1.revenue[1]
    - calculate: r1.revenue[1] / sum(r1.revenue)
  answers:
    - "Leeds led with {$48,210//$31,776}, while the other stores took {$48,226//$48,262} together."
    - "Leeds was the best store. The next one took $31,776."
    - "Leeds was the best store, and the smallest took $4,410."
    - "Leeds did best. Its revenue was {$48,210//$12,040}."
    - "Leeds beat Bristol ({$48,210//$12,040})."
    - "Leeds was ahead of Bristol with {612//198} orders."
    - "Bristol took {$31,776//$48,210}, which is $16,434.50 less than Leeds."
    - "Leeds took $16,434.50 more than Bristol."
    - "Across all stores, including Leeds, revenue was {$96,437//$69,437}."
    - "Leeds brought in {$48,210//$12,040} of the $96,437."
    - "Leeds accounts for {half//a third} of revenue."
    - "The top {10//15} stores are below; only {4//6} had any orders."
    - "The 3 largest stores were Leeds, Bristol and Cardiff."
    - "Counting orders between $20 and {$5,000//$6,000}, Leeds had {612//455}."
    - "With a minimum of {$20//$25} an order, Cardiff had 198 orders."
    - "Orders of $20 or more came to {$12,040//$12,400} in Cardiff."
    - "Leeds had {600+//700+} orders, and Bristol {450 or so//550 or so}."
    - "Bristol had no more than {460//400} orders."
    - "Cardiff had {nearly 200//over 200} orders, and Dundee {fewer than 80//fewer than 70}."
    - "Leeds took {USD48,210//USD48,120}."
    - "{4.3%//0.04%} of orders in Leeds were late, against {10.1%//2.5%} in Bristol."
    - "Dundee had {0%//1%} late orders."
    - "I double-checked that no order is counted twice. Leeds had {612//621} orders."
    - "The second half of March was busier. Half-day closures are not shown. Leeds had 612 orders."
    - "A third store, Cardiff, took {$12,040//$4,410}."
    - "Three points: (1) Leeds leads, (2) Bristol is often late, and (3) Dundee is small [1]."
    - "Leeds is No. 1, and number 2 is Bristol. One of them had 612 orders."
    - "Revenue for March 1–31 was {$96,437//$96,473} (00:00–23:59 UTC each day, as of 6/15/26)."
    - "Over the 31 full days, Leeds took $48.2k vs. Bristol's {$31.8k//$12.0k}."
    - "Leeds took $48,210 in {March//May}. I have no data for April."
    - "Compared with February, which I did not query, Leeds may differ. It took $48,210."
    - "Average orders run from $60.41–{78.78//87.78}, and revenue from $4.4–48.2k."
    - "Query 550e8400-e29b-41d4-a716-446655440000 on version 24.8.1 found {612//613} orders for Leeds."
    - "Leeds had {612//455} orders and an average of {$78.78//$69.84}, and\nBristol had {455//612}."
    - "Leeds orders: {612//455} revenue: {$48,210//$31,776}"
    - "I filtered with `total BETWEEN 20 AND 5000`, and Leeds had {612//5000} orders."
    - "{Leeds had 612 orders//In March 25 orders came//In March, 2024 orders came//Orders were 25 in March//March 25% were late}."
- question: How is the balance developing?
  today: 2026-06-15
  receipts:
    - sql: SELECT toStartOfMonth(at) AS month, sum(income - cost) AS profit, sum(sum(income)) OVER (ORDER BY month) AS income_so_far, sum(cost) AS cost, avg(spread) * 10000 AS spread FROM fin.books GROUP BY month
      rows: |
        month | profit | income_so_far | cost | spread
        2025-11-01 | -8200 | 40100 | 48300 | 31.5
        2025-12-01 | -3100 | 82600 | 45600 | 28.25
        2026-01-01 | 1450 | 126950 | 42900 | 22
        2026-02-01 | 6900 | 175050 | 41200 | 19.75
  answers:
    - "From November to February, the best month made a profit of {$6,900//$9,600}."
    - "Since November, costs have come down to {$41,200//$42,100}."
    - "Costs improved from $48,300 to $41,200."
    - "Costs {fell//rose} to $41,200 from $48,300."
    - "The loss narrowed from $8,200 to a loss of $3,100."
    - "December ended with a {loss//profit} of $3,100."
    - "In February costs were $41,200, down from $42,900 the month before."
    - "February was the cheapest month. Before that, costs were $42,900."
    - "Total income so far is {$175,050//$157,050}."
    - "The spread was {22 bps//22%} in January, or {0.22%//2.2%}."
    - "Over the {4//5} months, {two//three} made a loss."
    - "January 2026's profit was {$1,450//$6,900}, and Feb '26 made {$6,900//$1,450}."
    - "| Year | Month | Cost |\n|---|---|---|\n| 2025 | Nov | {48,300//45,600} |\n| 2026 | Jan | 42,900 |"
- question: What do tokens cost, and which sizes are there?
  receipts:
    - sql: SELECT avg(price) AS price, max(price) AS max_price, quantiles(0.5, 0.9)(size) AS sizes, count() AS swaps, countIf(failed) AS failed_swaps, avg(hops) AS hops FROM dex.swaps
      rows: |
        price | max_price | sizes | swaps | failed_swaps | hops
        14.25 | 19.8 | [120.5,870] | 5230 | 311 | 2.6
    - sql: SELECT pool, count() FROM dex.swaps GROUP BY pool ORDER BY 2 DESC LIMIT 2
      rows: |
        pool | count()
        alpha | 3100
        beta | 1207
  answers:
    - "The price is {$14.25//$19.80}."
    - "There were {5,230//311} swaps."
    - "The median size is {120.5//125.0}."
    - "A swap takes {about 3//about 4} hops."
    - "{The first 2 pools are shown//There are 2 pools in total}."
    - "Alpha had {3,100//$3,100} swaps."
- question: How many failed, by region?
  receipts:
    - sql: SELECT region, countIf(app = 'web') AS web_errors, countIf(app = 'ios') AS ios_errors FROM app.errors GROUP BY region
      rows: |
        region | web_errors | ios_errors
        north | 140 | 52
        south | 95 | 77
    - sql: SELECT app, count() AS errors FROM app.errors GROUP BY app
      rows: |
        app | errors
        web | 235
        ios | 129
  answers:
    - "North had {140//52} web errors and {52//77} iOS errors."
    - "Web had {235//129} errors in total."
- question: Is the table healthy?
  guidance:
    - "A replica is behind when its delay passes 300 seconds. Keep fewer than 1,000 partitions in a table."
  receipts:
    - sql: SELECT count() AS partitions, max(delay) AS delay_seconds FROM system.parts
      rows: |
        partitions | delay_seconds
        84 | 12
  answers:
    - "It has {84//1,000} partitions, and the recommended maximum is {1,000//2,000}."
    - "If the delay is {300//400} seconds, act."
    - "| Check | Now | Limit |\n|---|---|---|\n| Partitions | {84//1,000} | 1,000 |"
    - "{Try to stay under//It reached} 1,000 partitions."
    - "Run `OPTIMIZE TABLE t PARTITION 202603`, then `SET max_threads = 8`."
