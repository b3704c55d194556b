# What spot_issues, investigate_incident and generate_health_report look for. Among findings of one
# severity, the earlier signal ranks higher. docs/reference/diagnosis.md gives the reason for each threshold.
#
# A reading is a file in sql/, or a built-in `tool`. A row of it is a finding when it reaches every number in a level's
# `from`; the first such level counts. Later readings are used when earlier ones find nothing.
# `{name}` in a text is that column of the row.

- check: Replica state
  title: Read-only replica
  topics: [replica, insert]
  next: >-
    Check that Keeper is configured, reachable and has a quorum. Then run SYSTEM RESTART REPLICA, or
    SYSTEM RESTORE REPLICA if its metadata in Keeper is lost.
  readings:
    - sql: read_only_replicas
      evidence: "Replica {replica_name} of {subject} is read-only, so it refuses inserts, and {session}."
      levels: [{severity: critical}]

- check: Disk space
  title: Disk nearly full
  topics: [disk, insert]
  next: >-
    Free or add space before merges stall. Look at get_top_tables_by_size, get_detached_parts and
    the system logs' TTLs.
  readings:
    - sql: disks
      evidence: "Disk {subject} is {percent_used}% full, with {free} free."
      levels:
        - {severity: critical, from: {percent_used: 97}}
        - {severity: warning, from: {percent_used: 90}}

- check: Running queries
  title: Runaway query
  topics: [slow, memory]
  next: >-
    If nobody is waiting for it, stop it with KILL QUERY, by its query_id. Set max_execution_time in
    that user's profile.
  readings:
    - sql: running
      evidence: >-
        Long-running query {subject} of user {user} has run for {seconds} s, read {read_rows} rows
        and holds {memory}: {statement}
      levels:
        - {severity: critical, from: {seconds: 600}}
        - {severity: warning, from: {seconds: 10}}
        - {severity: warning, from: {seconds: 1, projected_seconds: 30}}
        - {severity: notice, from: {seconds: 2}, title: Possible runaway query}
        - {severity: notice, from: {seconds: 1, read_rows: 100000000}, title: Possible runaway query}

- check: Query speed
  title: Query became slower
  topics: [slow]
  next: >-
    See what changed around that time with get_recent_changes. If it now reads more rows, give the
    statement to analyze_query_optimization.
  readings:
    - tool: get_query_regressions
      with: {baselineDays: "3"}
      evidence: >-
        Since {slow_since}, a query of user {user} takes {median_ms_since} ms, against
        {median_ms_before} ms before. It reads {rows_read_since} rows, against {rows_read_before}
        (slow runs: {slow_runs}): {pattern}
      levels:
        - {severity: warning, from: {times_slower: 5, median_ms_since: 250}}
        - {severity: notice, from: {median_ms_since: 100, added_seconds: 5}}

- check: Parts per partition
  title: Too many parts
  topics: [slow, insert, disk]
  next: >-
    Insert in larger batches or turn on async_insert. Check with get_merge_status that merges run;
    SYSTEM START MERGES resumes stopped ones. Raising the limits only puts the failure off.
  readings:
    - sql: parts
      evidence: >-
        {subject} has {parts} active parts in partition {partition}, of {part_size} on average.
        Inserts are delayed from {delay_at} and rejected from {reject_at}.
      levels:
        - {severity: critical, from: {share_of_limit: 1}}
        - {severity: warning, from: {share_of_limit: 0.5, parts: 10}}
        - {severity: warning, from: {share_of_limit: 0.8}}
        - {severity: warning, from: {small_parts: 150}}
        - {severity: notice, from: {small_parts: 50}}

- check: Mutations
  title: Stuck mutation
  topics: [slow, disk]
  next: >-
    A failing mutation is retried for ever and blocks later ones: stop it with KILL MUTATION, which
    undoes nothing, and correct it. For one that waits, check that merges aren't stopped and that
    the background pool and the disk have room.
  readings:
    - sql: mutations
      evidence: >-
        Mutation {mutation} on {subject} is unfinished after {seconds} s (parts left: {parts_left}):
        {statement} {reason}
      levels:
        - {severity: critical, from: {failing: 1, seconds: 600}}
        - {severity: warning, from: {failing: 1}}
        - {severity: warning, from: {idle: 1, seconds: 60}}
        - {severity: warning, from: {seconds: 3600}, title: Slow or stuck mutation}
        - {severity: notice, from: {idle: 1}, title: Waiting or stuck mutation}
        - {severity: notice, from: {seconds: 3}, title: Slow or stuck mutation}

