description: >-
  Runs one SELECT on each host and replica, and names the host in each row. It may read only system
  tables, each written as system.NAME. Aggregates are for each host.
group: cluster
parameters:
  sql: {type: sql, required: true, description: One SELECT.}
