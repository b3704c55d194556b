CREATE DATABASE mart;
CREATE TABLE mart.customers (id UInt32, email String, country LowCardinality(String), tier String, rep_name String) ENGINE = MergeTree ORDER BY id;
INSERT INTO mart.customers SELECT number, concat('u', toString(number), '@example.com'), ['Chile', 'Norway', 'Kenya'][1 + number % 3],
    ['basic', 'gold'][1 + number % 2], ['maria', 'ivan'][1 + number % 2] FROM numbers(100);
CREATE TABLE mart.products (sku UInt32, brand String) ENGINE = MergeTree ORDER BY sku;
INSERT INTO mart.products SELECT number, concat('b', toString(number % 4)) FROM numbers(20);
CREATE TABLE mart.sales (sale_id UInt32, customer_id UInt32, sku UInt32, sold_on Date, status String, channel String, region String,
    units UInt32, price UInt32, discount UInt32, is_test UInt8) ENGINE = MergeTree ORDER BY sale_id;
INSERT INTO mart.sales SELECT number, number % 100, number % 20, toDate('2026-01-01') + number % 120, ['paid', 'paid', 'shipped', 'refunded'][1 + number % 4],
    ['web', 'shop', 'app'][1 + number % 3], concat('r', toString(number % 11)), 1 + number % 5, 10, number % 2, number % 50 = 0 FROM numbers(1200);
CREATE TABLE mart.tickets (ticket_id UInt32, customer_id UInt32, opened_on Date, priority String, minutes UInt32, closed_on Nullable(Date))
ENGINE = MergeTree ORDER BY ticket_id;
INSERT INTO mart.tickets SELECT number, number % 100, toDate('2026-01-01') + number % 120, ['low', 'urgent'][1 + number % 2], number % 90,
    if(number % 3 = 0, NULL, toDate('2026-05-01')) FROM numbers(300);
CREATE DICTIONARY mart.brands (sku UInt64, brand String) PRIMARY KEY sku
SOURCE(CLICKHOUSE(DB 'mart' TABLE 'products' USER 'reader' PASSWORD 'reader-secret')) LAYOUT(FLAT()) LIFETIME(0);
