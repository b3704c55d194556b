table: {store}.answer_terms
description: One row per term at which Plumbline declined a question, or asked back.
status: authoritative
grain: [answer_id, term]
time: asked_at
final: true
dimensions:
  - {name: term}
  - {name: domain}
metrics:
  - name: confused_questions
    description: Questions that stopped at a term.
    expr: uniqExact(answer_id)
  - {name: times_confusing, expr: count(), per: [term], synonyms: [which terms confuse, confusing terms]}
