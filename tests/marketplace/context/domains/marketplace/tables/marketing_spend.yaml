table: market.marketing_spend
description: One row per day and paid channel, with the campaign that ran on it.
grain: [spend_date, channel]
time: spend_date
dimensions:
  - {name: channel}
  - name: campaign
    values: {Always On: [], Big Deals: [], Fresh Finds: [], Win Back: [], Gift Guide: []}
metrics:
  - {name: marketing_spend, description: Money spent on advertising., expr: sum(spend), unit: USD, synonyms: [ad spend, advertising spend, marketing cost]}
  - {name: clicks, description: Clicks on our ads., expr: sum(clicks), better: higher, synonyms: [ad clicks]}
