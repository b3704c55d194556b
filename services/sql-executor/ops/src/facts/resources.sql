-- # CPU and memory of the machine
SELECT
  round(100 * sumOrNullIf(value, metric IN ('OSUserTimeNormalized', 'OSSystemTimeNormalized')), 1) AS cpu_percent,
  round(100 * maxOrNullIf(value, metric = 'OSIOWaitTimeNormalized'), 1) AS io_wait_percent,
  maxOrNullIf(value, metric = 'LoadAverage1') AS load_average_1m,
  maxOrNullIf(value, metric = 'LoadAverage15') AS load_average_15m,
  toUInt64(maxOrNullIf(value, metric = 'OSMemoryTotal')) AS total_memory_bytes,
  toUInt64(maxOrNullIf(value, metric = 'OSMemoryAvailable')) AS available_memory_bytes
FROM system.asynchronous_metrics

-- # Disk
SELECT
  name AS subject,
  formatReadableSize(free_space) AS free,
  round(100 * (total_space - free_space) / nullIf(total_space, 0), 1) AS used_percent
FROM system.disks
ORDER BY name

-- # Work in progress
SELECT
  (SELECT count() FROM system.processes WHERE initial_query_id NOT LIKE {ownQueries:String}) AS queries, -- if has system.processes
  sumIf(value, metric = 'Merge') AS merges,
  sumIf(value, metric = 'PartMutation') AS mutating_parts,
  sumIf(value, metric = 'DelayedInserts') AS delayed_inserts,
  sumIf(value, metric IN ('TCPConnection', 'HTTPConnection')) AS connections
FROM system.metrics
