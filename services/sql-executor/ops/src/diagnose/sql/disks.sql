SELECT name AS subject, round(100 * (1 - free_space / total_space), 1) AS percent_used,
  formatReadableSize(free_space) AS free
FROM system.disks
WHERE total_space > 0
ORDER BY percent_used DESC
