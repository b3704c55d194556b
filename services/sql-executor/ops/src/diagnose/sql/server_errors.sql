SELECT name AS subject, value AS since_start, last_error_time AS latest,
  leftUTF8(last_error_message, 200) AS reason
FROM system.errors
WHERE last_error_time >= now() - toIntervalMinute({minutes:UInt32})
  AND name IN ('CORRUPTED_DATA', 'CHECKSUM_DOESNT_MATCH', 'NOT_ENOUGH_SPACE', 'CANNOT_FSYNC',
    'TOO_MANY_UNEXPECTED_DATA_PARTS', 'NO_FILE_IN_DATA_PART', 'CANNOT_SCHEDULE_TASK',
    'CANNOT_ALLOCATE_MEMORY', 'ALL_CONNECTION_TRIES_FAILED', 'TOO_MANY_SIMULTANEOUS_QUERIES')
ORDER BY last_error_time DESC
