-- The tables of the analysis skills, with the traps that each one warns of.
CREATE DATABASE shop;
CREATE TABLE shop.orders (order_id UInt32, customer_id UInt32, ordered_at DateTime, country String, total Decimal(18, 2))
ENGINE = MergeTree ORDER BY order_id;
INSERT INTO shop.orders VALUES (1, 1, '2026-03-02 10:00:00', 'DE', 100), (2, 2, '2026-03-05 10:00:00', 'DE', 100),
    (3, 3, '2026-03-09 10:00:00', 'FR', 40), (4, 1, '2026-04-03 10:00:00', 'DE', 80), (5, 3, '2026-04-06 10:00:00', 'FR', 50),
    (6, 4, '2026-04-07 10:00:00', 'FR', 50), (7, 9, '2026-04-08 10:00:00', 'IT', 20), (8, 2, '2026-05-02 10:00:00', 'DE', 900);
-- Customer 2 skips a step, 3 is too slow, 4 is out of order, 5 ends after the period and 6 starts after it.
CREATE TABLE shop.events (customer_id UInt32, kind LowCardinality(String), happened_at DateTime64(3))
ENGINE = MergeTree ORDER BY happened_at;
INSERT INTO shop.events VALUES (1, 'view', '2026-03-01'), (1, 'cart', '2026-03-02'), (1, 'buy', '2026-03-03'),
    (2, 'view', '2026-03-01'), (2, 'buy', '2026-03-02'), (3, 'view', '2026-03-01'), (3, 'cart', '2026-03-20'),
    (4, 'cart', '2026-03-01'), (4, 'view', '2026-03-02'), (5, 'view', '2026-03-30'), (5, 'cart', '2026-04-02'),
    (6, 'view', '2026-04-02'), (6, 'cart', '2026-04-03');
CREATE TABLE shop.payments (payment_id UInt32, order_id Nullable(UInt32), paid_at DateTime, method Nullable(String), amount Decimal(18, 2))
ENGINE = MergeTree ORDER BY payment_id;
INSERT INTO shop.payments VALUES (1, 1, '2026-03-01 10:00:00', 'card', 100), (1, 1, '2026-03-01 10:00:00', 'card', 100),
    (2, 2, '2026-03-03 10:00:00', 'Card ', 100), (2, 2, '2026-03-03 11:00:00', '', 90), (3, 77, '2026-03-03 12:00:00', NULL, -5),
    (4, NULL, 0, 'cash', 10);
-- 104 of 1,040 and 130 of 1,000 convert. User 5000 is in both variants, and some pay twice, too early or too late.
CREATE DATABASE lab;
CREATE TABLE lab.assignments (user_id UInt32, variant String, assigned_at DateTime) ENGINE = MergeTree ORDER BY user_id;
INSERT INTO lab.assignments SELECT number, if(number < 1040, 'control', 'treatment'), '2026-03-01 00:00:00' FROM numbers(2040);
INSERT INTO lab.assignments VALUES (5000, 'control', '2026-03-01 00:00:00'), (5000, 'treatment', '2026-03-02 00:00:00'),
    (7, 'control', '2026-03-02 00:00:00');
CREATE TABLE lab.purchases (user_id UInt32, paid_at DateTime, amount Decimal(18, 2)) ENGINE = MergeTree ORDER BY user_id;
INSERT INTO lab.purchases SELECT number, '2026-03-05 00:00:00', 20 FROM numbers(2040) WHERE number < 104 OR number >= 1910;
INSERT INTO lab.purchases SELECT number, '2026-03-06 00:00:00', 20 FROM numbers(26);
INSERT INTO lab.purchases VALUES (500, '2026-02-20 00:00:00', 99), (1500, '2026-03-20 00:00:00', 99), (5000, '2026-03-05 00:00:00', 99);
