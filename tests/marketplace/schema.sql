-- An online marketplace, from 2025-01-01 to 2026-12-01 08:00:00 UTC. Model-written; every row is synthetic.
-- Run one statement at a time; each ends with a semicolon and a newline. The period is 60,422,400 seconds long.
CREATE DATABASE market;

CREATE TABLE market.countries (
    country_code FixedString(2),
    name String,
    region LowCardinality(String)
) ENGINE = MergeTree ORDER BY country_code;

INSERT INTO market.countries
SELECT ['US', 'CA', 'MX', 'BR', 'GB', 'DE', 'FR', 'ES', 'JP', 'AU'][number + 1],
    ['United States', 'Canada', 'Mexico', 'Brazil', 'United Kingdom', 'Germany', 'France', 'Spain', 'Japan', 'Australia'][number + 1],
    multiIf(number < 2, 'North America', number < 4, 'Latin America', number < 8, 'Europe', 'Asia Pacific')
FROM numbers(10);

-- Accounts. The first 60 also sell. Merges are stopped so that the versions before an upgrade stay on disk.
CREATE TABLE market.members (
    member_id UInt32,
    username String,
    country_code FixedString(2),
    tier LowCardinality(String),
    account_type LowCardinality(String),
    signed_up_at DateTime('UTC'),
    version UInt32
) ENGINE = ReplacingMergeTree(version) ORDER BY member_id;

SYSTEM STOP MERGES market.members;

INSERT INTO market.members
WITH toUInt32(number + 1) AS id
SELECT id,
    concat(['amber', 'brisk', 'cedar', 'dusky', 'ember', 'fable', 'glade'][1 + id % 7],
        ['fox', 'owl', 'elk', 'wren', 'lynx', 'hare', 'crow', 'seal', 'moth', 'newt', 'ibis'][1 + id % 11], toString(id)),
    ['US', 'DE', 'GB', 'CA', 'FR', 'JP', 'US', 'BR', 'ES', 'AU', 'MX', 'US', 'GB', 'DE', 'US'][1 + if(id <= 60, id - 1, cityHash64(id, 'country')) % 15],
    'basic',
    if(cityHash64(id, 'type') % 100 < if(id <= 60, 65, 18), 'business', 'personal'),
    toDateTime('2025-01-01 00:00:00', 'UTC') + if(id <= 60, id, greatest(100, toInt64(id - 60) * 20551 - toInt64(cityHash64(id, 'at') % 400000))),
    1
FROM numbers(3000);

INSERT INTO market.members
SELECT * REPLACE (if(cityHash64(member_id, 'level') % 3 = 0, 'premium', 'plus') AS tier, 2 AS version)
FROM market.members WHERE cityHash64(member_id, 'upgrade') % 3 = 0;

-- The shared catalogue: any seller may offer any product. The last twelve have never sold.
CREATE TABLE market.products (
    product_id UInt32,
    title String,
    category LowCardinality(String),
    brand LowCardinality(String),
    list_price Decimal(10, 2)
) ENGINE = MergeTree ORDER BY product_id;

INSERT INTO market.products
SELECT number + 1,
    concat(['Alto', 'Breeze', 'Crest', 'Drift', 'Echo', 'Flint', 'Grove'][1 + intDiv(number, 24)], ' ',
        ['Headphones', 'Jacket', 'Lamp', 'Tent', 'Puzzle', 'Serum', 'Speaker', 'Sneakers', 'Kettle', 'Racket', 'Robot', 'Perfume',
         'Keyboard', 'Scarf', 'Blanket', 'Helmet', 'Kite', 'Hairdryer', 'Camera', 'Handbag', 'Skillet', 'Skateboard', 'Dollhouse', 'Trimmer'][1 + number % 24]),
    ['Electronics', 'Fashion', 'Home', 'Sports', 'Toys', 'Beauty'][1 + number % 6],
    ['Norvik', 'Kestrel', 'Lumora', 'Tamarack', 'Oakhart', 'Zephra', 'Bellwick', 'Quillon'][1 + cityHash64(number, 'brand') % 8],
    toDecimal64(['12.49', '19.99', '24.95', '34.99', '49.90', '59.99', '79.95', '119.00', '169.99', '249.50'][1 + cityHash64(number, 'price') % 8 + [2, 1, 1, 2, 0, 0][1 + number % 6]], 2)
