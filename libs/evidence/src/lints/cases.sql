-- Model-written. Each heading lists the lints that the statements under it get.

-- [Deprecated]
SELECT count() FROM d.old

-- [NotAuthoritative]
SELECT count() FROM d.extra

-- [MissingFinal]
SELECT count() FROM d.events
SELECT * FROM events LIMIT 5
SELECT sum(x) FROM (SELECT * FROM d.events WHERE x > 1)
WITH e AS (SELECT kind, sum(x) AS s FROM d.events GROUP BY kind) SELECT max(s) FROM e
SELECT (SELECT count() FROM d.events), count() FROM d.events FINAL
SELECT sum(o.total) FROM d.orders o JOIN d.events e ON e.id = o.id
SELECT sum(amount) FROM d.payments
SELECT sum(amount), max(revision) FROM d.payments
SELECT max(amount) FROM d.payments
SELECT count(DISTINCT kind) FROM d.events
SELECT uniqExact(id) FROM d.events WHERE kind = 'open'
SELECT sum(x) FROM (SELECT DISTINCT id, x FROM d.events)
SELECT sum(x) FROM (SELECT id, any(x) AS x FROM d.events GROUP BY id)
SELECT sum(amount) FROM (SELECT * FROM d.payments LIMIT 1 BY id)
SELECT sum(amount) FROM (SELECT * FROM d.payments ORDER BY revision LIMIT 1 BY id)
SELECT sum(amount) FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY revision DESC) AS n FROM d.payments)
SELECT id FROM d.payments ORDER BY amount DESC LIMIT 1
SELECT kind FROM d.events GROUP BY kind HAVING count() > 5
SELECT kind FROM d.events GROUP BY kind ORDER BY sum(x) DESC LIMIT 1
WITH sum(x) AS s SELECT s FROM d.events
WITH a AS (SELECT * FROM d.events), b AS (SELECT x AS y FROM a) SELECT sum(y) FROM b
SELECT sum(x) FROM (SELECT x FROM d.events FINAL UNION ALL SELECT amount FROM d.payments)
SELECT count() FROM d.orders WHERE id IN (SELECT id FROM d.events WHERE kind = 'open')
SELECT count() FROM d.users WHERE _deleted = 0
SELECT sum(x) FROM d.sharded FINAL
SELECT count() FROM d.ledger
SELECT sum(x) FROM d.ledger WHERE sign = 1
SELECT uniqExact(id) FROM d.ledger
SELECT count() FROM d.daily
SELECT avg(calls) FROM d.daily
SELECT sum(calls) FROM d.daily WHERE calls > 5
SELECT count() FROM d.overview

-- [DeletedRows]
SELECT count() FROM d.users FINAL
SELECT * FROM d.users FINAL WHERE id = 7
WITH u AS (SELECT id AS who FROM d.users FINAL) SELECT uniqExact(who) FROM u
SELECT count() FROM (SELECT id, argMax(plan, ver) AS plan FROM d.users GROUP BY id)
SELECT count() FROM (SELECT id, argMax(_deleted, ver) AS gone FROM d.users GROUP BY id)
SELECT count() FROM (SELECT * FROM d.users WHERE _deleted = 0 ORDER BY ver DESC LIMIT 1 BY id)
SELECT sum(x) FROM (SELECT id, argMax(x, ver) AS x FROM d.users WHERE NOT _deleted GROUP BY id)
SELECT count() FROM (SELECT * FROM d.tickets ORDER BY ver DESC LIMIT 1 BY id)
SELECT sum(total) FROM d.orders WHERE buyer IN (SELECT id FROM d.users FINAL)
SELECT sum(o.total) FROM d.orders o JOIN d.users u FINAL ON u.id = o.buyer
SELECT countIf(_deleted = 0), sum(x) FROM d.users FINAL
SELECT count() FROM d.visits
SELECT count() FROM d.visits WHERE is_bot = 0
SELECT count() FROM d.visits WHERE is_bot = 0 AND source != 'ads'

-- [MissingFinal, DeletedRows]
SELECT count() FROM d.tickets

