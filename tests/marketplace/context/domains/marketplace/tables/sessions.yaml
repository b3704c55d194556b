table: market.sessions
description: One row per visit to the site or app by a signed-in member.
grain: [session_id]
time: started_at
columns:
  duration_seconds: The session's duration, or length, in seconds.
  page_views: Pages seen in the session.
record: {names: [session, visit], key: session_id, show: [session_id, started_at, channel, device, duration_seconds, page_views]}
joins:
  - {name: member, table: market.members, on: {member_id: member_id}}
dimensions:
  - {name: session_id, identifier: true}
  - {name: channel}
  - {name: device}
metrics:
  - {name: sessions, description: Visits., expr: count(), better: higher, synonyms: [visits, traffic]}
  - {name: page_views, description: Pages seen., expr: sum(page_views), synonyms: [pageviews]}
  - {name: average_session_duration, description: The mean length of a session., expr: avg(duration_seconds), unit: seconds, synonyms: [session duration, session length]}
  - {name: cart_sessions, description: Sessions in which something was added to the cart., expr: count(), filter: added_to_cart, synonyms: [add to carts]}
  - name: cart_conversion
    description: Of the members with a cart session, the share who placed an order within 3 days of one. The period, channel and device are the session's.
    formula: funnel_rate(cart_sessions, orders, 3 days by member = buyer)
    format: {style: percent}
    better: higher
    synonyms: [cart conversion rate, cart to order conversion, checkout funnel, purchase funnel]
