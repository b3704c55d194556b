# Every role in a container of its own, on one NATS server and your own ClickHouse. docs/how-to/deploy.md has the steps.
# Settings and passwords come from .env, beside this file. A variable with no value here is passed on if it is set.
name: plumbline

x-container: &container
  image: ${PLUMBLINE_IMAGE:-plumbline:0.1.0}
  pull_policy: ${PLUMBLINE_PULL_POLICY:-never}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *container
  restart: unless-stopped
  stop_grace_period: 30s
  tmpfs: ["/tmp:mode=1777"]
  depends_on:
    setup: {condition: service_completed_successfully}

x-common: &common
  PLUMBLINE_NATS_URL: nats://nats:4222
  PLUMBLINE_METRICS_LISTEN: 0.0.0.0:9464
  PLUMBLINE_WRITER_DATABASE:
  PLUMBLINE_LOG:
  OTEL_EXPORTER_OTLP_ENDPOINT:
  AGENT_ENABLE_CONTROL_TOOLS:
  LLM_API_BASE:
  LLM_API_PROTOCOL:
  LLM_MODEL:
  LLM_MODEL_ROUTER:
  LLM_MODEL_SPECIALIST:
  LLM_MODEL_CRITIC:
  LLM_MODEL_SURGEON:
  LLM_FALLBACK_MODEL:
  LLM_EXTRA_MODELS:
  LLM_EFFORT:
  LLM_EFFORT_ROUTER:
  LLM_EFFORT_SPECIALIST:
  LLM_EFFORT_CRITIC:
  LLM_EFFORT_SURGEON:

x-with-model: &with-model
  <<: *common
  LLM_API_KEY:

