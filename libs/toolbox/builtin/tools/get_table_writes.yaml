description: The rows and bytes that were inserted into each table in a period, and when it was last written.
group: storage
ranked_by: written_bytes
parameters:
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  table: {type: table}
  limit: {type: integer, default: 10, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    concat(database, '.', table) AS table_name,
    sum(rows) AS inserted_rows,
    sum(size_in_bytes) AS written_bytes,
    count() AS new_parts,
    round(inserted_rows / new_parts) AS rows_per_part,
    max(event_time) AS last_written
  FROM system.part_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND event_type = 'NewPart' AND error = 0 AND database != 'system'
    AND table_name = {table:String} -- if given
  GROUP BY table_name
  ORDER BY written_bytes DESC, table_name
  LIMIT {limit:UInt32}
phrases:
  - rows|data insert|written|wrote|loaded|added|landed|received|receive [how|many|much|into|per|by|each|table|last]
  - tables grew|grown|growing|growth [most|fastest|top]
  - insert volume|rate|throughput [per|by|each|table]
  - last insert <table> [into]
says:
  - none: "No rows were inserted {period}."
    some: "{table_name} was written most {period}, with {inserted_rows} rows."
