description: Judge whether a schema change is safe, and plan it. Nothing is changed.
skills: [migration-patterns]
steps:
  - title: Class the change
    guidance: Say whether it touches only metadata, rewrites data, or will be refused.
    tools: [analyze_schema_change]
  - title: Find what depends on it
    guidance: Check keys, views, metrics and recent queries. The query log is short, so no use found doesn't prove no use.
    tools: [get_column_usage]
  - title: Check that the server can take it now
    guidance: A rewrite needs free disk, no unfinished mutation on the table, and every replica active.
    tools: [get_table_parts, get_disk_usage, get_mutations, get_replication_status]
  - title: Give the verdict, the steps and the way back
    guidance: Write the statements in order, with a check after each. Say which step can't be undone.