services:
  users:
    <<: *container
    entrypoint: [sh, -c, 'plumbline setup users --domains "$$DOMAINS" > /tmp/users.conf']
    environment: {DOMAINS: "ops,usage"}
    network_mode: none
    volumes: ["users:/tmp"]

  nats:
    image: nats:2.15-alpine
    command: [--config, /etc/plumbline/nats.conf, --store_dir, /data]
    restart: unless-stopped
    cap_drop: [ALL]
    depends_on:
      users: {condition: service_completed_successfully, restart: true}
    volumes: ["./nats/nats.conf:/etc/plumbline/nats.conf:ro", "users:/etc/plumbline/generated", "nats:/data"]
    environment:
      NATS_PASSWORD_ADMIN: ${NATS_PASSWORD_ADMIN:?run plumbline setup passwords deploy/.env}
      NATS_PASSWORD_GATEWAY: ${NATS_PASSWORD_GATEWAY:?}
      NATS_PASSWORD_ROUTER: ${NATS_PASSWORD_ROUTER:?}
      NATS_PASSWORD_SQL_EXECUTOR: ${NATS_PASSWORD_SQL_EXECUTOR:?}
      NATS_PASSWORD_CRITIC: ${NATS_PASSWORD_CRITIC:?}
      NATS_PASSWORD_FEEDBACK_INGESTOR: ${NATS_PASSWORD_FEEDBACK_INGESTOR:?}
      NATS_PASSWORD_DRIFT_DETECTOR: ${NATS_PASSWORD_DRIFT_DETECTOR:?}
      NATS_PASSWORD_SURGEON: ${NATS_PASSWORD_SURGEON:?}
      NATS_PASSWORD_SLACK: ${NATS_PASSWORD_SLACK:?}
      NATS_PASSWORD_SPECIALIST_OPS: ${NATS_PASSWORD_SPECIALIST_OPS:?}
      NATS_PASSWORD_SPECIALIST_USAGE: ${NATS_PASSWORD_SPECIALIST_USAGE:?}

  setup:
    <<: *container
    command: [setup, streams]
    tmpfs: ["/tmp:mode=1777"]
    depends_on: [nats]
    environment:
      PLUMBLINE_NATS_URL: nats://nats:4222
      PLUMBLINE_NATS_PASSWORD: ${NATS_PASSWORD_ADMIN}
      PLUMBLINE_WRITER_DATABASE:
      PLUMBLINE_LEDGER_DAYS:
      PLUMBLINE_LEDGER_BYTES:
      PLUMBLINE_RECORDS_BYTES:
      PLUMBLINE_WORK_BYTES:
      PLUMBLINE_WORK_PARTITIONS:
      PLUMBLINE_CONTEXT_GIT_URL:
      PLUMBLINE_CONTEXT_GIT_BRANCH:
      PLUMBLINE_CONTEXT_GIT_TOKEN: ${CONTEXT_READ_TOKEN:-}

  gateway:
    <<: *service
    command: [serve, gateway]
    ports: ["127.0.0.1:7480:7480"]
    environment:
      <<: *common
      PLUMBLINE_NATS_PASSWORD: ${NATS_PASSWORD_GATEWAY}
      PLUMBLINE_LISTEN: 0.0.0.0:7480
      AGENT_API_TOKEN: ${AGENT_API_TOKEN:?}
      PLUMBLINE_SURGEON_TOKEN: ${PLUMBLINE_SURGEON_TOKEN:?}
      # A gateway that has this token expects the Slack service.
      PLUMBLINE_SLACK_TOKEN: ${SLACK_APP_TOKEN:+${PLUMBLINE_SLACK_TOKEN}}
      PLUMBLINE_SLACK_CHANNELS:
      PLUMBLINE_API_KEYS:
      PLUMBLINE_PUBLIC_URL:

  router:
    <<: *service
    command: [serve, router]
    environment: {<<: *with-model, PLUMBLINE_NATS_PASSWORD: "${NATS_PASSWORD_ROUTER}"}

  critic:
    <<: *service
    command: [serve, critic]
    environment: {<<: *with-model, PLUMBLINE_NATS_PASSWORD: "${NATS_PASSWORD_CRITIC}"}

  specialist-ops:
    <<: *service
    command: [serve, specialist, --domain, ops]
    environment: {<<: *with-model, PLUMBLINE_NATS_PASSWORD: "${NATS_PASSWORD_SPECIALIST_OPS}"}

  specialist-usage:
    <<: *service
    command: [serve, specialist, --domain, usage]
    environment: {<<: *with-model, PLUMBLINE_NATS_PASSWORD: "${NATS_PASSWORD_SPECIALIST_USAGE}"}

  sql-executor:
    <<: *service
    command: [serve, sql-executor]
    environment:
      <<: *common
      PLUMBLINE_NATS_PASSWORD: ${NATS_PASSWORD_SQL_EXECUTOR}
      CLICKHOUSE_HOST: ${CLICKHOUSE_HOST:?give its URL in deploy/.env}
      CLICKHOUSE_USER:
      CLICKHOUSE_PASSWORD:
      PLUMBLINE_OPS_ROLE:
      PLUMBLINE_GROUP_ROLES:
      PLUMBLINE_WRITER_USER:
      PLUMBLINE_WRITER_PASSWORD:
      PLUMBLINE_CONTROL_USER:
      PLUMBLINE_CONTROL_PASSWORD:
      PLUMBLINE_POSTGRES_URL:
      PLUMBLINE_POSTGRES_PASSWORD:
      PLUMBLINE_CODE_TOKEN:

  feedback-ingestor:
    <<: *service
    command: [serve, feedback-ingestor]
    environment: {<<: *common, PLUMBLINE_NATS_PASSWORD: "${NATS_PASSWORD_FEEDBACK_INGESTOR}"}

  drift-detector:
    <<: *service
    command: [serve, drift-detector]
    environment: {<<: *common, PLUMBLINE_NATS_PASSWORD: "${NATS_PASSWORD_DRIFT_DETECTOR}"}

  surgeon:
    <<: *service
    command: [serve, surgeon]
    environment:
      <<: *with-model
      PLUMBLINE_NATS_PASSWORD: ${NATS_PASSWORD_SURGEON}
      PLUMBLINE_URL: http://gateway:7480
      PLUMBLINE_SURGEON_TOKEN:
      PLUMBLINE_CONTEXT_GIT_URL:
      PLUMBLINE_CONTEXT_GIT_BRANCH:
      PLUMBLINE_CONTEXT_GIT_TOKEN:

  slack:
    <<: *service
    profiles: [slack]
    command: [serve, slack]
    environment:
      <<: *common
      PLUMBLINE_NATS_PASSWORD: ${NATS_PASSWORD_SLACK}
      PLUMBLINE_URL: http://gateway:7480
      PLUMBLINE_SLACK_TOKEN:
      SLACK_APP_TOKEN:
      SLACK_BOT_TOKEN:

volumes:
  users:
  nats:
