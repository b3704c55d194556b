table: subs.email_daily
description: Emails by campaign and New York day. Opens and clicks count on the day of sending.
grain: [day, campaign]
time: YYYYMMDDToDate(day)
columns:
  day: An integer such as 20260502.
dimensions:
  - {name: campaign, values: {newsletter: [], onboarding: [], winback: [win-back], holiday: []}}
metrics:
  - {name: emails_sent, expr: sum(sent), synonyms: [emails, sends]}
  - {name: opens, expr: sum(opened), synonyms: [emails opened]}
  - {name: clicks, expr: sum(clicked), synonyms: [email clicks]}
  - {name: open_rate, ratio: {numerator: opens, denominator: emails_sent}, format: {style: percent}, better: higher}
  - {name: click_rate, ratio: {numerator: clicks, denominator: emails_sent}, format: {style: percent}, better: higher, synonyms: [CTR, click-through rate]}
