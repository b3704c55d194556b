table: club.parcels
description: One row per parcel.
grain: [parcel_id]
time: shipped_at
dimensions: [{name: carrier}]
metrics:
  - {name: parcels, expr: count()}
  - {name: delivered_parcels, expr: count(), time: delivered_at}
  - {name: postage, expr: sum(postage)}
  - {name: cost_per_parcel, ratio: {numerator: postage, denominator: parcels}, better: lower}
  - {name: days_to_door, expr: avg(days)}
