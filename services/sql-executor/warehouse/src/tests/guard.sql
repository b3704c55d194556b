-- Model-written. Each heading is the verdict on the statements under it.

-- ALLOWED
WITH [1, 2] AS wanted SELECT * FROM orders WHERE id IN wanted
WITH recent AS (SELECT id FROM orders) SELECT * FROM items WHERE id IN recent
WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 5) SELECT * FROM n
WITH a AS (SELECT 1), b AS (SELECT * FROM a) SELECT * FROM b UNION ALL SELECT * FROM a
SELECT * EXCEPT (id) REPLACE (total * 2 AS total) APPLY toString FROM shop.orders
SELECT COLUMNS('^t') APPLY (x -> round(x, 1)) APPLY (sum) FROM `shop`.`orders`
SELECT url, file, cluster, remote, settings, format FROM shop.orders ORDER BY format DESC
SELECT format('{} and {}', 'a', 'b'), domain(url), $$it's$$, x'41', 1e-3, .5, 0x1F
SELECT id, sum(total) OVER w FROM orders WINDOW w AS (ORDER BY id) QUALIFY id > 1 ORDER BY id LIMIT 3 WITH TIES
SELECT id FROM orders FINAL SAMPLE 0.1 PREWHERE id > 1 ORDER BY id WITH FILL STEP 1 INTERPOLATE (total AS total)
SELECT channel, count() FROM orders GROUP BY GROUPING SETS ((channel), ()) HAVING count() > 1;;
SELECT * FROM values('a Int8', 1), generateRandom('b Int8'), system.one
SELECT extract(day FROM now()), trim(BOTH ' ' FROM channel), substring(channel FROM 1 FOR 2) FROM orders
SELECT 1 WHERE EXISTS (SELECT 1 FROM items) AND 1 = ANY (SELECT id FROM items) /* a /* nested */ note */
SELECT icebergHash(1), * FROM timeSeriesTags(shop.orders)
EXPLAIN SYNTAX SELECT * FROM orders
DESCRIBE (SELECT 1)
SHOW COLUMNS FROM orders

-- NOT_A_READ
DROP TABLE shop.orders
/* a note */ truncate table shop.orders
WITH 1 AS x INSERT INTO shop.orders (id) SELECT x
EXPLAIN INSERT INTO shop.orders (id) SELECT 1
SELECT 1 INTO OUTFILE 'made-up.csv'

-- MULTIPLE_STATEMENTS
SELECT 1 AS "o'x"; TRUNCATE TABLE shop.orders -- '
SELECT 1 PARALLEL WITH DROP TABLE shop.orders

-- SETTINGS_NOT_ALLOWED
SELECT 1 + .5SETTINGS max_threads = 1
SELECT * FROM private.hidden SETTINGS max_rows_to_read = DEFAULT
SELECT (SELECT 1 SETTINGS `max_threads` = 1)
SELECT 1 FORMAT CSV SETTINGS max_threads = 1

-- OUTSIDE_SOURCE
SELECT file('made-up.csv') FROM private.hidden
SELECT 1 IN url('http://LISTENER/', 'CSV', 'a UInt8')
SELECT * FROM `remote`('LISTENER', system.one)
SELECT * FROM someFutureFunction('made-up')

-- SYNTAX_ERROR
SELEC 1
SELECT FROM private.hidden WHERE WHERE (
SELECT * FROM private.hidden ORDER id BY
SELECT 'open
;

-- TABLE_NOT_ALLOWED
SELECT * FROM hidden
SELECT * FROM orders JOIN shop.hidden USING (id)
SELECT * FROM (WITH hidden AS (SELECT 1) SELECT * FROM hidden), hidden
SELECT dictGet('private.hidden', 'id', 1)
SELECT query FROM system.processes
SELECT * FROM merge('shop', '^orders$')
SELECT * FROM timeSeriesTags('shop', 'hidden')
SELECT * FROM mergeTreeIndex('shop', 'orders')
SHOW CREATE TABLE private.hidden
SHOW PROCESSLIST
