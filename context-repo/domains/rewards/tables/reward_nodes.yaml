table: demo.reward_nodes
description: One row per node that has joined the programme.
status: supporting
grain: [node_id]
columns:
  tier: Sets the daily reward. It never changes.
  joined_on: The first day on which the node could earn.
record:
  names: [node]
dimensions:
  - {name: join_year, expr: toYear(joined_on), description: The year in which the node joined the programme.}