- check: Memory of queries
  title: Memory limit exceeded
  topics: [memory, error]
  next: >-
    Find the statements with get_failed_queries. Let them spill with
    max_bytes_before_external_group_by or max_bytes_before_external_sort, or put the smaller table
    on the right of a join. Raise max_memory_usage only if the server has room.
  readings:
    - sql: memory_failures
      evidence: >-
        Queries of user {subject} that failed with MEMORY_LIMIT_EXCEEDED: {failures}, the last at
        {latest}: {statement} ({reason})
      levels:
        - {severity: critical, from: {server_wide: 3}}
        - {severity: warning, from: {failures: 2}}
        - {severity: notice}
    - sql: error_counter
      with: {code: "241"}
      evidence: "MEMORY_LIMIT_EXCEEDED errors: at least {failures}, the last at {latest}: {reason}"
      levels:
        - {severity: warning, from: {failures: 2}}
        - {severity: notice}

- check: Logins
  title: Burst of failed logins
  topics: [login, error]
  next: >-
    See who and from where with get_login_attempts. One user from one address is usually a client
    with an old password; many names suggest guessing, so block the address.
  readings:
    - sql: failed_logins
      evidence: >-
        Authentication failures from {subject}: {failures}, the last at {latest}, as {users}. The
        server saw up to {peak} in a minute.
      levels:
        - {severity: critical, from: {peak: 300}}
        - {severity: warning, from: {peak: 5}}
        - {severity: warning, from: {failures: 30}}
        - {severity: notice, from: {peak: 3}}
    - sql: error_counter
      with: {code: "516"}
      evidence: "Authentication failures: at least {failures}, the last at {latest}: {reason}"
      levels:
        - {severity: warning, from: {failures: 5}}
        - {severity: notice, from: {failures: 3, just_now: 1}}

- check: Parts set aside
  title: Detached parts
  topics: [disk, replica]
  next: >-
    Queries don't see their rows, and they still take space. List them with get_detached_parts, then
    ATTACH PART what is wanted. DROP DETACHED PART only once the rows are known to be elsewhere.
  readings:
    - sql: detached_parts
      evidence: "Detached parts of {subject}: {parts} ({reasons}), such as {example}."
      levels:
        - {severity: critical, from: {broken: 1}}
        - {severity: warning, from: {holding_data: 1}}
        - {severity: notice}

- check: Index use
  title: Filter misses the primary key
  topics: [slow]
  next: >-
    Filter on the key's first column too. For a projection or an index that suits the table's engine,
    give the statement to analyze_query_optimization, or the table to recommend_table_design.
  readings:
    - sql: key_misses
      evidence: >-
        A full scan of {subject} read {rows_read} of its {rows_held} rows despite a filter (runs:
        {runs}). Its primary key is ({key}): {statement}
      levels:
        - {severity: warning, from: {rows_in_all: 10000000}}
        - {severity: notice, from: {rows_read: 50000}}

- check: Partitions per table
  title: Too many parts, from too many partitions
  topics: [slow, insert, disk]
  next: >-
    Parts of different partitions never merge. See what recommend_table_design says of the
    table's partition key.
  readings:
    - sql: partitions
      evidence: "{subject} has {parts} active parts in {partitions} partitions, of {rows_each} rows on average."
      levels:
        - {severity: critical, from: {parts: 80000, partitions: 1000}}
        - {severity: warning, from: {small_partitions: 1000}}
        - {severity: notice, from: {small_partitions: 100}}
        - {severity: notice, from: {partitions: 5000}}

- check: Crashes
  title: Server crash
  topics: [error]
  next: Read the trace with get_crash_log, and look for it in the changelogs of later versions.
  readings:
    - sql: crashes
      evidence: "The server crashed at {subject} with signal {signal}. {query_id}"
      levels: [{severity: critical}]

