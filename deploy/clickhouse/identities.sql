-- Plumbline's three ClickHouse users. Put your own database in place of `analytics`, and run it as an admin:
--
--   clickhouse-client --queries-file identities.sql \
--     --param_reader_password=… --param_writer_password=… --param_control_password=…
--
-- On a cluster that doesn't replicate its users, run it on every host of CLICKHOUSE_HOST.

-- The reader: CLICKHOUSE_USER. Its rights come through roles, so that a role can narrow them.
-- With readonly = 2 it can't write, but Plumbline can set each query's limits.
CREATE ROLE IF NOT EXISTS plumbline_data;
GRANT SELECT ON analytics.* TO plumbline_data;

-- For the ops domain: PLUMBLINE_OPS_ROLE. It shows the text of everyone's queries.
CREATE ROLE IF NOT EXISTS plumbline_ops;
-- CURRENT GRANTS gives what the admin holds. On ClickHouse Cloud that is not all of `system`, and a plain GRANT fails.
GRANT CURRENT GRANTS(SELECT ON system.*) TO plumbline_ops;
GRANT SHOW, SHOW ACCESS ON *.* TO plumbline_ops;
-- If replicas stand behind one address, as on ClickHouse Cloud, this lets the ops domain read them all:
-- GRANT REMOTE ON *.* TO plumbline_ops;

CREATE USER IF NOT EXISTS plumbline_reader IDENTIFIED BY {reader_password:String} SETTINGS readonly = 2;
GRANT plumbline_data, plumbline_ops TO plumbline_reader;
-- Lets it kill its own queries, under any role.
GRANT SELECT ON system.processes TO plumbline_reader;

-- The writer, which is optional: PLUMBLINE_WRITER_USER. It makes its own tables, in PLUMBLINE_WRITER_DATABASE.
CREATE USER IF NOT EXISTS plumbline_writer IDENTIFIED BY {writer_password:String};
GRANT CREATE DATABASE, CREATE TABLE, INSERT, SELECT ON plumbline.* TO plumbline_writer;
GRANT TABLE ENGINE ON MergeTree, TABLE ENGINE ON ReplacingMergeTree TO plumbline_writer;

-- The control identity, which is optional: PLUMBLINE_CONTROL_USER. It runs what a person has confirmed.
CREATE USER IF NOT EXISTS plumbline_control IDENTIFIED BY {control_password:String};
GRANT KILL QUERY ON *.* TO plumbline_control;
GRANT SELECT ON system.processes TO plumbline_control;
GRANT SELECT ON system.mutations TO plumbline_control;
GRANT OPTIMIZE ON analytics.* TO plumbline_control;
-- To kill a mutation takes the grant that started it, which can also change data. Give it only if you want that:
-- GRANT ALTER UPDATE, ALTER DELETE ON analytics.* TO plumbline_control;
