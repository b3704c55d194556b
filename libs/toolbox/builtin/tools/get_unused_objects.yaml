description: Tables, columns, skip indexes and projections that no logged query on any host has read, the largest first.
group: schema
one_host: true
parameters:
  kind: {type: string, values: [all, table, column, index, projection], default: all}
  database: {type: database}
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
says:
  - none: "Everything was read {period}."
    some: "The largest unused object is the {kind} {name}, at {size}."
