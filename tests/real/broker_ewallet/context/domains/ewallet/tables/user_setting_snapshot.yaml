table: consumer_div.user_setting_snapshot
description: A user's settings on a day.
grain: [user_id, snapshot_date]
time: snapshot_date
snapshot: {entity: [user_id], kind: changes}
dimensions:
  - {name: user_id, identifier: true, synonyms: [user]}
  - name: membership
    expr: membership_status
    labels: {"0": bronze, "1": silver, "2": gold, "3": platinum, "4": VIP}
metrics:
  - {name: average_daily_transaction_limit, expr: avg(tx_limit_daily)}
  - {name: average_monthly_transaction_limit, expr: avg(tx_limit_monthly)}
  - {name: users_with_mfa, expr: countIf(mfa_enabled)}
  - {name: users_opted_in_to_marketing, expr: countIf(marketing_opt_in)}
