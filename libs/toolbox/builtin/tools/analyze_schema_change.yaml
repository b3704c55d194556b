description: The risk and cost of an ALTER TABLE, what it would break, and how many rows it would delete or alter. It is not run.
group: schema
one_host: true
parameters:
  sql: {type: sql, required: true, description: One ALTER TABLE.}
phrases:
  - safe|risky|risk|dangerous [how|run|change|migration|statement]
  - analyze|analyse|assess|review [schema|change|migration|statement|risk]
  - happen if run [will]
