description: The risk and cost of an ALTER TABLE, and what it would break. It is not run.
group: schema
parameters:
  sql: {type: sql, required: true, description: One ALTER TABLE.}
phrases:
  - safe|risky|risk|dangerous [how|run|change|migration|statement]
  - analyze|analyse|assess|review [schema|change|migration|statement|risk]
  - happen if run [will]
