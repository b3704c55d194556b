SELECT count() FROM shop.paused WHERE id % 1000 = 77;
SYSTEM STOP MERGES shop.paused;
ALTER TABLE shop.paused UPDATE code = 1 WHERE 1 SETTINGS mutations_sync = 0;
CREATE TABLE shop.scattered (id UInt64) ENGINE = MergeTree PARTITION BY id ORDER BY id;
INSERT INTO shop.scattered SELECT * FROM numbers(120) SETTINGS max_partitions_per_insert_block = 0;
SYSTEM FLUSH LOGS query_log;
