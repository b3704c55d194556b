description: Mutations, the unfinished first, with why any is failing.
group: storage
parameters:
  state: {type: string, values: [all, unfinished, failing], default: all}
  database: {type: database}
  table: {type: table}
  limit: {type: integer, default: 50, min: 1, max: 500}
sql: |
  SELECT
    concat(database, '.', table) AS table_name,
    mutation_id,
    multiIf(is_done, 'done', latest_fail_reason != '', 'failing', 'in progress') AS status,
    create_time,
    parts_to_do,
    leftUTF8(command, 300) AS command_text,
    leftUTF8(latest_fail_reason, 300) AS fail_reason
  FROM system.mutations
  WHERE multiIf({state:String} = 'unfinished', status != 'done', {state:String} = 'failing', status = 'failing', true)
    AND database = {database:String} -- if given
    AND table_name = {table:String} -- if given
  ORDER BY is_done, create_time DESC
  LIMIT {limit:UInt32}
phrases:
  - mutations [status|recent|latest]
  - mutations running|pending|active|unfinished|ongoing|incomplete|stuck|progress => state=unfinished
  - mutations failing|failed => state=failing
  - mutations hanging|hung|outstanding|queued|waiting => state=unfinished
  - mutations finished|done|finish|complete|completed|left|remaining
  - mutations not|never finished|done|finishing|completing => state=unfinished
  - delete|update finished|done|finish|complete|completed|progress|stuck|pending [alter]
  - alter finished|done|finish|complete|completed|progress|stuck|pending <table>
words: parts error long
says:
  - when: {state: unfinished}
    none: "No mutation is stuck or unfinished."
    some: "Unfinished mutations listed: {count}."
  - when: {state: failing}
    none: "No mutation is failing."
    some: "Failing mutations listed: {count}."
  - none: "No mutation was found."
    some: "Mutations listed: {count}."
