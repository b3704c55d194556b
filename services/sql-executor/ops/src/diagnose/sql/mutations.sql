SELECT concat(database, '.', table) AS subject, count() AS unfinished,
  -- Mutations run in order, so the oldest holds up the rest.
  argMin(mutation_id, (create_time, length(mutation_id), mutation_id)) AS mutation,
  leftUTF8(argMin(command, (create_time, length(mutation_id), mutation_id)), 200) AS statement,
  max(parts_to_do) AS parts_left, dateDiff('second', min(create_time), now()) AS seconds,
  leftUTF8(max(latest_fail_reason), 240) AS reason, reason != '' AS failing,
  NOT has((SELECT groupArray(concat(database, '.', table)) FROM system.merges WHERE is_mutation), subject) AS idle
FROM system.mutations
WHERE NOT is_done
GROUP BY database, table
ORDER BY failing DESC, seconds DESC
LIMIT 50
