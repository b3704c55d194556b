-- The tables that the guides' examples name, made afresh for each guide.
DROP DATABASE IF EXISTS app SYNC;
CREATE DATABASE app;
CREATE TABLE app.events
(
    tenant_id UInt32,
    kind LowCardinality(String),
    event_time DateTime,
    user_id UInt64,
    url String,
    amount Decimal(18, 2),
    legacy String
)
ENGINE = MergeTree PARTITION BY toYYYYMM(event_time) ORDER BY (tenant_id, kind, event_time)
TTL event_time + INTERVAL 30 YEAR SETTINGS ttl_only_drop_parts = 1;
INSERT INTO app.events
SELECT number % 10, ['view', 'buy', 'leave'][number % 3 + 1],
       if(number % 4 = 0, toDateTime('2024-01-15 00:00:00'), now()) - number,
       number % 97, concat('/page/', toString(number)), number / 4, toString(number)
FROM numbers(1000);
CREATE TABLE app.tenants (id UInt32, plan String) ENGINE = MergeTree ORDER BY id;
INSERT INTO app.tenants VALUES (7, 'paid'), (8, 'free');
SYSTEM FLUSH LOGS;
