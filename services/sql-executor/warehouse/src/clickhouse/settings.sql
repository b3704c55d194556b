SELECT name, value, min, max, readonly
FROM system.settings
WHERE name LIKE '%overflow_mode%' OR name IN (
    'readonly', 'max_execution_time', 'max_rows_to_read', 'log_comment', 'join_use_nulls',
    'cancel_http_readonly_queries_on_client_close', 'output_format_tsv_crlf_end_of_line',
    'extremes', 'limit', 'skip_unavailable_shards'
)
