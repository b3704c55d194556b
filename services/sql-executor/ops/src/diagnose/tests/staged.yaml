# For each check: the rows to plant, by table, and a piece of the evidence.
Disk space:
  - disks: (name, free_space, total_space) VALUES ('cold', 50, 1000)
  - Disk cold is 95% full, with 50.00 B free
Memory of the server:
  - metrics: (metric, value) VALUES ('MemoryTracking', 900)
    server_settings: (name, value) VALUES ('max_server_memory_usage', '1000')
  - 900.00 B of the 1000.00 B that it may (90%)
Crashes:
  - crash_log: (event_time, signal, query_id) VALUES (now() - 7200, 11, 'fatal')
  - with signal 11. fatal
Replica freshness:
  - replicas: (database, table, absolute_delay, queue_size) VALUES ('a', 't', 900, 7)
  - a.t is 900 s behind, with 7 tasks
Replication tasks:
  - replication_queue: (database, table, num_tries, last_exception) VALUES ('a', 't', 40, 'No active replica')
  - "a.t: 1, tried up to 40 times: No active replica"
Merges:
  - part_log: >-
      (event_type, event_date, event_time, database, table, error, exception)
      SELECT 'MergeParts', today(), now(), 'a', 't', 40, 'Bad checksum' FROM numbers(4)
  - "4 merges of a.t failed: Bad checksum"
Insert size:
  - part_log: >-
      (event_type, event_date, event_time, database, table, rows)
      SELECT 'NewPart', today(), now(), 'a', 't', 2 FROM numbers(200)
  - "a.t took up to 200 small inserts a minute (rows in each: 2)"
Distributed inserts:
  - distribution_queue: (database, table, data_files, error_count, last_exception) VALUES ('a', 't', 9, 5, 'Refused')
  - "a.t has yet to send: 9, after 5 errors. Refused"
Server errors:
  - errors: (name, value, last_error_time, last_error_message) VALUES ('NOT_ENOUGH_SPACE', 3, now(), 'Cannot reserve')
  - "(since the start: 3): Cannot reserve"
Concurrency:
  - processes: (user) SELECT 'dashboard' FROM numbers(150)
  - 150 queries are running, the largest share of them for user dashboard
Finished queries:
  - query_log: >-
      (event_date, event_time, query_kind, is_initial_query, query_duration_ms, user, query_id, query)
      VALUES (today(), now(), 'Select', 1, 45000, 'ana', 'q1', 'SELECT 1')
  - "Query q1 of user ana took 45 s (slow runs: 1): SELECT 1"
