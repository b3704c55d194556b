table: {store}.answer_sources
description: One row per table, document or code file that an answer of Plumbline's cited.
status: authoritative
grain: [answer_id, source]
time: asked_at
final: true
dimensions:
  - {name: source}
  - {name: domain}
metrics:
  - {name: answer_citations, description: An answer counts once for each of its sources., expr: count()}
  - {name: times_cited, expr: count(), per: [source], synonyms: [which sources are used, sources used, most used sources]}
