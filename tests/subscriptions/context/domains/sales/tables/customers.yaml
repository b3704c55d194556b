table: subs.customers
description: One row per customer account, replicated from the shop's Postgres.
grain: [customer_id]
time: created_at
filter: NOT is_test
dimensions:
  - {name: country}
  - name: acquisition_channel
    values: {organic: [], paid_search: [paid search], paid_social: [paid social], referral: [referrals], podcast: []}
  - {name: loyalty_tier, values: {bronze: [], silver: [], gold: []}}
metrics:
  - name: new_customers
    description: Accounts created.
    expr: count()
    better: higher
    synonyms: [signups, sign-ups, registrations]
