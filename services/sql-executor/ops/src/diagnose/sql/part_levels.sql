-- A merge or mutation adds its result, and its sources are taken off when they are removed.
SELECT disk, day, sum(added) OVER (PARTITION BY disk ORDER BY day) AS bytes
FROM (
  SELECT if(disk_name = '', 'default', disk_name) AS disk, dateDiff('day', today(), event_date) AS day,
    sum(if(event_type = 'RemovePart', -1, 1) * toInt64(size_in_bytes)) AS added
  FROM system.part_log
  WHERE event_date >= today() - 30 AND error = 0
    AND toString(event_type) IN ('NewPart', 'DownloadPart', 'MergeParts', 'MutatePart', 'RemovePart')
  GROUP BY disk, day
)
ORDER BY disk, day
