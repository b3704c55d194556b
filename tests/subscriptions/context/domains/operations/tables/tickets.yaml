table: subs.tickets
description: One row per support ticket, synced from the help desk.
grain: [ticket_id]
time: created_at
final: true
columns:
  rating: 1 to 5, or NULL if the customer gave none.
dimensions:
  - {name: topic, synonyms: [category], values: {delivery: [], billing: [], quality: [], login: []}}
  - {name: contact_method, synonyms: [support channel], values: {email: [], chat: [live chat], phone: []}}
  - {name: priority, values: {low: [], normal: [], high: [], urgent: []}}
  - {name: agent, synonyms: [support agent, assignee]}
  - {name: tag, expr: arrayJoin(tags), values: {bug: [], vip: [], escalated: [], repeat: []}}
segments:
  - {name: unsolved, filter: solved_at IS NULL, synonyms: [open tickets, unresolved]}
metrics:
  - {name: tickets, description: Tickets opened., expr: count(), synonyms: [support tickets, ticket volume]}
  - {name: solved_tickets, description: "Tickets, by the day they were solved.", expr: count(), time: solved_at, better: higher, synonyms: [resolved tickets]}
  - {name: csat, label: CSAT, description: "Average rating, from 1 to 5.", expr: avg(rating), better: higher, synonyms: [customer satisfaction, average rating]}
  - name: first_reply_time
    description: Average minutes until an agent first replied.
    expr: avg(first_reply_minutes)
    unit: minutes
    better: lower
    synonyms: [first response time, response time]
