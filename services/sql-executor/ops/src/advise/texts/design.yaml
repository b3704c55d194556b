order_by:
  level: high
  finding: "{runs} of {filtering} logged queries with a filter use {column}, and {key_runs} use the first column of the sorting key ({key})."
  advice: "Add a projection with ORDER BY ({proposed}). It stores the rows a second time, and by default the table then refuses a lightweight DELETE."
identity_key:
  level: medium
  finding: "{runs} of {filtering} logged queries with a filter use {column}, and {key_runs} use the first column of the sorting key ({key})."
  advice: "Keep the sorting key. A {engine} merges the rows that have the same key, so other key columns would change the results. It takes no projection by default."
no_sorting_key:
  level: medium
  finding: The table has no sorting key, so every filter reads all of it.
  advice: Use ORDER BY on the columns that queries filter by, those with the fewest values first.
skip_index:
  level: medium
  finding: "{runs} of {filtering} logged queries with a filter use it, and no key or index holds it."
  advice: "Add a skip index of TYPE {kind}. In the sample, equal or close values lie together, so it can skip most granules. Before ClickHouse 25.6, queries with FINAL don't use it."
aggregate_view:
  level: medium
  finding: "The same aggregation ran {runs} times: {statement}"
  advice: Keep its result in a materialized view into an AggregatingMergeTree, or in a projection.
refreshed_view:
  level: medium
  finding: "The same aggregation ran {runs} times: {statement}"
  advice: Keep its result in a refreshable materialized view. An incremental view would count every version of a row.
small_partitions:
  level: high
  finding: "PARTITION BY {key} makes {partitions} partitions of {rows_each} rows on average. Their parts never merge."
  advice: Copy the rows to a table that is partitioned by month, as the skill migration-patterns shows. It must keep the engine, sorting key, TTL and settings.
small_folded_partitions:
  level: high
  finding: "PARTITION BY {key} makes {partitions} partitions of {rows_each} rows on average. Their parts never merge."
  advice: Larger partitions would help, but the engine would then merge rows with the same sorting key that are now apart. Change it only if no key is in two partitions.
low_cardinality:
  level: medium
  finding: "{kind} with about {distinct} distinct values in the first {sampled} rows."
  advice: "Use LowCardinality({kind})."
typed_text:
  level: medium
  finding: "Every value is a {better} kept as text."
  advice: "Use {better}. It then sorts and compares as one, so check the queries that treat it as text."
never_null:
  level: low
  finding: "{kind} with no NULL in any row. Nullable costs a second file and slows reads."
  advice: "Use {better}, if no future row needs NULL."
narrower:
  level: low
  finding: "{kind}, though every value fits {better}."
  advice: "Use {better}, if all future values will fit too. One that doesn't would wrap silently."
no_workload:
  level: info
  finding: No query with a filter on this table is in the log, so its sorting key and indexes were not judged.
few_rows:
  level: info
  finding: The table has too few rows to judge its types by.
design:
  level: info
  finding: "{engine}, with {rows} rows in {size}."
other_engine:
  level: info
  finding: "Its engine is {engine}, and only a MergeTree table has a design to judge."
  advice: Ask about the table that holds its data.
