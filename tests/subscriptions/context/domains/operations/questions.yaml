written_by: a model, without sight of the question parser
as_of: "2026-06-17T14:30:00Z"
questions:
  - id: tickets-last-week
    question: "How many support tickets came in last week?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-06-08', 'America/New_York') AND created_at < toDateTime('2026-06-15', 'America/New_York')
    rows: [["42"]]
  - id: tickets-by-topic
    question: "tickets by topic, this month"
    sql: |
      SELECT topic, count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-06-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["billing", "24"]
      - ["delivery", "46"]
      - ["login", "15"]
      - ["quality", "14"]
  - id: csat-by-agent
    question: "CSAT per agent for last quarter"
    sql: |
      SELECT agent, avg(rating)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["Amara", "3.5"]
      - ["Bruno", "2.8163265306122"]
      - ["Chen", "3.7361111111111"]
      - ["Dagny", "3.3728813559322"]
      - ["Elif", "3.6619718309859"]
  - id: urgent-reply
    question: "What's the average first response time on urgent tickets in May?"
    sql: |
      SELECT avg(first_reply_minutes)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND priority = 'urgent'
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["72.607142857143"]]
  - id: open-tickets
    question: "How many open tickets are there right now?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND solved_at IS NULL
    rows: [["100"]]
  - id: most-solved
    question: "Which agent solved the most tickets in April?"
    sql: |
      SELECT agent, count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND solved_at >= toDateTime('2026-04-01', 'America/New_York') AND solved_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY ALL ORDER BY 2 DESC LIMIT 1
    rows: [["Elif", "38"]]
  - id: chat-share
    question: "what % of tickets came in by chat last month"
    sql: |
      SELECT countIf(contact_method = 'chat') / count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["0.36571428571429"]]
  - id: tickets-year-on-year
    question: "Ticket volume in May 2026 compared to May 2025"
    sql: |
      SELECT countIf(created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')),
        countIf(created_at >= toDateTime('2025-05-01', 'America/New_York') AND created_at < toDateTime('2025-06-01', 'America/New_York'))
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
    rows: [["175", "69"]]
  - id: slow-agents
    question: "Which agents had a first reply time above 60 minutes last month?"
    sql: |
      SELECT agent, avg(first_reply_minutes)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL HAVING avg(first_reply_minutes) > 60 ORDER BY 1
    rows:
      - ["Bruno", "114.55555555556"]
      - ["Chen", "60.717948717949"]
      - ["Elif", "82.333333333333"]
  - id: tickets-two-ways
    question: "May tickets by topic and contact method"
    sql: |
      SELECT topic, contact_method, count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["billing", "chat", "15"]
      - ["billing", "email", "22"]
      - ["billing", "phone", "8"]
      - ["delivery", "chat", "32"]
      - ["delivery", "email", "32"]
      - ["delivery", "phone", "15"]
      - ["login", "chat", "9"]
      - ["login", "email", "11"]
      - ["login", "phone", "2"]
      - ["quality", "chat", "8"]
      - ["quality", "email", "17"]
      - ["quality", "phone", "4"]
  - id: then-weekly
    after: ["Delivery tickets in the last 4 weeks"]
    question: "now show it week by week"
    sql: |
      SELECT toMonday(created_at, 'America/New_York') AS period, count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND topic = 'delivery'
        AND created_at >= toDateTime('2026-05-18', 'America/New_York') AND created_at < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-05-18", "20"]
      - ["2026-05-25", "15"]
      - ["2026-06-01", "17"]
      - ["2026-06-08", "20"]
  - id: tickets-by-tag
    question: "Tickets by tag in April"
    sql: |
      SELECT tag, count()
      FROM subs.tickets FINAL ARRAY JOIN tags AS tag
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-04-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["bug", "17"]
      - ["escalated", "46"]
      - ["repeat", "72"]
      - ["vip", "29"]
  - id: stock-by-warehouse
    question: "Current inventory by warehouse"
    sql: |
      SELECT warehouse, sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        GROUP BY product, warehouse
      )
      GROUP BY warehouse ORDER BY warehouse
    rows:
      - ["Hamburg", "1454"]
      - ["Leeds", "1417"]
      - ["Newark", "1327"]
  - id: stock-one-shelf
    question: "How much House Blend is in stock in Hamburg?"
    sql: |
      SELECT sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        WHERE product = 'House Blend' AND warehouse = 'Hamburg' GROUP BY product, warehouse
      )
    rows: [["114"]]
  - id: lowest-stock
    question: "Which product is lowest on stock?"
    sql: |
      SELECT product, sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        GROUP BY product, warehouse
      )
      GROUP BY product ORDER BY 2 LIMIT 1
    rows: [["Gift Box", "235"]]
  - id: low-stock
    question: "products with less than 200 bags in stock in Newark"
    sql: |
      SELECT product, sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        WHERE warehouse = 'Newark' GROUP BY product, warehouse
      )
      GROUP BY product HAVING sum(bags) < 200 ORDER BY product
    rows:
      - ["Decaf", "194"]
      - ["Ethiopia Guji", "112"]
      - ["Gift Box", "59"]
  - id: trap-either-tag
    question: "How many tickets were tagged escalated or repeat last month?"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND hasAny(tags, ['escalated', 'repeat'])
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["104"]]
  - id: trap-both-tags
    question: "Tickets this year with both the vip and the escalated tag"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND hasAll(tags, ['vip', 'escalated'])
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')
    rows: [["37"]]
  - id: trap-without-tag
    question: "Tickets in May without the repeat tag"
    sql: |
      SELECT count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND NOT has(tags, 'repeat')
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
    rows: [["97"]]
  - id: trap-tag-share
    question: "What share of last quarter's tickets were tagged vip?"
    sql: |
      SELECT countIf(has(tags, 'vip')) / count()
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-02-01', 'America/New_York') AND created_at < toDateTime('2026-05-01', 'America/New_York')
    rows: [["0.19642857142857"]]
  - id: trap-best-reply
    question: "Who had the best response time in May?"
    sql: |
      SELECT agent, avg(first_reply_minutes)
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
        AND created_at >= toDateTime('2026-05-01', 'America/New_York') AND created_at < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY 2 LIMIT 1
    rows: [["Dagny", "34.939393939394"]]
  - id: trap-still-stock
    question: "Gift Box stock at the end of April"
    sql: |
      SELECT sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        WHERE product = 'Gift Box' AND changed_at < toDateTime('2026-05-01', 'America/New_York') GROUP BY product, warehouse
      )
    rows: [["235"]]
  - id: trap-stock-on-day
    question: "What was total stock on 15 March 2026?"
    sql: |
      SELECT sum(bags)
      FROM (
        SELECT product, warehouse, argMax(on_hand, changed_at) AS bags FROM subs.stock_levels
        WHERE changed_at < toDateTime('2026-03-16', 'America/New_York') GROUP BY product, warehouse
      )
    rows: [["4720"]]
  - id: trap-unfinished-week
    question: "tickets this week compared with last week"
    sql: |
      SELECT countIf(created_at >= toDateTime('2026-06-15', 'America/New_York') AND created_at < toDateTime('2026-06-18', 'America/New_York')),
        countIf(created_at >= toDateTime('2026-06-08', 'America/New_York') AND created_at < toDateTime('2026-06-10 10:30:00', 'America/New_York'))
      FROM subs.tickets FINAL
      WHERE NOT _fivetran_deleted
