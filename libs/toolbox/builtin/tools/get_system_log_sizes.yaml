description: The size and retention of the server's own log tables, the largest first.
group: storage
ranked_by: disk_bytes
parameters:
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  SELECT
    concat('system.', name) AS table_name,
    formatReadableSize(disk_bytes) AS size,
    total_bytes AS disk_bytes,
    round(100 * disk_bytes / greatest((SELECT sum(bytes_on_disk) FROM system.parts WHERE active), 1), 1) AS percent_of_all_data,
    extract(engine_full, ' TTL (.*?)(?: SETTINGS |$)') AS ttl,
    ttl = '' AS has_no_ttl,
    match(name, '_log_\\d+$') AS is_left_by_upgrade
  FROM system.tables
  WHERE database = 'system' AND engine LIKE '%MergeTree'
  ORDER BY disk_bytes DESC, table_name
  LIMIT {limit:UInt32}
phrases:
  - system logs size|retention|ttl|largest|biggest|big|large|space [how|tables|much|disk|use|take|and]
  - system logs tables
  - system tables space|disk|size|big|large
words: up grow occupy eat ttl retention cleanup
says:
  - none: "No system log was found."
    some: "The largest system log is {table_name}, at {size}."