FROM numbers(168);

-- Paid orders. Members whose id is a multiple of nine never order.
CREATE TABLE market.orders (
    order_id UInt64,
    ordered_at DateTime('UTC'),
    buyer_id UInt32,
    seller_id UInt32,
    product_id UInt32,
    quantity UInt8,
    total Decimal(12, 2),
    shipping_fee Decimal(8, 2),
    commission Decimal(12, 2),
    coupon LowCardinality(Nullable(String)),
    channel LowCardinality(String),
    device LowCardinality(String),
    payment_method LowCardinality(String),
    status LowCardinality(String),
    delivery_days Nullable(UInt8),
    rating Nullable(UInt8),
    is_test Bool
) ENGINE = MergeTree PARTITION BY toYYYYMM(ordered_at) ORDER BY (ordered_at, order_id);

INSERT INTO market.orders
SELECT 100001 + n, at, buyer, if(vendor = buyer, vendor % 60 + 1, vendor), item, qty,
    toDecimal64(intDiv(toInt64(list_price * 100) * qty * if(code IS NULL, 100, 85), 100), 2) / 100 AS amount,
    toDecimal64(['0', '0', '3.99', '5.99', '5.99', '8.50', '12.75', '19.25'][1 + cityHash64(n, 'ship') % 8], 2),
    amount * (8 + vendor % 7) / 100, code,
    ['search', 'search', 'search', 'search', 'direct', 'direct', 'direct', 'social', 'social', 'social', 'email', 'email', 'affiliate'][1 + cityHash64(n, 'channel') % 13],
    ['mobile', 'mobile', 'mobile', 'mobile', 'desktop', 'desktop', 'desktop', 'tablet'][1 + cityHash64(n, 'device') % 8],
    ['card', 'card', 'card', 'card', 'card', 'paypal', 'paypal', 'paypal', 'apple_pay', 'apple_pay', 'bank_transfer'][1 + cityHash64(n, 'pay') % 11],
    multiIf(sec > 60422400 - 86400, 'processing', NOT arrived, 'shipped', cityHash64(n, 'return') % 16 = 0, 'returned', 'delivered'),
    if(arrived, days, NULL),
    if(arrived AND cityHash64(n, 'rated') % 5 < 3, [5, 5, 5, 5, 4, 4, 4, 3, 2, 1][1 + cityHash64(n, 'stars') % 10], NULL),
    n % 97 = 0
FROM (
    SELECT number AS n,
        toUInt32(600 + 60421800 * (n != 1) * pow(cityHash64(n, 'at') % 1000003 / 1000003, 0.82)) AS sec,
        toDateTime('2025-01-01 00:00:00', 'UTC') + sec AS at,
        toUInt32(1 + (60 + intDiv(sec, 20551)) * pow(cityHash64(n, 'buyer') % 100003 / 100003, 1.3)) AS pick,
        if(pick % 9 = 0, pick - 1, pick) AS buyer,
        toUInt32(1 + 60 * pow(cityHash64(n, 'seller') % 100003 / 100003, 1.6)) AS vendor,
        toUInt32(1 + 156 * pow(cityHash64(n, 'product') % 100003 / 100003, 1.5)) AS item,
        if(cityHash64(n, 'bulk') % 60 = 0, 5 + cityHash64(n, 'many') % 10, [1, 1, 1, 1, 1, 1, 2, 2, 3, 4][1 + cityHash64(n, 'qty') % 10]) AS qty,
        if(cityHash64(n, 'coupon') % 6 = 0, ['WELCOME15', 'WELCOME15', 'SAVE15', 'FRIEND15'][1 + cityHash64(n, 'code') % 4], NULL) AS code,
        toUInt8(1 + vendor % 3 + 13 * pow(cityHash64(n, 'days') % 1009 / 1009, 3)) AS days,
        sec + days * 86400 <= 60422400 AS arrived
    FROM numbers(16000)
) AS g
JOIN market.products AS p ON p.product_id = g.item;

