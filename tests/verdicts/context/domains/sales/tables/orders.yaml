table: shop.orders
grain: [id]
time: at
dimensions:
  - {name: country, values: {DE: [Germany], FR: [France]}}
  - {name: province, expr: "nullIf(state, 'Brittany')"}
metrics:
  - {name: revenue, expr: sum(total)}
  - {name: order_count, expr: count()}
  - {name: longest_wait, expr: max(wait_ms), draft: true}
