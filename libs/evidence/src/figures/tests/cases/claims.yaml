# Model-written. Periods and filters that a result doesn't have, and right answers in unusual forms.
- question: What did we take in spring?
  today: 2026-06-15
  receipts:
    - sql: SELECT sum(total) AS revenue FROM shop.orders WHERE at >= '2026-03-01' AND at < '2026-04-01'
      rows: |
        revenue
        281.35
  answers:
    - "Revenue was $281.35 in {March//June//March 2025//Q1//2026//February}."
    - "In {March//June} 2026, revenue was $281.35."
    - "{March//June} brought in $281.35."
    - "Revenue was $281.35 ({March//May})."
    - "Revenue was $281.35 {from 1 March to 31 March//from 1 June to 30 June//from January to March//on 3 March}."
    - "Revenue {this year//last month//this month//yesterday//last year} came to $281.35 for the period."
    - "## {March//June}\n- Revenue: $281.35"
    - "| Month | Revenue |\n|---|---|\n| {March//June} | $281.35 |"
    - "As of 15 June, revenue for {March//April} stands at $281.35."
    - "Revenue was $281.35 in March. June has no rows yet."
    - "Revenue was $281.35{ in March// in Germany// for Acme Stores}."
    - "{In March//In Norway}, revenue was $281.35."
    - "Revenue was $281.35 in USD, in New York time."
- question: And by other ways of writing the month?
  receipts:
    - sql: SELECT count() AS orders FROM shop.orders WHERE toYYYYMM(at) = 202603 AND country = 'Chile'
      rows: |
        orders
        71
    - sql: SELECT uniqExact(buyer) AS buyers FROM shop.orders WHERE toYear(at) = 2026 AND toMonth(at) = 3 AND country = 'DE'
      rows: |
        buyers
        44
    - sql: SELECT max(total) AS largest FROM shop.orders WHERE toStartOfMonth(at) = '2026-03-01'
      rows: |
        largest
        912.5
  answers:
    - "There were 71 orders {in Chile//in Peru} in {March//June}."
    - "There were 44 buyers in Germany in {March//June}."
    - "The largest order in {March//April} was $912.50."
- question: How did revenue move?
  receipts:
    - sql: SELECT toStartOfMonth(at) AS month, sum(total) AS revenue, revenue - lagInFrame(revenue) OVER (ORDER BY month) AS change FROM shop.orders GROUP BY month
      rows: |
        month | revenue | change
        2025-09-01 | 1010400 | 52300
        2025-10-01 | 1108200 | 97800
        2025-11-01 | 1284900 | 176700
  answers:
    - "November's revenue was 1,284,900, {up//down} {176,700//52,300//167,700} on October."
    - "Revenue reached 1,284,900 in {November//December//June}, up 176,700 on {October//September}."
    - "In November it rose by 176,700 over October."
    - "November was up 176,700 from October."
    - "Revenue rose by {97,800//176,700} in October."
- question: How did November compare?
  receipts:
    - sql: SELECT toStartOfMonth(at) AS month, sum(total) AS revenue FROM shop.orders GROUP BY month
      rows: |
        month | revenue
        2025-09-01 | 1010400
        2025-10-01 | 1108200
        2025-11-01 | 1284900
    - calculate: r1.revenue[3] - r1.revenue[2]
  answers:
    - "November's revenue was 1,284,900, up {176,700//176,900} on October."
- question: Where are our customers?
  receipts:
    - sql: SELECT region, count() AS customers FROM crm.accounts GROUP BY region ORDER BY customers DESC LIMIT 50
      rows: &regions |
        region | customers
        CA | 41
        NY | 33
        TX | 20
        WA | 12
        OR | 9
        IN | 3
  answers:
    - "We have customers in {6//7} states."
    - "Customers are in {six//five} states, led by CA with 41."
    - "CA leads the customers in {6//8} states."
    - "CA is first with 41 customers, out of customers in {6//5} states."
    - "There are customers in {6//7} states: CA, NY, TX, WA, OR and IN."
    - "CA has {41//6} customers."
- question: Which states?
  receipts:
    - sql: SELECT state, count() AS customers, uniqExact(city) AS cities FROM crm.accounts GROUP BY state
      rows: |
        state | customers | cities
        CA | 41 | 7
        NY | 33 | 4
        TX | 20 | 4
        WA | 12 | 2
        OR | 9 | 1
        NULL | 3 | 1
    - sql: SELECT count() AS accounts FROM crm.accounts
      rows: |
        accounts
        118
  answers:
    - "There are 118 accounts in {5//8} states."
