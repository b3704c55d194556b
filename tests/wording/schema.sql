CREATE DATABASE club;

CREATE TABLE club.orders (
    order_id UInt32, created_at DateTime('UTC'), delivered_at Nullable(DateTime('UTC')),
    country String, status String, customer String, amount UInt32
) ENGINE = MergeTree ORDER BY order_id;
INSERT INTO club.orders VALUES
    (1, '2025-08-10 10:00:00', '2025-08-12 10:00:00', 'DE', 'delivered', 'Acme', 1000),
    (2, '2026-01-20 10:00:00', '2026-01-22 10:00:00', 'US', 'delivered', 'Acme', 2000),
    (3, '2026-04-29 10:00:00', '2026-05-02 10:00:00', 'DE', 'delivered', 'Globex', 400),
    (4, '2026-04-30 10:00:00', '2026-05-03 10:00:00', 'US', 'delivered', 'Globex', 800),
    (5, '2026-05-05 10:00:00', NULL, 'US', 'placed', 'Acme', 100),
    (6, '2026-05-20 10:00:00', NULL, 'DE', 'placed', 'Globex', 10),
    (7, '2026-05-30 10:00:00', '2026-06-02 10:00:00', 'DE', 'delivered', 'Acme', 30),
    (8, '2026-06-03 10:00:00', NULL, 'DE', 'placed', 'Acme', 5);

CREATE TABLE club.parcels (
    parcel_id UInt32, shipped_at DateTime('UTC'), delivered_at DateTime('UTC'),
    carrier String, postage UInt32, days UInt8
) ENGINE = MergeTree ORDER BY parcel_id;
INSERT INTO club.parcels VALUES
    (1, '2026-04-29 10:00:00', '2026-05-02 10:00:00', 'Swift', 9, 3),
    (2, '2026-04-30 10:00:00', '2026-05-03 10:00:00', 'Swift', 11, 3),
    (3, '2026-05-28 10:00:00', '2026-06-02 10:00:00', 'Thrift', 4, 5);

CREATE TABLE club.seat_days (day Date, seat_id UInt32) ENGINE = MergeTree ORDER BY (day, seat_id);
INSERT INTO club.seat_days SELECT toDate('2026-05-01') + intDiv(number, 3), number % 3 FROM numbers(93);

CREATE TABLE club.signups (member_id UInt32, at DateTime('UTC')) ENGINE = MergeTree ORDER BY member_id;
INSERT INTO club.signups VALUES (1, '2026-03-01 10:00:00'), (2, '2026-05-10 10:00:00'), (3, '2026-05-11 10:00:00');

CREATE TABLE club.visits (at DateTime('UTC'), user_id UInt32) ENGINE = MergeTree ORDER BY at;
INSERT INTO club.visits VALUES
    ('2025-10-25 23:30:00', 1), ('2025-10-26 00:15:00', 1), ('2025-10-26 01:15:00', 1),
    ('2026-06-09 10:00:00', 1), ('2026-06-09 11:00:00', 2), ('2026-06-10 10:00:00', 1);

CREATE TABLE club.donations (given_on Date32, amount UInt32) ENGINE = MergeTree ORDER BY given_on;
INSERT INTO club.donations VALUES ('1968-07-01', 7), ('1970-01-01', 50), ('2026-05-01', 100);
