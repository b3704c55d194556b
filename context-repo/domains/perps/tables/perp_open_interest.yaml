table: demo.perp_open_interest
description: One row per market every six hours, holding the value of its open positions at that moment.
status: authoritative
grain: [market, snapshot_time]
time: snapshot_time
freshness: 26h
snapshot:
  entity: [market]
  kind: periodic
columns:
  open_interest_usd: A level, not a flow. Never sum it over time.
dimensions:
  - name: market
metrics:
  - name: open_interest
    description: Dollar value of open positions at the last snapshot of the period.
    expr: sum(open_interest_usd)
    unit: USD
    format: {style: compact, decimals: 2}
    synonyms: [oi]
checks:
  - {column: open_interest_usd, min: 0}
