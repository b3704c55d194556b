description: What changed in a period, newest first - schema and grants, restarts and versions, users' settings, and the volume of inserts.
group: insight
ranked_by: changed_at
parameters:
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now. Volumes are then not compared.}
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since, now() - {lastHours:Float64} * 7200 AS earlier
  SELECT changed_at, kind, subject, detail
  FROM (
    SELECT event_time AS changed_at,
      multiIf(query_kind IN ('Grant', 'Revoke'), 'access', query_kind = 'System', 'command', 'schema') AS kind,
      toString(user) AS subject, leftUTF8(query, 300) AS detail
    FROM system.query_log
    WHERE event_date >= toDate(since) AND event_time >= since AND type = 'QueryFinish' AND user != ''
      AND query_kind IN ('Create', 'Alter', 'Drop', 'Rename', 'Grant', 'Revoke', 'System')
      AND NOT match(query, '(?i)^\\s*(SYSTEM\\s+FLUSH|CREATE\\s+TEMPORARY)')
    UNION ALL
    SELECT toDateTime(now() - assumeNotNull(uptime())), 'restart', 'the server', concat('It started, as version ', assumeNotNull(version()), '.')
    WHERE now() - uptime() >= since
    UNION ALL
    SELECT min(event_time), 'version', 'the server', concat('Its revision became ', toString(revision), '.')
    FROM system.query_log
    WHERE event_date >= toDate(earlier) - 1
    GROUP BY revision
    HAVING min(event_time) >= since
      AND min(event_time) > (SELECT min(event_time) FROM system.query_log WHERE event_date >= toDate(earlier) - 1)
    UNION ALL
    SELECT first_time, 'setting', toString(user), concat(setting.1, ' became ',
      if(match(setting.1, '(?i)password|secret|credential|token$|_key$'), '[HIDDEN]', leftUTF8(setting.2, 100)), '.')
    FROM (
      -- The empty setting stands for the user's first query.
      SELECT user, arrayJoin(arrayZip(mapKeys(Settings), mapValues(Settings)) || [('', '')]) AS setting,
        min(event_time) AS first_time, count() AS runs, min(first_time) OVER (PARTITION BY user) AS user_since
      FROM system.query_log
      WHERE event_date >= toDate(earlier) - 1 AND type != 'QueryStart' AND is_initial_query AND user != ''
        AND http_user_agent NOT LIKE 'plumbline/% clickhouse-rs/%'
      GROUP BY user, setting
    )
    WHERE first_time >= since AND first_time > user_since AND runs >= 3 AND setting.1 != 'log_comment'
    UNION ALL
    SELECT argMax(event_time, written_rows), 'volume', arrayStringConcat(tables, ', '), concat(
      toString(sumIf(written_rows, event_time >= since) AS rows_now), ' rows were inserted, against ',
      toString(sumIf(written_rows, event_time < since) AS rows_before), ' in the period before.')
    FROM system.query_log
    WHERE event_date >= toDate(earlier) AND event_time >= earlier AND type = 'QueryFinish' AND query_kind = 'Insert'
    GROUP BY tables
    HAVING rows_before > 0 AND greatest(rows_now, rows_before) >= greatest(3 * least(rows_now, rows_before), 100000)
  )
  WHERE changed_at < now() - {untilHoursAgo:Float64} * 3600 AND kind != 'volume' -- if given
  ORDER BY changed_at DESC, kind, detail
  LIMIT {limit:UInt32}
if_empty: A change to the server's configuration files is not logged, unless it restarted the server or changed a user's settings.
phrases:
  - what|anything changed <lastHours>
  - what changed recently|lately
  - recent changes [schema]
  - schema|ddl changes
  - changes made <lastHours>
  - changes <lastHours>
  - what|anything changed|different
  - schema|ddl|tables changed|altered|created|dropped [or]
  - ddl ran|run|executed
  - restart|restarted|restarts|upgraded <lastHours>
  - crash|crashed or restart|restarted
  - schema change|alter|modify|modified anyone|someone|who|anybody
  - did|has|have restart|restarted|reboot <lastHours>
words: schema ddl or either
says:
  - none: "No logged change was found {period}."
    some: "The latest change {period} was at {changed_at}: {kind}, {subject}."
