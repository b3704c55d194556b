CREATE DATABASE shop;
CREATE TABLE shop.orders (id UInt64 COMMENT 'The key.', total Decimal(18, 2), channel LowCardinality(String))
ENGINE = MergeTree ORDER BY id COMMENT 'One row per order.';
INSERT INTO shop.orders SELECT number, number / 4, ['web', 'store'][number % 2 + 1] FROM numbers(50000);
CREATE TABLE shop.items ENGINE = MergeTree ORDER BY id AS SELECT toUInt64(1) AS id, 5 AS price;
CREATE TABLE shop.hidden ENGINE = Memory AS SELECT toUInt64(42) AS id;
CREATE DATABASE private;
CREATE TABLE private.hidden ENGINE = Memory AS SELECT 42 AS id;
