table: subs.orders
description: One row per order, replicated from the shop's Postgres. An order ships as one parcel.
grain: [order_id]
time: ordered_at
filter: NOT is_test
columns:
  total_cents: After vouchers, in cents of the order's currency.
  carrier: Empty until the order ships.
  voucher: NULL when none was used.
record:
  names: [order]
  key: order_number
  show: [order_number, ordered_at, status, product, bags, ship_country, currency, total_cents]
joins:
  - name: fx
    table: subs.fx_rates
    on: {currency: currency, "toStartOfMonth(ordered_at, 'UTC')": month}
  - name: customer
    table: subs.customers
    on: {customer_id: customer_id}
dimensions:
  - {name: order_number, identifier: true}
  - {name: customer_id, label: customer, identifier: true}
  - {name: country, expr: ship_country}
  - {name: currency}
  - {name: product}
  - name: channel
    synonyms: [sales channel]
    values: {subscription: [], web: [website, webshop], app: [], marketplace: []}
  - name: payment_method
    synonyms: [payment type]
    values: {card: [credit card], paypal: [], apple_pay: [Apple Pay], klarna: []}
  - {name: voucher, synonyms: [voucher code, coupon, promo code, discount code]}
  - name: status
    synonyms: [order status]
    values: {processing: [], shipped: [in transit], delivered: [], cancelled: [canceled]}
  - name: carrier
    synonyms: [courier]
    values: {DHL: [], UPS: [], FedEx: [], Bring: [], GLS: []}
  - {name: acquisition_channel, expr: customer.acquisition_channel}
  - {name: loyalty_tier, expr: customer.loyalty_tier, description: The customer's tier today., values: {bronze: [], silver: [], gold: []}}
segments:
  - {name: voucher_orders, filter: voucher IS NOT NULL, synonyms: [discounted orders]}
  - {name: bulk_orders, filter: bags >= 4, description: Four bags or more.}
metrics:
  - name: revenue
    description: Value of orders that were not cancelled, in US dollars, before refunds.
    expr: sum(total_cents * fx.usd_rate) / 100
    filter: &kept status != 'cancelled'
    unit: USD
    better: higher
    synonyms: [sales, turnover]
  - name: local_revenue
    description: Revenue in the currency that was charged.
    expr: sum(total_cents) / 100
    filter: *kept
    per: [currency]
    synonyms: [revenue in local currency]
  - {name: orders, description: "Orders placed, cancelled ones included.", expr: count(), better: higher, synonyms: [order count, purchases]}
  - {name: paid_orders, description: Orders that were not cancelled., expr: count(), filter: *kept}
  - {name: cancelled_orders, description: "Orders that were cancelled, by the day they were placed.", expr: count(), filter: status = 'cancelled', better: lower}
  - name: order_cancellation_rate
    ratio: {numerator: cancelled_orders, denominator: orders}
    format: {style: percent}
    better: lower
  - name: average_order_value
    ratio: {numerator: revenue, denominator: paid_orders}
    unit: USD
    better: higher
    synonyms: [AOV, average basket]
  - {name: bags_sold, expr: sum(bags), filter: *kept, better: higher, synonyms: [units sold]}
  - name: buyers
    description: Distinct customers with an order that was not cancelled.
    expr: uniqExact(customer_id)
    filter: *kept
    synonyms: [paying customers]
  - {name: parcels, description: Orders handed to a carrier., expr: count(), time: shipped_at, synonyms: [shipments]}
  - {name: deliveries, description: Orders that reached the customer., expr: count(), time: delivered_at}
  - {name: shipping_cost, expr: sum(shipping_cost_usd_cents) / 100, time: shipped_at, unit: USD, better: lower, synonyms: [shipping spend]}
  - name: cost_per_parcel
    expr: avg(shipping_cost_usd_cents) / 100
    time: shipped_at
    unit: USD
    better: lower
  - name: average_delivery_time
    description: Days from shipping to delivery.
    expr: avg(dateDiff('second', shipped_at, delivered_at)) / 86400
    time: delivered_at
    unit: days
    better: lower
    synonyms: [delivery time, transit time]
checks:
  - {column: total_cents, min: 0}