-- Money paid back, in full or by half. An order has at most one refund.
CREATE TABLE market.refunds (
    refund_id UInt64,
    order_id UInt64,
    refunded_at DateTime('UTC'),
    amount Decimal(12, 2),
    reason LowCardinality(String)
) ENGINE = MergeTree PARTITION BY toYYYYMM(refunded_at) ORDER BY (refunded_at, refund_id);

INSERT INTO market.refunds
SELECT order_id + 400000, order_id,
    ordered_at + assumeNotNull(delivery_days) * 86400 + cityHash64(order_id, 'wait') % 600000 AS at,
    if(status = 'returned', total, total / 2),
    ['damaged', 'damaged', 'damaged', 'wrong_item', 'wrong_item', 'late_delivery', 'changed_mind', 'changed_mind', 'not_as_described'][1 + cityHash64(order_id, 'why') % 9]
FROM market.orders
WHERE NOT is_test AND (status = 'returned' OR (status = 'delivered' AND cityHash64(order_id, 'partial') % 40 = 0))
    AND at < toDateTime('2026-12-01 08:00:00', 'UTC');

-- Visits by signed-in members. A heartbeat every 30 seconds measures their length.
CREATE TABLE market.sessions (
    session_id UInt64,
    member_id UInt32,
    started_at DateTime('UTC'),
    channel LowCardinality(String),
    device LowCardinality(String),
    duration_seconds UInt32,
    page_views UInt16,
    added_to_cart Bool
) ENGINE = MergeTree PARTITION BY toYYYYMM(started_at) ORDER BY (started_at, session_id);

INSERT INTO market.sessions
WITH toUInt32(600 + 60421800 * (number != 1) * pow(cityHash64(number, 'visit') % 1000003 / 1000003, 0.85)) AS sec
SELECT number + 1, toUInt32(1 + (60 + intDiv(sec, 20551)) * pow(cityHash64(number, 'visitor') % 100003 / 100003, 1.15)),
    toDateTime('2025-01-01 00:00:00', 'UTC') + sec,
    ['search', 'search', 'search', 'direct', 'direct', 'social', 'social', 'social', 'social', 'email', 'affiliate'][1 + cityHash64(number, 'source') % 11],
    ['mobile', 'mobile', 'mobile', 'mobile', 'mobile', 'desktop', 'desktop', 'tablet'][1 + cityHash64(number, 'screen') % 8],
    30 * toUInt32(1 + 24 * pow(cityHash64(number, 'length') % 1009 / 1009, 3) + if(number % 211 = 0, cityHash64(number, 'idle') % 120, 0)),
    toUInt16(1 + 22 * pow(cityHash64(number, 'pages') % 1009 / 1009, 3)),
    cityHash64(number, 'cart') % 4 = 0
FROM numbers(24000);

INSERT INTO market.sessions
SELECT order_id, buyer_id,
    ordered_at - (60 + cityHash64(order_id, 'lead') % if(order_id % 4 = 0, 500000, 3000)) AS at,
    channel, device, 30 * (3 + cityHash64(order_id, 'length') % 28), 3 + cityHash64(order_id, 'pages') % 14, true
FROM market.orders AS o
JOIN market.members AS m FINAL ON m.member_id = o.buyer_id
WHERE NOT is_test AND cityHash64(order_id, 'tracked') % 10 < 7 AND at > signed_up_at;

-- One row for each day and paid channel, loaded nightly.
CREATE TABLE market.marketing_spend (
    spend_date Date,
    channel LowCardinality(String),
    campaign LowCardinality(String),
    spend Decimal(10, 2),
    clicks UInt32
) ENGINE = MergeTree PARTITION BY toYear(spend_date) ORDER BY (spend_date, channel);

INSERT INTO market.marketing_spend
WITH intDiv(number, 4) AS d, 1 + number % 4 AS c,
    intDiv([7000, 5200, 1100, 2300][c] * (700 + d) * (50 + cityHash64(number, 'spend') % 101), 100000) AS cents
SELECT toDate('2025-01-01') + d, ['search', 'social', 'email', 'affiliate'][c],
    ['Always On', 'Big Deals', 'Fresh Finds', 'Win Back', 'Gift Guide'][1 + cityHash64(number, 'campaign') % 5],
    toDecimal64(cents, 2) / 100, intDiv(cents, 45 + cityHash64(number, 'cpc') % 60)
FROM numbers(2796);
