description: Each refreshable materialized view's last success, next refresh and error, the failing and overdue first.
group: ingest
parameters:
  table: {type: table}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', view) AS view_name,
    status,
    exception != '' AS is_failing,
    last_success_time,
    last_success_duration_ms AS duration_ms, -- if has last_success_duration_ms
    next_refresh_time,
    if(next_refresh_time > 0 AND status != 'Disabled', greatest(now() - next_refresh_time, 0), 0) AS overdue_seconds,
    leftUTF8(exception, 200) AS last_error
  FROM system.view_refreshes
  WHERE view_name = {table:String} -- if given
  ORDER BY is_failing DESC, overdue_seconds DESC, view_name
  LIMIT {limit:UInt32}
if_empty: No refreshable view was found.
phrases:
  - refreshable views [materialized|materialised|status|failing|failed]
  - view refreshes [materialized|materialised|status|failing|failed]
  - refreshable [views|materialized|mv|mvs]
  - views|mv|mvs refresh|refreshed [materialized]
words: last successfully success next overdue schedule time error
says:
  - none: "No refreshable view was found."
    some: "Refreshable views listed: {count}."
