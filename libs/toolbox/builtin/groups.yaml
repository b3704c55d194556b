queries: Running, slow, failed and costly queries; explain, tune or repair one; spot issues.
health: Metrics, memory, CPU, disks, errors, crashes, anomalies, health report, incidents.
storage: Table sizes, parts, detached parts, merges and mutations.
cluster: Replication, clusters, distributed DDL and Keeper.
audit: Sessions, logins, users and roles.
schema: The risk of an ALTER, what uses a column, table design.
insight: Compare periods or hosts, summarise queries or a table, forecast disk space.
settings: Settings, the server's log, stack traces and dashboards.
findings: Record a finding, or list recent ones.
control: Propose to optimize a table or to kill a query or mutation.
