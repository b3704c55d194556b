# promtool test rules deploy/observability/alerts.test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m
group_eval_order: [plumbline-slos, plumbline-alerts]

tests:
  - name: a failing specialist pages for its own domain, until it recovers
    interval: 1m
    input_series:
      - {series: 'plumbline_operation_seconds_count{role="specialist", domain="sales", outcome="ok"}', values: 0+10x120}
      - {series: 'plumbline_operation_seconds_bucket{role="specialist", domain="sales", outcome="ok", le="120.0"}', values: 0+10x120}
      - {series: 'plumbline_operation_seconds_count{role="specialist", domain="sales", outcome="error"}', values: 0+5x30 150+0x90}
      - {series: 'plumbline_operation_seconds_bucket{role="specialist", domain="sales", outcome="error", le="120.0"}', values: 0+5x30 150+0x90}
      - {series: 'plumbline_operation_seconds_count{role="specialist", domain="people", outcome="ok"}', values: 0+10x120}
      - {series: 'plumbline_operation_seconds_bucket{role="specialist", domain="people", outcome="ok", le="120.0"}', values: 0+10x120}
    alert_rule_test:
      - alertname: PlumblineBudgetBurningFast
        eval_time: 20m
        exp_alerts:
          - exp_labels: {slo: specialist, domain: sales, severity: page}
            exp_annotations: {summary: "The specialist SLO (sales) is burning its error budget fast.", runbook_url: "docs/reference/slos.md#budget-burning"}
      - {alertname: PlumblineBudgetBurningFast, eval_time: 70m, exp_alerts: []}

  - name: work that is too slow burns each role's budget, and background roles only open a ticket
    interval: 1m
    input_series:
      - {series: 'plumbline_operation_seconds_count{role="router", outcome="ok"}', values: 0+10x30 300+10x60}
      - {series: 'plumbline_operation_seconds_bucket{role="router", outcome="ok", le="30.0"}', values: 0+10x30 300+1x60}
      - {series: 'plumbline_operation_seconds_count{role="sql-executor", outcome="ok"}', values: 0+10x30 300+10x60}
      - {series: 'plumbline_operation_seconds_bucket{role="sql-executor", outcome="ok", le="30.0"}', values: 0+10x30 300+1x60}
      - {series: 'plumbline_operation_seconds_count{role="critic", outcome="ok"}', values: 0+10x30 300+10x60}
      - {series: 'plumbline_operation_seconds_bucket{role="critic", outcome="ok", le="60.0"}', values: 0+10x30 300+1x60}
      - {series: 'plumbline_operation_seconds_count{role="slack", outcome="ok"}', values: 0+10x30 300+10x60}
      - {series: 'plumbline_operation_seconds_bucket{role="slack", outcome="ok", le="300.0"}', values: 0+10x30 300+1x60}
      - {series: 'plumbline_operation_seconds_count{role="feedback-ingestor", outcome="ok"}', values: 0+10x30 300+10x60}
      - {series: 'plumbline_operation_seconds_bucket{role="feedback-ingestor", outcome="ok", le="60.0"}', values: 0+10x30 300+1x60}
      - {series: 'plumbline_operation_seconds_count{role="drift-detector", outcome="ok"}', values: 0+10x30 300+10x60}
      - {series: 'plumbline_operation_seconds_bucket{role="drift-detector", outcome="ok", le="60.0"}', values: 0+10x30 300+1x60}
      - {series: 'plumbline_operation_seconds_count{role="surgeon", outcome="ok"}', values: 0+10x30 300+10x60}
      - {series: 'plumbline_operation_seconds_bucket{role="surgeon", outcome="ok", le="1800.0"}', values: 0+10x30 300+1x60}
    alert_rule_test:
      - {alertname: PlumblineBudgetBurningFast, eval_time: 30m, exp_alerts: []}
      - alertname: PlumblineBudgetBurningFast
        eval_time: 90m
        exp_alerts:
          - exp_labels: {slo: router, severity: page}
            exp_annotations: {summary: "The router SLO is burning its error budget fast.", runbook_url: "docs/reference/slos.md#budget-burning"}
          - exp_labels: {slo: sql-executor, severity: page}
            exp_annotations: {summary: "The sql-executor SLO is burning its error budget fast.", runbook_url: "docs/reference/slos.md#budget-burning"}
          - exp_labels: {slo: critic, severity: page}
            exp_annotations: {summary: "The critic SLO is burning its error budget fast.", runbook_url: "docs/reference/slos.md#budget-burning"}
          - exp_labels: {slo: slack, severity: page}
            exp_annotations: {summary: "The slack SLO is burning its error budget fast.", runbook_url: "docs/reference/slos.md#budget-burning"}
          - exp_labels: {slo: feedback-ingestor, severity: ticket}
            exp_annotations: {summary: "The feedback-ingestor SLO is burning its error budget fast.", runbook_url: "docs/reference/slos.md#budget-burning"}
          - exp_labels: {slo: drift-detector, severity: ticket}
            exp_annotations: {summary: "The drift-detector SLO is burning its error budget fast.", runbook_url: "docs/reference/slos.md#budget-burning"}
          - exp_labels: {slo: surgeon, severity: ticket}
            exp_annotations: {summary: "The surgeon SLO is burning its error budget fast.", runbook_url: "docs/reference/slos.md#budget-burning"}

  - name: the gateway's errors page
    interval: 1m
    input_series:
      - {series: 'plumbline_operation_seconds_count{role="gateway", outcome="ok"}', values: 0+100x30}
      - {series: 'plumbline_operation_seconds_bucket{role="gateway", outcome="ok", le="+Inf"}', values: 0+100x30}
      - {series: 'plumbline_operation_seconds_count{role="gateway", outcome="error"}', values: 0+2x30}
      - {series: 'plumbline_operation_seconds_bucket{role="gateway", outcome="error", le="+Inf"}', values: 0+2x30}
    alert_rule_test:
      - alertname: PlumblineBudgetBurningFast
        eval_time: 20m
        exp_alerts:
          - exp_labels: {slo: gateway, severity: page}
            exp_annotations: {summary: "The gateway SLO is burning its error budget fast.", runbook_url: "docs/reference/slos.md#budget-burning"}

  - name: failed answers page
    interval: 1m
    input_series:
      - {series: 'plumbline_answer_seconds_count{role="critic", outcome="ok"}', values: 0+4x30}
      - {series: 'plumbline_answer_seconds_bucket{role="critic", outcome="ok", le="120.0"}', values: 0+4x30}
      - {series: 'plumbline_answer_seconds_count{role="critic", outcome="error"}', values: 0+1x30}
      - {series: 'plumbline_answer_seconds_bucket{role="critic", outcome="error", le="120.0"}', values: 0+1x30}
    alert_rule_test:
      - alertname: PlumblineBudgetBurningFast
        eval_time: 20m
        exp_alerts:
          - exp_labels: {slo: answers, severity: page}
            exp_annotations: {summary: "The answers SLO is burning its error budget fast.", runbook_url: "docs/reference/slos.md#budget-burning"}

  - name: declines and refusals are no errors
    interval: 1m
    input_series:
      - {series: 'plumbline_answer_seconds_count{role="critic", outcome="refused"}', values: 0+50x90}
      - {series: 'plumbline_answer_seconds_bucket{role="critic", outcome="refused", le="120.0"}', values: 0+50x90}
      - {series: 'plumbline_operation_seconds_count{role="gateway", outcome="refused"}', values: 0+50x90}
      - {series: 'plumbline_operation_seconds_bucket{role="gateway", outcome="refused", le="+Inf"}', values: 0+50x90}
    alert_rule_test:
      - {alertname: PlumblineBudgetBurningFast, eval_time: 90m, exp_alerts: []}
      - {alertname: PlumblineBudgetBurningSlowly, eval_time: 90m, exp_alerts: []}

  - name: two failures on a quiet day wake nobody
    interval: 1m
    input_series:
      - {series: 'plumbline_answer_seconds_count{role="critic", outcome="ok"}', values: 0+0x90}
      - {series: 'plumbline_answer_seconds_bucket{role="critic", outcome="ok", le="120.0"}', values: 0+0x90}
      - {series: 'plumbline_answer_seconds_count{role="critic", outcome="error"}', values: 0+0x10 1 2+0x80}
      - {series: 'plumbline_answer_seconds_bucket{role="critic", outcome="error", le="120.0"}', values: 0+0x10 1 2+0x80}
    alert_rule_test:
      - {alertname: PlumblineBudgetBurningFast, eval_time: 15m, exp_alerts: []}
      - {alertname: PlumblineBudgetBurningSlowly, eval_time: 90m, exp_alerts: []}

  - name: a short spike after a good hour wakes nobody
    interval: 1m
    input_series:
      - {series: 'plumbline_operation_seconds_count{role="gateway", outcome="ok"}', values: 0+1000x90}
      - {series: 'plumbline_operation_seconds_bucket{role="gateway", outcome="ok", le="+Inf"}', values: 0+1000x90}
      - {series: 'plumbline_operation_seconds_count{role="gateway", outcome="error"}', values: 0+0x70 200+0x20}
      - {series: 'plumbline_operation_seconds_bucket{role="gateway", outcome="error", le="+Inf"}', values: 0+0x70 200+0x20}
    alert_rule_test:
      - {alertname: PlumblineBudgetBurningFast, eval_time: 75m, exp_alerts: []}

  - name: a steady leak opens a ticket, and one within the budget doesn't
    interval: 1m
    input_series:
      - {series: 'plumbline_operation_seconds_count{role="specialist", domain="sales", outcome="ok"}', values: 0+98x180}
      - {series: 'plumbline_operation_seconds_bucket{role="specialist", domain="sales", outcome="ok", le="120.0"}', values: 0+98x180}
      - {series: 'plumbline_operation_seconds_count{role="specialist", domain="sales", outcome="error"}', values: 0+2x180}
      - {series: 'plumbline_operation_seconds_count{role="specialist", domain="people", outcome="ok"}', values: 0+199x180}
      - {series: 'plumbline_operation_seconds_bucket{role="specialist", domain="people", outcome="ok", le="120.0"}', values: 0+199x180}
      - {series: 'plumbline_operation_seconds_count{role="specialist", domain="people", outcome="error"}', values: 0+1x180}
    alert_rule_test:
      - {alertname: PlumblineBudgetBurningFast, eval_time: 3h, exp_alerts: []}
      - alertname: PlumblineBudgetBurningSlowly
        eval_time: 3h
        exp_alerts:
          - exp_labels: {slo: specialist, domain: sales, severity: ticket}
            exp_annotations: {summary: "The specialist SLO (sales) will be missed at this rate.", runbook_url: "docs/reference/slos.md#budget-burning"}

  - name: a role is down when no replica is ready, or none is left
    interval: 1m
    input_series:
      - {series: 'plumbline_ready{role="router", instance="a"}', values: 0+0x30}
      - {series: 'plumbline_ready{role="router", instance="b"}', values: 1+0x30}
      - {series: 'plumbline_ready{role="critic"}', values: 1+0x10 stale}
      - {series: 'plumbline_ready{role="surgeon"}', values: 1+0x10 0+0x20}
      - {series: 'plumbline_ready{role="specialist", domain="sales"}', values: 1+0x10 0+0x20}
      - {series: 'plumbline_ready{role="specialist", domain="removed"}', values: 1+0x10 stale}
    alert_rule_test:
      - {alertname: PlumblineRoleDown, eval_time: 13m, exp_alerts: []}
      - alertname: PlumblineRoleDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {role: critic, severity: page}
            exp_annotations: {summary: "No replica of the critic is ready.", runbook_url: "docs/reference/slos.md#role-down"}
          - exp_labels: {role: surgeon, severity: ticket}
            exp_annotations: {summary: "No replica of the surgeon is ready.", runbook_url: "docs/reference/slos.md#role-down"}
          - exp_labels: {role: specialist, domain: sales, severity: page}
            exp_annotations: {summary: "No replica of the specialist (sales) is ready.", runbook_url: "docs/reference/slos.md#role-down"}
      - {alertname: PlumblineNotScraped, eval_time: 20m, exp_alerts: []}

  - name: silence pages
    interval: 1m
    input_series:
      - {series: 'plumbline_ready{role="gateway"}', values: 1+0x5 stale}
    alert_rule_test:
      - alertname: PlumblineNotScraped
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: "No Plumbline service is being scraped.", runbook_url: "docs/reference/slos.md#role-down"}

  - name: a queue stalls by the age of its work, whatever it holds
    interval: 1m
    input_series:
      - {series: 'plumbline_queue_lag_seconds{queue="specialist-sales-task", instance="a"}', values: 0+60x10}
      - {series: 'plumbline_queue_lag_seconds{queue="specialist-sales-task", instance="b"}', values: 0+60x10}
      - {series: 'plumbline_queue_lag_seconds{queue="router-accepted"}', values: 0 90 0+0x8}
      - {series: 'plumbline_queue_lag_seconds{queue="critic-accepted"}', values: 0+0x10}
      - {series: 'plumbline_queue_entries{queue="critic-accepted", state="held"}', values: 5000+0x10}
    alert_rule_test:
      - {alertname: PlumblineQueueStalled, eval_time: 2m, exp_alerts: []}
      - alertname: PlumblineQueueStalled
        eval_time: 5m
        exp_alerts:
          - exp_labels: {queue: specialist-sales-task, severity: page}
            exp_annotations: {summary: "Work has waited over a minute in specialist-sales-task.", runbook_url: "docs/reference/slos.md#queue-stalled"}

  - name: the first dead letter opens a ticket
    interval: 1m
    input_series:
      - {series: 'plumbline_dead_letters_total{role="router"}', values: 0+0x10 1+0x60}
    alert_rule_test:
      - {alertname: PlumblineDeadLetters, eval_time: 10m, exp_alerts: []}
      - alertname: PlumblineDeadLetters
        eval_time: 12m
        exp_alerts:
          - exp_labels: {role: router, severity: ticket}
            exp_annotations: {summary: "The router gave up on an entry.", runbook_url: "docs/reference/slos.md#dead-letters"}
      - {alertname: PlumblineDeadLetters, eval_time: 60m, exp_alerts: []}

  - name: a model that often fails opens a ticket
    interval: 1m
    input_series:
      - {series: 'plumbline_model_call_seconds_count{model="small", outcome="ok"}', values: 0+4x30}
      - {series: 'plumbline_model_call_seconds_count{model="small", outcome="error"}', values: 0+1x30}
      - {series: 'plumbline_model_call_seconds_count{model="large", outcome="ok"}', values: 0+50x30}
      - {series: 'plumbline_model_call_seconds_count{model="large", outcome="error"}', values: 0+1x30}
    alert_rule_test:
      - {alertname: PlumblineModelFailing, eval_time: 3m, exp_alerts: []}
      - alertname: PlumblineModelFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {model: small, severity: ticket}
            exp_annotations: {summary: "Over a tenth of the calls to small fail.", runbook_url: "docs/reference/slos.md#model-failing"}

  - name: a chore that stays broken opens a ticket
    interval: 1m
    input_series:
      - {series: 'plumbline_chore_ok{role="slack", chore="slack_socket"}', values: 0+0x30}
      - {series: 'plumbline_chore_ok{role="drift-detector", chore="scan"}', values: 0+0x10 1+0x20}
    alert_rule_test:
      - {alertname: PlumblineChoreFailing, eval_time: 10m, exp_alerts: []}
      - alertname: PlumblineChoreFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {role: slack, chore: slack_socket, severity: ticket}
            exp_annotations: {summary: "The chore slack_socket keeps failing.", runbook_url: "docs/reference/slos.md#chore-failing"}

  - name: a store that is filling opens a ticket long before it is full
    interval: 1m
    input_series:
      - {series: 'plumbline_store_bytes{role="gateway", store="ANSWERS"}', values: 60+1x30}
      - {series: 'plumbline_store_limit_bytes{role="gateway", store="ANSWERS"}', values: 100+0x30}
      - {series: 'plumbline_store_bytes{role="gateway", store="RECORDS"}', values: 10+0x30}
      - {series: 'plumbline_store_limit_bytes{role="gateway", store="RECORDS"}', values: 100+0x30}
    alert_rule_test:
      - {alertname: PlumblineStoreFilling, eval_time: 10m, exp_alerts: []}
      - alertname: PlumblineStoreFilling
        eval_time: 25m
        exp_alerts:
          - exp_labels: {store: ANSWERS, severity: ticket}
            exp_annotations: {summary: "The store ANSWERS is over 70% full.", runbook_url: "docs/reference/slos.md#store-filling"}
