description: >-
  The ClickHouse server itself, not the business data in it. Why the cluster is slow; running, slow,
  failed and expensive queries and how to tune them; health checks, incidents, errors, crashes and
  logs; memory, CPU, disk space and when the disk will fill; table sizes, parts, merges and
  mutations; TTLs, materialized views, async inserts and Kafka consumers; unused tables and indexes;
  replication, replicas and Keeper; database users, logins and settings; and whether a
  schema change, such as dropping a column, is safe.
groups: [ops]
