-- A coffee subscription shop, from 2025-01-01 to "now", 2026-06-17 14:30:00 UTC. Every row is synthetic.
-- Merges are stopped before the first insert, so old versions and delete markers stay on disk.
CREATE DATABASE subs;

-- Customers, from Postgres through PeerDB. A delete carries only the key.
CREATE TABLE subs.customers (
    customer_id UInt64,
    email String,
    country FixedString(2),
    acquisition_channel LowCardinality(String),
    loyalty_tier LowCardinality(String),
    is_test Bool,
    created_at DateTime64(6, 'UTC'),
    _peerdb_synced_at DateTime64(9, 'UTC'),
    _peerdb_is_deleted Int8,
    _peerdb_version Int64
) ENGINE = ReplacingMergeTree(_peerdb_version) ORDER BY customer_id;

SYSTEM STOP MERGES subs.customers;

INSERT INTO subs.customers
WITH number + 1 AS id,
    toDateTime('2025-01-01 05:00:00', 'UTC') + number * 15333 + cityHash64(id, 'at') % 15000 AS at
SELECT id, concat('customer', toString(id), '@example.com'),
    ['US', 'US', 'US', 'US', 'US', 'US', 'US', 'DE', 'DE', 'DE', 'DE', 'GB', 'GB', 'GB', 'FR', 'FR', 'IT', 'IT', 'NO', 'SE'][1 + cityHash64(id, 'country') % 20],
    ['organic', 'organic', 'organic', 'paid_search', 'paid_search', 'paid_social', 'paid_social', 'referral', 'podcast'][1 + cityHash64(id, 'channel') % 9],
    'bronze', id % 37 = 0, at, at, 0, 1
FROM numbers(3000);

INSERT INTO subs.customers
SELECT * REPLACE (if(cityHash64(customer_id, 'gold') % 3 = 0, 'gold', 'silver') AS loyalty_tier, 2 AS _peerdb_version)
FROM subs.customers WHERE cityHash64(customer_id, 'upgrade') % 5 = 0;

INSERT INTO subs.customers (customer_id, _peerdb_synced_at, _peerdb_is_deleted, _peerdb_version)
SELECT customer_id, _peerdb_synced_at, 1, 3 FROM subs.customers WHERE customer_id % 41 = 7 AND _peerdb_version = 1;

-- The month's booking rate for each currency.
CREATE TABLE subs.fx_rates (
    month Date,
    currency FixedString(3),
    usd_rate Float64
) ENGINE = MergeTree ORDER BY (currency, month);

INSERT INTO subs.fx_rates
WITH 1 + number % 5 AS i
SELECT addMonths(toDate('2025-01-01'), intDiv(number, 5)), ['USD', 'EUR', 'GBP', 'NOK', 'SEK'][i],
    if(i = 1, 1, round([1, 1.1, 1.3, 0.095, 0.1][i] * (0.95 + cityHash64(number, 'rate') % 100 / 1000), 4))
FROM numbers(90);

-- Orders, through PeerDB with full replica identity: a delete repeats the row.
CREATE TABLE subs.orders (
    order_id UInt64,
    order_number String,
    customer_id UInt64,
    ship_country FixedString(2),
    currency FixedString(3),
    total_cents Int64,
    bags UInt8,
    product LowCardinality(String),
    channel LowCardinality(String),
    payment_method LowCardinality(String),
    voucher Nullable(String),
    status LowCardinality(String),
    carrier FixedString(6),
    shipping_cost_usd_cents UInt32,
    is_test Bool,
    ordered_at DateTime('UTC'),
    shipped_at Nullable(DateTime('UTC')),
    delivered_at Nullable(DateTime('UTC')),
    _peerdb_synced_at DateTime64(9, 'UTC'),
    _peerdb_is_deleted Int8,
    _peerdb_version Int64
) ENGINE = ReplacingMergeTree(_peerdb_version) ORDER BY order_id;

