description: Query shapes that have become slower than they used to be, with when each began and what it read before and after.
group: queries
ranked_by: added_seconds
parameters:
  lastHours: {type: number, unit: hours, default: 24, min: 0.01, max: 2160, description: Shapes that ran in this period.}
  baselineDays: {type: integer, default: 7, min: 1, max: 90, description: How far before the period to compare.}
  table: {type: table}
  limit: {type: integer, default: 20, min: 1, max: 500}
sql: |
  WITH now() - {lastHours:Float64} * 3600 AS since
  SELECT
    pattern,
    by_user AS user,
    slow_since,
    ms_before AS median_ms_before,
    ms_after AS median_ms_since,
    round(ms_after / greatest(ms_before, 1), 1) AS times_slower,
    slow_runs,
    round(slow_runs * (ms_after - ms_before) / 1000, 1) AS added_seconds,
    rows_before AS rows_read_before,
    rows_after AS rows_read_since,
    latest_query_id
  FROM (
    SELECT
      shape,
      arraySort(groupArray((age, runs_then, ms_then, rows_then, first_time))) AS steps,
      arrayMap(step -> step.2, steps) AS runs,
      arrayMap(step -> step.3, steps) AS ms,
      arrayMap(step -> step.4, steps) AS reads,
      arrayFirstIndex(total -> total >= 5, arrayCumSum(runs)) AS latest,
      arrayReduce('medianExactWeighted', arraySlice(ms, 1, latest), arraySlice(runs, 1, latest)) AS ms_latest,
      -- Going back in time, the slowdown starts where slow runs lead fast ones by the most.
      arrayCumSum(arrayMap((n, took) -> if(took * 2 >= ms_latest, 1, -1) * toInt64(n), runs, ms)) AS leads,
      indexOf(leads, arrayMax(leads)) AS cut,
      steps[cut].5 AS slow_since,
      arraySum(arraySlice(runs, 1, cut)) AS slow_runs,
      arraySum(runs) - slow_runs AS earlier_runs,
      arrayReduce('medianExactWeighted', arraySlice(ms, 1, cut), arraySlice(runs, 1, cut)) AS ms_after,
      arrayReduce('medianExactWeighted', arraySlice(ms, cut + 1), arraySlice(runs, cut + 1)) AS ms_before,
      arrayReduce('quantileExactWeighted(0.9)', arraySlice(ms, cut + 1), arraySlice(runs, cut + 1)) AS ms_high,
      arrayReduce('medianExactWeighted', arraySlice(reads, 1, cut), arraySlice(runs, 1, cut)) AS rows_after,
      arrayReduce('medianExactWeighted', arraySlice(reads, cut + 1), arraySlice(runs, cut + 1)) AS rows_before
    FROM (
      -- Each step of time is 2% longer than the one after it.
      SELECT normalized_query_hash AS shape, toUInt32(50 * log(1 + greatest(now() - event_time, 0))) AS age,
        count() AS runs_then, toUInt64(median(query_duration_ms)) AS ms_then,
        toUInt64(avg(read_rows)) AS rows_then, min(event_time) AS first_time
      FROM system.query_log
      WHERE event_date >= toDate(since) - {baselineDays:UInt32}
        AND (type = 'QueryFinish' OR exception_code = 159) AND initial_query_id NOT LIKE {ownQueries:String}
      GROUP BY shape, age
    )
    GROUP BY shape
    HAVING slow_runs >= 5 AND earlier_runs >= 5
      AND ms_after >= 3 * ms_before AND ms_after >= ms_before + 50 AND ms_after > 2 * ms_high
  ) AS slower
  INNER JOIN (
    SELECT normalized_query_hash AS shape, leftUTF8(normalizeQuery(any(query)), 300) AS pattern,
      argMax(user, event_time) AS by_user, argMax(query_id, event_time) AS latest_query_id
    FROM system.query_log
    WHERE event_date >= toDate(since) AND event_time >= since AND query_duration_ms >= 50
      AND initial_query_id NOT LIKE {ownQueries:String}
      AND has(tables, {table:String}) -- if given
    GROUP BY shape
  ) AS recent USING (shape)
  ORDER BY added_seconds DESC
  LIMIT {limit:UInt32}
if_empty: No shape is three times slower than before. A shape needs five runs on each side of the change.
phrases:
  - got|gotten|become|became|getting slower [queries|anything|since|when|and]
  - queries slower than before|usual
  - regressions|regressed [query|queries|performance]
  - slowed down [queries|anything]
  - slower than usual|before|normal [anything]
  - slower anything|queries|what|gotten|got
  - performance regress|regressed|degrade|degraded|degradation|worse
  - slower than|compared|since|vs|versus last week [anything|queries|got|gotten] => baselineDays=7
  - slower than|compared|vs|versus yesterday [anything|queries|got|gotten] => baselineDays=1
words: query pattern shape run than usual before normal performance compared
says:
  - none: "No query shape has become much slower."
    some: "The worst regression is {times_slower} times slower, since {slow_since}."
