table: shop.parcels
description: One row per parcel.
time: day
metrics:
  - {name: tonnage, expr: sum(amount)}
