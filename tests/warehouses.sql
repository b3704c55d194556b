CREATE DATABASE app;
SYSTEM STOP MERGES;

CREATE TABLE app.orders (
    id UInt64, created_at DateTime('UTC'), method LowCardinality(String), carrier FixedString(6), codes Array(FixedString(4)),
    currency LowCardinality(String), amount_cents Int64, rating UInt8, founded UInt16, height Float32,
    _peerdb_is_deleted Int8, _peerdb_version Int64
) ENGINE = ReplacingMergeTree(_peerdb_version) ORDER BY id;
INSERT INTO app.orders VALUES
    (1, '2026-03-02 10:00:00', 'card', 'DHL', ['A'], 'EUR', 1000, 5, 1999, 1.8, 0, 1),
    (2, '2026-03-02 11:00:00', 'card', 'DHL', [], 'JPY', 90000, 4, 2004, 1.7, 0, 1),
    (3, '2026-03-02 12:00:00', 'card', 'FEDEX', [], 'EUR', 500, 1, 2010, 1.6, 0, 1),
    (4, '2026-02-02 12:00:00', 'wallet', 'UPS', [], 'EUR', 700, 3, 2010, 1.6, 0, 1);
INSERT INTO app.orders (id, _peerdb_is_deleted, _peerdb_version) VALUES (3, 1, 2);

CREATE TABLE app.visits (event_date Date, event_time DateTime('UTC')) ENGINE = MergeTree PARTITION BY event_date ORDER BY tuple();
INSERT INTO app.visits VALUES ('2026-03-02', '2026-03-02 02:00:00'), ('2026-03-02', '2026-03-02 20:00:00');

CREATE TABLE app.api_usage (day UInt32, calls SimpleAggregateFunction(sum, UInt64), callers AggregateFunction(uniq, UInt64))
ENGINE = AggregatingMergeTree ORDER BY day;
INSERT INTO app.api_usage SELECT 20260302, 50, uniqState(number) FROM numbers(3);
INSERT INTO app.api_usage SELECT 20260302, 20, uniqState(number) FROM numbers(4);

CREATE TABLE app.revenue (booked Date, usd UInt32) ENGINE = MergeTree ORDER BY booked;
INSERT INTO app.revenue VALUES ('2026-03-02', 7);
