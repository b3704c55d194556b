description: Corrects a SELECT's misspelt names and keywords, foreign functions and grouping. It is not run.
group: queries
one_host: true
parameters:
  sql: {type: sql, required: true, description: One SELECT.}
phrases:
  - repair|fix|correct [how|query|sql|broken]
  - why fail|failing [query]
  - wrong [query|sql]
