description: Settings that differ from the default, or any whose name holds some text.
group: settings
parameters:
  name: {type: string, default: "", description: "Part of a name, such as max_memory."}
  limit: {type: integer, default: 100, min: 1, max: 500}
sql: |
  SELECT
    scope,
    name,
    if(match(name, '(?i)password|secret|credential|token$|_key$') AND NOT match(value, '^\\d*$'), '[HIDDEN]', value) AS setting_value,
    is_changed
  FROM (
    SELECT if(match(name, '^(readonly|log_comment|max_execution_time|max_rows_to_read|max_result_(rows|bytes)|extremes|.*overflow_mode|output_format_tsv_crlf.*|cancel_http_readonly.*)$'), 'Plumbline''s own query', 'reader') AS scope,
      name, value, changed AS is_changed
    FROM system.settings WHERE {name:String} != '' OR scope = 'reader'
    UNION ALL SELECT 'MergeTree', name, value, changed FROM system.merge_tree_settings WHERE name = {name:String}
    UNION ALL SELECT 'server', name, value, changed FROM system.server_settings -- if has system.server_settings
    UNION ALL SELECT coalesce('profile ' || profile_name, 'user ' || user_name, 'role ' || role_name, ''), assumeNotNull(setting_name), assumeNotNull(value), 1 FROM system.settings_profile_elements WHERE value IS NOT NULL -- if has system.settings_profile_elements
  )
  WHERE if({name:String} = '', is_changed = 1, positionCaseInsensitive(name, {name:String}) > 0)
  ORDER BY name = {name:String} DESC, name, scope
  LIMIT {limit:UInt32}
phrases:
  - settings [changed|modified|overridden|been|were]
  - non default settings
  - settings differ|different from default
  - settings <name> [value]
  - what set <name>
  - settings differ|different|changed from defaults
  - value|setting|configured <name>
  - settings default|defaults changed|non|not|overridden|differ
words: from default their value server current
says:
  - none: "No such setting was found."
    some: "Settings listed: {count}."
