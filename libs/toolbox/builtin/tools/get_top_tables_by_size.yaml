description: The largest MergeTree tables, by bytes on disk, rows or parts, or those that compress worst.
group: storage
ranked_by: {bytes: disk_bytes, rows: stored_rows, parts: parts, compression: percent_of_raw_size}
parameters:
  by: {type: string, values: [bytes, rows, parts, compression], default: bytes}
  database: {type: database}
  table: {type: table}
  limit: {type: integer, default: 10, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', table) AS table_name,
    formatReadableSize(disk_bytes) AS size,
    sum(bytes_on_disk) AS disk_bytes,
    sum(rows) AS stored_rows,
    count() AS parts,
    round(sum(data_uncompressed_bytes) / nullIf(sum(data_compressed_bytes), 0), 2) AS compression_ratio,
    round(100 * sum(data_compressed_bytes) / greatest(sum(data_uncompressed_bytes), 1), 1) AS percent_of_raw_size
  FROM system.parts
  WHERE active
    AND database = {database:String} -- if given
    AND table_name = {table:String} -- if given
  GROUP BY table_name
  -- A tiny table compresses badly, and that costs nothing.
  HAVING {by:String} != 'compression' OR sum(data_uncompressed_bytes) >= 1e6
  ORDER BY multiIf({by:String} = 'rows', stored_rows, {by:String} = 'parts', parts,
    {by:String} = 'compression', toUInt64(10 * percent_of_raw_size), disk_bytes) DESC, table_name
  LIMIT {limit:UInt32}
if_empty: Only a MergeTree table that holds rows has parts to measure.
phrases:
  - largest|biggest tables [top|by|size|disk|bytes|space|usage]
  - tables size [top|by|disk|sorted|ranked|ordered]
  - tables by|per disk|storage|space usage|space|use [top]
  - tables most|top space|disk|storage [use|uses|using|take|takes|taking|up|by|disk|space|usage]
  - what|whats using|taking most space|disk [up|disk|space]
  - size <table> [disk]
  - how big|large <table>
  - tables rows most|top|largest|biggest [by|count|number] => by=rows
  - tables parts most|top [by|count|number|active] => by=parts
  - parts per|by table [count|number|active|how|many] => by=parts
  - part count => by=parts
  - how many parts <table> [active] => by=parts
  - tables eating|eat|consume|consuming|occupy most [disk|space|storage|up]
  - how much space|disk|storage <table> take|takes|use|uses|using|taking|occupy [up|disk|space]
  - how many rows <table> => by=rows
  - tables too many parts => by=parts
  - compression|compress|compressed|compresses <table> [ratio]
  - tables space|disk|storage most|largest|top
  - what|whats eating|filling|using|taking|hogging|consuming disk|space|storage
  - row count <table> => by=rows
  - parts limit|threshold [table] => by=parts
  - too many parts table => by=parts
  - how many rows and size|gigabytes|bytes <table>
  - compression ratios
words: compress compression ratio and total size uncompressed active
says:
  - when: {by: rows}
    some: "{table_name} has the most rows: {stored_rows}."
  - when: {by: compression}
    none: "No table holds a megabyte."
    some: "Of the tables that hold a megabyte, {table_name} compresses worst, to {percent_of_raw_size}% of its raw size."
  - when: {by: parts}
    some: "{table_name} has the most parts: {parts}."
  - none: "No table with rows was found."
    some: "The largest table listed is {table_name}, at {size}."
