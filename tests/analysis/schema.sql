-- Model-written visits of the last 120 days. Yesterday, nine in ten of those from DE are missing.
CREATE DATABASE shop;
CREATE TABLE shop.visits (at DateTime('UTC'), country LowCardinality(String), channel LowCardinality(String), spent UInt32)
ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY at;
INSERT INTO shop.visits
SELECT toDateTime(toDate(now('UTC')) - number % 120 - 1, 'UTC') + cityHash64(number, 1) % 86400,
    ['DE', 'FR', 'ES'][cityHash64(number, 2) % 3 + 1] AS country, ['web', 'app'][cityHash64(number, 3) % 2 + 1], 10
FROM numbers(240000)
WHERE number % 120 > 0 OR country != 'DE' OR cityHash64(number, 4) % 10 = 0
