# Model-written. Figures that belong to one row and one column.
- question: How did each chain do last week?
  receipts:
    - sql: SELECT chain, sum(amount_usd) AS volume_usd, count() AS trades, sum(fee_usd) AS fees_usd, uniqExact(trader) AS traders FROM dex.swaps WHERE ts >= now() - INTERVAL 7 DAY GROUP BY chain ORDER BY volume_usd DESC
      rows: |
        chain | volume_usd | trades | fees_usd | traders
        ethereum | 4821337.42 | 18204 | 14464.01 | 3120
        base | 1930455.10 | 40977 | 5791.37 | 8841
        arbitrum | 1204887.65 | 9315 | 3614.66 | 1502
        optimism | 310220.08 | 2764 | 930.66 | 655
    - calculate: sum(r1.volume_usd)
    - calculate: r1.volume_usd[1] / sum(r1.volume_usd)
    - calculate: r1.volume_usd[1] - r1.volume_usd[2]
    - calculate: r1.volume_usd[1] / r1.volume_usd[2]
  answers:
    - "Ethereum led with {$4.82M//$4.28M//$4.82B//$1.93M//$482K//$4.83M} in volume, followed by Base ({$1.93M//$1.20M}) and Arbitrum ({$1.20M//$310K})."
    - "Base had {40,977//18,204//8,841//40,970//4} trades from {8,841//40,977//3,120} traders."
    - "Volume was {$4,821,337.42//$14,464.01} on Ethereum and {$1,930,455.10//$1,204,887.65//$5,791.37} on Base."
    - "Ethereum and Base did {$4.8M//$1.9M} and {$1.9M//$1.2M} respectively."
    - "Ethereum, Base and Arbitrum saw {18,204//9,315}, {40,977//18,204} and {9,315//2,764} trades."
    - "Trade counts were {18,204//40,977} and {40,977//9,315} for Ethereum and Base, respectively."
    - "Over the last {7//9} days the {four//five//three} chains did {$8.27M//$8.72M//$4.82M} in total."
    - "Total volume was {$8,266,900.25//$4,821,337.42}, of which Ethereum made up {58.3%//0.583%//5.83%//58.4%}."
    - "{Ethereum//Optimism} accounts for {58%//59%} of all volume."
    - "Ethereum was ahead of Base by {$2.89M//$2.98M}, about {2.5x//3.5x} its volume."
    - "With {40,977//18,204} trades, Base was the busiest chain."
    - "The smallest was Optimism, at {$310K//$1.2M//$31K}."
    - "The most active chain by trades was Base. It recorded {40,977//18,204} of them and earned {$5,791//$14,464} in fees."
    - "Arbitrum's fees came to {$3,614.66//$930.66//$1,204,887.65}, against {$930.66//$5,791.37} for Optimism."
    - "{$4.8 million//$1.9 million} was traded on Ethereum, compared with {$1.9 million//$1.2 million} on Base."
    - "Ethereum: {$4.82M//$1.93M}; Base: {$1.93M//$4.82M}; Arbitrum: {$1.2M//$1.9M}."
    - "Although Base had more trades ({40,977//9,315}) than Ethereum ({18,204//2,764}), its volume was lower."
    - "Base had more trades than Ethereum ({40,977//9,315} vs {18,204//2,764})."
    - "Ethereum took {$14,464//$5,791} in fees on {$4.82M//$1.93M} of volume, across {18,204//3,120} trades."
    - "Optimism trailed with just {655//1,502//2,764} unique traders."
    - "Ethereum did {nearly five million//nearly six million//nearly two million} dollars, and Base {just under two million//just under four million}."
    - "Ethereum carried {more than half//less than half//about a third} of the volume; the other three chains shared the rest."
    - "Volume ranged from {$310K//$320K} on Optimism to {$4.82M//$1.93M} on Ethereum."
    - "Ethereum's {$4.82M//$1.20M} dwarfs Optimism's {$310K//$1.93M}."
    - "On Base, {8,841//1,502} traders made {40,977//8,841} trades worth {$1.93M//$4.82M}."
    - "Fees: Ethereum {$14,464//$5,791}, Base {$5,791//$1,930,455}, Arbitrum {$3,615//$3,614}."
    - "Ethereum is first at {$4.82M//$1.2M}. The runner-up did $1.93M."
    - "The top 3 chains were Ethereum, Base and Arbitrum, with {$4.8M//$1.2M}, {$1.9M//$4.8M} and {$1.2M//$0.3M} in volume."
    - "Base's volume was {$1.93M//$8.27M}."
    - "The number of traders on Arbitrum was {1,502//9,315//4}."
    - "Arbitrum came 3rd, with {9,315//2,764} trades and fees of {$3,614.66//$5,791.37}."
    - |
      | # | Chain | Volume | Trades | Fees |
      |---|---|--:|--:|--:|
      | 1 | Ethereum | {$4,821,337//$1,930,455} | {18,204//3,120} | $14,464.01 |
      | 2 | **Base** | $1,930,455 | {40,977//9,315} | {$5,791.37//$1,930,455.10} |
      | 3 | Arbitrum | $1,204,888 | 9,315 | {$3,614.66//$3,641.66} |
      | 4 | Optimism | {$310,220//$930.66} | {2,764//4} | $930.66 |
      | | **Total** | {$8,266,900//$4,821,337} | | |
    - |
      | Chain | Turnover ($M) | Wallets |
      |---|---|---|
      | Ethereum | {4.82//48.2} | 3,120 |
      | Base | 1.93 | {8,841//40,977} |
      | Arbitrum | {1.20//1.93} | 1,502 |
    - |
      | Metric | Ethereum | Base |
      |---|---|---|
      | Volume | {$4.82M//$1.93M} | $1.93M |
      | Trades | {18,204//3,120} | {40,977//18,204} |
      | Fees | $14.5K | {$5.8K//$1.9M} |
    - |
      Volume by chain:

      1. **Ethereum** — {$4.82M//$14.5K} ({18,204//40,977} trades)
      2. **Base** — {$1.93M//$1.20M} (40,977 trades)
      3. **Arbitrum** — $1.20M ({9,315//1,502} trades)
    - |
      ### Ethereum
      - Volume: {$4.82M//$1.93M}
      - Traders: {3,120//18,204//8,841}

      ### Base
      - Volume: {$1.93M//$4.82M}
      - Traders: {8,841//655}
    - |
      Traders:
      * {8,841//3,120//40,977} on Base
      * 3,120 on Ethereum
    - |
      - Ethereum
        - {18,204//9,315} trades
      - Base
        - {40,977//18,204} trades
- question: Revenue by country and channel?
  receipts:
    - sql: SELECT country, channel, sum(total) AS revenue, count() AS orders, avg(total) AS avg_order_value FROM shop.orders GROUP BY country, channel
      rows: |
        country | channel | revenue | orders | avg_order_value
        Germany | web | 52310.40 | 611 | 85.6144
        Germany | store | 18770.15 | 342 | 54.8835
        United States | web | 91455.00 | 873 | 104.7595
        United States | store | 26008.90 | 427 | 60.9108
    - sql: SELECT sum(total) AS revenue FROM shop.orders
      rows: |
        revenue
        188544.45
  answers:
    - "In Germany, web brought {$52,310.40//$18,770.15//$91,455.00} and stores {$18,770.15//$26,008.90}."
    - "US web sales were {$91,455//$91,545} from 873 orders, averaging {$104.76//$104.75} each."
    - "The average order value in German stores was {$54.88//$85.61//$18,770.15}."
    - "Revenue was {$188,544.45//$91,455.00} overall. The United States' web channel alone was {$91,455//$26,009}."
    - "Web orders in the United States totalled {$91.5K//$52.3K//$188.5K}, or {$104.76//$60.91} per order."
    - "Germany's web revenue was {$52.3K//$188.5K//$85.61}."
    - "Customers in Germany placed {611//873//342} orders on the web and {342//611} in store."
    - "There are {two//three} countries and 2 channels, so the query returned {4//6} rows."
- question: Which bridge routes were busiest?
  receipts:
    - sql: SELECT src_chain, dst_chain, count() AS transfers, median(seconds) AS median_seconds, max(seconds) AS max_seconds FROM bridge.legs GROUP BY 1, 2
      rows: |
        src_chain | dst_chain | transfers | median_seconds | max_seconds
        Ethereum | Base | 1482 | 74 | 1930
        Base | Ethereum | 906 | 412 | 8804
        Ethereum | Polygon | 377 | 128 | 2215
  answers:
    - "Ethereum to Base had {1,482//906//377} transfers, with a median of {74//412//1,930} seconds."
    - "There were {906//1,482} transfers from Base to Ethereum."
    - "Ethereum → Polygon: {377//1,482} transfers; the slowest took {2,215//8,804} seconds."
    - |
      | From | To | Transfers |
      |---|---|---|
      | Ethereum | Base | {1,482//906} |
      | Base | Ethereum | {906//377} |
- question: Who are the top 3 wallets on Uniswap v3 by PnL?
  receipts:
    - sql: SELECT wallet, pool, pnl_usd, win_rate FROM perps.wallets ORDER BY pnl_usd DESC LIMIT 3
      rows: |
        wallet | pool | pnl_usd | win_rate
        0x7a250d5630b4cf539739df2c5dacb4c659f2488d | WETH/USDC 0.05% | 84210.55 | 0.6412
        0x1111111254eeb25477b68fb85ed929f73a960582 | WBTC/WETH 0.3% | 1207.3 | 0.5108
        0xdef1c0ded9bec7f1a1670819833240f027b25eff | 1INCH/USDT 1% | -15320.8 | 0.377
  answers:
    - "On Uniswap v3, `0x7a25…488d` made {$84,210.55//$1,207.30//-$84,210.55} with a {64.1%//51.1%//0.64%} win rate."
    - "0xdef1...5eff {lost//gained//made} {$15,320.80//$15,230.80} in the 1INCH/USDT 1% pool."
    - "The third wallet's PnL was {−$15.3K//$15.3K//+$15.3K}, and it won {37.7%//73.7%} of its trades."
    - "The WETH/USDC 0.05% pool gave a {profit//loss} of {$84.2K//$1.2K}."
    - "The top {three//five} include one wallet that is {down//up} $15,321."
- question: Which products sold best?
  receipts:
    - sql: SELECT product, sum(qty) AS units, sum(total) AS revenue, avg(refunded) * 100 AS refund_pct FROM shop.lines GROUP BY product
      rows: |
        product | units | revenue | refund_pct
        Trail Shoe 2 | 48 | 5712.00 | 4.1667
        Water Bottle 750ml | 131 | 1899.50 | 0.7634
        Rain Jacket | 12 | 2148.00 | 16.6667
        Gift Card $50 | 7 | 350.00 | 0
        Socks (3-pack) | 1 | 14.00 | 0
  answers:
    - "Trail Shoe 2 sold {48//12//2//5} units for {$5,712//$2,148}."
    - "The Rain Jacket sold {a dozen//two dozen//seven} units, and {one in six//one in four} was refunded."
    - "We sold {one hundred and thirty-one//one hundred and thirteen//forty-eight} of the Water Bottle 750ml; {0.76%//76%//4.17%} came back."
    - "Gift Card $50 sold {seven//five//twelve} units and had {zero//two} refunds."
    - "Socks (3-pack) sold just {one//two//three} unit."
    - "Rain Jacket sold only {twelve//one} units."
    - "Two things stand out. One is the Rain Jacket's {16.7%//16.6%//4.2%} refund rate."
    - "The 750ml bottle moved the most units ({131//113})."
    - "Of the {five//six} products, Trail Shoe 2 earned the most: {$5,712.00//$1,899.50}."
- question: Show the accounts by tier.
  receipts:
    - sql: SELECT tier, count() AS accounts, avg(balance) AS avg_balance, median(balance) AS median_balance FROM app.accounts GROUP BY tier
      rows: |
        tier | accounts | avg_balance | median_balance
        1 | 5204 | 310.25 | 122.4
        2 | 881 | 4420.9 | 2950.75
        3 | 64 | 88120.13 | 51007.5
  answers:
    - "Tier 1 has {5,204//881} accounts, tier 2 has {881//64} and tier 3 only {64//3}."
    - "In tier 2 the mean balance is {$4,420.90//$2,950.75} and the median {$2,950.75//$4,420.90//$122.40}."
    - |
      | Tier | Accounts | Avg. balance | Median |
      |---|---|---|---|
      | 1 | {5,204//881} | 310.25 | 122.40 |
      | 2 | 881 | {4,420.90//2,950.75} | {2,950.75//4,420.90} |
- question: How many payments failed?
  receipts:
    - sql: SELECT metric, value FROM app.summary
      rows: |
        metric | value
        attempted | 7310
        failed | 219
        retried | 88
  answers:
    - "{219//88} payments failed out of {7,310//7,130} attempted, and {88//219} were retried."
    - "Failed: {219//7,310}. Retried: {88//219}."
