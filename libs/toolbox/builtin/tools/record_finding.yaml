description: Keeps a note of a problem for 30 days. Use it only for what the evidence shows.
group: findings
one_host: true
parameters:
  severity: {type: string, values: [info, warning, critical], required: true}
  title: {type: string, required: true}
  category: {type: string, default: general, description: "Such as storage or queries."}
  detail: {type: string}
  metric: {type: string, description: The name of what was measured.}
  value: {type: number}
