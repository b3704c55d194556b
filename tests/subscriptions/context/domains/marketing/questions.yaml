written_by: a model, without sight of the question parser
as_of: "2026-06-17T14:30:00Z"
questions:
  - id: emails-sent
    question: "How many emails did we send last week?"
    sql: |
      SELECT sum(sent)
      FROM subs.email_daily
      WHERE day >= 20260608 AND day < 20260615
    rows: [["11817"]]
  - id: open-rate-by-campaign
    question: "Open rate by campaign in May"
    sql: |
      SELECT campaign, sum(opened) / sum(sent)
      FROM subs.email_daily
      WHERE day >= 20260501 AND day < 20260601
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["newsletter", "0.33434467424786"]
      - ["onboarding", "0.65549348230912"]
      - ["winback", "0.19088482074752"]
  - id: newsletter-ctr
    question: "newsletter CTR by month this year"
    sql: |
      SELECT toStartOfMonth(YYYYMMDDToDate(day)) AS period, sum(clicked) / sum(sent)
      FROM subs.email_daily
      WHERE campaign = 'newsletter'
        AND day >= 20260201 AND day < 20260618
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-02-01", "0.049742940970633"]
      - ["2026-03-01", "0.051708510831143"]
      - ["2026-04-01", "0.057108598029765"]
      - ["2026-05-01", "0.054658730342543"]
      - ["2026-06-01", "0.062962286549174"]
  - id: most-clicks
    question: "Which campaign got the most clicks in December?"
    sql: |
      SELECT campaign, sum(clicked)
      FROM subs.email_daily
      WHERE day >= 20251201 AND day < 20260101
      GROUP BY ALL ORDER BY 2 DESC LIMIT 1
    rows: [["holiday", "3177"]]
  - id: email-funnel
    question: "Sends, opens and clicks for the winback campaign, last 30 days"
    sql: |
      SELECT sum(sent), sum(opened), sum(clicked)
      FROM subs.email_daily
      WHERE campaign = 'winback'
        AND day >= 20260518 AND day < 20260617
    rows: [["10150", "2084", "299"]]
  - id: views-by-source
    question: "Page views by traffic source last month"
    sql: |
      SELECT source, sum(page_views)
      FROM subs.traffic_daily
      WHERE day >= '2026-05-01' AND day < '2026-06-01'
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["direct", "5058"]
      - ["google", "6694"]
      - ["instagram", "2894"]
  - id: daily-visitors
    question: "unique visitors per day last week"
    sql: |
      SELECT day, uniqExactMerge(visitors)
      FROM subs.traffic_daily
      WHERE day >= '2026-06-08' AND day < '2026-06-15'
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-06-08", "140"]
      - ["2026-06-09", "128"]
      - ["2026-06-10", "135"]
      - ["2026-06-11", "124"]
      - ["2026-06-12", "134"]
      - ["2026-06-13", "133"]
      - ["2026-06-14", "113"]
  - id: views-week-on-week
    question: "How did page views last week compare to the week before?"
    sql: |
      SELECT sumIf(page_views, day >= '2026-06-08' AND day < '2026-06-15'),
        sumIf(page_views, day >= '2026-06-01' AND day < '2026-06-08')
      FROM subs.traffic_daily
    rows: [["3186", "3391"]]
  - id: instagram-share
    question: "Instagram's share of page views in April"
    sql: |
      SELECT sumIf(page_views, source = 'instagram') / sum(page_views)
      FROM subs.traffic_daily
      WHERE day >= '2026-04-01' AND day < '2026-05-01'
    rows: [["0.18650270824184"]]
  - id: busiest-days
    question: "Top 3 days by page views in March"
    ordered: true
    sql: |
      SELECT day, sum(page_views)
      FROM subs.traffic_daily
      WHERE day >= '2026-03-01' AND day < '2026-04-01'
      GROUP BY ALL ORDER BY 2 DESC LIMIT 3
    rows:
      - ["2026-03-08", "536"]
      - ["2026-03-06", "526"]
      - ["2026-03-27", "509"]
  - id: load-time
    question: "average page load time since May 1st"
    sql: |
      SELECT avgMerge(load_ms)
      FROM subs.traffic_daily
      WHERE day >= '2026-05-01' AND day < '2026-06-18'
    rows: [["1104.5649340068"]]
  - id: users-by-platform
    question: "Active users on iOS vs Android last month"
    sql: |
      SELECT toString(device.os), uniqExact(user_id)
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-05-01', 'America/New_York') AND event_time < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["android", "110"]
      - ["ios", "204"]
  - id: top-searches
    question: "What were the top 2 search terms in the app in May?"
    ordered: true
    sql: |
      SELECT properties['term'], count()
      FROM subs.app_events
      WHERE event_name = 'search'
        AND event_time >= toDateTime('2026-05-01', 'America/New_York') AND event_time < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY 2 DESC LIMIT 2
    rows:
      - ["arabica", "110"]
      - ["grinder", "87"]
  - id: checkouts-this-week
    question: "checkouts so far this week"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_name = 'checkout'
        AND event_time >= toDateTime('2026-06-15', 'America/New_York') AND event_time < toDateTime('2026-06-18', 'America/New_York')
    rows: [["9"]]
  - id: basket-views
    question: "How many views did the basket screen get in April?"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_name = 'screen_view' AND properties['screen'] = 'basket'
        AND event_time >= toDateTime('2026-04-01', 'America/New_York') AND event_time < toDateTime('2026-05-01', 'America/New_York')
    rows: [["68"]]
  - id: events-24-hours
    question: "App events in the last 24 hours"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-06-16 14:30:00', 'UTC') AND event_time < toDateTime('2026-06-17 14:30:00', 'UTC')
    rows: [["49"]]
  - id: then-android
    after: ["How many searches were there in May?"]
    question: "only on Android"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_name = 'search' AND toString(device.os) = 'android'
        AND event_time >= toDateTime('2026-05-01', 'America/New_York') AND event_time < toDateTime('2026-06-01', 'America/New_York')
    rows: [["84"]]
  - id: then-previous
    after: ["Visitors from Google last month"]
    question: "and the month before that?"
    sql: |
      SELECT uniqExactMerge(visitors)
      FROM subs.traffic_daily
      WHERE source = 'google'
        AND day >= '2026-04-01' AND day < '2026-05-01'
    rows: [["1494"]]
  - id: weekly-users
    question: "weekly active users for the past 4 weeks"
    sql: |
      SELECT toMonday(event_time, 'America/New_York') AS period, uniqExact(user_id)
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-05-18', 'America/New_York') AND event_time < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-05-18", "178"]
      - ["2026-05-25", "194"]
      - ["2026-06-01", "174"]
      - ["2026-06-08", "180"]
  - id: views-calendar-year
    question: "Page views for calendar year 2025"
    sql: |
      SELECT sum(page_views)
      FROM subs.traffic_daily
      WHERE day >= '2025-01-01' AND day < '2026-01-01'
    rows: [["92983"]]
  - id: engagement
    question: "What was the engagement rate last month?"
    expect: question_back
  - id: ad-spend
    question: "How much did we spend on Instagram ads in May?"
    expect: decline
  - id: then-top
    after: ["App events by event type last week"]
    question: "which one had the most?"
    sql: |
      SELECT event_name, count()
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-06-08', 'America/New_York') AND event_time < toDateTime('2026-06-15', 'America/New_York')
      GROUP BY ALL ORDER BY 2 DESC LIMIT 1
    rows: [["screen_view", "138"]]
  - id: opens-range
    question: "Emails opened from Nov 24 to Dec 1, 2025"
    sql: |
      SELECT sum(opened)
      FROM subs.email_daily
      WHERE day >= 20251124 AND day < 20251202
    rows: [["10585"]]
  - id: trap-integer-day
    question: "Emails sent in the 7 days up to and including June 3"
    sql: |
      SELECT sum(sent)
      FROM subs.email_daily
      WHERE day >= 20260528 AND day < 20260604
    rows: [["12724"]]
  - id: trap-silent-campaign
    question: "Which campaign sent the fewest emails in April?"
    sql: |
      SELECT campaign, sumIf(sent, day >= 20260401 AND day < 20260501)
      FROM subs.email_daily
      GROUP BY ALL ORDER BY 2 LIMIT 1
    rows: [["holiday", "0"]]
  - id: trap-summed-distinct
    question: "Total visitors last quarter across all sources"
    sql: |
      SELECT uniqExactMerge(visitors)
      FROM subs.traffic_daily
      WHERE day >= '2026-02-01' AND day < '2026-05-01'
    rows: [["5038"]]
  - id: trap-denver-days
    question: "App events by day for the last 3 days"
    timezone: America/Denver
    sql: |
      SELECT toDate(event_time, 'America/Denver') AS period, count()
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-06-14', 'America/Denver') AND event_time < toDateTime('2026-06-17', 'America/Denver')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-06-14", "60"]
      - ["2026-06-15", "46"]
      - ["2026-06-16", "44"]
  - id: trap-dau
    question: "DAU for the last 7 days"
    sql: |
      SELECT toDate(event_time, 'America/New_York') AS period, uniqExact(user_id)
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-06-10', 'America/New_York') AND event_time < toDateTime('2026-06-17', 'America/New_York')
      GROUP BY ALL ORDER BY ALL
    rows:
      - ["2026-06-10", "34"]
      - ["2026-06-11", "38"]
      - ["2026-06-12", "37"]
      - ["2026-06-13", "44"]
      - ["2026-06-14", "49"]
      - ["2026-06-15", "41"]
      - ["2026-06-16", "42"]
  - id: trap-empty-key
    question: "Which screen had the most events last month?"
    sql: |
      SELECT properties['screen'], count()
      FROM subs.app_events
      WHERE properties['screen'] != ''
        AND event_time >= toDateTime('2026-05-01', 'America/New_York') AND event_time < toDateTime('2026-06-01', 'America/New_York')
      GROUP BY ALL ORDER BY 2 DESC LIMIT 1
    rows: [["home", "232"]]
  - id: trap-clock-change
    question: "How many app events in the last 12 hours?"
    as_of: "2026-03-08T14:00:00Z"
    sql: |
      SELECT count()
      FROM subs.app_events
      WHERE event_time >= toDateTime('2026-03-08 02:00:00', 'UTC') AND event_time < toDateTime('2026-03-08 14:00:00', 'UTC')
    rows: [["17"]]
  - id: trap-partial-month
    question: "Which month this year had the fewest page views?"
    sql: |
      SELECT toStartOfMonth(day) AS period, sum(page_views)
      FROM subs.traffic_daily
      WHERE day >= '2026-02-01' AND day < '2026-06-01'
      GROUP BY ALL ORDER BY 2 LIMIT 1
    rows: [["2026-02-01", "12706"]]
