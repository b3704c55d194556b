no_column:
  level: refused
  finding: "{table} has no column {column}. {suggestion}"
column_exists:
  level: refused
  finding: "{table} already has a column {column}."
  advice: Add IF NOT EXISTS, or use MODIFY COLUMN.
no_effect:
  level: low
  finding: It changes nothing, because of its IF clause.
key_column:
  level: refused
  finding: "{column} is in the {key}, so the server will refuse."
  advice: Copy the rows to a new table, as the skill migration-patterns shows. It must keep the engine, TTL and settings.
blocked:
  level: refused
  finding: "The server will refuse while these use {column}: {dependents}."
  advice: Change or drop them first.
breaks:
  level: high
  finding: "These use {column} and may break: {dependents}."
  advice: Move them off the column first. get_column_usage lists each.
affects:
  level: medium
  finding: "These use {column} and will see the change: {dependents}."
  advice: Check each against the new definition. The server may refuse until an index or projection on it is dropped.
add_column:
  level: low
  finding: Metadata only, and instant. Old rows get the default when they are read.
  advice: Inserts that name no columns must now supply it.
drop_column:
  level: high
  finding: "Destructive: it deletes the column's data for good, in {rows} rows ({column_size}). It is quick, since only that column's files go."
  advice: Keep a copy if the data may be wanted again, and stop writers from sending the column.
clear_column:
  level: high
  finding: "Destructive: a mutation resets the column to its default, in up to {rows} rows ({column_size})."
  advice: Limit it with IN PARTITION, and keep a copy.
rename_column:
  level: medium
  finding: No data is rewritten, but every reader and writer of the old name fails at once.
  advice: Add an ALIAS column under the new name instead, or change the clients in the same release.
type_lossless:
  level: medium
  finding: "{old} to {new} loses nothing, but a mutation rewrites the column in {rows} rows ({column_size})."
  advice: Run it in a quiet period, and follow it with get_mutations.
type_drops_null:
  level: high
  finding: "{old} to {new} can't hold NULL. A mutation rewrites {rows} rows ({column_size}), and a NULL is lost or makes it fail."
  advice: Recent servers refuse the change without a DEFAULT.
type_parses:
  level: high
  finding: "{old} to {new} parses every value. A mutation rewrites {rows} rows ({column_size}), and one bad value leaves it stuck and the column unreadable."
  advice: Go ahead only if every value comes back the same from the new type. Otherwise fill a new column.
type_lossy:
  level: high
  finding: "{old} to {new} can silently wrap or cut values. A mutation rewrites the column in {rows} rows ({column_size})."
  advice: Go ahead only if every value comes back the same from the new type. Otherwise fill a new column.
metadata:
  level: low
  finding: Metadata only, and instant. No stored data is rewritten.
column_property:
  level: low
  finding: Metadata only. A new codec or default applies to parts as they are written or merged.
add_structure:
  level: low
  finding: Metadata only. It covers new parts, and makes inserts and merges do more work.
  advice: MATERIALIZE it to cover the rows already stored.
drop_structure:
  level: medium
  finding: Its files are deleted. No row is lost, but queries that used it will read more.
materialize:
  level: medium
  finding: "A mutation reads up to {rows} rows ({size}) and writes new files."
  advice: Do one partition at a time, and follow it with get_mutations.
delete_rows:
  level: high
  finding: "Destructive: a mutation rewrites every part with a matching row, up to {rows} rows ({size}), and can't be undone."
  advice: DROP PARTITION or a lightweight DELETE is far cheaper.
update_rows:
  level: high
  finding: "A mutation overwrites the columns in every part with a matching row, up to {rows} rows ({size}), and can't be undone."
  advice: Try the expression in a SELECT first, since an error leaves the mutation stuck.
ttl:
  level: high
  finding: "By default a mutation applies the TTL at once to all {rows} rows ({size}), and what has expired is deleted or moved."
  advice: materialize_ttl_after_modify = 0 only puts the deletion off until parts merge.
