# Each table of sales in shop.sql gets this, after lines of its own. The list of joins stays open.
  - name: outlet
    table: shop.stores
    on: {"concat('s', toString(store))": code}
    ignore_case: [code]
    filter: status = 'trading'
amounts:
  - {name: units, raw: raw, decimals: outlet.decimals}
dimensions:
  - {name: region, expr: outlet.region}
  - {name: buyer, ignore_case: true, identifier: true}
  - {name: channel, groups: {remote: [web, phone]}, labels: {web: Online}, synonyms: [medium]}
  - {name: status}
  - {name: store}
segments:
  - name: extreme
    filter: |
      revenue < 100 -- small
      OR revenue > 800 -- or large
metrics:
  - {name: revenue, expr: sum(revenue), filter: &paid "status = 'paid'", unit: USD, synonyms: [turnover]}
  - {name: refunds, expr: "sumIf(revenue, status = 'refunded')", filter: "status = 'refunded'", unit: USD}
  - {name: sales, expr: COUNT(*)}
  - {name: buyers, expr: count(DISTINCT lower(buyer)), filter: *paid}
  - {name: smallest, expr: min(revenue), filter: "status = 'open' OR channel = 'web'"}
  - {name: middle, expr: quantileExact(0.5)(revenue)}
  - {name: mean, expr: sum(revenue) / count()}
  - {name: shipped, expr: count(), time: shipped_at}
  - {name: quantity, expr: sum(units), filter: "status = 'paid' AND outlet.decimals IS NOT NULL"}
  - {name: net, derived: revenue - refunds}
  - {name: per_buyer, ratio: {numerator: revenue, denominator: buyers}}
  - {name: ship_rate, ratio: {numerator: shipped, denominator: sales}, format: {style: percent}}