-- [SummedSnapshot]
SELECT sum(units) FROM d.stock
SELECT code, sum(units) FROM d.stock WHERE at >= '2026-01-01' GROUP BY code
SELECT toStartOfMonth(at) AS month, sum(units) FROM d.stock GROUP BY month
SELECT sum(units) FROM d.stock WHERE toYear(at) = 2026
WITH s AS (SELECT * FROM d.stock WHERE code = 'a') SELECT sumIf(units, units > 0) FROM s
SELECT count() FROM d.stock WHERE units > 0
SELECT sum(u) FROM (SELECT at, sum(units) AS u FROM d.stock GROUP BY at)
WITH s AS (SELECT toStartOfMonth(at) AS m, units AS u FROM d.stock) SELECT m, sum(u) FROM s GROUP BY m
SELECT sum(u) FROM (SELECT code, toStartOfMonth(at) AS m, argMax(units, at) AS u FROM d.stock GROUP BY code, m)
SELECT sum(units) FROM d.stock WHERE at = '2026-01-01' OR code = 'a'
SELECT sum(units) FROM d.stock WHERE at IN (SELECT at FROM d.stock)
SELECT sum(a.units) FROM d.stock a JOIN d.stock b ON a.at = b.at AND a.code = b.code
SELECT sum(price) FROM (SELECT seat, argMax(price, day) AS price FROM d.seats GROUP BY seat)

-- [MaybeSummedSnapshot]
SELECT sum(units) FROM d.stock WHERE toDate(at) = '2026-01-01'

-- [FanOut]
SELECT sum(l.amount) FROM d.lines l JOIN d.items i ON l.code = i.code
SELECT count() FROM d.lines LEFT JOIN d.items USING (code)
SELECT sum(o.total) FROM d.orders AS o INNER JOIN d.lines AS l ON l.order_id = o.id
SELECT sum(l.amount) FROM d.lines l, d.items i WHERE l.code = i.code
SELECT sum(l.amount * p.price) FROM d.lines l JOIN (SELECT shop, code, max(price) AS price FROM d.items GROUP BY shop, code) p ON p.code = l.code
SELECT sum(total) FROM d.orders o JOIN d.lines l ON l.order_id = o.id
SELECT sum(total) FROM d.lines JOIN d.orders ON order_id = id
SELECT sum(unheard_of) FROM d.orders o JOIN d.lines l ON l.order_id = o.id
SELECT avg(o.total) FROM d.orders o LEFT JOIN d.lines l ON l.order_id = o.id
WITH j AS (SELECT o.total AS t, l.code FROM d.orders o JOIN d.lines l ON l.order_id = o.id) SELECT sum(t) FROM j
SELECT sum(total) FROM (SELECT * FROM d.orders o JOIN d.lines l ON l.order_id = o.id)
WITH l AS (SELECT order_id AS k FROM d.lines WHERE amount > 1) SELECT sum(total) FROM d.orders JOIN l ON k = id
WITH o AS (SELECT id, total * 2 AS t FROM d.orders) SELECT sum(t) FROM o JOIN d.lines l ON l.order_id = o.id
SELECT sum(n) FROM (SELECT id, count() AS n FROM d.orders GROUP BY id) o JOIN d.lines l ON l.order_id = o.id
SELECT sumIf(o.total, l.code = 'a') FROM d.orders o JOIN d.lines l ON l.order_id = o.id
SELECT sum(CASE WHEN l.code = 'a' THEN o.total ELSE 0 END) FROM d.orders o JOIN d.lines l ON l.order_id = o.id
SELECT count(o.id) FROM d.orders o JOIN d.lines l ON l.order_id = o.id
SELECT count(*) AS order_count FROM d.orders o JOIN d.lines l ON l.order_id = o.id
SELECT sum(o.total) FROM d.lines l LEFT ANY JOIN d.orders o ON l.order_id = o.id
SELECT sum(o.total) FROM d.orders o JOIN d.notes n ON n.order_id = o.id
SELECT sum(total) FROM d.orders ARRAY JOIN tags AS tag WHERE tag IN ('a', 'b')
SELECT sum(total) FROM (SELECT total, arrayJoin(tags) AS tag FROM d.orders)
SELECT sum(l.amount) FROM d.lines l JOIN d.stock s ON s.code = l.code WHERE toYear(s.at) = 2026
SELECT sum(t) FROM (SELECT total AS t FROM d.orders UNION ALL SELECT o.total FROM d.orders o JOIN d.lines l ON l.order_id = o.id)

