-- One of each fault that lies in a server's history or in its ingest.
INSERT INTO system.query_log
  (type, event_time, event_date, user, is_initial_query, query_kind, normalized_query_hash, query, query_duration_ms, read_rows, Settings)
SELECT 'QueryFinish', now() - 30 - 120 * number AS at, toDate(at), 'app', 1, 'Select', 77, 'SELECT 5 FROM shop.report',
  if(number < 180, 1200, 40) + number % 3, 1000, if(number < 180, map('max_threads', '1'), map())
FROM numbers(900);
INSERT INTO system.query_log (type, event_time, event_date, user, is_initial_query, client_name, normalized_query_hash, query_duration_ms)
SELECT 'QueryFinish', now() - 60, today(), 'batch', 1, 'loader', 78, 900 FROM numbers(5000);

CREATE TABLE shop.clicks (id UInt32) ENGINE = MergeTree ORDER BY id;
CREATE MATERIALIZED VIEW shop.enriched ENGINE = MergeTree ORDER BY id AS SELECT id + sleepEachRow(0.3) AS id FROM shop.clicks;
INSERT INTO shop.clicks SELECT 1;
CREATE MATERIALIZED VIEW shop.nightly REFRESH EVERY 1 HOUR ENGINE = Memory AS SELECT throwIf(id = 1) AS n FROM shop.clicks;

CREATE TABLE shop.sessions (at DateTime) ENGINE = MergeTree ORDER BY at
TTL at + INTERVAL 2 DAY SETTINGS ttl_only_drop_parts = 1;
INSERT INTO shop.sessions SELECT now() - 86400 * number FROM numbers(100);

CREATE TABLE system.trace_log_0 (trace String) ENGINE = MergeTree ORDER BY ();
INSERT INTO system.trace_log_0 SELECT randomString(1000000) FROM numbers(25);

-- The embedded server has no queue of asynchronous inserts, so this is written to their log.
INSERT INTO system.asynchronous_insert_log (event_date, event_time, database, table, status, exception)
SELECT today(), now(), 'shop', 'idle', 'ParsingError', 'Cannot parse input';

-- Nor can it reach a broker, so this table stands in, with the documented columns.
CREATE TABLE shop.consumers ENGINE = Memory AS SELECT * FROM system.kafka_consumers;
DROP TABLE system.kafka_consumers;
CREATE TABLE system.kafka_consumers AS shop.consumers;
INSERT INTO system.kafka_consumers (database, table, last_poll_time, `exceptions.time`, `exceptions.text`)
SELECT 'shop', 'topic', now(), [now(), now(), now()], ['a', 'b', 'Cannot parse input'];
