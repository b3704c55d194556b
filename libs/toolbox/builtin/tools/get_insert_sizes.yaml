description: Who inserts into which table, how often and with how many rows each time, the most frequent first.
group: ingest
ranked_by: inserts
parameters:
  lastHours: {type: number, unit: hours, default: 1, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  table: {type: table}
  user: {type: string}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    user,
    leftUTF8(if(client_name = '', http_user_agent, client_name), 60) AS client,
    arrayStringConcat(tables, ', ') AS table_names,
    count() AS inserts,
    toUInt64(medianExact(written_rows)) AS median_rows_written
  FROM system.query_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND type = 'QueryFinish' AND query_kind = 'Insert' AND is_initial_query
    AND has(tables, {table:String}) -- if given
    AND user = {user:String} -- if given
  GROUP BY user, client, table_names
  ORDER BY inserts DESC, user, table_names
  LIMIT {limit:UInt32}
phrases:
  - insert batch|batches size [typical|average]
says:
  - none: "Nothing was inserted {period}."
    some: "{user} sent the most inserts {period}: {inserts}, which typically wrote {median_rows_written} rows each."
