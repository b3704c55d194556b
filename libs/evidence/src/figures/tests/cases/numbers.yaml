# Model-written. Ways to write a number, and numbers that are not figures.
- question: Summarise the last 30 days for orders over $100.
  receipts:
    - sql: SELECT sum(total) AS revenue, count() AS orders, uniqExact(customer) AS customers, countIf(refunded) / count() AS refund_rate, sum(total - cost) AS net_profit, quantile(0.95)(ms) AS p95_latency_ms FROM shop.orders WHERE ts > now() - INTERVAL 30 DAY AND total > 100
      rows: |
        revenue | orders | customers | refund_rate | net_profit | p95_latency_ms
        1234567.891 | 8342 | 2519 | 0.03476 | -48210.5 | 287.4
  answers:
    - "Revenue was {$1,234,567.89//$1,234,567.98//$1,243,567.89//$123,456.79//$1,234,567.90//-$1,234,567.89}."
    - "Revenue: {1.2M//1.3M//1.2B//12M//1.2K} USD."
    - "Revenue reached {USD 1.23 million//USD 1.24 million//USD 1.23 billion}."
    - "We took {about $1,235,000//about $1,335,000//about $2 million}."
    - "That is {one point two million//one point three million//twelve million} dollars."
    - "Revenue was {1 234 568//1 234 567} dollars, or {1.23e6//1.23e7}."
    - "There were {eight thousand three hundred and forty-two//eight thousand four hundred and thirty-two//two thousand five hundred and nineteen} orders."
    - "{Over 8,000//Over 9,000//Under 8,000} orders came from {roughly 2,500//roughly 3,500//roughly 8,300} customers."
    - "{8.3k//8.4k//83k} orders; {2.5K//8.3K} customers."
    - "The refund rate was {3.5%//3.4%//35%//0.035%//0.35%//3.48}."
    - "{3.48 percent//3.47 percent} of orders were refunded."
    - "About {three and a half//four and a half} per cent were refunded."
    - "We ran a net {loss//profit} of {$48,210.50//$48,120.50}."
    - "Net profit was {-$48.2K//$48.2K//-$48.2M}."
    - "Net profit was {minus $48,211//$48,211}."
    - "The 95th percentile (p95) latency was {287 ms//278 ms//288 ms}; call it {287.4ms//28.74ms}."
    - "In the last {30//60} days, there were {8,342//2,519//30//100} orders over {$100//$150}."
    - "The 30-day revenue is **{$1.23M//$1.32M}** as of 25 Dec 2026, 14:05 UTC."
    - "A total of {8,342//8,432} orders were placed by {2,519//8,342} distinct customers."
    - "Customers placed {8,342//2,519} orders."
    - "Revenue, rounded to 2 decimals, is {1234567.89//1234567.88} (see r1)."
    - "One caveat: this leaves out ERC-20 payments, L2 fees and Web3 wallets. Revenue was {$1.2M//$1.5M}."
    - "Revenue was $1.23M{.//, up 12% on last month.//, about $148 per order.//, from 3 regions.//, double last year's.}"
    - "There were 8,342 orders{.//, a third of them new.}"
    - |
      1. Revenue: {$1,234,568//$8,342}
      2. Orders: {8,342//2,519}
      3. Customers: {2,519//8,342}
      4. Refund rate: {3.5%//5.3%}
    - |
      Revenue was {$1.23M//$1.13M}. I ran:

      ```sql
      SELECT sum(total) AS revenue, count() AS orders, uniqExact(customer) AS customers,
        countIf(refunded) / count() AS refund_rate, sum(total - cost) AS net_profit,
        quantile(0.95)(ms) AS p95_latency_ms
      FROM shop.orders WHERE ts > now() - INTERVAL 30 DAY AND total > 100
      ```
- question: What is the raw supply at block 19000000?
  receipts:
    - sql: SELECT supply, supply / 1e18 AS tokens, price, holders FROM chain.supply WHERE block_number = 19000000
      rows: |
        supply | tokens | price | holders
        1000000000000000000001 | 1000.000000000000000001 | 0.00001234 | 9007199254740993
  answers:
    - "At block 19,000,000 the raw supply was {1,000,000,000,000,000,000,001//1,000,000,000,000,000,000,002}."
    - "Holders: {9007199254740993//9007199254740992}."
    - "The price is {$0.00001234//$0.0001234//$0.00001243}, or {1.234 × 10⁻⁵//1.234 × 10⁻⁴} dollars."
    - "Divided by 10^18, that is {1,000//10,000} tokens."
- question: Did we beat the 5,000 order target? We planned for 12% growth.
  receipts:
    - sql: SELECT count() FROM shop.orders
      rows: |
        count()
        5318
    - sql: SELECT id FROM shop.orders WHERE disputed
      rows: id
  answers:
    - "Yes: {5,318//5,381//1} orders against a target of {5,000//5,500}. I didn't check the {12%//15%} growth plan."
    - "There were {0//2} disputed orders."
    - "No orders were disputed; the query returned {zero//three} rows."
