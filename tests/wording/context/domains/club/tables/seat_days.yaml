table: club.seat_days
description: One row per seat and day.
grain: [day, seat_id]
time: day
snapshot: {entity: [seat_id], kind: periodic}
metrics:
  - {name: seats, expr: count()}
