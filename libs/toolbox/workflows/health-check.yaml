description: Check a server's overall health when nothing is known to be wrong.
skills: [system-tables-reference]
steps:
  - title: Take the overall report
    guidance: Note the version, the uptime and every source that is unavailable.
    tools: [get_context, generate_health_report]
  - title: Look into each warning
    guidance: Skip what the report found healthy. Error counts run from start-up, so go by when each last happened.
    tools: [spot_issues, get_errors, get_disk_usage, get_table_parts, get_mutations, get_replication_status]
  - title: Compare with the usual
    guidance: Tell new trouble from long-standing trouble.
    tools: [detect_anomalies, list_recent_findings]
  - title: Report by severity
    guidance: Lead with what needs action now. List what is healthy apart from what was not checked.
    tools: [record_finding]
