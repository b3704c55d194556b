description: How ClickHouse would run a SELECT, without running it.
group: queries
one_host: true
parameters:
  sql: {type: sql, required: true, description: One SELECT.}
  type:
    type: string
    values: [plan, pipeline, indexes]
    default: plan
    description: Use indexes to see how many parts and granules each index leaves.
phrases:
  - explain [query|plan]
  - plan [query|execution]
  - pipeline [explain|query] => type=pipeline
  - indexes [explain|query|use|used|by] => type=indexes
