-- # Session
SELECT
  name AS subject,
  host,
  port,
  connected_time, -- if has connected_time
  session_uptime_elapsed_seconds AS age_seconds, -- if has session_uptime_elapsed_seconds
  is_expired
FROM system.zookeeper_connection
ORDER BY name

-- # Children of each node under the path
-- A node's value is not read, since it can hold a secret.
SELECT name AS item, numChildren AS value
FROM system.zookeeper
WHERE path = {path:String}
ORDER BY name LIMIT 200

-- # Counts since the server started
SELECT event AS item, value
FROM system.events
WHERE event IN ('ZooKeeperInit', 'ZooKeeperTransactions', 'ZooKeeperHardwareExceptions', 'ZooKeeperWaitMicroseconds')
ORDER BY item
