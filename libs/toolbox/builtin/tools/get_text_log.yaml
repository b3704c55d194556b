description: The server's log lines in a period, newest first.
group: settings
ranked_by: event_time
parameters:
  level: {type: string, values: [Fatal, Error, Warning, Information, Debug, Trace], default: Warning, description: This level and worse.}
  contains: {type: string}
  queryId: {type: string}
  lastHours: {type: number, unit: hours, default: 1, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT event_time, level, logger_name, query_id, leftUTF8(message, 500) AS line
  FROM system.text_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND level <= {level:String} AND query_id NOT LIKE {ownQueries:String}
    AND positionCaseInsensitive(message, {contains:String}) > 0 -- if given
    AND query_id = {queryId:String} -- if given
  ORDER BY event_time_microseconds DESC
  LIMIT {limit:UInt32}
if_empty: The log holds only the levels that the server's configuration keeps.
phrases:
  - logs [text|lines|messages|entries|last|latest|warnings|tail]
  - server|clickhouse log
  - logs errors [text|lines|messages|entries|last|latest] => level=Error
says:
  - none: "No such line was logged {period}."
    some: "Log lines listed: {count}."
