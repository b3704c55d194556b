description: Why a SELECT is costly and how to speed it up, from its plan and its tables' keys. It is not run.
group: queries
one_host: true
parameters:
  sql: {type: sql, required: true, description: One SELECT.}
phrases:
  - optimize|optimise|tune|improve|analyze|analyse [how|query|performance|optimization]
  - why slow [query|so]
  - speed up [how|query]
  - make faster [how|query|run]
