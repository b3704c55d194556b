table: consumer_div.wallet_user_balance_daily
description: A user's balance at a moment.
time: updated_at
snapshot: {entity: [user_id], kind: changes}
dimensions:
  - {name: user_id, identifier: true, synonyms: [user]}
metrics:
  - {name: user_balance, expr: sum(balance), synonyms: [LUB, latest user balance]}
