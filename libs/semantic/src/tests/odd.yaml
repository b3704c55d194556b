table: shop.odd
time: day
grain: [id]
joins:
  - {name: store, table: shop.stores, on: {"concat('S', toString(store))": code}}
  - {name: sale, table: shop.revised, on: {id: id}}
  - {name: seller, table: shop.stores, on: {"concat('S', toString(sale.store))": code}}
amounts:
  - {name: fixed, raw: big, decimals: "18"}
  - {name: scaled, raw: big, decimals: decimals}
dimensions:
  - {name: id, identifier: true}
  - {name: big, identifier: true}
  - {name: flag}
  - {name: kind}
  - {name: store, expr: store.region}
  - {name: größe, ignore_case: true}
  - {name: sold_at, expr: sale.at}
  - {name: sold_in, expr: seller.region}
segments:
  - {name: tagged, filter: "has(store.tags, 'a')"}
metrics:
  - {name: things, expr: count()}
  - {name: births, expr: count(), time: born}
  - {name: stamped, expr: count(), time: stamp}
  - {name: coins, expr: sum(fixed), filter: "kind = 'coin'"}
  - {name: scaled, expr: sum(scaled)}
  - {name: price, expr: sum(price)}
  - {name: price_each, expr: sum(price), per: [kind]}
  - {name: bits, expr: groupBitOr(id), filter: "kind = 'coin'"}
  - {name: guess, expr: avg(price), draft: true}
  - {name: doubled, derived: 2 * guess}
caveats:
  - {text: Late., from: "2026-02-10", to: "2026-02-20"}
  - {text: Rough., metrics: [guess]}
checks:
  - {not_null: decimals}
  - {column: price, min: 0, max: 0.7}
  - {metric: things, min: 5}
  - {metric: things, reconciles_with: shop.plain.sales, tolerance: 0.1}
