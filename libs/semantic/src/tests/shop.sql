-- `truth` is flat and clean. Each other table stores the same sales in a way that has a trap.
CREATE DATABASE shop;

CREATE TABLE shop.truth ENGINE = Memory AS
WITH (salt -> cityHash64(number, salt)) AS draw
SELECT
    number AS id,
    toDateTime('2025-12-20 00:00:00', 'UTC') + draw(1) % (110 * 48) * 1800 AS at,
    if(draw(2) % 4 = 0, NULL, at + draw(3) % 900000) AS shipped_at,
    draw(4) % 5 AS store,
    ['north', 'south', 'north', 'o''hare\\', NULL][store + 1] AS region,
    [21, 22, 24, 27, NULL][store + 1] AS decimals,
    ['0xAB', '0xab', '0xCd', '0xcd', '0xEF', '0x01'][draw(5) % 6 + 1] AS buyer,
    ['web', 'phone', '', NULL][draw(6) % 4 + 1] AS channel,
    ['paid', 'paid', 'refunded', 'open'][draw(7) % 4 + 1] AS status,
    toDecimal64(draw(8) % 90000, 2) / 100 AS revenue,
    toUInt256(draw(9) % 1000000) * toUInt256('100000000000000000001') AS raw
FROM numbers(1500);

-- Store 4 is missing, store 0 is listed twice, and `status` and `revenue` are also columns of sales.
CREATE TABLE shop.stores ENGINE = MergeTree ORDER BY code AS
SELECT 'S' || toString(number % 4) AS code, toLowCardinality(['north', 'south', 'north', 'o''hare\\'][number % 4 + 1]) AS region,
    [21, 22, 24, 27][number % 4 + 1] AS decimals, 'trading' AS status, 7 AS revenue, ['a', 'b'] AS tags
FROM numbers(5);

CREATE TABLE shop.plain ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY (store, at) AS
SELECT * EXCEPT (region, decimals) FROM shop.truth;

CREATE TABLE shop.replacing ENGINE = ReplacingMergeTree(version) PARTITION BY version ORDER BY id AS
SELECT * REPLACE (toDateTime64(at, 3, 'Asia/Tokyo') AS at, revenue + 2 - version AS revenue), version
FROM shop.plain ARRAY JOIN [1, 2] AS version;

-- An old revision differs even in its time, and `*` leaves out the column that holds it.
CREATE TABLE shop.revised (
    id UInt64, seconds UInt32, shipped_at Nullable(DateTime('UTC')), store UInt8, buyer String,
    channel LowCardinality(Nullable(String)), status Enum('paid', 'refunded', 'open'), revenue Decimal(18, 2),
    raw UInt256, version UInt8, at DateTime('UTC') MATERIALIZED toDateTime(seconds)
) ENGINE = MergeTree ORDER BY id;

INSERT INTO shop.revised
SELECT id, toUInt32(at) + if(version = 1, 1000000, 0), shipped_at, store, buyer, if(version = 1, 'web', channel),
    if(version = 1, 'paid', status), revenue, raw, version
FROM shop.plain ARRAY JOIN if(id % 3 = 0, [1, 2, 2], [2]) AS version;

CREATE TABLE shop.headers ENGINE = MergeTree ORDER BY id AS SELECT id, at FROM shop.truth;

CREATE TABLE shop.lines ENGINE = MergeTree ORDER BY id AS SELECT * EXCEPT at FROM shop.plain;

-- A snapshot of each store and buyer, whose channel and status change over time.
CREATE TABLE shop.levels ENGINE = MergeTree PARTITION BY toYYYYMM(at) ORDER BY (store, buyer, at) AS
SELECT * FROM shop.plain ORDER BY id LIMIT 1 BY store, buyer, at;

CREATE TABLE shop.odd (
    id UInt64, day Date, born Date32, stamp String, flag Bool, big UInt256, decimals Nullable(UInt8),
    kind String, price Decimal(18, 2), `größe` String, store UInt8
) ENGINE = MergeTree ORDER BY id;

INSERT INTO shop.odd VALUES
    (9007199254740993, '2026-03-01', '1955-05-18', 'x', true, '1000000000000000000001', 18, 'coin', 0.10, 'Ünï', 0),
    (2, '2026-02-28', '1955-06-02', 'x', false, '12345678901123456789012345678', 18, 'coin', 0.20, 'ünï', 0),
    (3, '2026-02-28', '1990-01-01', 'x', false, '115792089237316195423570985008687907853269984665640564039457584007913129639935', 0, 'spam', 0.70, 'a|b', 4),
    (4, '2026-02-27', '1990-01-01', 'x', false, '115792089237316195423570985008687907853269984665640564039457584007913129639935', NULL, 'unlisted', 0, '', 4);
