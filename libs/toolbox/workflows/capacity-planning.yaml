description: Estimate when disk or memory runs out, and what would put that off.
skills: [storage-optimization]
steps:
  - title: Measure what is used now
    guidance: Take each disk on its own. Merges need free space, so trouble starts before a disk is full.
    tools: [get_disk_usage, get_top_tables_by_size, get_system_resources]
  - title: Forecast growth
    guidance: Say how much history there is. If it is too short, give no date. A backfill or a TTL about to bite bends the trend.
    tools: [forecast_capacity]
  - title: Check the trend in load
    guidance: Compare like periods, such as this week with last, for query count and peak memory.
    tools: [compare_time_periods, get_expensive_queries]
  - title: Find space to win back
    guidance: Look for detached parts, large tables with no TTL, system logs and columns that compress badly.
    tools: [get_detached_parts, get_ttl_status, get_system_log_sizes, get_unused_objects, get_table_insights]
  - title: Report the time left and the options
    guidance: State the forecast's assumptions. Order the options by space gained, and say which delete data.
