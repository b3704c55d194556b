CREATE TABLE shop.sales (
    sold_at DateTime('UTC'), country LowCardinality(String), channel LowCardinality(String),
    device LowCardinality(String), plan LowCardinality(String), cents UInt32
) ENGINE = MergeTree PARTITION BY toYYYYMM(sold_at) ORDER BY sold_at;
CREATE TABLE shop.sales_daily (day Date, country LowCardinality(String), sales UInt64, cents UInt64)
ENGINE = SummingMergeTree ORDER BY (day, country);
CREATE MATERIALIZED VIEW shop.sales_daily_view TO shop.sales_daily AS
SELECT toDate(sold_at) AS day, country, count() AS sales, sum(cents) AS cents FROM shop.sales GROUP BY day, country;
INSERT INTO shop.sales
SELECT toDateTime('2025-09-01', 'UTC') + intDiv(number * 91 * 86400, ROWS) AS sold_at,
    ['DE', 'DE', 'FR', 'ES', 'IT', 'NL', 'PL', 'SE'][(intHash64(number) AS hash) % 8 + 1] AS country,
    ['web', 'app', 'shop'][intDiv(hash, 8) % 3 + 1] AS channel, ['phone', 'desktop'][intDiv(hash, 64) % 2 + 1],
    ['free', 'plus', 'pro', 'team'][intDiv(hash, 1024) % 4 + 1],
    intDiv(hash, 65536) % if(sold_at >= '2025-11-10' AND country = 'DE' AND channel = 'app', 200, 2000)
FROM numbers(ROWS)
