-- Counters are current, while a log is flushed seconds later. They run from the server's start, so
-- on an older server they prove only the latest failure to be in the window.
SELECT 'the server' AS subject, if(uptime() <= {minutes:UInt32} * 60, sum(value), 1) AS failures,
  max(last_error_time) AS latest, latest >= now() - 30 AS just_now,
  leftUTF8(argMax(last_error_message, last_error_time), 200) AS reason
FROM system.errors
WHERE code = {code:Int32} AND NOT remote AND last_error_time >= now() - toIntervalMinute({minutes:UInt32})
GROUP BY code
