-- # Keeper
SELECT name AS subject, host, port, is_expired FROM system.zookeeper_connection ORDER BY name

-- # Settings of the reader's own
SELECT name AS item, value
FROM system.settings
WHERE changed
  AND NOT match(name, '^(readonly|log_comment|max_execution_time|max_rows_to_read|max_result_(rows|bytes)|extremes|.*overflow_mode|output_format_tsv_crlf.*|cancel_http_readonly.*)$')
  AND NOT match(name, '(?i)password|secret|credential|token$|_key$')
ORDER BY name
