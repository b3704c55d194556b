table: club.visits
description: One row per visit.
time: at
metrics:
  - {name: visits, expr: count()}
  - {name: active_users, expr: uniqExact(user_id), synonyms: [DAU]}
