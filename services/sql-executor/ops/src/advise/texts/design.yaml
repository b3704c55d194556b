order_by:
  level: high
  finding: "{runs} of {filtering} logged queries with a filter use {column}, and {key_runs} use the first column of the sorting key ({key})."
  advice: "Copy the rows to a table with ORDER BY ({proposed}), or add a projection in that order."
no_sorting_key:
  level: medium
  finding: The table has no sorting key, so every filter reads all of it.
  advice: Use ORDER BY on the columns that queries filter by, those with the fewest values first.
skip_index:
  level: medium
  finding: "{runs} of {filtering} logged queries with a filter use it, and no key or index holds it."
  advice: "Try ADD INDEX by_value {name} TYPE {kind} GRANULARITY 4. It helps only where matching rows are rare or lie together."
aggregate_view:
  level: medium
  finding: "The same aggregation ran {runs} times: {statement}"
  advice: Keep its result in a materialized view into an AggregatingMergeTree, or in a projection.
small_partitions:
  level: high
  finding: "PARTITION BY {key} makes {partitions} partitions of {rows_each} rows on average. Their parts never merge."
  advice: Partition by month, or not at all.
low_cardinality:
  level: medium
  finding: "{kind} with about {distinct} distinct values in the first {sampled} rows."
  advice: "Use LowCardinality({kind})."
typed_text:
  level: medium
  finding: "Every value in the first {sampled} rows is a {better} kept as text."
  advice: "Use {better}, if that holds for all rows."
never_null:
  level: low
  finding: "{kind} with no NULL in the first {sampled} rows. Nullable costs a second file and slows reads."
  advice: "Use {better}, if no row needs NULL."
narrower:
  level: low
  finding: "{kind}, though the first {sampled} rows fit {better} with room to spare."
  advice: "Use {better}, if all present and future values fit."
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
