SELECT subject, count() AS runs, max(read_rows) AS rows_read, sum(read_rows) AS rows_in_all,
  any(table_rows) AS rows_held, if(any(primary_key) = '', 'empty', any(primary_key)) AS key,
  leftUTF8(argMax(query, read_rows), 300) AS statement
FROM (
  SELECT tables[1] AS subject, query, read_rows, ProfileEvents['FilterTransformPassedRows'] AS kept,
    replaceRegexpOne(
      extract(replaceRegexpAll(query, '\'[^\']*\'', '?'), '(?is)\\b(?:PRE)?WHERE\\b(.*)'),
      '(?is)\\b(GROUP\\s+BY|ORDER\\s+BY|LIMIT|SETTINGS)\\b.*', '') AS filter
  FROM system.query_log
  WHERE event_date >= toDate(now() - toIntervalMinute({minutes:UInt32}))
    AND event_time >= now() - toIntervalMinute({minutes:UInt32})
    AND type = 'QueryFinish' AND query_kind = 'Select' AND length(tables) = 1 AND read_rows >= 10000
    AND http_user_agent NOT LIKE 'plumbline/% clickhouse-rs/%'
) AS scans
INNER JOIN (
  SELECT concat(database, '.', name) AS subject, primary_key, total_rows AS table_rows,
    extract(primary_key, '(\\w+)`?(?:[,)]| DESC|$)') AS first_key
  FROM system.tables
  WHERE engine LIKE '%MergeTree' AND database != 'system'
) AS keys USING (subject)
WHERE filter != '' AND read_rows >= 0.8 * table_rows
  -- No index helps a filter that keeps much of the table. The count is 0 where it isn't recorded.
  AND kept <= 0.25 * read_rows
  AND (kept BETWEEN 1 AND 0.01 * read_rows OR NOT has(
    extractAll(replaceRegexpAll(filter, '(?i)(toString|lower|upper|hash\\d*)\\(\\w+|\\w+\\s*%', ''), '\\w+'),
    first_key))
GROUP BY subject
ORDER BY rows_in_all DESC
LIMIT 50
