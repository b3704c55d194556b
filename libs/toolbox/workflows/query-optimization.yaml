description: Find why a query is slow or costly, and make it cheaper without changing its result.
skills: [query-optimization]
steps:
  - title: Pick the query and record its cost
    guidance: With none named, take the pattern with the most total time. Note its rows read, memory and duration.
    tools: [get_query_patterns, get_slow_queries, get_expensive_queries]
  - title: See what it reads
    guidance: Compare the granules selected with the total, and the filters with the table's sorting key.
    tools: [explain_query, get_table_insights]
  - title: Find the cheapest fix
    guidance: Prefer a rewrite to an index or projection, and either to a new table.
    tools: [analyze_query_optimization, recommend_table_design]
  - title: Check the rewrite and report
    guidance: Explain the new query and compare granules. Say if its result can differ. Claim no speed-up that you didn't measure.
    tools: [explain_query]
