-- Writes that touch no row: of each kind, the one that the role is likeliest to be allowed.
SELECT DISTINCT ON (kind) statement
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    AND a.attidentity = '' AND a.attgenerated = '',
LATERAL (VALUES
    ('INSERT', format('INSERT INTO %I.%I (%I) SELECT NULL WHERE false', nspname, relname, attname)),
    ('UPDATE', format('UPDATE %I.%I SET %I = NULL WHERE false', nspname, relname, attname)),
    ('DELETE', format('DELETE FROM %I.%I WHERE false', nspname, relname))
) AS writes (kind, statement)
WHERE c.relkind IN ('r', 'p') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
ORDER BY kind, has_table_privilege(c.oid, kind) AND has_schema_privilege(n.oid, 'USAGE') DESC, statement
