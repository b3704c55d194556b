# What detect_anomalies compares. `column` is in sql/activity.sql, and `floor` is the least change
# that counts. A `total` is 0 in a stretch with no queries; other measures are then unknown.
- {column: failures, name: Failed queries, floor: 5, total: true, high: List them with get_failed_queries.}
- {column: p95_ms, name: "Query duration, 95th percentile (ms)", floor: 250, high: Look at get_slow_queries and investigate_incident.}
- {column: queries, name: Queries, floor: 50, total: true, high: Find the source with get_query_patterns., low: Check that clients can connect.}
- {column: read_mib, name: Data read (MiB), floor: 100, total: true, high: Look at get_expensive_queries by bytes.}
- {column: memory_mib, name: Peak memory of a query (MiB), floor: 100, high: Look at get_expensive_queries by memory.}
- {column: rows_written, name: Rows written, floor: 100000, total: true, high: Check for a backfill or a replay., low: Check that ingestion runs.}
