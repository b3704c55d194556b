-- A sample of the runs of each user's queries that differ only in their literals.
SELECT user, current_database, toString(normalized_query_hash) AS shape, runs, arrayJoin(sample) AS text
FROM (
    SELECT user, current_database, normalized_query_hash, count() AS runs, groupArraySample(8, 1)(query) AS sample
    FROM system.query_log
    WHERE event_date >= today() - {days:UInt32} AND type = 'QueryFinish' AND is_initial_query
        AND query_kind = 'Select' AND length(query) <= 8000 AND NOT match(query_id, '^[^:]*:[^:]*:[^:]*(:probe)?:[0-9a-f]{8}$') -- Plumbline's own
        AND hasAny(tables, splitByChar(',', {tables:String}))
    GROUP BY user, current_database, normalized_query_hash
    ORDER BY runs DESC, user, normalized_query_hash
    LIMIT 5000
)
