-- One cell, so that the limit on rows cuts nothing. An INSERT lists its target among its tables, so
-- there only the tables of the columns that it read count.
SELECT arrayStringConcat(groupUniqArrayArray(arrayMap(name -> replaceAll(name, '`', ''), arrayConcat(
  columns, projections, arrayFilter(
    table -> query_kind = 'Select' OR arrayExists(column -> startsWith(column, concat(table, '.')), columns),
    tables)))), '\n') AS names
FROM system.query_log
WHERE event_date >= today() - {days:UInt32} AND type != 'QueryStart' AND query_kind IN ('Select', 'Insert', 'Create')
  AND initial_query_id NOT LIKE {ownQueries:String}