SYSTEM STOP MERGES subs.orders;

INSERT INTO subs.orders
WITH toDateTime('2026-06-17 14:30:00', 'UTC') AS cutoff,
    toString(c.country) AS land,
    multiIf(land = 'US', 'USD', land = 'GB', 'GBP', land = 'NO', 'NOK', land = 'SE', 'SEK', 'EUR') AS money,
    [1, 1, 1, 2, 2, 3, 4, 6][1 + cityHash64(id, 'bags') % 8] AS quantity,
    [1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6][1 + cityHash64(id, 'product') % 13] AS item,
    cityHash64(id, 'cancel') % 16 = 0 AS cancelled,
    cityHash64(id, 'carrier') % 10 AS pick,
    multiIf(land IN ('NO', 'SE') AND pick < 7, 4, land = 'US', if(pick < 6, 2, 3), pick < 3 AND at < toDateTime('2026-04-10 00:00:00', 'UTC'), 5, pick < 8, 1, 2) AS hauler,
    at + 14400 + cityHash64(id, 'ship') % 200000 AS sent,
    sent + [150000, 120000, 70000, 260000, 200000][hauler] + cityHash64(id, 'deliver') % 250000 AS arrived,
    NOT cancelled AND sent <= cutoff AS is_sent,
    NOT cancelled AND arrived <= cutoff AS has_arrived,
    cityHash64(id, 'voucher') % 40 AS v
SELECT id, concat('SO-', toString(100000 + id)), buyer, land, money,
    quantity * ([1500, 1700, 2100, 1900, 1600, 3400][item] + cityHash64(id, 'price') % 200) * if(money IN ('NOK', 'SEK'), 10, 1),
    quantity, ['House Blend', 'Espresso Roast', 'Ethiopia Guji', 'Colombia Huila', 'Decaf', 'Gift Box'][item],
    ['subscription', 'subscription', 'subscription', 'subscription', 'web', 'web', 'web', 'app', 'app', 'marketplace'][1 + cityHash64(id, 'channel') % 10],
    if(cityHash64(id, 'klarna') % 12 = 0 AND at < toDateTime('2026-06-03 00:00:00', 'UTC'), 'klarna',
        ['card', 'card', 'card', 'card', 'paypal', 'paypal', 'apple_pay'][1 + cityHash64(id, 'method') % 7]),
    multiIf(v < 4, 'WELCOME10', v < 6, 'FRIEND15', v = 6, 'PODCAST20', v < 13 AND toMonth(at) = 11, 'BLACKFRIDAY', v < 10 AND toMonth(at) IN (3, 4), 'SPRING25', NULL),
    multiIf(cancelled, 'cancelled', has_arrived, 'delivered', is_sent, 'shipped', 'processing'),
    if(is_sent, ['DHL', 'UPS', 'FedEx', 'Bring', 'GLS'][hauler], ''),
    if(is_sent, [520, 610, 840, 700, 430][hauler] + 35 * quantity + cityHash64(id, 'cost') % 120, 0),
    c.is_test, at, if(is_sent, sent, NULL), if(has_arrived, arrived, NULL),
    multiIf(has_arrived, arrived, is_sent, sent, at), 0, 2
FROM (
    WITH toUInt32(180000 + pow((number + cityHash64(number, 'jitter') % 1000 / 1000) / 11000, 0.62) * 45819000) AS steady,
        toUInt32(steady + 30000 * sin(steady / 97000) * sin(steady / 211000) * (number < 10950)) AS seconds,
        1 + cityHash64(number, 'buyer') % intDiv(seconds, 15333) AS drawn
    SELECT number + 1 AS id, toDateTime('2025-01-01 05:00:00', 'UTC') + seconds AS at,
        toUInt64(if(drawn % 41 = 7, drawn - 1, drawn)) AS buyer
    FROM numbers(11000)
) AS o
INNER JOIN (SELECT customer_id, country, is_test FROM subs.customers WHERE _peerdb_version = 1) AS c ON c.customer_id = o.buyer;

