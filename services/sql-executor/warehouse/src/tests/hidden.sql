-- Model-written statements over crm.people, which hides email and contact.phone. Each is valid,
-- and each under "refused" would read a hidden column, or a column computed from one.
-- # refused
SELECT email FROM crm.people
SELECT `email` FROM people
SELECT `\x65mail` FROM people
SELECT p.email FROM crm.people AS p
SELECT crm.people.email FROM crm.people
SELECT `x.y`.email FROM crm.people AS `x.y`, crm.firms AS x
SELECT contact FROM crm.people
SELECT contact.phone FROM crm.people
SELECT shout FROM crm.people
SELECT initial FROM crm.people
SELECT _partition_value FROM crm.people
SELECT * FROM crm.people
SELECT p.* FROM crm.people AS p
SELECT people.* FROM crm.people
SELECT tuple(*) FROM crm.people
SELECT count(DISTINCT *) FROM crm.people
SELECT * EXCEPT (email) FROM crm.people
SELECT * EXCEPT ('^id$') FROM crm.people
SELECT * EXCEPT (email, contact, `contact.phone`, shout, initial) REPLACE (email AS id) FROM crm.people
SELECT * APPLY toString FROM crm.people
SELECT * EXCEPT (email, contact, `contact.phone`, shout, initial) APPLY (x -> email) FROM crm.people
SELECT COLUMNS('mail') FROM crm.people
SELECT p.COLUMNS('mail') FROM crm.people AS p
SELECT COLUMNS(id, email) FROM crm.people
SELECT id FROM crm.people WHERE email LIKE 'a%'
SELECT id FROM crm.people PREWHERE email LIKE 'a%'
SELECT id FROM crm.people ORDER BY email
SELECT id FROM crm.people LIMIT 1 BY email
SELECT count() FROM crm.people GROUP BY email
SELECT rank() OVER w FROM crm.people WINDOW w AS (ORDER BY email)
SELECT part FROM crm.people ARRAY JOIN [email] AS part
SELECT throwIf(email = '', 'none') FROM crm.people
SELECT 1 FROM crm.people JOIN crm.firms USING (email)
SELECT 1 FROM crm.people NATURAL JOIN crm.firms
SELECT 1 FROM crm.firms AS f JOIN crm.people AS p ON f.email = p.email
SELECT id FROM (SELECT * FROM crm.people)
SELECT id FROM crm.firms UNION ALL SELECT length(email) FROM crm.people
SELECT * FROM view(SELECT email FROM crm.people)
SELECT (SELECT max(email) FROM crm.people)
SELECT (SELECT email) FROM crm.people
SELECT email AS x FROM (SELECT x AS email FROM crm.people)
WITH email AS x SELECT * FROM (SELECT x FROM crm.people)
WITH email AS x, x AS y SELECT '' UNION ALL SELECT y FROM crm.people
WITH (n -> email) AS f SELECT * FROM (SELECT f(1) FROM crm.people)
WITH (n -> email) AS f SELECT * FROM (SELECT arrayMap(f, [1]) FROM crm.people)
WITH (n -> email) AS f SELECT * FROM (SELECT COLUMNS(id) APPLY f FROM crm.people)
WITH tuple(*) AS x SELECT * FROM (SELECT x FROM crm.people)
WITH q AS (SELECT x FROM crm.people) SELECT * FROM (WITH email AS x SELECT * FROM q)
WITH people AS (SELECT 1) SELECT * FROM view(SELECT * FROM crm.people)
SELECT 1 FROM crm.people AS p WHERE (1, 'Ada', 'a', tuple('1')) IN p
SELECT (1, 'Ada', 'a', tuple('1')) IN crm.people
SELECT name FROM merge('crm', '^people$')
EXPLAIN indexes = 1 SELECT id FROM crm.people WHERE email = 'a'
DESCRIBE (SELECT * FROM crm.people)
SHOW CREATE TABLE crm.people
-- # allowed
SELECT id, name FROM crm.people
SELECT count(*), count() FROM crm.people WHERE name != 'email'
SELECT * FROM (SELECT id FROM crm.people)
SELECT * EXCEPT (email, contact, `contact.phone`, shout, initial) FROM crm.people
SELECT COLUMNS(id, name) FROM crm.people
SELECT * FROM crm.firms
SELECT f.*, p.name FROM crm.firms AS f JOIN crm.people AS p USING (id)
SELECT f.email FROM crm.firms AS f JOIN crm.people AS p USING (id)
SELECT email AS address FROM crm.firms LEFT JOIN (SELECT id, name FROM crm.people) AS p USING (id)
SELECT address FROM crm.people JOIN (SELECT id, email AS address FROM crm.firms) AS f USING (id)
WITH f AS (SELECT id, email AS address FROM crm.firms) SELECT address FROM crm.people JOIN f USING (id)
SELECT email FROM crm.firms WHERE id IN (SELECT id FROM crm.people)
SELECT name FROM crm.people WHERE id IN (SELECT id FROM crm.firms AS f WHERE f.email != '')
DESCRIBE crm.people
SHOW COLUMNS FROM crm.people
EXISTS crm.people
