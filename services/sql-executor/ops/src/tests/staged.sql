-- States that the embedded server can't reach, in tables with the documented columns.
CREATE TABLE system.asynchronous_metrics (metric String, value Float64, description String) ENGINE = Memory;
INSERT INTO system.asynchronous_metrics (metric, value) VALUES
  ('OSUserTimeNormalized', 0.5), ('OSSystemTimeNormalized', 0.125), ('LoadAverage1', 7.5);

DROP TABLE system.replicas;
-- As on a version without lost_part_count.
CREATE TABLE system.replicas (
  database String, table String, replica_name String, is_readonly UInt8, is_session_expired UInt8,
  absolute_delay UInt64, queue_size UInt32, active_replicas UInt32, total_replicas UInt32,
  zookeeper_exception String
) ENGINE = Memory;
INSERT INTO system.replicas VALUES
  ('shop', 'fine', 'r1', 0, 0, 0, 0, 2, 2, ''), ('shop', 'lagging', 'r1', 1, 1, 912, 40, 1, 2, 'Session expired');

DROP TABLE system.replication_queue;
CREATE TABLE system.replication_queue (
  database String, table String, type String, create_time DateTime, num_tries UInt32,
  is_currently_executing UInt8, new_part_name String, postpone_reason String, last_exception String
) ENGINE = Memory;
INSERT INTO system.replication_queue VALUES
  ('shop', 'lagging', 'GET_PART', now(), 311, 0, 'all_7_7_0', '', 'No active replica has part');

DROP TABLE system.clusters;
CREATE TABLE system.clusters (
  cluster String, shard_num UInt32, replica_num UInt32, host_name String, port UInt16, is_local UInt8,
  errors_count UInt32, estimated_recovery_time UInt32
) ENGINE = Memory;
INSERT INTO system.clusters VALUES ('main', 2, 1, 'ch-b', 9000, 0, 13, 60);

DROP TABLE system.distributed_ddl_queue;
CREATE TABLE system.distributed_ddl_queue (
  entry String, cluster String, query String, query_create_time DateTime, host Nullable(String),
  status Nullable(Enum8('Inactive' = 0, 'Active' = 1, 'Finished' = 2, 'Removing' = 3, 'Unknown' = 4)),
  exception_code Nullable(UInt16), exception_text Nullable(String)
) ENGINE = Memory;
INSERT INTO system.distributed_ddl_queue VALUES
  ('query-0000000009', 'main', 'DROP TABLE a', now(), 'ch-a', 'Finished', 0, ''),
  ('query-0000000008', 'main', 'DROP TABLE b', now(), 'ch-b', 'Inactive', NULL, NULL);

CREATE TABLE system.zookeeper_connection (
  name String, host String, port UInt16, connected_time DateTime, session_uptime_elapsed_seconds UInt64,
  is_expired UInt8
) ENGINE = Memory;
INSERT INTO system.zookeeper_connection VALUES ('default', 'keeper-2', 9181, now(), 86, 0);
CREATE TABLE system.zookeeper (name String, value String, numChildren Int32, path String) ENGINE = Memory;
INSERT INTO system.zookeeper VALUES ('tables', 'private words', 17, '/clickhouse'), ('clickhouse', '', 1, '/');

INSERT INTO system.crash_log (event_date, event_time, signal, query_id, trace_full, version)
VALUES (today(), now(), 11, 'crashed-one', ['inner', 'outer'], '26.1');
