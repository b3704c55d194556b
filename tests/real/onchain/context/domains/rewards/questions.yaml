written_by: model-written
as_of: "2022-12-05T12:00:00Z"
questions:
  - id: nodes-total
    question: How many node operators have been rewarded?
    sql: >-
      SELECT count(DISTINCT node_address) FROM onchain.rp_node_rewards
  - id: rpl-by-interval
    question: RPL rewards per interval
    sql: >-
      SELECT reward_interval, toFloat64(sum(collateral_rpl + oracle_dao_rpl)) / 1e18 FROM
      onchain.rp_node_rewards GROUP BY reward_interval
  - id: smoothing-interval-2
    question: How much smoothing pool ETH was allocated in interval 2?
    sql: >-
      SELECT toFloat64(sum(smoothing_pool_eth)) / 1e18 FROM onchain.rp_node_rewards WHERE reward_interval = 2
  - id: top-nodes
    question: List the top ten nodes by collateral rewards
    sql: >-
      SELECT node_address, toFloat64(sum(collateral_rpl)) / 1e18 AS v FROM onchain.rp_node_rewards GROUP BY
      node_address ORDER BY v DESC LIMIT 10
  - id: odao-last-month
    question: oDAO rewards last month
    sql: >-
      SELECT toFloat64(sum(total_oracle_dao_rpl)) / 1e18 FROM onchain.rp_reward_intervals WHERE
      toYYYYMM(end_time) = 202211
  - id: monthly-nodes
    question: Monthly rewarded nodes in 2022
    sql: >-
      SELECT toStartOfMonth(i.end_time) AS m, count(DISTINCT n.node_address) FROM onchain.rp_node_rewards AS n
      JOIN onchain.rp_reward_intervals AS i ON i.reward_interval = n.reward_interval WHERE toYear(i.end_time) =
      2022 GROUP BY m
  - id: big-earners
    question: Which operators earned over 5,000 RPL?
    sql: >-
      SELECT node_address FROM onchain.rp_node_rewards GROUP BY node_address HAVING toFloat64(sum(collateral_rpl
      + oracle_dao_rpl)) / 1e18 > 5000
  - id: smoothing-members
    question: How many nodes were in the smoothing pool in interval 3?
    sql: >-
      SELECT count(DISTINCT node_address) FROM onchain.rp_node_rewards WHERE reward_interval = 3 AND
      smoothing_pool_eth > 0
  - id: best-interval
    question: Which interval had the highest ETH rewards?
    sql: >-
      SELECT reward_interval FROM onchain.rp_node_rewards GROUP BY reward_interval ORDER BY
      sum(smoothing_pool_eth) DESC LIMIT 1
  - id: rpl-per-node-q4
    question: Average RPL per node for the fourth quarter of 2022
    sql: >-
      SELECT toFloat64(sum(collateral_rpl + oracle_dao_rpl)) / 1e18 / count(DISTINCT node_address) FROM
      onchain.rp_node_rewards WHERE reward_interval IN (SELECT reward_interval FROM onchain.rp_reward_intervals
      WHERE end_time >= '2022-10-01' AND end_time < '2023-01-01')
  - id: interval-follow-up
    after: ["Collateral rewards in interval 1"]
    question: and interval 3?
    sql: >-
      SELECT toFloat64(sum(collateral_rpl)) / 1e18 FROM onchain.rp_node_rewards WHERE reward_interval = 3
  - id: claimed
    question: How much of the RPL rewards has been claimed?
    expect: decline  # Claims are not recorded.
  - id: rewards-in-usd
    question: RPL rewards in USD per interval
    expect: decline  # There are no prices.
  - id: median-reward
    question: Median RPL rewards per node
    sql: >-
      SELECT quantileExactInclusive(0.5)(rpl) FROM (SELECT sum(toFloat64(collateral_rpl + oracle_dao_rpl)) / 1e18 AS rpl
      FROM onchain.rp_node_rewards GROUP BY lower(node_address))
  - id: by-client
    question: Smoothing pool rewards by validator client
    expect: decline  # There is no such dimension.
