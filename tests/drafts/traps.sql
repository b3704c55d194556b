-- A wholesaler's tables, in several styles of naming, with columns that only look like references.
-- Model-written; every row is synthetic.
CREATE DATABASE trade;

CREATE TABLE trade.Employee (
    EmployeeId UInt16, FirstName String, LastName String, ReportsTo Nullable(UInt16), Contact String, PasswordHash String
) ENGINE = MergeTree ORDER BY EmployeeId;
-- Employees 5 and 6 have the same name.
INSERT INTO trade.Employee
SELECT number + 1, ['Ada', 'Ben', 'Cy', 'Di', 'Eve', 'Eve', 'Flo', 'Gus'][number + 1], 'Stone', if(number = 0, NULL, 1 + (number > 3)),
    concat('e', toString(number), '@example.com'), hex(MD5(toString(number)))
FROM numbers(8);

CREATE TABLE trade.countries (iso2 FixedString(2), name String) ENGINE = MergeTree ORDER BY iso2;
INSERT INTO trade.countries VALUES ('DE', 'Germany'), ('FR', 'France'), ('IT', 'Italy'), ('NO', 'Norway'), ('US', 'United States');

CREATE TABLE trade.regions (id UInt64, name String) ENGINE = MergeTree ORDER BY id;
INSERT INTO trade.regions VALUES (1, 'North'), (2, 'South'), (3, 'East'), (4, 'West');
CREATE DICTIONARY trade.region_names (id UInt64, name String) PRIMARY KEY id
SOURCE(CLICKHOUSE(DB 'trade' TABLE 'regions' USER 'admin' PASSWORD 'ADMIN_PASSWORD')) LAYOUT(FLAT()) LIFETIME(0);

CREATE TABLE trade.customer (
    c_custkey Int64, c_name String, c_address String, c_phone String, c_country String, c_mktsegment String, c_patch UInt64,
    c_patch_name String ALIAS dictGet('trade.region_names', 'name', c_patch)
) ENGINE = MergeTree ORDER BY c_custkey;
INSERT INTO trade.customer
SELECT number + 1, concat('Firm ', toString(number + 1)), concat(toString(number), ' Long Road'), concat('555-01', toString(number)),
    ['DE', 'FR', 'IT', 'NO', 'US'][1 + number % 5], ['retail', 'public'][1 + number % 2], 1 + number % 4
FROM numbers(200);

CREATE TABLE trade.products (id UInt32, sku String, title String, category_id UInt8, attributes String) ENGINE = MergeTree ORDER BY id;
INSERT INTO trade.products
SELECT number + 1, concat('SKU-', toString(1000 + number)), concat('Widget ', toString(number)), 1 + number % 4,
    concat('{"finish":"', ['matte', 'gloss'][1 + number % 2], '","box":{"weight_kg":', toString(1 + number % 3), '}}')
FROM numbers(50);

CREATE TABLE trade.order_statuses (id UInt8, name String) ENGINE = MergeTree ORDER BY id;
INSERT INTO trade.order_statuses VALUES (1, 'open'), (2, 'paid'), (3, 'void');

-- There are no tables of stores, drivers or categories.
CREATE TABLE trade.orders (
    id UInt64, cust_id UInt64, salesperson_id UInt16, status_id UInt8, store_id UInt8, driver_id UInt8, legacy_customer_id UInt32,
    currency LowCardinality(String), total_cents Int64, ordered_at DateTime('UTC'), extras Map(String, String)
) ENGINE = MergeTree ORDER BY (ordered_at, id);
INSERT INTO trade.orders
SELECT number + 1, 1 + number % 190, [5, 5, 5, 5, 6, 6, 6, 7, 7, 3][1 + number % 10], 1 + number % 3, 1 + number % 8, 1 + number % 20, 1 + number % 150,
    if(number % 4 = 0, 'GBP', 'EUR'), 1050, toDateTime('2026-01-01 00:00:00', 'UTC') + number * 7200, map('gift_email', concat('g', toString(number), '@example.com'))
