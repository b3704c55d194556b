description: Tables, columns, skip indexes and projections that no logged query on any host has read, the largest first.
group: schema
one_host: true
parameters:
  kind: {type: string, values: [all, table, column, index, projection], default: all}
  database: {type: database}
  table: {type: table}
  lastDays: {type: number, unit: days, default: 30, min: 0.01, max: 365}
  limit: {type: integer, default: 50, min: 1, max: 500}
phrases:
  - unused objects|anything
  - unused tables => kind=table
  - unused columns => kind=column
  - unused indexes|indices [skip] => kind=index
  - unused projections => kind=projection
  - tables nobody queried|read|uses|used|reads|queries|touched => kind=table
  - columns nobody queried|read|uses|used|reads|queries => kind=column
  - tables not|never|nobody|no|hasnt|havent|arent|isnt queried|read|used|touched|accessed|query|uses|reads [one|anymore] => kind=table
  - columns not|never|nobody|no|hasnt|havent|arent|isnt queried|read|used|touched|accessed|selected|uses|reads [one|anymore] => kind=column
  - indexes not|never|nobody|arent|isnt used|uses|hit [skip|skipping|data] => kind=index
  - projections not|never|nobody|arent|isnt used|uses|hit => kind=projection
  - unused indexes projections [or|skip]
words: drop rid
says:
  - none: "Everything was read {period}."
    some: "The largest unused object is the {kind} {name}, at {size}."
