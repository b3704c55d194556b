table: club.signups
description: One row per signup.
grain: [member_id]
time: at
metrics:
  - {name: signups, expr: count(), synonyms: [members]}
