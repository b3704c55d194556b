WITH (SELECT toUInt64OrZero(value) FROM system.server_settings WHERE name = 'max_server_memory_usage') AS ceiling
SELECT 'the server' AS subject, round(100 * value / ceiling, 1) AS percent_used,
  formatReadableSize(value) AS used, formatReadableSize(ceiling) AS allowed
FROM system.metrics
WHERE metric = 'MemoryTracking' AND ceiling > 0
