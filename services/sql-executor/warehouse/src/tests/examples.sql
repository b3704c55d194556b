-- The reads in the examples of the server's own documentation, which ClickHouse's authors wrote.
SELECT DISTINCT trimBoth(statement, ' \n') AS sql
FROM system.documentation
ARRAY JOIN extractAll(description, '(?s)```sql[^\n]*\n(.*?)```') AS block
ARRAY JOIN splitByRegexp(';[ \t]*(?:--[^\n]*)?\n', block) AS statement
WHERE match(sql, '(?i)^(--[^\n]*\n\\s*)*(SELECT|WITH)\\s') AND formatQueryOrNull(sql) IS NOT NULL
