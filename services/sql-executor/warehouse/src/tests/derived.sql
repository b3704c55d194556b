-- Model-written tables that ClickHouse derives from crm.people, which hides email.
CREATE DATABASE crm;
CREATE DATABASE raw;
CREATE TABLE crm.people (id UInt64, name String, email String, shout String ALIAS upper(email)) ENGINE = MergeTree ORDER BY id;
CREATE TABLE crm.firms ENGINE = MergeTree ORDER BY id AS SELECT toUInt64(1) AS id, 'desk@example.com' AS email;
CREATE TABLE raw.events (id UInt64) ENGINE = Memory;

CREATE VIEW crm.everything AS SELECT * FROM crm.people;
CREATE VIEW crm.renamed AS SELECT id, email AS address FROM crm.people;
CREATE VIEW crm.shouted AS SELECT id, shout AS address FROM crm.people;
CREATE VIEW crm.filtered AS SELECT id FROM crm.people WHERE email LIKE 's%';
CREATE VIEW crm.a_second_view AS SELECT address FROM crm.renamed;
CREATE VIEW crm.by_pattern AS SELECT email AS address FROM merge('crm', '^peop');
CREATE VIEW crm.with_parameter AS SELECT id FROM crm.people WHERE email = {address:String};
CREATE VIEW crm.listed AS SELECT id, upper(email) AS address, email FROM crm.people;
CREATE VIEW crm.clean AS SELECT p.id, p.name, f.email FROM crm.people AS p JOIN crm.firms AS f USING (id);
CREATE VIEW crm.unknown DEFINER = admin SQL SECURITY DEFINER AS SELECT id FROM raw.events;

CREATE MATERIALIZED VIEW crm.stored ENGINE = Memory AS SELECT email AS address FROM crm.people;
CREATE TABLE crm.target (address String) ENGINE = Memory;
CREATE TABLE crm.before_target AS crm.target ENGINE = Buffer(crm, target, 1, 0, 0, 0, 0, 0, 0);
CREATE MATERIALIZED VIEW crm.feeder TO crm.before_target AS SELECT email AS address FROM crm.people;
CREATE TABLE crm.counts (name String) ENGINE = Memory;
CREATE MATERIALIZED VIEW crm.counter TO crm.counts AS SELECT name FROM crm.people;
CREATE TABLE crm.copy (address String) ENGINE = Memory;
CREATE MATERIALIZED VIEW raw.copier TO crm.copy AS SELECT email AS address FROM crm.people;

CREATE TABLE crm.merged (id UInt64, email String, shout String) ENGINE = Merge(REGEXP('^cr'), '^(people|firms)$');
CREATE TABLE crm.buffered (id UInt64, email String) ENGINE = Buffer(crm, people, 1, 9, 99, 9, 99, 999, 9999);
CREATE TABLE crm.aliased ENGINE = Alias(crm, people);
CREATE TABLE crm.by_function AS merge('crm', '^people$');
CREATE DICTIONARY crm.lookup (id UInt64, email String) PRIMARY KEY id
SOURCE(CLICKHOUSE(TABLE people DB 'crm' USER 'wide' PASSWORD 'sesame')) LAYOUT(FLAT()) LIFETIME(0);
CREATE TABLE crm.orders (id UInt64, buyer String ALIAS dictGet('crm.lookup', 'email', id)) ENGINE = MergeTree ORDER BY id;

-- crm.staff hides phone, and its rows are in crm.staff_local.
CREATE TABLE crm.staff_local ENGINE = MergeTree ORDER BY id AS SELECT 1 AS id, 'secret' AS phone;
CREATE TABLE crm.staff AS crm.staff_local ENGINE = Distributed(pair, crm, staff_local);
CREATE TABLE crm.staff_again AS crm.staff_local ENGINE = Distributed(pair, crm, staff_local);
CREATE VIEW crm.phones AS SELECT phone AS number FROM crm.staff_local;

INSERT INTO crm.people VALUES (1, 'Ada', 'secret@example.com');
INSERT INTO crm.orders VALUES (1);
