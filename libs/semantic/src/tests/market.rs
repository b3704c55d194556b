//! A small marketplace whose tables are related in most of the ways that real ones are.

use std::sync::LazyLock;

use super::case::{Case, case};

const TABLES: &str = "
CREATE TABLE db.regions (id UInt8, name String) ENGINE = MergeTree ORDER BY id;
INSERT INTO db.regions VALUES (1, 'North'), (2, 'South');
CREATE TABLE db.customers (id UInt8, name String, country String, region_id UInt8, joined_on Date, credit UInt32, email String, version UInt8)
ENGINE = ReplacingMergeTree(version) ORDER BY id;
INSERT INTO db.customers VALUES (1, 'Ann', 'FR', 2, '2026-01-01', 100, 'a', 1), (2, 'Bob', 'FR', 2, '2026-01-10', 200, 'b', 1),
    (3, 'Cat', 'DE', 1, '2026-02-01', 300, 'c', 1), (4, 'Dan', 'IT', 9, '2026-02-15', 400, 'd', 1);
INSERT INTO db.customers VALUES (1, 'Ann', 'DE', 1, '2026-01-01', 100, 'a', 2);
CREATE TABLE db.tiers (customer_id UInt8, tier String, since DateTime('UTC'), until Nullable(DateTime('UTC'))) ENGINE = MergeTree ORDER BY customer_id;
INSERT INTO db.tiers VALUES (1, 'basic', '2026-01-01', '2026-02-01'), (1, 'gold', '2026-02-01', NULL), (2, 'basic', '2026-01-01', '2026-02-01');
CREATE TABLE db.orders (id UInt8, customer_id UInt8, at DateTime('UTC'), shipped_at Nullable(DateTime('UTC')), total Decimal(10, 2), channel String)
ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY at;
INSERT INTO db.orders VALUES (1, 1, '2026-01-05 10:00:00', '2026-01-07 09:00:00', 10, 'web'), (2, 2, '2026-01-10 23:30:00', '2026-02-01 09:00:00', 20, 'shop'),
    (3, 1, '2026-02-02 08:00:00', NULL, 40, 'web'), (4, 2, '2026-02-03 12:00:00', '2026-02-04 12:00:00', 20, 'web'),
    (5, 1, '2026-04-06 12:00:00', '2026-04-06 18:00:00', 250, 'shop'), (6, 3, '2026-04-07 12:00:00', NULL, 50, 'web');
CREATE TABLE db.lines (order_id UInt8, product String, units UInt8) ENGINE = MergeTree ORDER BY order_id;
INSERT INTO db.lines VALUES (1, 'pen', 1), (1, 'ink', 2), (2, 'pen', 3), (5, 'desk', 1), (6, 'pen', 5);
CREATE TABLE db.visits (customer_id UInt8, at DateTime('UTC'), source String) ENGINE = MergeTree ORDER BY at;
INSERT INTO db.visits VALUES (1, '2026-01-04 10:00:00', 'ad'), (2, '2026-01-01 10:00:00', 'ad'), (1, '2026-02-01 10:00:00', 'mail'),
    (4, '2026-02-20 10:00:00', 'ad'), (3, '2026-04-07 11:00:00', 'mail');
CREATE TABLE db.spend (day Date, country String, cost UInt32) ENGINE = MergeTree ORDER BY day;
INSERT INTO db.spend VALUES ('2026-01-02', 'DE', 30), ('2026-02-02', 'DE', 10), ('2026-02-02', 'ES', 5);
CREATE TABLE db.payments (payer_id UInt8, payee_id UInt8, day Date, amount UInt32) ENGINE = MergeTree ORDER BY day;
INSERT INTO db.payments VALUES (1, 2, '2026-01-01', 7), (2, 3, '2026-01-02', 11), (1, 3, '2026-01-03', 13);
CREATE TABLE db.dates (day Date, season String) ENGINE = MergeTree ORDER BY day;
INSERT INTO db.dates SELECT toDate('2026-01-01') + number AS day, if(day < '2026-02-03', 'sale', 'rest') FROM numbers(365)";

const FILES: &str = "
table: db.regions, dimensions: [{name: name}]
--- table: db.customers, time: joined_on, grain: [id], record: {names: [customer]}, hidden_columns: [email],
    joins: [{name: region, table: db.regions, on: {region_id: id}}, {name: plan, table: db.tiers, on: {id: customer_id}}],
    dimensions: [{name: name}, {name: country}, {name: size, expr: \"if(credit >= 300, 'large', 'small')\"}],
    segments: [{name: rich, filter: credit >= 200}], metrics: [{name: new_customers, expr: count()}]
--- table: db.tiers, validity: {from: since, until: until}, dimensions: [{name: tier}]
--- table: db.orders, time: at, grain: [id], record: {names: [order], show: [id]},
    joins: [{name: customer, table: db.customers, on: {customer_id: id}}], dimensions: [{name: channel}],
    metrics: [{name: revenue, expr: sum(total), unit: EUR}, {name: orders, expr: count()}, {name: buyers, expr: uniqExact(customer_id)},
              {name: german_revenue, expr: sum(total), where: \"customer.country = 'DE'\"},
              {name: repeat_rate, formula: 'avg(orders >= 2 by customer)'},
              {name: last_total, expr: sum(total), semi_additive: {pick: last, entity: [customer]}}]
--- table: db.lines, joins: [{name: order, table: db.orders, on: {order_id: id}}], dimensions: [{name: product}],
    metrics: [{name: units, expr: sum(units)}]
--- table: db.visits, time: at, joins: [{name: customer, table: db.customers, on: {customer_id: id}}], dimensions: [{name: source}],
    metrics: [{name: visits, expr: count()}]
--- table: db.spend, time: day, dimensions: [{name: country}],
    metrics: [{name: cost, expr: sum(cost)}, {name: cost_per_customer, ratio: {numerator: cost, denominator: new_customers}}]
--- table: db.payments, time: day, metrics: [{name: paid, expr: sum(amount)}],
    joins: [{name: payer, table: db.customers, on: {payer_id: id}}, {name: payee, table: db.customers, on: {payee_id: id}}]
--- table: db.dates, time: day, dimensions: [{name: season}], calendar: {grain: day, periods: [season]}";

pub static MARKET: LazyLock<Case<'static>> = LazyLock::new(|| case(TABLES).described(FILES));

/// The same rows, planned as if there were many.
pub static LARGE_MARKET: LazyLock<Case<'static>> = LazyLock::new(|| {
    let case = case(TABLES).described(FILES);
    ["orders", "visits", "lines"].iter().for_each(|table| case.enlarge(table));
    case
});
