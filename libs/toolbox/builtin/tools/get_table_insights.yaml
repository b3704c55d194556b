description: One table's engine, keys, size, largest columns and recent use.
group: insight
parameters:
  table: {type: table, required: true, description: As db.table.}
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160}
phrases:
  - insights|stats|statistics|overview|summary|details|info [table]
  - sorting|primary|partition key [table]
  - engine [table]
  - largest|biggest columns
  - column sizes
  - columns most space|disk|storage
  - columns by size
words: take up use space disk
