# Model-written. Constants, truncated results and quotations.
- question: What was the total volume?
  receipts:
    - sql: SELECT 987654 AS total_volume, count() AS trades FROM dex.swaps
      constants: [0]
      rows: |
        total_volume | trades
        987654 | 412
  answers:
    - "There were 412 trades{.// and a volume of 987,654.// worth about $988K.// worth over 987,654.}"
- question: List the transfers.
  receipts:
    - sql: SELECT sender, amount FROM chain.transfers ORDER BY amount DESC
      truncated: true
      rows: |
        sender | amount
        alice.eth | 900.5
        bob.eth | 410.25
        carol.eth | 77
    - calculate: r1.amount[1] + r1.amount[2] + r1.amount[3]
  answers:
    - "{The result was cut off after//There were//In total there are//I found} 3 transfers."
    - "{The three rows shown add up to//The total transferred was//Transfers came to//The three add up to a grand total of} 1,387.75."
    - "The largest was {900.5//410.25}, from alice.eth."
    - "{Alice.eth sent a total of//The total amount is} 900.5."
    - "There are {at least//exactly} three senders."
- question: What is the taker fee, and how many pools are there?
  receipts:
    - path: docs/fees.md
      passage: |
        Takers pay 0.05% of each fill. Makers earn a rebate of 1 bps.
        The exchange lists 900 pools. Withdrawals settle within 48 hours.
    - path: src/rules.py
      passage: |
        DUST_USD = 0.25
        MAX_HOPS = 4
    - sql: SELECT count() AS pools FROM dex.pools
      rows: |
        pools
        12
  answers:
    - 'The fee page says "Takers pay {0.05%//0.5%//5%} of each fill".'
    - "According to the docs, withdrawals settle within {48//24} hours."
    - "The documentation says there are {900//950} pools, but the table has {12//900}."
    - "{The docs list//The query shows//There are//According to the warehouse there are} 900 pools."
    - "`rules.py` sets `DUST_USD = {0.25//0.52}` on line 1, so trades under {$0.25//$2.50} are ignored."
    - "In the code, a route has at most {four//five} hops (src/rules.py:2)."
    - |
      From the fee schedule:

      > Makers earn a rebate of {1//2} bps.
