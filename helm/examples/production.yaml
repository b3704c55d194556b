# A main release with most things turned on. Every host and address here is a placeholder.
image:
  repository: registry.example.com/plumbline

env:
  CLICKHOUSE_HOST: https://clickhouse.example.com:8443
  PLUMBLINE_OPS_ROLE: plumbline_ops
  PLUMBLINE_WRITER_USER: plumbline_writer
  PLUMBLINE_CONTROL_USER: plumbline_control
  PLUMBLINE_CONTEXT_GIT_URL: https://git.example.com/data/context.git
  PLUMBLINE_PUBLIC_URL: https://ask.example.com
  PLUMBLINE_OIDC_ISSUER: https://login.example.com
  PLUMBLINE_OIDC_CLIENT_ID: plumbline
  PLUMBLINE_OIDC_ALLOWED_DOMAINS: example.com
  LLM_API_BASE: https://models.example.com/v1
  LLM_MODEL: medium-model
  LLM_MODEL_FAST: small-model
  LLM_MODEL_DEEP: large-model

secrets:
  PLUMBLINE_WRITER_PASSWORD_FILE: {}
  PLUMBLINE_CONTROL_PASSWORD_FILE: {}
  PLUMBLINE_CONTEXT_GIT_TOKEN_FILE: {name: context-git, key: write}
  PLUMBLINE_OIDC_CLIENT_SECRET_FILE: {name: sign-in, key: client-secret}
  PLUMBLINE_SESSION_SECRET_FILE: {name: sign-in, key: session-secret}
  LLM_API_KEY_FILE: {name: models, key: api-key}

nats:
  url: tls://nats:4222
  ca: {name: nats-tls, key: ca.crt}

commonLabels: {team: data-platform}

# These need the Prometheus Operator.
observability:
  runbookBase: https://git.example.com/data/plumbline/blob/main/
  podMonitor: {enabled: true}
  prometheusRule: {enabled: true}
  dashboard: {enabled: true}

setup:
  gitToken: {name: context-git, key: read}

roles:
  router: {modelTier: fast}

domains:
  sales:
    modelTier: deep
    replicas: 2
  stock: {}

test:
  question: revenue last month

ingress:
  enabled: true
  host: ask.example.com
  tlsSecret: ask-tls

networkPolicy:
  ingress:
    gateway: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}}]
    metrics: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
  egress:
    nats: [{to: [{podSelector: {matchLabels: {app.kubernetes.io/name: nats}}}], ports: [{port: 4222}]}]
    databases: [{to: [{ipBlock: {cidr: 192.0.2.0/24}}], ports: [{port: 8443}]}]
    models: [{to: [{ipBlock: {cidr: 198.51.100.0/24}}], ports: [{port: 443}]}]
    oidc: [{to: [{ipBlock: {cidr: 203.0.113.7/32}}], ports: [{port: 443}]}]
    contextGit: [{to: [{ipBlock: {cidr: 203.0.113.0/24}}], ports: [{port: 443}]}]
