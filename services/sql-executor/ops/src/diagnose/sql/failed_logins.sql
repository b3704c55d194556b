SELECT replaceOne(toString(client_address), '::ffff:', '') AS subject, count() AS failures,
  max(in_a_minute) AS peak, max(event_time) AS latest,
  leftUTF8(arrayStringConcat(topK(5)(user), ', '), 200) AS users
FROM (
  SELECT client_address, user, event_time,
    count() OVER (ORDER BY toUInt32(event_time) RANGE BETWEEN 60 PRECEDING AND CURRENT ROW) AS in_a_minute
  FROM system.session_log
  WHERE event_date >= toDate(now() - toIntervalMinute({minutes:UInt32}))
    AND event_time >= now() - toIntervalMinute({minutes:UInt32})
    AND type = 'LoginFailure'
)
GROUP BY subject
ORDER BY failures DESC
LIMIT 50
