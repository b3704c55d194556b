-- # Memory of the server
WITH (SELECT toUInt64OrZero(any(value)) FROM system.server_settings WHERE name = 'max_server_memory_usage') AS allowed -- if has system.server_settings
SELECT
  formatReadableSize(used_bytes) AS used,
  nullIf(allowed, 0) AS limit_bytes, -- if has system.server_settings
  round(100 * used_bytes / limit_bytes, 1) AS used_percent, -- if has system.server_settings
  value AS used_bytes
FROM system.metrics
WHERE metric = 'MemoryTracking'
