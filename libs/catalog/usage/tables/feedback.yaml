table: {store}.answer_feedback
description: One row per rating or correction of an answer of Plumbline's. It joins the answers on answer_id.
status: authoritative
grain: [feedback_id]
time: given_at
final: true
dimensions:
  - {name: rating, values: {up: [thumbs up], down: [thumbs down]}}
  - {name: asker, expr: user, synonyms: [user, caller]}
  - {name: domain}
metrics:
  - {name: answer_ratings, expr: count(), filter: "rating != ''"}
  - {name: answer_corrections, expr: countIf(is_correction)}