- check: Memory of the server
  title: Memory pressure
  topics: [memory, slow]
  next: Find what holds it with get_running_queries and get_merge_status, and cap memory for each user.
  readings:
    - sql: memory
      evidence: "The server uses {used} of the {allowed} that it may ({percent_used}%)."
      levels:
        - {severity: critical, from: {percent_used: 95}}
        - {severity: warning, from: {percent_used: 85}}

- check: Replication tasks
  title: Stuck replication queue
  topics: [replica]
  next: Read the tasks with get_replication_queue, and check that another replica has the parts and can be reached.
  readings:
    - sql: replication_queue
      evidence: "Failing tasks of {subject}: {tasks}, tried up to {tries} times: {reason}"
      levels: [{severity: warning, from: {tries: 10}}]

- check: Replica freshness
  title: Replication lag
  topics: [replica]
  follows: Replication tasks
  next: Send reads to another replica, and see what holds this one up with get_replication_queue.
  readings:
    - sql: replica_lag
      evidence: "{subject} is {seconds} s behind, with {queue_size} tasks queued."
      levels:
        - {severity: critical, from: {seconds: 3600}}
        - {severity: warning, from: {seconds: 300}}
        - {severity: notice, from: {queue_size: 100}}

- check: Merges
  title: Failing merges
  topics: [disk, insert]
  next: Parts pile up until the error is fixed. If it names a part, run CHECK TABLE.
  readings:
    - sql: failed_merges
      evidence: "{failures} merges of {subject} failed: {reason}"
      levels: [{severity: warning, from: {failures: 3}}]

- check: Distributed inserts
  title: Distributed inserts piling up
  topics: [insert, replica]
  next: Check the shards with get_clusters. SYSTEM START DISTRIBUTED SENDS resumes stopped sends.
  readings:
    - sql: distributed_sends
      evidence: "Files that {subject} has yet to send: {files}, after {errors} errors. {reason}"
      levels:
        - {severity: warning, from: {files: 1, errors: 3}}
        - {severity: warning, from: {files: 1, blocked: 1}}
        - {severity: warning, from: {files: 1000}}

- check: Server errors
  title: Storage, network or resource errors
  topics: [error, disk]
  next: Read what led up to them with get_errors and get_text_log.
  readings:
    - sql: server_errors
      evidence: "{subject} was last raised at {latest} (since the start: {since_start}): {reason}"
      levels: [{severity: warning}]

- check: Concurrency
  title: Many queries at once
  topics: [slow]
  next: Find the client with get_running_queries, and set max_concurrent_queries_for_user.
  readings:
    - sql: concurrency
      evidence: "{queries} queries are running, the largest share of them for user {busiest_user}."
      levels: [{severity: warning, from: {queries: 100}}]

- check: Load by user
  title: Surge of load from one user
  topics: [slow]
  next: Find the client with get_load_by_user, and its statements with get_query_patterns.
  readings:
    - tool: get_load_by_user
      evidence: >-
        User {user} took {percent_of_time}% of all query time, with {queries} queries from {clients}.
        That is {times_period_before} times as much as in the period before.
      levels: [{severity: notice, from: {percent_of_time: 50, running_on_average: 1, times_period_before: 3}}]

- check: Materialized views
  title: Slow materialized view
  topics: [insert, slow, error]
  next: >-
    An insert waits for every view on its table, and by default fails with it. Look for a join or a
    subquery in the view, which runs again for each inserted block.
  readings:
    - tool: get_view_performance
      evidence: >-
        {view_name} ran {runs} times, failed {failures} times, and took {average_ms} ms on average.
        {last_error}
      levels:
        - {severity: warning, from: {failures: 1}, title: Failing materialized view}
        - {severity: warning, from: {average_ms: 1000, microseconds_per_row: 50}}
        - {severity: notice, from: {average_ms: 250, microseconds_per_row: 50}}
        - {severity: notice, from: {average_ms: 5000}}

- check: View refreshes
  title: Failing view refresh
  topics: [error, insert]
  next: The view serves the rows of its last success. Read the error and the schedule with get_view_refreshes.
  readings:
    - tool: get_view_refreshes
      optional: true
      evidence: "{view_name} is {status}, and {overdue_seconds} s overdue. {last_error}"
      levels:
        - {severity: warning, from: {is_failing: 1}}
        - {severity: warning, from: {overdue_seconds: 3600}, title: Overdue view refresh}

