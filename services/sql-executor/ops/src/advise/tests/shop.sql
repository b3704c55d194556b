CREATE TABLE shop.sales (
  id UInt64, at DateTime, customer UInt32, status String, total UInt32, coupon Nullable(String),
  reference String, items UInt64, channel String, unused String, doubled UInt64 DEFAULT weight * 2,
  weight UInt32, zone UInt8, INDEX by_zone zone TYPE minmax GRANULARITY 1
) ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY id;
INSERT INTO shop.sales (id, at, customer, status, total, coupon, reference, items)
SELECT number, '2026-01-01', cityHash64(number) % 5000, ['new', 'paid'][number % 2 + 1], number,
  'confidential', toString(number), number % 5
FROM numbers(100000);
CREATE TABLE shop.zones (zone UInt8, label String) ENGINE = MergeTree ORDER BY zone;
INSERT INTO shop.zones VALUES (0, 'north');
CREATE VIEW shop.takings AS SELECT sum(total) FROM shop.sales;
CREATE MATERIALIZED VIEW shop.channels ENGINE = MergeTree ORDER BY channel AS SELECT channel FROM shop.sales;
