table: market.orders
description: One row per paid order, of one product, from one seller to one buyer.
grain: [order_id]
time: ordered_at
filter: NOT is_test
columns:
  total: The order value in US dollars, after coupons and without shipping.
  quantity: Units in the order.
  shipping_fee: What the buyer paid for shipping, in US dollars.
  coupon: NULL when none was used.
  delivery_days: The delivery time, in days from order to arrival. NULL until it arrives.
  rating: The buyer's rating, from 1 to 5 stars. NULL if they gave none.
record:
  names: [order, purchase]
  key: order_id
  show: [order_id, ordered_at, status, quantity, total]
joins:
  - {name: buyer, table: market.members, on: {buyer_id: member_id}}
  - {name: seller, table: market.members, on: {seller_id: member_id}}
  - {name: product, table: market.products, on: {product_id: product_id}}
dimensions:
  - {name: order_id, identifier: true, synonyms: [order number]}
  - {name: buyer_name, expr: buyer.username, label: buyer, identifier: true, synonyms: [buyer, shopper]}
  - {name: seller_name, expr: seller.username, label: seller, identifier: true, synonyms: [seller, vendor, merchant]}
  - {name: channel}
  - {name: device}
  - name: payment_method
    synonyms: [payment type]
    values: {card: [credit card], paypal: [], apple_pay: [Apple Pay], bank_transfer: [bank transfer, wire]}
  - name: status
    synonyms: [order status]
    values: {processing: [], shipped: [in transit], delivered: [], returned: []}
  - name: coupon
    synonyms: [coupon code, promo code, voucher]
    values: {WELCOME15: [], SAVE15: [], FRIEND15: []}
metrics:
  - name: revenue
    description: The value of orders, after coupons and before refunds.
    expr: sum(total)
    unit: USD
    better: higher
    synonyms: [sales, GMV, gross merchandise value]
  - {name: orders, description: Orders placed., expr: count(), better: higher, synonyms: [order count, order volume, purchases]}
  - name: average_order_value
    description: Revenue divided by orders.
    ratio: {numerator: revenue, denominator: orders}
    unit: USD
    better: higher
    synonyms: [AOV, average basket]
  - {name: units_sold, description: Units in all orders., expr: sum(quantity), better: higher, synonyms: [units, items sold]}
  - name: commission
    description: What the marketplace keeps of each order.
    expr: sum(commission)
    unit: USD
    better: higher
    synonyms: [commission earned, marketplace fees]
  - name: active_buyers
    description: Distinct members who placed an order.
    expr: uniqExact(buyer_id)
    better: higher
    synonyms: [unique buyers, paying customers]
  - name: average_delivery_time
    description: Days from order to arrival, by the date of the order.
    expr: avg(delivery_days)
    unit: days
    better: lower
    synonyms: [delivery time]
  - {name: average_rating, description: Stars given by buyers who rated their order., expr: avg(rating), better: higher, synonyms: [review score]}
  - name: buyer_retention
    description: Of the buyers who ordered in a month, the share who ordered again in the next calendar month. It is dated by the first of the two.
    formula: retention(orders, orders, 1 month by buyer)
    format: {style: percent}
    better: higher
    synonyms: [retention, retention rate, customer retention]
checks:
  - {column: total, min: 0}
