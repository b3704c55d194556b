description: Merges that are running now, longest first.
group: storage
ranked_by: elapsed_seconds
parameters:
  database: {type: database}
  table: {type: table}
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', table) AS table_name,
    round(elapsed, 1) AS elapsed_seconds,
    round(100 * progress, 1) AS progress_percent,
    num_parts AS source_parts,
    total_size_bytes_compressed AS source_bytes,
    memory_usage AS memory_bytes,
    is_mutation,
    merge_type, -- if has merge_type
    result_part_name
  FROM system.merges
  WHERE true
    AND database = {database:String} -- if given
    AND table_name = {table:String} -- if given
  ORDER BY elapsed DESC
  LIMIT {limit:UInt32}
phrases:
  - merges|merging [running|active|ongoing|status|progress|background|happening]
  - merges running|progress|active|ongoing|stuck
words: and how far along long go large largest
says:
  - none: "No merge is running."
    some: "The longest running merge, in {table_name}, has taken {elapsed_seconds} seconds."
