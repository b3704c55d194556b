-- None of these columns makes the server ask Keeper, which may be what is down.
SELECT concat(database, '.', table) AS subject, replica_name,
  if(is_session_expired, 'has no Keeper session', 'has a Keeper session') AS session
FROM system.replicas
WHERE is_readonly OR is_session_expired
ORDER BY subject
LIMIT 50
