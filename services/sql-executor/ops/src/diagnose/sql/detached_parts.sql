SELECT concat(database, '.', table) AS subject, count() AS parts,
  countIf(match(ifNull(reason, ''), '^(broken|unexpected|covered-by-broken)')) AS broken,
  countIf(ifNull(reason, '') NOT IN ('ignored', 'clone')) AS holding_data,
  arrayStringConcat(groupUniqArray(if(reason = '', 'by a user', ifNull(reason, 'unknown'))), ', ') AS reasons,
  min(name) AS example
FROM system.detached_parts
WHERE ifNull(reason, '') NOT IN ('attaching', 'deleting', 'tmp-fetch')
GROUP BY database, table
ORDER BY broken DESC, parts DESC
LIMIT 50
