# Each name says that it is about questions or answers, so that none can be taken for a business's own.
table: {store}.answers
description: One row per question that was put to Plumbline, without evaluation traffic.
status: authoritative
grain: [answer_id]
time: asked_at
final: true
columns:
  sql: The exact statements that ran.
  cost: US dollars. NULL when a model that was called has no price.
  rounds: Calls to the specialist's model. 0 when none was needed.
dimensions:
  - {name: question, synonyms: [question text, wording]}
  - {name: asker, expr: user, synonyms: [user, caller]}
  - {name: channel}
  - {name: domain}
  - name: verdict
    values: {governed: [], traced: [], unverified: [], needs_input: [asked back], declined: [], failed: []}
  - {name: error, synonyms: [error code]}
  - {name: rounds, synonyms: [round count]}
  - {name: context_commit, identifier: true}
metrics:
  - name: questions_asked
    description: Questions put to Plumbline, however they ended.
    expr: count()
    synonyms: [Plumbline questions, Plumbline answers, Plumbline usage]
  - name: times_asked
    expr: count()
    per: [question]
    synonyms: [people ask, people asking, people asked, most asked questions]
  - name: times_declined
    expr: count()
    filter: verdict = 'declined'
    per: [question]
    synonyms: [what gets declined, what got declined, most declined questions]
  - name: times_asked_of_a_model
    description: A question that often needs a model is worth confirming.
    expr: count()
    filter: rounds > 0 AND verdict IN ('governed', 'traced')
    per: [question]
    synonyms: [questions worth confirming, which questions are worth confirming]
  - {name: spread_of_rounds, label: Questions, expr: count(), per: [rounds], synonyms: [distribution of rounds]}
  - {name: question_askers, expr: uniqExact(user), synonyms: [askers, Plumbline users]}
  - {name: declined_questions, expr: "countIf(verdict = 'declined')", synonyms: [questions declined]}
  - {name: answers_given, expr: "countIf(verdict IN ('governed', 'traced', 'unverified'))"}
  - name: answers_with_a_source
    expr: countIf(verdict IN ('governed', 'traced', 'unverified') AND notEmpty(sources))
  - name: share_of_answers_with_a_source
    description: Of the answers given. Declines, failures and questions back don't count.
    ratio: {numerator: answers_with_a_source, denominator: answers_given}
    format: {style: percent, decimals: 1}
    synonyms: [sourced answer rate, share of answers have a source]
  - name: answers_with_no_model
    expr: countIf(verdict IN ('governed', 'traced') AND rounds = 0)
  - name: share_answered_with_no_model
    description: Of the answers given. Declines, failures and questions back don't count.
    ratio: {numerator: answers_with_no_model, denominator: answers_given}
    format: {style: percent, decimals: 1}
    synonyms: [share of answers with no model, share answered without a model]
  - {name: model_tokens, expr: sum(prompt_tokens + completion_tokens), synonyms: [LLM tokens]}
  - name: model_cost
    description: Leaves out answers that called a model with no price.
    expr: sum(cost)
    unit: USD
    format: {decimals: 4}
    synonyms: [LLM cost]
  - {name: average_model_rounds, expr: avg(rounds)}
  - {name: median_answer_latency, expr: quantileExact(0.5)(latency_ms), unit: ms}
  - {name: p95_answer_latency, expr: quantileExact(0.95)(latency_ms), unit: ms}
