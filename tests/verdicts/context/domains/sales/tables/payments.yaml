table: shop.payments
grain: [id]
time: paid_on
hidden_columns: [card]
metrics:
  - {name: takings, expr: sum(amount), filter: status = 'settled'}
