description: Find why the server is, or was, slow or failing.
skills: [troubleshooting]
steps:
  - title: Fix the symptom and its time window
    guidance: Take the window from the question, or else the last hour. A short uptime means a restart, which empties the counters.
    tools: [get_context, detect_anomalies]
  - title: Rank the likely causes
    guidance: Treat the ranking as leads. There may be more than one cause.
    tools: [investigate_incident]
  - title: Confirm the leading causes
    guidance: Open the source behind each lead. A cause starts before its symptom, so compare first times, and compare with a quiet period.
    tools: [get_running_queries, get_failed_queries, get_merge_status, get_mutations, get_replication_status, get_query_regressions, get_recent_changes, get_load_by_user]
  - title: Report the cause, the evidence and the fix
    guidance: Keep what you saw apart from what you infer. Give the least drastic fix first, and name what was ruled out and what could not be checked.
    tools: [record_finding]