-- [MaybeFanOut]
SELECT count() FROM d.orders o JOIN d.lines l ON l.order_id = o.id

-- []
DESCRIBE d.old
SELECT count() FROM d.events FINAL
SELECT count() FROM d.events AS e FINAL WHERE x > 1
SELECT uniqExact(id), max(revision) FROM d.payments
SELECT sum(x) FROM (SELECT id, argMax(x, version) AS x FROM d.events GROUP BY id)
SELECT count() FROM (SELECT DISTINCT id FROM d.events)
SELECT count() FROM d.orders WHERE id IN (SELECT id FROM d.events)
SELECT sum(amount) FROM (SELECT * FROM d.payments ORDER BY revision DESC LIMIT 1 BY id)
SELECT sum(units) FROM d.stock WHERE at = (SELECT max(at) FROM d.stock)
SELECT at, sum(units) FROM d.stock GROUP BY at
SELECT at AS moment, sum(units) FROM d.stock GROUP BY 1
SELECT at, sum(units) FROM d.stock GROUP BY ALL
SELECT sum(last) FROM (SELECT code, argMax(units, at) AS last FROM d.stock GROUP BY code)
SELECT sum(units) FROM d.stock WHERE (code, at) IN (SELECT code, max(at) FROM d.stock GROUP BY code)
SELECT sumIf(units, at = '2026-01-02') - sum(if(at = '2026-01-01', units, 0)) FROM d.stock
SELECT sum(units) / uniqExact(at), avg(units) FROM d.stock
SELECT sum(units) FROM (SELECT *, row_number() OVER (PARTITION BY code ORDER BY at DESC) AS n FROM d.stock) WHERE n = 1
SELECT sum(l.amount) FROM d.lines l JOIN d.orders o ON l.order_id = o.id
SELECT o.id, count(), sum(amount * o.rate) FROM d.orders o JOIN d.lines l ON l.order_id = o.id GROUP BY o.id
SELECT sum(l.amount) FROM d.lines l JOIN d.items i ON l.code = i.code AND lower(l.shop) = lower(i.shop)
SELECT sum(l.amount) FROM d.lines l JOIN d.items i ON l.code = i.code WHERE i.shop = 'a'
SELECT sum(l.amount) FROM d.lines l LEFT ANY JOIN d.items i ON l.code = i.code
SELECT sum(o.total) FROM d.orders o JOIN d.people p ON p.email = o.email
SELECT sum(l.amount) FROM d.lines l JOIN (SELECT code AS c, max(price) FROM d.items GROUP BY code) p ON p.c = l.code
SELECT sum(amount) / any(t.whole) FROM d.lines CROSS JOIN (SELECT sum(amount) AS whole FROM d.lines) t
SELECT uniqExact(l.order_id) FROM d.lines l JOIN d.items i ON l.code = i.code
SELECT sum(amount) FROM d.orders o JOIN d.lines l ON l.order_id = o.id
SELECT count() FROM d.lines l JOIN d.orders o ON l.order_id = o.id
SELECT count() AS lines FROM d.orders o JOIN d.lines l ON l.order_id = o.id
SELECT sum(total) FROM (SELECT DISTINCT o.id, o.total FROM d.orders o JOIN d.lines l ON l.order_id = o.id)
SELECT sum(total), sum(n) FROM d.orders o JOIN (SELECT order_id, count() AS n FROM d.lines GROUP BY order_id) l ON l.order_id = o.id
SELECT sum(x.total) FROM d.orders x JOIN (SELECT o.id AS k, o.email, count() FROM d.orders o JOIN d.lines l ON l.order_id = o.id GROUP BY o.id, o.email) g ON g.k = x.id
WITH j AS (SELECT l.amount, i.shop FROM d.lines l JOIN d.items i ON l.code = i.code) SELECT sum(amount) FROM j WHERE shop = 'a'
SELECT sum(t) FROM (SELECT total AS t FROM d.orders UNION ALL SELECT amount FROM d.lines)
SELECT count() FROM (SELECT * FROM d.orders UNION ALL SELECT * FROM d.people)
SELECT tag, sum(total) FROM d.orders ARRAY JOIN tags AS tag GROUP BY tag
SELECT arrayJoin(tags) AS tag, sum(total), count() AS orders FROM d.orders GROUP BY tag
SELECT sum(part) FROM d.lines l JOIN d.orders o ON l.order_id = o.id ARRAY JOIN l.parts AS part
SELECT sum(o.total) FROM d.orders o JOIN d.seats s ON s.seat = o.seat AND o.at BETWEEN s.day AND s.until
SELECT sum(amount) FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY revision DESC) AS n FROM d.payments) WHERE n = 1
SELECT sum(amount) FROM (SELECT * FROM d.payments QUALIFY row_number() OVER (PARTITION BY id ORDER BY revision DESC) = 1)
SELECT sum(amount) FROM d.payments WHERE (id, revision) IN (SELECT id, max(revision) FROM d.payments GROUP BY id)
SELECT amount FROM d.payments WHERE id = 7 ORDER BY revision DESC LIMIT 1
SELECT count() FROM d.users FINAL WHERE _deleted = 0
SELECT countIf(NOT _deleted), max(ver) FROM d.users FINAL
SELECT _deleted, count() FROM d.users FINAL GROUP BY _deleted
WITH u AS (SELECT id, _deleted AS d FROM d.users FINAL) SELECT count() FROM u WHERE d = 0
SELECT count() FROM (SELECT * FROM d.users ORDER BY ver DESC LIMIT 1 BY id) WHERE _deleted = 0
SELECT sum(x) FROM (SELECT id, argMax(x, ver) AS x FROM d.users GROUP BY id HAVING argMax(_deleted, ver) = 0)
SELECT sum(u.x) FROM d.users u JOIN (SELECT id, max(ver) AS v FROM d.users GROUP BY id) m ON m.id = u.id AND m.v = u.ver WHERE u._deleted = 0
SELECT count() FROM d.tickets FINAL
SELECT sum(x) FROM (SELECT * FROM d.sharded ORDER BY ver DESC LIMIT 1 BY id)
SELECT sum(x * sign), sum(sign) FROM d.ledger
SELECT count() FROM (SELECT id FROM d.ledger GROUP BY id HAVING sum(sign) > 0)
SELECT id, sum(calls), uniqMerge(callers) FROM d.daily GROUP BY id
SELECT count() FROM d.visits WHERE NOT is_bot AND source <> 'test'
SELECT count() FROM d.visits WHERE is_bot = 0 AND source IN ('ads', 'mail')
SELECT count() AS snapshots FROM d.stock
SELECT code, count() FROM d.stock GROUP BY code
SELECT avg(u), count() FROM (SELECT at, sum(units) AS u FROM d.stock GROUP BY at)
SELECT m, sum(u) FROM (SELECT code, toStartOfMonth(at) AS m, argMax(units, at) AS u FROM d.stock GROUP BY code, m) GROUP BY m
WITH s AS (SELECT at AS t, units FROM d.stock) SELECT sum(units) FROM s WHERE t = '2026-01-01'
WITH (SELECT max(day) FROM d.seats) AS latest SELECT sum(price), count() FROM d.seats WHERE day = latest
SELECT sum(s.units) FROM d.stock s JOIN (SELECT code, max(at) AS at FROM d.stock GROUP BY code) m USING (code, at)
SELECT a.at, sum(b.units) FROM d.stock a JOIN d.stock b ON a.at = b.at AND a.code = b.code GROUP BY a.at