- question: How are the cohorts retained?
  receipts:
    - sql: SELECT cohort, m1, m2, m3 FROM app.retention
      rows: |
        cohort | m1 | m2 | m3
        2026-01-01 | 0.62 | 0.48 | 0.41
        2026-02-01 | 0.66 | 0.51 | 0.44
  answers:
    - |
      | Cohort | Month 1 | Month 2 | Month 3 |
      |---|---|---|---|
      | January | {62%//66%} | 48% | 41% |
      | February | 66% | {51%//15%} | 44% |
    - "| Cohort | 1 | 2 | {3//77} |\n|---|---|---|---|\n| January | 62% | 48% | 41% |"
    - "By month 3, the January cohort was down to {41%//14%}."
    - "{In month 2//Last month 12 left, and} the February cohort kept 51%."
- question: How slow are the queries, and how large?
  receipts:
    - sql: SELECT max(query_duration_ms) AS slowest, avg(wait) AS wait_seconds, sum(read_bytes) AS read_bytes FROM system.query_log
      rows: |
        slowest | wait_seconds | read_bytes
        2412 | 5400 | 3221225472
  answers:
    - "The slowest took {2.4 s//24 s//2.5 s//2,412 s//2.4 ms//2.4}."
    - "The slowest took {2.41 seconds//2.41 minutes}, or 2,412 ms."
    - "The wait was {90 minutes//90 hours}, or {1.5 hours//1.5 days}."
    - "They read {3 GiB//3 MiB//3.2 GiB}, or {3.2 GB//3.4 GB}."
    - "| Slowest (s) |\n|---|\n| {2.4//2.9} |"
    - |
      The slowest took 2.4s. To look further back:
      ```sql
      SELECT quantile(0.99)(query_duration_ms){ AS p99//, 987654 AS p99}
      FROM system.query_log -- {a month//it is 4,410}
      WHERE event_time > now() - INTERVAL 30 DAY AND read_rows > 1000000
      LIMIT 25
      ```
    - "Add `event_time > now() - INTERVAL 30 DAY` to see {more//the other 4,410}."
    - "```\n{ALTER TABLE t MODIFY TTL day + INTERVAL 90 DAY//slowest = 9000}\n```"
- question: How do people pay?
  receipts:
    - sql: SELECT method, count() AS n, sum(amount) AS total_payments FROM shop.payments GROUP BY method
      rows: |
        method | n | total_payments
        card | 412 | 90410.5
        wire | 37 | 51200
  answers:
    - |
      | Method | Payments | Total amount |
      |---|---|---|
      | Card | {412//37} | {90,410.50//51,200} |
      | Wire | 37 | 51,200 |
- question: Are there too many parts?
  guidance:
    - "Inserts slow down at 150 active parts in a partition, and fail at 3,000. Batch at least 10,000 rows."
  receipts:
    - sql: SELECT max(parts) AS parts FROM system.parts
      rows: |
        parts
        42
  answers:
    - "The fullest partition has {42//150} parts, well under the {150//250} at which inserts slow down."
    - "Inserts fail at {3,000//5,000} parts in a partition."
    - "You should batch at least {10,000//20,000} rows."
    - "{The limit is//There are//The table has//I found} 3,000 parts."
    - "The skill says \"inserts slow down at 150 active parts\"."
- question: Where do we sell?
  receipts:
    - sql: SELECT ship_to, sum(total) AS sales, count() AS orders FROM shop.orders GROUP BY ship_to
      rows: |
        ship_to | sales | orders
        California | 9100.5 | 41
        Texas | 7200 | 33
        Ohio | 5300 | 20
        Utah | 2100 | 12
        Maine | 900 | 9
        Iowa | 300 | 3
  answers:
    - "We had sales in {6//7} states."
    - "Orders were placed in {6//8} states, and California led with $9,100.50."
    - "California had the highest sales in {6//5} states."
    - "Texas had {33//6} orders."
- question: How were invoices paid?
  receipts:
    - sql: SELECT method, count() AS payment_count, sum(amount) AS payments, avg(ms) AS avg_latency_ms FROM shop.payments GROUP BY method
      rows: |
        method | payment_count | payments | avg_latency_ms
        card | 412 | 90410.5 | 2412
        wire | 37 | 51200 | 880
    - sql: SELECT kind, count() AS payments, sum(amount) AS total FROM shop.payouts GROUP BY kind
      rows: |
        kind | payments | total
        salary | 64 | 18200.75
        bonus | 19 | 7300
  answers:
    - "| Method | Payments | Total amount |\n|---|---|---|\n| Card | {412//421} | $90,410.50 |\n| Wire | 37 | $51,200 |"
    - "| Kind | Payments | Total amount |\n|---|---|---|\n| Salary | {64//18,200.75} | 18,200.75 |\n| Bonus | 19 | 7,300 |"
    - "Card takes {2.4 seconds//2.4 minutes} on average, and wire {0.9 s//0.7 s}."
