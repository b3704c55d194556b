-- Every value is a hash of the row's number, so each run has the same rows.
SYSTEM START MERGES;
CREATE TABLE db.customers ENGINE = MergeTree ORDER BY id AS
SELECT toUInt32(number) AS id,
    toLowCardinality(['DE', 'FR', 'IT', 'ES', 'PL', 'NL', 'SE', 'AT', 'PT', 'DK'][1 + cityHash64(number, 1) % 10]) AS country
FROM numbers(200000);
CREATE TABLE db.products ENGINE = MergeTree ORDER BY id AS
SELECT toUInt32(number) AS id, concat('brand ', toString(cityHash64(number, 2) % 100)) AS brand
FROM numbers(2000);
CREATE TABLE db.orders ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY at AS
SELECT toDateTime('2025-01-01', 'UTC') + intDiv(number * 365 * 86400, 20000000) AS at,
    toUInt32(cityHash64(number, 3) % 190000) AS customer_id,
    toUInt32(cityHash64(number, 4) % 2000) AS product_id,
    toLowCardinality(['web', 'app', 'shop', 'phone'][1 + cityHash64(number, 5) % 4]) AS channel,
    toDecimal64((1 + cityHash64(number, 6) % 20000) / 100, 2) AS total
FROM numbers(20000000);
CREATE TABLE db.visits ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY at AS
SELECT toDateTime('2025-01-01', 'UTC') + intDiv(number * 365 * 86400, 5000000) AS at,
    toUInt32(cityHash64(number, 7) % 200000) AS customer_id
FROM numbers(5000000);
-- Only MetricFlow reads this.
CREATE TABLE db.days ENGINE = MergeTree ORDER BY ds AS SELECT toDate('2025-01-01') + number AS ds FROM numbers(365);
OPTIMIZE TABLE db.orders FINAL;
OPTIMIZE TABLE db.visits FINAL;
