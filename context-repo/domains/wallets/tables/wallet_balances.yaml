table: demo.wallet_balances
description: One row per day for each watched wallet and token, holding its balance at the end of that day.
status: authoritative
grain: [snapshot_date, wallet, chain, token]
time: snapshot_date
freshness: 2d
snapshot:
  entity: [wallet, chain, token]
  kind: periodic
columns:
  balance_usd: A level, not a flow. Never sum it over days.
dimensions:
  - name: chain
  - name: token
  - {name: wallet, synonyms: [address], ignore_case: true, identifier: true}
metrics:
  - name: balance
    description: Dollar value held by the watched wallets at the end of the period.
    expr: sum(balance_usd)
    unit: USD
    format: {decimals: 2}
    synonyms: [wallet balance, holdings]
checks:
  - {column: balance_usd, min: 0}
