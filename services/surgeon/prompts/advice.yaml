# What a recommendation tells the owner to do, by its reason. The evidence follows it.
data_model: >-
  The cause is in the data, which is missing or stored incorrectly. A change to the context would only hide
  that. Fix the table or the pipeline that fills it. Until then, add a caveat to the table's file, or
  stop the metric with `plumbline quarantine`.
missing_tool: >-
  No tool does what was asked, and no wording of the context can make up for that. If a query can do
  it, add a file under `tools/`. If not, tell the users where else to get it.
unlisted_table: >-
  The correction names a table that isn't among this domain's own. A patch may not widen what a domain
  reads, or edit another domain's files. If the askers may see the table, describe it under this domain,
  publish the context, and run `plumbline proposals retry`.
no_domain: >-
  No domain of the context's repository covers this. If people need it, describe its tables in a
  domain; `plumbline context init` drafts the files.
no_repository: >-
  The context needs a change, but the surgeon has no repository to make it in. Make it by hand, or set
  PLUMBLINE_CONTEXT_GIT_URL and run `plumbline proposals retry`.
no_model: >-
  The context needs a change that takes judgement, and the surgeon has no model. Edit the table's file,
  the glossary or the guide by hand, and add a question that tests it.
model: >-
  The surgeon's model made no patch. It said:
suggestion: >-
  This can't be added as it is: the table's file is gone, already uses the name, or has a layout that can't
  be edited. If you want the definition, add it by hand under a name of your choice.
edit: >-
  The repository's branch no longer has this draft, or its file has a layout that can't be edited. Publish
  the branch, or make the change by hand.
table_dropped: >-
  Restore the table or the reader's right to it. If it is gone for good, remove its file and its
  questions, or mark it deprecated and name its successor.
engine_changed: >-
  Check whether the new engine keeps several versions of a row. If so, set `final` or `dedupe_latest` in
  the table's file; otherwise its metrics count those rows twice.
data_fault: >-
  The data no longer passes a check that the context declares. Loosening the check would hide that, so
  look first at the pipeline that fills the table. Until it is fixed, answers carry a warning.
answer_changed: >-
  A figure for a period that is over has changed. Find out whether the rows were restated on purpose. If
  so, store the new result with `plumbline eval --fill`; a patch may not.
rollup_differs: >-
  Answers read the table itself until this is fixed, so they are right but slower. Fill the rollup again
  from its table, or take it out of `rollups`.
undescribed_table: >-
  People query this table, but no domain describes it. Listing it would widen what askers may read, so
  that is an admin's choice. `plumbline context init` drafts its file.
source_changed: >-
  Read what changed, and check that the definitions and guides that depend on it still agree with it.
new_table: >-
  This lets the domain read a table that the context doesn't list now, so only an admin may approve it.
  The rename is inferred from the columns: check that it is the same table.
