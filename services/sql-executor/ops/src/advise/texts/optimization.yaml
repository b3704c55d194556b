key_missed:
  level: high
  finding: "The filter misses the primary key ({key}), so it is a full scan of {rows} rows. It filters on {filtered}."
  advice: "Filter on {first} too, bare and not inside a function. Otherwise recommend_table_design says whether a projection or a skip index would help."
identity_missed:
  level: high
  finding: "The filter misses the primary key ({key}), so it is a full scan of {rows} rows. It filters on {filtered}."
  advice: "Filter on the key too, if you can. Don't add columns to it, since a {engine} merges rows by its key. recommend_table_design says whether a skip index would help."
no_key:
  level: high
  finding: "The table has no primary key, so the filter on {filtered} is a full scan of {rows} rows."
  advice: recommend_table_design gives a projection for the filters that are used most.
partitions_missed:
  level: medium
  finding: "The filter doesn't use the partition key ({key}), so every partition is searched."
  advice: Add a range on it, if the question allows one.
no_filter:
  level: low
  finding: "Nothing filters the table's {rows} rows."
  advice: Filter on its key, or keep the result in a refreshable materialized view if it is asked for often.
granules:
  level: info
  finding: "The plan reads {selected} of {initial} granules. Indexes that narrow it: {indexes}."
select_all:
  level: medium
  finding: SELECT * reads every column, and the cost of a query is in the columns that it reads.
  advice: Name the columns that are needed.
final:
  level: medium
  finding: FINAL merges rows while it reads them.
  advice: Keep it if duplicates matter, and filter on the primary key so that it has less to merge.
leading_wildcard:
  level: medium
  finding: A pattern that starts with % can't use the primary key.
  advice: Match a prefix, or add a text or ngrambf_v1 index.
unbounded_sort:
  level: low
  finding: ORDER BY with no LIMIT sorts and keeps the whole result.
  advice: Add a LIMIT.
random_sort:
  level: medium
  finding: ORDER BY rand() reads every row to pick a few.
  advice: Filter on a hash of the key, if any rows will do.
exact_distinct:
  level: low
  finding: An exact distinct count keeps every value in memory.
  advice: Use uniq or uniqCombined if an estimate will do.
cross_join:
  level: high
  finding: A CROSS JOIN pairs every row with every other.
  advice: Join on an equality, unless one side is a single row.
large_right_side:
  level: medium
  finding: "It is on the right of a join, the side held in memory, with {rows} rows against {left_rows} on the left."
  advice: Put the smaller table on the right. Recent servers may swap the sides themselves.
offset:
  level: low
  finding: OFFSET reads and discards all the rows that it skips.
  advice: Page by the last key seen.
nothing_to_improve:
  level: info
  finding: None of the checks that ran found anything to improve.
