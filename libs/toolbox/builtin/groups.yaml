queries: Running, slow, failed and costly queries; what got slower; load by user; explain, tune or repair one; spot issues.
health: Metrics, memory, CPU, disks, errors, crashes, anomalies, health report, incidents.
storage: Table sizes, parts, detached parts, merges, mutations, TTLs and system logs.
ingest: Materialized views, refreshes, asynchronous inserts and Kafka consumers.
cluster: Replication, clusters, distributed DDL and Keeper; your own SQL on every host.
audit: Sessions, logins, users and roles.
schema: The risk of an ALTER, what uses a column, what is unused, table design.
insight: What changed. Compare periods or hosts, summarise queries or a table, forecast disk space.
settings: Settings, the server's log, stack traces and dashboards.
findings: Record a finding, or list recent ones.
control: Propose to optimize a table or to kill a query or mutation.
