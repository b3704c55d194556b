description: The server's MergeTree settings that differ from the default, or any whose name holds some text. A table may override them.
group: settings
parameters:
  name: {type: string, default: "", description: "Part of a name, such as parts_to."}
  limit: {type: integer, default: 100, min: 1, max: 500}
sql: |
  SELECT
    name,
    value,
    `default` AS default_value, -- if has default
    changed AS is_changed
  FROM system.merge_tree_settings
  WHERE if({name:String} = '', changed = 1, positionCaseInsensitive(name, {name:String}) > 0)
  ORDER BY name = {name:String} DESC, name
  LIMIT {limit:UInt32}
if_empty: With no name given, only settings that differ from the default are listed.
phrases:
  - mergetree settings [changed|modified]
  - merge tree settings [changed|modified]
  - mergetree settings <name> [value]
