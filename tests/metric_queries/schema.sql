CREATE DATABASE shop;
CREATE TABLE shop.regions (id UInt8, name String) ENGINE = MergeTree ORDER BY id;
INSERT INTO shop.regions VALUES (1, 'North'), (2, 'South');
CREATE TABLE shop.staff (id UInt8, name String, pay UInt32) ENGINE = MergeTree ORDER BY id;
INSERT INTO shop.staff VALUES (1, 'Eve', 100), (2, 'Fay', 95);
CREATE TABLE shop.customers (id UInt8, name String, country String, region_id UInt8, manager_id UInt8, joined_on Date, credit UInt32, email String, version UInt8)
ENGINE = ReplacingMergeTree(version) ORDER BY id;
SYSTEM STOP MERGES shop.customers;
INSERT INTO shop.customers VALUES (1, 'Ann', 'DE', 2, 1, '2026-01-01', 100, 'a@example.com', 1), (2, 'Bertrand', 'FR', 2, 2, '2026-01-10', 200, 'b@example.com', 1),
    (3, 'Cat', 'DE', 1, 2, '2026-02-01', 300, 'c@example.com', 1), (4, 'Dan', 'IT', 9, 2, '2026-02-15', 400, 'd@example.com', 1);
INSERT INTO shop.customers VALUES (1, 'Ann', 'DE', 1, 1, '2026-01-01', 100, 'a@example.com', 2);
CREATE TABLE shop.tiers (customer_id UInt8, tier String, since DateTime('UTC'), ended Nullable(DateTime('UTC'))) ENGINE = MergeTree ORDER BY customer_id;
INSERT INTO shop.tiers VALUES (1, 'basic', '2026-01-01', '2026-02-01'), (1, 'gold', '2026-02-01', NULL), (2, 'basic', '2026-01-01', '2026-02-01');
CREATE TABLE shop.orders (id UInt8, customer_id UInt8, at DateTime('UTC'), shipped_at Nullable(DateTime('UTC')), total Decimal(10, 2), channel String)
ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY at;
INSERT INTO shop.orders VALUES (1, 1, '2026-01-05 10:00:00', '2026-01-07 09:00:00', 10, 'web'), (2, 2, '2026-01-10 23:30:00', '2026-02-01 09:00:00', 20, 'shop'),
    (3, 1, '2026-02-02 08:00:00', NULL, 40, 'web'), (4, 2, '2026-02-03 12:00:00', '2026-02-04 12:00:00', 20, 'web'),
    (5, 1, '2026-04-06 12:00:00', '2026-04-06 18:00:00', 250, 'shop'), (6, 3, '2026-04-07 12:00:00', NULL, 50, 'web');
CREATE TABLE shop.visits (customer_id UInt8, at DateTime('UTC'), source String) ENGINE = MergeTree ORDER BY at;
INSERT INTO shop.visits VALUES (1, '2026-01-04 10:00:00', 'ad'), (2, '2026-01-01 10:00:00', 'ad'), (1, '2026-02-01 10:00:00', 'mail'),
    (4, '2026-02-20 10:00:00', 'ad'), (3, '2026-04-07 11:00:00', 'mail');
CREATE TABLE shop.spend (day Date, country String, cost UInt32, fee UInt32) ENGINE = MergeTree ORDER BY day;
INSERT INTO shop.spend VALUES ('2026-01-02', 'DE', 30, 1), ('2026-02-02', 'DE', 10, 1), ('2026-02-02', 'ES', 8, 2);
