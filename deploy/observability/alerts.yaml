# Plumbline's SLOs, as Prometheus rules. docs/reference/slos.md states them, and has the runbook.
# `namespace` tells installations apart, where the scrape adds that label.
groups:
  - name: plumbline-slos
    rules:
      # The share of events that must be good.
      - {record: "plumbline:slo_objective", expr: vector(0.99), labels: {slo: answers}}
      - {record: "plumbline:slo_objective", expr: vector(0.999), labels: {slo: gateway}}
      - {record: "plumbline:slo_objective", expr: vector(0.999), labels: {slo: router}}
      - {record: "plumbline:slo_objective", expr: vector(0.99), labels: {slo: specialist}}
      - {record: "plumbline:slo_objective", expr: vector(0.995), labels: {slo: sql-executor}}
      - {record: "plumbline:slo_objective", expr: vector(0.995), labels: {slo: critic}}
      - {record: "plumbline:slo_objective", expr: vector(0.99), labels: {slo: slack}}
      - {record: "plumbline:slo_objective", expr: vector(0.99), labels: {slo: feedback-ingestor}}
      - {record: "plumbline:slo_objective", expr: vector(0.99), labels: {slo: drift-detector}}
      - {record: "plumbline:slo_objective", expr: vector(0.95), labels: {slo: surgeon}}

      - record: plumbline:slo_events:rate5m
        expr: |
          sum by (namespace, slo, domain) (
            label_replace(rate(plumbline_operation_seconds_count[5m]), "slo", "$1", "role", "(.+)")
            or label_replace(rate(plumbline_answer_seconds_count[5m]), "slo", "answers", "", "")
          )

      # An event is good if it is no error, and ends within `le` seconds. A refusal is good.
      - record: plumbline:slo_bad:rate5m
        expr: |
          plumbline:slo_events:rate5m - sum by (namespace, slo, domain) (
            label_replace(
              rate(plumbline_operation_seconds_bucket{outcome!="error", le="+Inf", role="gateway"}[5m])
              or rate(plumbline_operation_seconds_bucket{outcome!="error", le="30.0", role=~"router|sql-executor"}[5m])
              or rate(plumbline_operation_seconds_bucket{outcome!="error", le="60.0", role=~"critic|feedback-ingestor|drift-detector"}[5m])
              or rate(plumbline_operation_seconds_bucket{outcome!="error", le="120.0", role="specialist"}[5m])
              or rate(plumbline_operation_seconds_bucket{outcome!="error", le="300.0", role="slack"}[5m])
              or rate(plumbline_operation_seconds_bucket{outcome!="error", le="1800.0", role="surgeon"}[5m]),
              "slo", "$1", "role", "(.+)"
            )
            or label_replace(rate(plumbline_answer_seconds_bucket{outcome!="error", le="120.0"}[5m]), "slo", "answers", "", "")
          )

      # At a burn of 1, the error budget lasts exactly its 30 days.
      - record: plumbline:slo_burn
        labels: {window: 5m}
        expr: |
          plumbline:slo_bad:rate5m / (plumbline:slo_events:rate5m > 0)
          / on (slo) group_left () (1 - plumbline:slo_objective)
      - record: plumbline:slo_burn
        labels: {window: 30m}
        expr: |
          sum_over_time(plumbline:slo_bad:rate5m[30m]) / (sum_over_time(plumbline:slo_events:rate5m[30m]) > 0)
          / on (slo) group_left () (1 - plumbline:slo_objective)
      - record: plumbline:slo_burn
        labels: {window: 1h}
        expr: |
          sum_over_time(plumbline:slo_bad:rate5m[1h]) / (sum_over_time(plumbline:slo_events:rate5m[1h]) > 0)
          / on (slo) group_left () (1 - plumbline:slo_objective)
      - record: plumbline:slo_burn
        labels: {window: 2h}
        expr: |
          sum_over_time(plumbline:slo_bad:rate5m[2h]) / (sum_over_time(plumbline:slo_events:rate5m[2h]) > 0)
          / on (slo) group_left () (1 - plumbline:slo_objective)
      - record: plumbline:slo_burn
        labels: {window: 6h}
        expr: |
          sum_over_time(plumbline:slo_bad:rate5m[6h]) / (sum_over_time(plumbline:slo_events:rate5m[6h]) > 0)
          / on (slo) group_left () (1 - plumbline:slo_objective)
      - record: plumbline:slo_burn
        labels: {window: 1d}
        expr: |
          sum_over_time(plumbline:slo_bad:rate5m[1d]) / (sum_over_time(plumbline:slo_events:rate5m[1d]) > 0)
          / on (slo) group_left () (1 - plumbline:slo_objective)
      - record: plumbline:slo_burn
        labels: {window: 3d}
        expr: |
          sum_over_time(plumbline:slo_bad:rate5m[3d]) / (sum_over_time(plumbline:slo_events:rate5m[3d]) > 0)
          / on (slo) group_left () (1 - plumbline:slo_objective)

  - name: plumbline-alerts
    rules:
      # The long window shows that it matters, and the short one that it goes on. It takes five bad
      # events too, since on a quiet day one failed question is a large share.
      - alert: PlumblineBudgetBurningFast
        expr: |
          max without (window) (
            plumbline:slo_burn{window="1h"} > 14.4
            and ignoring (window) plumbline:slo_burn{window="5m"} > 14.4
            and ignoring (window) sum_over_time(plumbline:slo_bad:rate5m[1h:1m]) * 60 > 4.5
            or
            plumbline:slo_burn{window="6h"} > 6
            and ignoring (window) plumbline:slo_burn{window="30m"} > 6
            and ignoring (window) sum_over_time(plumbline:slo_bad:rate5m[6h:1m]) * 60 > 4.5
          )
        for: 2m
        labels:
          severity: '{{ if match "^(surgeon|drift-detector|feedback-ingestor)" $labels.slo }}ticket{{ else }}page{{ end }}'
        annotations:
          summary: The {{ $labels.slo }} SLO{{ with $labels.domain }} ({{ . }}){{ end }} is burning its error budget fast.
          runbook_url: docs/reference/slos.md#budget-burning

      - alert: PlumblineBudgetBurningSlowly
        expr: |
          max without (window) (
            plumbline:slo_burn{window="1d"} > 3
            and ignoring (window) plumbline:slo_burn{window="2h"} > 3
            and ignoring (window) sum_over_time(plumbline:slo_bad:rate5m[1d:1m]) * 60 > 4.5
            or
            plumbline:slo_burn{window="3d"} > 1
            and ignoring (window) plumbline:slo_burn{window="6h"} > 1
            and ignoring (window) sum_over_time(plumbline:slo_bad:rate5m[3d:1m]) * 60 > 4.5
          )
        for: 1h
        labels:
          severity: ticket
        annotations:
          summary: The {{ $labels.slo }} SLO{{ with $labels.domain }} ({{ . }}){{ end }} will be missed at this rate.
          runbook_url: docs/reference/slos.md#budget-burning

      # A service that is down counts no errors. A specialist may have gone with its domain, so a
      # missing one is left to its queue's alert.
      - alert: PlumblineRoleDown
        expr: |
          max by (namespace, role, domain) (plumbline_ready) == 0
          or (
            0 * max by (namespace, role) (max_over_time(plumbline_ready{role!="specialist"}[1d]))
            unless on (namespace, role) plumbline_ready
          )
        for: 5m
        labels:
          severity: '{{ if match "^(surgeon|drift-detector|feedback-ingestor)" $labels.role }}ticket{{ else }}page{{ end }}'
        annotations:
          summary: No replica of the {{ $labels.role }}{{ with $labels.domain }} ({{ . }}){{ end }} is ready.
          runbook_url: docs/reference/slos.md#role-down

      - alert: PlumblineNotScraped
        expr: absent(plumbline_ready)
        for: 10m
        labels:
          severity: page
        annotations:
          summary: No Plumbline service is being scraped.
          runbook_url: docs/reference/slos.md#role-down

      - alert: PlumblineQueueStalled
        expr: max by (namespace, queue) (plumbline_queue_lag_seconds) > 60
        for: 2m
        labels:
          severity: '{{ if match "^(surgeon|drift-detector|feedback-ingestor)" $labels.queue }}ticket{{ else }}page{{ end }}'
        annotations:
          summary: Work has waited over a minute in {{ $labels.queue }}.
          runbook_url: docs/reference/slos.md#queue-stalled

      - alert: PlumblineDeadLetters
        expr: sum by (namespace, role, domain) (increase(plumbline_dead_letters_total[30m])) > 0
        labels:
          severity: ticket
        annotations:
          summary: The {{ $labels.role }}{{ with $labels.domain }} ({{ . }}){{ end }} gave up on an entry.
          runbook_url: docs/reference/slos.md#dead-letters

      # The router, the critic and a fallback model all hide this from the SLOs.
      - alert: PlumblineModelFailing
        expr: |
          sum by (namespace, model) (increase(plumbline_model_call_seconds_count{outcome="error"}[30m])) > 4.5
          > 0.1 * sum by (namespace, model) (increase(plumbline_model_call_seconds_count[30m]))
        for: 5m
        labels:
          severity: ticket
        annotations:
          summary: Over a tenth of the calls to {{ $labels.model }} fail.
          runbook_url: docs/reference/slos.md#model-failing

      - alert: PlumblineChoreFailing
        expr: min by (namespace, role, chore) (plumbline_chore_ok) == 0
        for: 15m
        labels:
          severity: ticket
        annotations:
          summary: The chore {{ $labels.chore }} keeps failing.
          runbook_url: docs/reference/slos.md#chore-failing

      # The share of the caller who holds most is the store `largest_caller`.
      - alert: PlumblineStoreFilling
        expr: max by (namespace, store) (plumbline_store_bytes / plumbline_store_limit_bytes) > 0.7
        for: 10m
        labels:
          severity: ticket
        annotations:
          summary: The store {{ $labels.store }} is over 70% full.
          runbook_url: docs/reference/slos.md#store-filling
