CREATE DATABASE shop;
CREATE TABLE shop.orders (id UInt32, at DateTime('UTC'), country String, state String, total UInt32, wait_ms UInt32) ENGINE = MergeTree ORDER BY id;
INSERT INTO shop.orders VALUES
    (1, '2025-09-10 09:00:00', 'DE', 'Bavaria', 410000, 2412),
    (2, '2025-10-10 09:00:00', 'DE', 'Hesse', 523000, 310),
    (3, '2025-11-03 09:00:00', 'FR', 'Brittany', 600200, 95),
    (4, '2025-11-20 09:00:00', 'FR', 'Corsica', 99500, 120),
    (5, '2026-03-05 09:00:00', 'DE', 'Saxony', 1250, 88),
    (6, '2026-03-25 09:00:00', 'FR', 'Normandy', 1733, 70);
CREATE TABLE shop.orders_old ENGINE = MergeTree ORDER BY id AS SELECT * FROM shop.orders WHERE id < 3;
CREATE TABLE shop.lines (order_id UInt32, line UInt8, quantity UInt32) ENGINE = MergeTree ORDER BY (order_id, line);
INSERT INTO shop.lines VALUES (5, 1, 11), (5, 2, 12), (5, 3, 13), (6, 1, 14);
CREATE TABLE shop.invoices (id UInt32, ver UInt32, amount UInt32) ENGINE = ReplacingMergeTree(ver) ORDER BY id;
SYSTEM STOP MERGES shop.invoices;
INSERT INTO shop.invoices VALUES (1, 1, 700), (2, 1, 45);
INSERT INTO shop.invoices VALUES (1, 2, 730);
CREATE TABLE shop.members (id UInt32, removed UInt8, fee UInt32) ENGINE = MergeTree ORDER BY id;
INSERT INTO shop.members VALUES (1, 0, 310), (2, 1, 520);
CREATE TABLE shop.stock (day Date, item String, units UInt32) ENGINE = MergeTree ORDER BY (day, item);
INSERT INTO shop.stock VALUES ('2026-03-01', 'bolt', 400), ('2026-03-02', 'bolt', 380);
CREATE TABLE shop.accounts (id UInt32, balance UInt32, _peerdb_version UInt64, _peerdb_is_deleted UInt8) ENGINE = ReplacingMergeTree(_peerdb_version) ORDER BY id;
SYSTEM STOP MERGES shop.accounts;
INSERT INTO shop.accounts VALUES (1, 640, 1, 0), (2, 215, 1, 0);
INSERT INTO shop.accounts VALUES (2, 215, 2, 1);
CREATE TABLE shop.payments (id UInt32, paid_on Date, status String, amount UInt32, card String) ENGINE = MergeTree ORDER BY id;
INSERT INTO shop.payments VALUES (1, '2026-03-02', 'settled', 11809, 'a'), (2, '2026-03-09', 'void', 2448, 'b'), (3, '2026-03-10', 'embargoed', 7001, 'c');
