description: Advice on a table's ORDER BY, partitions, types, indexes and views, from its queries and a sample.
group: schema
one_host: true
parameters:
  table: {type: table, required: true}
phrases:
  - recommend|suggest|review|improve design|schema [table|better|how]
  - design|schema advice|recommendations [table]
  - recommend|suggest|best order by [table|better]
  - recommend|suggest|best sorting|sort|primary key [table|better]
