-- Model-written orders, with rollups of each usual kind.
CREATE TABLE db.orders (
    id UInt64, at DateTime('UTC'), country LowCardinality(String), channel Nullable(String), status String,
    store UInt32, buyer UInt32, items UInt64, total Decimal(18, 2), weight Float64, tip Nullable(UInt32)
) ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY at;
CREATE TABLE db.stores ENGINE = MergeTree ORDER BY id AS
SELECT toUInt32(number) AS id, ['north', 'south'][number % 2 + 1] AS region FROM numbers(4);
CREATE TABLE db.daily (day Date, land String, status String, store UInt32, n UInt64, items UInt64, total Decimal(38, 2))
ENGINE = SummingMergeTree ORDER BY (day, land, status, store);
CREATE MATERIALIZED VIEW db.daily_view TO db.daily AS
SELECT toDate(at) AS day, country AS land, status, store, count() AS n, sum(items) AS items, sum(total) AS total
FROM db.orders GROUP BY day, land, status, store;
CREATE MATERIALIZED VIEW db.hourly ENGINE = AggregatingMergeTree ORDER BY (hour, country, channel) SETTINGS allow_nullable_key = 1 AS
SELECT toStartOfHour(at) AS hour, country, channel, countState() AS n, sumState(total) AS revenue, sumState(tip) AS tips,
    uniqExactState(buyer) AS buyers, avgState(weight) AS mean, maxSimpleState(total) AS largest, sumSimpleState(weight) AS kg
FROM db.orders GROUP BY hour, country, channel;
CREATE TABLE db.monthly (month Date, channel Nullable(String), total Decimal(38, 2)) ENGINE = MergeTree ORDER BY month;
CREATE MATERIALIZED VIEW db.monthly_view TO db.monthly AS
SELECT toStartOfMonth(at, 'America/New_York') AS month, channel, sum(total) AS total
FROM db.orders WHERE status = 'paid' GROUP BY month, channel;
INSERT INTO db.orders
SELECT number, toDateTime('2026-01-20', 'UTC') + cityHash64(number, 1) % (120 * 86400), ['DE', 'FR', 'ES'][cityHash64(number, 2) % 3 + 1],
    ['web', 'app', NULL][cityHash64(number, 3) % 3 + 1], if(number % 5 = 0, 'open', 'paid'), cityHash64(number, 4) % 5,
    cityHash64(number, 5) % 90, number % 4, toDecimal64(toInt64(number % 50) - 9, 2) / 4, number % 7 / 10, if(number % 9 = 0, number % 4, NULL)
FROM numbers(900) SETTINGS max_block_size = 300, min_insert_block_size_rows = 0, min_insert_block_size_bytes = 0
