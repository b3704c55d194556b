table: subs.app_events
description: One row per event in the mobile app.
time: event_time
columns:
  event_date: The UTC date of event_time, and the start of the sorting key.
dimensions:
  - name: event_name
    synonyms: [event type]
    values: {screen_view: [screen view], search: [], add_to_cart: [add to cart], checkout: [], skip_delivery: [skip delivery]}
  - {name: screen, expr: "properties['screen']", description: Empty except on screen views.}
  - {name: search_term, expr: "properties['term']", description: Empty except on searches., synonyms: [keyword]}
  - {name: platform, expr: toString(device.os), synonyms: [OS, operating system], values: {ios: [iPhone], android: []}}
  - {name: language, expr: toString(device.language), values: {en: [English], de: [], fr: []}}
metrics:
  - {name: app_events, expr: count(), synonyms: [events]}
  - {name: active_users, description: Distinct users with any event., expr: uniqExact(user_id), better: higher, synonyms: [app users, DAU, MAU]}
  - {name: searches, expr: count(), filter: event_name = 'search'}
  - {name: screen_views, expr: count(), filter: event_name = 'screen_view'}
  - {name: checkouts, expr: count(), filter: event_name = 'checkout', better: higher}
