# A context repo, by path.
context.yaml: "format: 1\n"
domains/payroll/domain.yaml: |
  description: Staff.
  groups: [people]
domains/payroll/tables/staff.yaml: |
  table: shop.staff
  grain: [id]
  dimensions: [{name: name}]
  metrics: [{name: wage_bill, expr: sum(pay)}]
domains/sales/domain.yaml: |
  description: Orders, customers and advertising.
  owner: sales-data
  uses: [shop.staff]
domains/sales/tables/regions.yaml: |
  table: shop.regions
  dimensions: [{name: name}]
domains/sales/tables/customers.yaml: |
  table: shop.customers
  time: joined_on
  grain: [id]
  final: true
  record: {names: [customer]}
  hidden_columns: [email]
  joins:
    - {name: region, table: shop.regions, on: {region_id: id}}
    - {name: plan, table: shop.tiers, on: {id: customer_id}}
    - {name: manager, table: shop.staff, on: {manager_id: id}}
  dimensions: [{name: name}, {name: country}]
  metrics:
    - {name: signups, expr: count()}
    - {name: price_of_a_signup, ratio: {numerator: advertising, denominator: signups}}
domains/sales/tables/tiers.yaml: |
  table: shop.tiers
  validity: {from: since, until: ended}
  dimensions: [{name: tier}]
domains/sales/tables/orders.yaml: |
  table: shop.orders
  time: at
  grain: [id]
  record: {names: [order], show: [id]}
  joins: [{name: customer, table: shop.customers, on: {customer_id: id}}]
  dimensions: [{name: channel}]
  metrics:
    - {name: revenue, expr: sum(total)}
    - {name: orders, expr: count()}
    - {name: buyers, expr: uniqExact(customer_id)}
    - {name: trusted_revenue, expr: sum(total), where: customer.credit >= 200}
    - {name: repeat_rate, formula: avg(orders >= 2 by customer)}
    - {name: revenue_trend, formula: growth(revenue)}
    - {name: typical_total, formula: median(total)}
    - {name: output, formula: revenue / wage_bill}
  checks:
    - {metric: trusted_revenue, min: 90, max: 90}
domains/sales/tables/visits.yaml: |
  table: shop.visits
  time: at
  joins: [{name: customer, table: shop.customers, on: {customer_id: id}}]
  dimensions: [{name: source}]
  metrics:
    - {name: visits, expr: count()}
    - {name: visits_that_sell, formula: "funnel_rate(visits, orders, 7 days by customer)"}
domains/sales/tables/spend.yaml: |
  table: shop.spend
  time: day
  dimensions: [{name: country}]
  metrics:
    - {name: advertising, expr: sum(cost)}