FROM numbers(1000);

CREATE TABLE trade.order_lines (order_id UInt64, line_no UInt8, sku String, quantity UInt8, amount Decimal(9, 2))
ENGINE = MergeTree ORDER BY (order_id, line_no);
INSERT INTO trade.order_lines SELECT 1 + intDiv(number, 2), 1 + number % 2, concat('SKU-', toString(1000 + number % 50)), 1 + number % 4, 5.25 FROM numbers(2000);

-- Its statuses are not those of orders, and most of its products are in no catalogue.
CREATE TABLE trade.claims (
    claim_id UUID, order_id UInt64, line_no UInt8, status_id UInt8, product_id UInt32, handler UInt16 COMMENT 'References Employee.EmployeeId',
    checker UInt16, filed_on Date
) ENGINE = MergeTree ORDER BY filed_on;
INSERT INTO trade.claims
SELECT toUUID(UUIDNumToString(MD5(toString(number)))), 1 + number * 7, 1 + number % 2, 1 + number % 3, 30 + number, 1 + number % 2, 1 + number % 3, toDate('2026-03-01') + number % 20
FROM numbers(60);

CREATE TABLE trade.notes (id UInt32, subject_type String, subject_id UInt64, about String, created_at DateTime('UTC')) ENGINE = MergeTree ORDER BY id;
INSERT INTO trade.notes
SELECT number + 1, ['Order', 'Product'][1 + number % 2], 1 + number % 40, UUIDNumToString(MD5(toString(number % 30))), toDateTime('2026-03-01 00:00:00', 'UTC') + number * 60
FROM numbers(90);

CREATE TABLE trade.sales_daily (day Date, currency LowCardinality(String), orders UInt64, firms AggregateFunction(uniqExact, UInt64))
ENGINE = SummingMergeTree ORDER BY (day, currency);
CREATE MATERIALIZED VIEW trade.sales_daily_mv TO trade.sales_daily AS
SELECT toDate(ordered_at) AS day, currency, count() AS orders, uniqExactState(cust_id) AS firms FROM trade.orders GROUP BY day, currency;
INSERT INTO trade.sales_daily SELECT toDate(ordered_at) AS day, currency, count(), uniqExactState(cust_id) FROM trade.orders GROUP BY day, currency;

-- Each change of a shipment is a new row, and the view keeps the last.
CREATE TABLE trade.shipments_raw (shipment_id UInt32, order_id UInt64, cost Decimal(9, 2), updated_at DateTime('UTC')) ENGINE = MergeTree ORDER BY updated_at;
INSERT INTO trade.shipments_raw SELECT 1 + number % 100, 1 + number % 100, 1 + intDiv(number, 100), toDateTime('2026-03-01 00:00:00', 'UTC') + number FROM numbers(200);
CREATE VIEW trade.shipments AS SELECT * FROM trade.shipments_raw ORDER BY updated_at DESC LIMIT 1 BY shipment_id;

-- Each region numbers its own depots from 1.
CREATE TABLE trade.depots (region_id UInt64, id UInt8, name String) ENGINE = MergeTree ORDER BY (region_id, id);
INSERT INTO trade.depots VALUES (1, 1, 'Dock'), (1, 2, 'Mill'), (2, 1, 'Yard');
CREATE TABLE trade.dim_date ENGINE = MergeTree ORDER BY date_key AS SELECT toYYYYMMDD(toDate('2026-01-01') + number) AS date_key FROM numbers(90);
CREATE TABLE trade.pickups (region_id UInt64, depot_id UInt8, pickup_date_key UInt32) ENGINE = Log;
INSERT INTO trade.pickups VALUES (1, 1, 20260105), (1, 1, 20260106), (1, 2, 20260106), (2, 1, 20260106);