sorting_key:
  level: medium
  finding: Metadata only, but the key can only be shortened to the primary key or extended by columns that this statement adds.
  advice: For any other order, add a projection or copy the rows to a new table.
reorders:
  level: refused
  finding: "The sorting key ({key}) can't be reordered or take in a column that already exists, so the server will refuse."
  advice: Add a projection, or copy the rows to a new table as the skill migration-patterns shows.
reorders_identity:
  level: refused
  finding: "The sorting key ({key}) can't be reordered or take in a column that already exists, so the server will refuse."
  advice: "Don't copy the rows to a table with other key columns either. A {engine} merges rows by its key, so the results would change."
changes_identity:
  level: high
  finding: "A {engine} merges the rows that have the same sorting key, so another key changes which rows count as the same."
  advice: Go ahead only if that is the intent.
no_projections:
  level: refused
  finding: "A {engine} takes no projection unless deduplicate_merge_projection_mode allows it, and queries with FINAL don't use one."
rows_deleted:
  level: high
  finding: "It will delete {count} of the {rows} rows on {host} ({percent}%)."
rows_expired:
  level: high
  finding: "It will delete {count} of the {rows} rows on {host} ({percent}%), which have expired under the TTL."
  advice: Check that the TTL is the one intended, and take a backup. The rows go at once, or as their parts merge.
rows_rolled_up:
  level: high
  finding: "It will replace {count} of the {rows} rows on {host} ({percent}%) by the TTL's aggregates, for good."
rows_overwritten:
  level: high
  finding: "It will overwrite {count} of the {rows} rows on {host} ({percent}%)."
rows_detached:
  level: medium
  finding: "It will take {count} of the {rows} rows on {host} ({percent}%) out of every query, until they are attached again."
values_deleted:
  level: high
  finding: "It will delete the value of {column} in {count} of the {rows} rows on {host} ({percent}%). The others are empty or zero."
values_expired:
  level: high
  finding: "It will reset {column} in {count} of the {rows} rows on {host} ({percent}%), in which it has expired."
values_recomputed:
  level: high
  finding: "It will change {column} in {count} of the {rows} rows on {host} ({percent}%), whose stored value differs from its expression."
values_changed:
  level: high
  finding: "The round-trip check fails: {count} of the {rows} values of {column} on {host} ({percent}%) would change or can't be converted."
  advice: Keep the type, or choose one that holds every value.
none_affected:
  level: info
  finding: "It would delete or alter no value among the {rows} rows on {host} now."
uncounted:
  level: high
  finding: "It may delete or alter rows, and they could not be counted: {reason}"
  advice: Run this count before the change.
drop_data:
  level: high
  finding: "Destructive: it deletes or replaces whole parts at once, on every replica. The table holds {rows} rows ({size})."
  advice: DETACH or FREEZE them first, so that they can be brought back.
move_data:
  level: medium
  finding: It moves whole parts. Rows appear in or vanish from queries, or are copied to another disk.
  advice: Check that attached rows aren't in the table already, and that the destination has room.
freeze:
  level: low
  finding: It makes or removes hard links. A frozen part keeps its disk space until it is unfrozen.
setting:
  level: low
  finding: Metadata only, and instant. It changes how later inserts and merges behave.
view_query:
  level: medium
  finding: Only later inserts go through the new query. If it fails, so do inserts into its source.
  advice: Check that its columns match the target table's by name.
unclassed:
  level: unavailable
  finding: Plumbline doesn't know this command, so its risk is unknown.
  advice: Try it on a copy of the table.
queued:
  level: medium
  finding: "Unfinished mutations on the table: {count}. A new one waits behind them."
  advice: Look at get_mutations first.
no_room:
  level: high
  finding: "A rewrite may need up to {size}, and the fullest disk has {free} free."
  advice: Free space first, or change one partition at a time.
proxy_table:
  level: medium
  finding: It is a Distributed table, so the shards' own tables stay as they are.
  advice: Alter the local tables too, ON CLUSTER.
replicated:
  level: info
  finding: The table is replicated, so every replica does the same work. Other shards need ON CLUSTER.
