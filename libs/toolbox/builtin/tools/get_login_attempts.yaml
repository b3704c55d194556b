description: Logins in a period by user and address, the failed first.
group: audit
parameters:
  outcome: {type: string, values: [all, failed, succeeded], default: all}
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
  untilHoursAgo: {type: number, min: 0, description: Ends the period before now.}
  user: {type: string}
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    if(type = 'LoginFailure', 'failed', 'succeeded') AS outcome,
    user,
    replaceOne(toString(client_address), '::ffff:', '') AS address,
    toString(interface) AS protocol,
    count() AS attempts,
    min(event_time) AS first_time,
    max(event_time) AS last_time,
    leftUTF8(argMax(failure_reason, event_time), 200) AS last_reason
  FROM system.session_log
  WHERE event_date >= toDate(since) AND event_time >= since
    AND event_time < now() - {untilHoursAgo:Float64} * 3600 -- if given
    AND type != 'Logout' AND ({outcome:String} = 'all' OR outcome = {outcome:String})
    AND user = {user:String} -- if given
  GROUP BY outcome, user, address, protocol
  ORDER BY outcome, attempts DESC, user
  LIMIT {limit:UInt32}
phrases:
  - logins|logons [attempts|history]
  - authentication|auth attempts
  - who logged in <lastHours>
  - logins|logons|authentication|auth failed|failures|unsuccessful [attempts] => outcome=failed
  - logins|logons successful [attempts] => outcome=succeeded
  - logins|log failed|fail anyone|who [in] => outcome=failed
  - bad|wrong passwords [attempts] => outcome=failed
  - login last|when
  - logged in last|when
  - auth|authentication errors => outcome=failed
words: address ip log logged
says:
  - when: {outcome: failed}
    none: "No login failed {period}."
    some: "These logins failed {period}."
  - none: "No login was recorded {period}."
    some: "These are the logins {period}."
