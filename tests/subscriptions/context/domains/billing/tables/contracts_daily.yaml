table: subs.contracts_daily
description: The state of each office contract, by day.
grain: [snapshot_date, account]
time: snapshot_date
snapshot: {entity: [account]}
dimensions:
  - {name: account, synonyms: [company, client]}
  - {name: tier, synonyms: [contract tier], values: {team: [], business: [], enterprise: []}}
  - {name: country}
metrics:
  - {name: mrr, label: MRR, expr: sum(mrr_usd_cents) / 100, unit: USD, better: higher, synonyms: [monthly recurring revenue]}
  - {name: arr, label: ARR, derived: mrr * 12, unit: USD, better: higher, synonyms: [annual recurring revenue]}
  - {name: seats, expr: sum(seats), better: higher}
  - {name: office_accounts, description: Offices with a live contract., expr: uniqExact(account), synonyms: [contracts, active accounts]}
  - {name: mrr_per_seat, label: MRR per seat, ratio: {numerator: mrr, denominator: seats}, unit: USD}