INSERT INTO subs.orders
SELECT * REPLACE ('processing' AS status, '' AS carrier, 0 AS shipping_cost_usd_cents, NULL AS shipped_at, NULL AS delivered_at,
    total_cents + 500 AS total_cents, ordered_at AS _peerdb_synced_at, 1 AS _peerdb_version)
FROM subs.orders WHERE cityHash64(order_id, 'edited') % 7 = 0;

INSERT INTO subs.orders
SELECT * REPLACE (1 AS _peerdb_is_deleted, 3 AS _peerdb_version) FROM subs.orders FINAL WHERE order_id % 43 = 5;

-- Refunds. The engine itself knows the delete column.
CREATE TABLE subs.refunds (
    refund_id UInt64,
    order_id UInt64,
    country FixedString(2),
    reason LowCardinality(String),
    amount_usd_cents Int64,
    refunded_at DateTime('UTC'),
    ver UInt32,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(ver, is_deleted) ORDER BY refund_id;

SYSTEM STOP MERGES subs.refunds;

INSERT INTO subs.refunds
WITH assumeNotNull(delivered_at) + cityHash64(order_id, 'refund at') % 500000 AS at
SELECT 500000 + order_id, order_id, ship_country,
    ['damaged', 'damaged', 'damaged', 'late', 'late', 'wrong_item', 'taste', 'taste'][1 + cityHash64(order_id, 'reason') % 8],
    bags * (700 + cityHash64(order_id, 'amount') % 700), at, 1, 0
FROM subs.orders FINAL
WHERE _peerdb_is_deleted = 0 AND NOT is_test AND status = 'delivered' AND cityHash64(order_id, 'refund') % 12 = 0
    AND at <= toDateTime('2026-06-17 14:30:00', 'UTC');

INSERT INTO subs.refunds
SELECT * REPLACE (intDiv(amount_usd_cents, 2) AS amount_usd_cents, 2 AS ver) FROM subs.refunds WHERE cityHash64(refund_id, 'halved') % 5 = 0;

INSERT INTO subs.refunds
SELECT * REPLACE (3 AS ver, 1 AS is_deleted) FROM subs.refunds FINAL WHERE cityHash64(refund_id, 'withdrawn') % 9 = 0;

-- Household subscriptions, through Debezium. Its delete marker is text.
CREATE TABLE subs.subscriptions (
    subscription_id UInt64,
    customer_id UInt64,
    country FixedString(2),
    plan LowCardinality(String),
    status LowCardinality(String),
    cancel_reason Nullable(String),
    is_test Bool,
    started_at DateTime('UTC'),
    cancelled_at Nullable(DateTime('UTC')),
    __op LowCardinality(String),
    __source_ts_ms Int64,
    __deleted String
) ENGINE = ReplacingMergeTree(__source_ts_ms) ORDER BY subscription_id;

SYSTEM STOP MERGES subs.subscriptions;

INSERT INTO subs.subscriptions
WITH toDateTime(created_at, 'UTC') + cityHash64(customer_id, 'start') % 250000 AS at
SELECT 70000 + customer_id, customer_id, country,
    ['taster', 'taster', 'classic', 'classic', 'classic', 'family', 'connoisseur'][1 + cityHash64(customer_id, 'plan') % 7],
    'active', NULL, is_test, at, NULL, 'c', toInt64(at) * 1000, 'false'
FROM subs.customers FINAL
WHERE _peerdb_is_deleted = 0 AND cityHash64(customer_id, 'subscribes') % 10 < 7 AND at <= toDateTime('2026-06-17 14:00:00', 'UTC');

INSERT INTO subs.subscriptions
WITH started_at + 600000 + cityHash64(subscription_id, 'ends') % 17000000 AS at,
    cityHash64(subscription_id, 'fate') % 20 AS fate
SELECT * REPLACE (if(fate < 8, 'cancelled', 'paused') AS status,
    if(fate < 8, ['price', 'price', 'price', 'too_much_coffee', 'too_much_coffee', 'moved', 'quality', 'competitor'][1 + cityHash64(subscription_id, 'why') % 8], NULL) AS cancel_reason,
    if(fate < 8, at, NULL) AS cancelled_at, 'u' AS __op, toInt64(at) * 1000 AS __source_ts_ms)
FROM subs.subscriptions WHERE fate < 10 AND at <= toDateTime('2026-06-17 14:00:00', 'UTC');

INSERT INTO subs.subscriptions
SELECT * REPLACE ('d' AS __op, __source_ts_ms + 60000 AS __source_ts_ms, 'true' AS __deleted)
FROM subs.subscriptions FINAL WHERE cityHash64(subscription_id, 'duplicate') % 22 = 0;

-- Office contracts: a row for each live contract each day. A contract that ends just stops appearing.
CREATE TABLE subs.contracts_daily (
    snapshot_date Date,
    account String,
    tier LowCardinality(String),
    country FixedString(2),
    seats UInt32,
    mrr_usd_cents Int64
) ENGINE = MergeTree ORDER BY (snapshot_date, account);

INSERT INTO subs.contracts_daily
WITH number % 24 AS a, intDiv(number, 24) AS d,
    if(a < 5, 0, cityHash64(a, 'signed') % 480) AS first_day,
    if(a % 4 = 1, first_day + 60 + cityHash64(a, 'ended') % 200, if(a = 2, 522, 9999)) AS last_day,
    8 + cityHash64(a, 'size') % 110 + intDiv(d - first_day, 20 + a) AS heads
SELECT toDate('2025-01-01') + d,
    ['Alder Labs', 'Birchwood Legal', 'Cobalt Studio', 'Dunmore Capital', 'Elmstead Health', 'Fjordline Tech', 'Granite Works', 'Harbor Media',
     'Ironbark Design', 'Juniper Bank', 'Kestrel Air', 'Lumen Optics', 'Marlow Press', 'Nimbus Cloudware', 'Oakhurst School', 'Pinnacle Sport',
     'Quarry Films', 'Redfern Travel', 'Solstice Energy', 'Tamarack Foods', 'Umber Architects', 'Vantage Robotics', 'Willow Dental', 'Yarrow Biotech'][1 + a],
    ['team', 'business', 'enterprise'][1 + a % 3], ['US', 'DE', 'US', 'GB', 'IT', 'NO', 'US'][1 + a % 7],
    heads, heads * ([1200, 1500, 1900][1 + a % 3] + a * 5)
FROM numbers(24 * 533) WHERE d BETWEEN first_day AND last_day;

-- Office invoices. A change cancels the old state and writes a new one.
CREATE TABLE subs.invoices (
    invoice_id UInt64,
    account String,
    status LowCardinality(String),
    amount_usd_cents Int64,
    issued_on Date,
    sign Int8,
    version UInt32
) ENGINE = VersionedCollapsingMergeTree(sign, version) ORDER BY invoice_id;

SYSTEM STOP MERGES subs.invoices;

INSERT INTO subs.invoices
SELECT row_number() OVER (ORDER BY snapshot_date, account) + 9000, account, 'open',
    intDiv(mrr_usd_cents, 4) + cityHash64(account, snapshot_date) % 3000, snapshot_date, 1, 1
FROM subs.contracts_daily WHERE (toUInt32(snapshot_date) + cityHash64(account)) % 7 = 0;

INSERT INTO subs.invoices
SELECT * REPLACE (-1 AS sign) FROM subs.invoices WHERE cityHash64(invoice_id, 'settled') % 12 != 0 AND issued_on < '2026-06-08';

-- One cancelled state in twenty gets no successor: that invoice was deleted.
INSERT INTO subs.invoices
SELECT invoice_id, account, if(cityHash64(invoice_id, 'void') % 15 = 0, 'void', 'paid'),
    amount_usd_cents - if(invoice_id % 4 = 0, 1000, 0), issued_on, 1, 2
FROM subs.invoices WHERE sign = -1 AND cityHash64(invoice_id, 'deleted') % 20 != 0;

-- Cancel rows whose state never arrived.
INSERT INTO subs.invoices
SELECT 20000 + number, 'Alder Labs', 'open', 41000 + number * 700, toDate('2026-01-12') + number * 17, -1, 1 FROM numbers(9);

-- Subscription charges: webhooks feed a materialized view whose target keeps each payment's last state.
CREATE TABLE subs.payment_webhooks (
    payment_id UInt64,
    provider LowCardinality(String),
    currency FixedString(3),
    amount_cents Int64,
    status LowCardinality(String),
    created_at DateTime('UTC'),
    updated_at DateTime('UTC')
) ENGINE = Null;

CREATE TABLE subs.payments_store AS subs.payment_webhooks ENGINE = ReplacingMergeTree(updated_at) ORDER BY payment_id;

SYSTEM STOP MERGES subs.payments_store;

CREATE MATERIALIZED VIEW subs.payments TO subs.payments_store AS SELECT * FROM subs.payment_webhooks;

INSERT INTO subs.payment_webhooks
WITH toDateTime('2025-01-01 05:00:00', 'UTC') + toUInt32(pow((number + cityHash64(number, 'paid at') % 100 / 100) / 2600, 0.65) * 45990000) AS at,
    1 + cityHash64(number, 'provider') % 6 AS p,
    ['USD', 'USD', 'USD', 'USD', 'EUR', 'EUR', 'EUR', 'GBP', 'GBP', 'NOK', 'SEK'][1 + cityHash64(number, 'currency') % 11] AS money
SELECT 300000 + number, ['stripe', 'stripe', 'stripe', 'adyen', 'adyen', 'braintree'][p], money,
    (1500 + cityHash64(number, 'charge') % 4500) * if(money IN ('NOK', 'SEK'), 10, 1),
    if(cityHash64(number, 'fails') % 100 < [6, 6, 6, 12, 12, 22][p], 'failed', 'succeeded'), at, at + 90
FROM numbers(2600);

INSERT INTO subs.payment_webhooks
SELECT * REPLACE ('pending' AS status, created_at AS updated_at) FROM subs.payments_store WHERE cityHash64(payment_id, 'slow') % 4 = 0;

INSERT INTO subs.payment_webhooks
SELECT payment_id, provider, currency, amount_cents, 'succeeded', created_at, updated_at + 3600 FROM subs.payments_store
WHERE status = 'failed' AND cityHash64(payment_id, 'retried') % 4 = 0;

-- Support tickets, through Fivetran.
CREATE TABLE subs.tickets (
    ticket_id UInt64,
    topic LowCardinality(String),
    contact_method LowCardinality(String),
    priority LowCardinality(String),
    agent LowCardinality(String),
    tags Array(String),
    first_reply_minutes UInt32,
    rating Nullable(UInt8),
    created_at DateTime('UTC'),
    solved_at Nullable(DateTime('UTC')),
    _fivetran_synced DateTime64(3, 'UTC'),
    _fivetran_deleted Bool
) ENGINE = ReplacingMergeTree(_fivetran_synced) ORDER BY ticket_id;

SYSTEM STOP MERGES subs.tickets;

INSERT INTO subs.tickets
WITH toDateTime('2025-01-01 05:00:00', 'UTC') + toUInt32(pow((number + cityHash64(number, 'opened') % 100 / 100) / 2000, 0.6) * 45980000) AS at,
    1 + cityHash64(number, 'agent') % 5 AS who,
    at + 20000 + cityHash64(number, 'solved') % 600000 AS done,
    done < toDateTime('2026-06-17 14:00:00', 'UTC') AND cityHash64(number, 'stuck') % 25 != 0 AS solved
SELECT 40000 + number,
    ['delivery', 'delivery', 'delivery', 'billing', 'billing', 'quality', 'login'][1 + cityHash64(number, 'topic') % 7],
    ['email', 'email', 'email', 'chat', 'chat', 'phone'][1 + cityHash64(number, 'contact') % 6],
    ['low', 'normal', 'normal', 'normal', 'high', 'urgent'][1 + cityHash64(number, 'priority') % 6],
    ['Amara', 'Bruno', 'Chen', 'Dagny', 'Elif'][who],
    arrayFilter((t, i) -> cityHash64(number, t) % 10 < i, ['bug', 'vip', 'escalated', 'repeat'], [1, 2, 3, 4]),
    3 + cityHash64(number, 'reply') % [90, 240, 150, 60, 180][who],
    if(solved AND cityHash64(number, 'rated') % 3 != 0, least(5, 1 + cityHash64(number, 'rating') % [7, 5, 9, 6, 8][who]), NULL),
    at, if(solved, done, NULL), if(solved, done, at + 60), false
FROM numbers(2000);

INSERT INTO subs.tickets
SELECT * REPLACE ('normal' AS priority, [] AS tags, NULL AS rating, NULL AS solved_at, created_at AS _fivetran_synced)
FROM subs.tickets WHERE cityHash64(ticket_id, 'synced early') % 5 = 0;

INSERT INTO subs.tickets
SELECT * REPLACE (_fivetran_synced + INTERVAL 5 MINUTE AS _fivetran_synced, true AS _fivetran_deleted)
FROM subs.tickets FINAL WHERE cityHash64(ticket_id, 'spam') % 14 = 0;

-- Stock: a row only when a level changes. Some levels have stood still for months.
CREATE TABLE subs.stock_levels (
    product LowCardinality(String),
    warehouse LowCardinality(String),
    on_hand UInt32,
    changed_at DateTime('UTC')
) ENGINE = MergeTree ORDER BY (product, warehouse, changed_at);

INSERT INTO subs.stock_levels
WITH number % 18 AS shelf, intDiv(number, 18) AS step
SELECT ['House Blend', 'Espresso Roast', 'Ethiopia Guji', 'Colombia Huila', 'Decaf', 'Gift Box'][1 + shelf % 6],
    ['Newark', 'Hamburg', 'Leeds'][1 + intDiv(shelf, 6)],
    if(shelf = 16 AND step > 100, 0, 20 + cityHash64(number, 'level') % [900, 700, 400, 400, 200, 150][1 + shelf % 6]),
    toDateTime('2025-01-01 05:00:00', 'UTC') + step * 345600 + cityHash64(number, 'changed') % 345600
FROM numbers(18 * 133)
WHERE (step = 0 OR cityHash64(number, 'moves') % 5 < 2) AND NOT (shelf % 6 = 5 AND step > 92) AND NOT (shelf = 16 AND step > 110);

-- Email totals by New York day, as the integer YYYYMMDD. Each day arrives in two batches.
CREATE TABLE subs.email_daily (
    day UInt32,
    campaign LowCardinality(String),
    sent UInt64,
    opened UInt64,
    clicked UInt64
) ENGINE = SummingMergeTree ORDER BY (day, campaign);

SYSTEM STOP MERGES subs.email_daily;

INSERT INTO subs.email_daily
WITH toDate('2025-01-01') + intDiv(number, 4) AS d, 1 + number % 4 AS c,
    [900, 60, 200, 1500][c] + cityHash64(number, 'sent') % [500, 60, 150, 900][c] AS n,
    intDiv(n * ([25, 55, 12, 20][c] + cityHash64(number, 'opened') % 12), 100) AS o
SELECT toYYYYMMDD(d), ['newsletter', 'onboarding', 'winback', 'holiday'][c], n, o, intDiv(o * (8 + cityHash64(number, 'clicked') % 14), 100)
FROM numbers(4 * 533) WHERE c < 4 OR toMonth(d) IN (11, 12);

INSERT INTO subs.email_daily
SELECT day, campaign, intDiv(sent, 5), intDiv(opened, 3), intDiv(clicked, 2) FROM subs.email_daily;

-- Website traffic by New York day. A visitor may be in both batches, on several days and under several sources.
CREATE TABLE subs.traffic_daily (
    day Date,
    source LowCardinality(String),
    page_views SimpleAggregateFunction(sum, UInt64),
    visitors AggregateFunction(uniqExact, UInt32),
    load_ms AggregateFunction(avg, UInt32)
) ENGINE = AggregatingMergeTree ORDER BY (day, source);

SYSTEM STOP MERGES subs.traffic_daily;

INSERT INTO subs.traffic_daily
SELECT toDate('2025-01-01') + toUInt32(pow(cityHash64(number, 'day') % 100000 / 100000, 0.7) * 533) AS d,
    ['google', 'google', 'google', 'direct', 'direct', 'instagram'][1 + cityHash64(number, 'source') % 6] AS s,
    sum(1 + cityHash64(number, 'views') % 7), uniqExactState(toUInt32(cityHash64(number, 'visitor') % 6000)),
    avgState(toUInt32(300 + cityHash64(number, 'load') % if(s = 'instagram', 2200, 1200)))
FROM numbers(40000) GROUP BY d, s;

INSERT INTO subs.traffic_daily
SELECT toDate('2026-01-01') + cityHash64(number, 'late day') % 168 AS d,
    ['google', 'direct', 'instagram'][1 + cityHash64(number, 'late source') % 3] AS s,
    sum(1 + cityHash64(number, 'views') % 4), uniqExactState(toUInt32(cityHash64(number, 'late visitor') % 6000)),
    avgState(toUInt32(900 + cityHash64(number, 'load') % 1500))
FROM numbers(4000) GROUP BY d, s;

-- Mobile app events. event_date is the UTC date of event_time.
CREATE TABLE subs.app_events (
    event_date Date,
    event_time DateTime('UTC'),
    user_id UInt64,
    event_name LowCardinality(String),
    properties Map(String, String),
    device JSON
) ENGINE = MergeTree PARTITION BY toYear(event_date) ORDER BY (event_date, event_name, event_time);

INSERT INTO subs.app_events
WITH toDateTime('2025-01-01 05:00:00', 'UTC') + toUInt32(pow(cityHash64(number, 'when') % 10000000 / 1e7, 0.3) * 45999000) AS at,
    1 + cityHash64(number, 'user') % (1 + cityHash64(number, 'reach') % 400) AS who,
    ['screen_view', 'screen_view', 'screen_view', 'screen_view', 'search', 'search', 'add_to_cart', 'add_to_cart', 'checkout', 'skip_delivery'][1 + cityHash64(number, 'event') % 10] AS what
SELECT toDate(at), at, who, what,
    multiIf(what = 'search', map('term', ['arabica', 'arabica', 'arabica', 'grinder', 'grinder', 'cold brew', 'filters'][1 + cityHash64(number, 'term') % 7]),
        what = 'screen_view', map('screen', ['home', 'home', 'home', 'catalog', 'catalog', 'basket', 'settings'][1 + cityHash64(number, 'screen') % 7]),
        CAST(map(), 'Map(String, String)')),
    concat('{"os":"', if(cityHash64(who, 'os') % 5 < 3, 'ios', 'android'), '","language":"', ['en', 'en', 'en', 'de', 'fr'][1 + cityHash64(who, 'language') % 5], '"}')
FROM numbers(8000);