- check: Asynchronous inserts
  title: Failing asynchronous inserts
  topics: [insert, error]
  next: A client with wait_for_async_insert = 0 was told of success, so it must be told to send those rows again.
  readings:
    - tool: get_async_inserts
      optional: true
      evidence: "{failures} of {inserts} asynchronous inserts into {table_name} failed: {last_error}"
      levels: [{severity: warning, from: {failures: 1}}]

- check: Kafka consumers
  title: Failing Kafka consumer
  topics: [insert, error]
  next: A message that can't be parsed, or a view that fails, is tried again for ever. Read the error with get_kafka_consumers.
  readings:
    - tool: get_kafka_consumers
      optional: true
      evidence: "A consumer of {table_name} last polled {seconds_since_poll} s ago (recent errors: {errors}). {last_error}"
      levels:
        - {severity: warning, from: {errors: 3}}
        - {severity: warning, from: {seconds_since_poll: 600}, title: Stalled Kafka consumer}

- check: Expiry
  title: TTL is not deleting rows
  topics: [disk]
  next: >-
    Check that the TTL is the one intended, because applying it deletes rows for good.
    analyze_schema_change counts them for ALTER TABLE … MATERIALIZE TTL.
  readings:
    - tool: get_ttl_status
      evidence: >-
        About {expired_percent}% of {table_name} has expired, the oldest {overdue_hours} hours ago,
        and {rows_with_no_expiry} rows have no expiry. {cause}
      levels:
        - {severity: warning, from: {overdue_hours: 24, expired_percent: 25}}
        - {severity: notice, from: {overdue_hours: 1080}}
        - {severity: notice, from: {rows_with_no_expiry: 1}}

- check: System logs
  title: Oversized system log
  topics: [disk]
  next: >-
    Give the log a shorter <ttl> in the server's configuration. At the next restart its old rows move
    to a table such as query_log_0, which keeps its space until it is dropped.
  readings:
    - tool: get_system_log_sizes
      evidence: "{table_name} takes {size}, which is {percent_of_all_data}% of all stored data."
      levels:
        - {severity: warning, from: {has_no_ttl: 1, disk_bytes: 10737418240}, title: Oversized system log with no TTL}
        - {severity: notice, from: {has_no_ttl: 1, disk_bytes: 1073741824}, title: Oversized system log with no TTL}
        - {severity: notice, from: {has_no_ttl: 1, disk_bytes: 20971520, percent_of_all_data: 25}, title: Oversized system log with no TTL}
        - {severity: notice, from: {disk_bytes: 1073741824, percent_of_all_data: 25}}

- check: Accepted inserts
  title: Inserts rejected for too many parts
  topics: [insert, error]
  follows: Parts per partition
  next: Send the rejected rows again, in larger batches that each touch few partitions.
  readings:
    - sql: rejected_inserts
      evidence: "Inserts that failed with TOO_MANY_PARTS: {failures}, the last at {latest}: {reason}"
      levels: [{severity: warning}]

- check: Insert size
  title: Many small inserts
  topics: [insert, slow]
  follows: Parts per partition
  next: Batch rows in the client, to about one insert a second, or turn on async_insert.
  readings:
    - sql: small_inserts
      evidence: "{subject} took up to {peak} small inserts a minute (rows in each: {rows_each})."
      levels: [{severity: notice, from: {peak: 120}}]

- check: Query outcomes
  title: Repeated query failures
  topics: [error]
  next: List them with get_failed_queries, and give a faulty statement to repair_query.
  readings:
    - sql: failed_queries
      evidence: "{failures} queries failed with {subject}, the last at {latest}: {statement} ({reason})"
      levels:
        - {severity: warning, from: {failures: 100}}
        - {severity: notice, from: {failures: 5}}

- check: Finished queries
  title: Slow queries
  topics: [slow]
  next: Give the statement to analyze_query_optimization.
  readings:
    - sql: slow_queries
      evidence: "Query {subject} of user {by_user} took {seconds} s (slow runs: {runs}): {statement}"
      levels: [{severity: notice, from: {seconds: 30}}]
