table: consumer_div.wallet_merchant_balance_daily
description: A merchant's balance at a moment.
time: updated_at
snapshot: {entity: [merchant_id], kind: changes}
joins:
  - {name: holder, table: consumer_div.merchants, on: {merchant_id: mid}}
dimensions:
  - {name: merchant_id, identifier: true}
  - {name: merchant, expr: holder.name, synonyms: [merchant name]}
metrics:
  - {name: merchant_balance, expr: sum(balance)}
