-- # Server
SELECT
  version() AS version,
  hostName() AS host_name,
  uptime() AS uptime_seconds,
  now() AS time,
  timezone() AS time_zone,
  currentUser() AS user

-- # Changed server settings
SELECT
  name AS item,
  if(match(name, '(?i)password|secret|credential|token$|_key$'), '[HIDDEN]', leftUTF8(s.value, 200)) AS value
FROM system.server_settings AS s
WHERE changed
ORDER BY name

-- # Changed MergeTree settings
SELECT name AS item, value FROM system.merge_tree_settings WHERE changed ORDER BY name
