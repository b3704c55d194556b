table: subs.subscriptions
description: One row per household subscription, replicated from the billing service.
grain: [subscription_id]
time: started_at
filter: NOT is_test
dimensions:
  - {name: country}
  - {name: plan, values: {taster: [], classic: [], family: [], connoisseur: []}}
  - {name: subscription_status, expr: status, synonyms: [status], values: {active: [], paused: [on hold], cancelled: [canceled]}}
  - name: cancel_reason
    synonyms: [cancellation reason, churn reason, reason]
    values: {price: [too expensive], too_much_coffee: [too much coffee], moved: [], quality: [], competitor: []}
metrics:
  - name: subscriptions
    description: Subscriptions, by the day they started.
    expr: count()
    better: higher
    synonyms: [new subscriptions, new subscribers]
  - name: cancellations
    description: Subscriptions, by the day they were cancelled.
    expr: count()
    time: cancelled_at
    better: lower
    synonyms: [churned subscriptions, churned subscribers]
