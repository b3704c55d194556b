table: club.donations
description: One row per donation.
time: given_on
metrics:
  - {name: donations, expr: sum(amount)}
