-- The relations that a statement's tables get their rows from: what their views read, and their parents
-- and partitions. The search stops at a table with hidden columns.
WITH RECURSIVE names AS (
    SELECT c.oid, c.relkind, n.nspname || '.' || c.relname AS name
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
), edges AS (
    SELECT r.ev_class AS source, d.refobjid AS target, false AS inherits
    FROM pg_rewrite r
    JOIN pg_depend d ON d.objid = r.oid AND d.classid = 'pg_rewrite'::regclass AND d.refclassid = 'pg_class'::regclass
    WHERE r.ev_type = '1' AND d.refobjid <> r.ev_class
    UNION SELECT inhrelid, inhparent, true FROM pg_inherits
    UNION SELECT inhparent, inhrelid, true FROM pg_inherits
), reached AS (
    SELECT name AS root, oid, name, relkind, false AS inherits FROM names WHERE name IN ({tables})
    UNION
    SELECT reached.root, names.oid, names.name, names.relkind, edges.inherits
    FROM reached JOIN edges ON edges.source = reached.oid JOIN names ON names.oid = edges.target
    WHERE reached.name NOT IN ({hidden})
)
SELECT root, name, inherits::text, CASE WHEN relkind IN ('v', 'm') THEN pg_get_viewdef(oid) END
FROM reached
