description: The keys, indexes, views, queries and context metrics that depend on a column, and whether it can be dropped.
group: schema
one_host: true
parameters:
  table: {type: table, required: true}
  column: {type: string, required: true}
  lastDays: {type: number, unit: days, default: 30, min: 0.01, max: 365}
phrases:
  - drop|remove|delete|dropping safe|safely [column|from|be]
  - can drop|remove|delete [from|safely]
  - uses|use|used|using|usage|depends|dependencies [column|who|where|anything|anyone|queries|from|still]
  - break drop|remove|dropping|removing [column|from]
  - read|reads|reading|query|querying anyone|anybody|anything|still|who [column|from]
words: break
says:
  - some: "If {name} were dropped: {if_dropped}."
