SELECT count() FROM shop.busy WHERE id = 5;
SELECT sum(code) FROM shop.busy WHERE id > 5;
SELECT sum(code) FROM shop.busy WHERE code > 5;
SELECT code, count() FROM shop.busy GROUP BY code HAVING code = 3;
ALTER TABLE shop.busy UPDATE code = 0 WHERE id = 1 SETTINGS mutations_sync = 1;
INSERT INTO shop.busy VALUES (1, 1);
INSERT INTO shop.busy VALUES (2, 2);
OPTIMIZE TABLE shop.busy FINAL;
