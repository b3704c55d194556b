description: Tables whose TTL deletes rows, with how much has expired and is still stored, and the likely cause.
group: storage
ranked_by: expired_percent
parameters:
  database: {type: database}
  table: {type: table}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', table) AS table_name,
    any(rule) AS ttl,
    sum(rows) AS stored_rows,
    -- A part records only its first and last expiry, so the rows between are taken to be spread evenly.
    round(100 * sum(rows * multiIf(last = 0 OR first > now(), 0, last <= now(), 1, (now() - first) / (last - first))) / stored_rows, 1) AS expired_percent,
    intDiv(max(if(first > 0, greatest(now() - first, 0), 0)), 3600) AS overdue_hours,
    sumIf(rows, last = 0) AS rows_with_no_expiry,
    max(last IS NULL) AS is_masked,
    multiIf(
      is_masked, 'Its expiry times could show a hidden column.',
      rows_with_no_expiry > 0, 'Some parts are older than the TTL, which was not applied to them.',
      overdue_hours < 24, '',
      any(waits) AND countIf(last > 0 AND last <= now()) = 0, 'With ttl_only_drop_parts, a part stays until its last row has expired.',
      'TTL merges are stopped or behind.') AS cause
  FROM (
    SELECT database, table, rows, delete_ttl_info_min AS first, delete_ttl_info_max AS last
    FROM system.parts
    WHERE active AND rows > 0
  ) AS stored
  INNER JOIN (
    SELECT database, name AS table, extract(engine_full, ' TTL (.*?)(?: SETTINGS |$)') AS rule,
      match(engine_full, 'ttl_only_drop_parts = \'?(1|true)') AS waits
    FROM system.tables
    WHERE rule != '' AND rule NOT LIKE '% GROUP BY %' AND arrayExists(
      item -> NOT match(item, ' (WHERE|TO DISK|TO VOLUME|RECOMPRESS) '),
      splitByString(', ', replaceRegexpAll(rule, '\\((?:[^()]|\\((?:[^()]|\\([^()]*\\))*\\))*\\)', '')))
  ) AS rules USING (database, table)
  WHERE true
    AND database = {database:String} -- if given
    AND table_name = {table:String} -- if given
  GROUP BY table_name
  ORDER BY expired_percent DESC, rows_with_no_expiry DESC, table_name
  LIMIT {limit:UInt32}
if_empty: No table with rows has a TTL that deletes. A TTL with WHERE or GROUP BY is not examined.
phrases:
  - ttl|ttls status|lag|lagging|behind|working|overdue [tables]
  - expired rows|data|parts [stored|tables]
  - ttl|ttls keeping up
  - ttl [working|expired]
words: keep up properly run clean delete old data expire expired rows parts applied apply deleting removed cleanup merges drop dropping behind
says:
  - none: "No table with rows has a TTL that deletes."
    some: "{table_name} has the most expired data still stored: {expired_percent}%."
