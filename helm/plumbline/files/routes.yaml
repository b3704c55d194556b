# Which roles are given each list of `networkPolicy.egress`, and the variables that can't work while it is empty.
egress:
  dns: {}
  nats: {neededBy: ^PLUMBLINE_NATS_URL$}
  otlp: {neededBy: ^OTEL_EXPORTER_OTLP_ENDPOINT$}
  databases: {roles: [sql-executor], neededBy: ^CLICKHOUSE_HOST$}
  sources: {roles: [sql-executor], neededBy: "^PLUMBLINE_(CODE_TOKEN|GITHUB_KEY)(_FILE)?$"}
  models: {roles: [router, specialist, critic, surgeon], neededBy: "_API_(KEY|KEY_FILE|BASE)$"}
  contextGit: {roles: [surgeon, setup], neededBy: ^PLUMBLINE_CONTEXT_GIT_URL$}
  oidc: {roles: [gateway], neededBy: ^PLUMBLINE_OIDC_ISSUER$}
  history: {roles: [gateway], neededBy: "^PLUMBLINE_(D1_TOKEN|HISTORY_WORKER_SECRET|AGENTSTATE_TOKEN)"}
  webhooks: {roles: [gateway], neededBy: ^PLUMBLINE_WEBHOOKS}
  slack: {roles: [slack], neededBy: ^SLACK_APP_TOKEN}

# The queues whose lag scales a role. The critic's `accepted` holds every question until its deadline, so it is no lag.
queues:
  router: [accepted, referral]
  specialist: [task, consult]
  sql-executor: [request]
  critic: [draft, receipt]
  feedback-ingestor: [answer, feedback]
  drift-detector: [answer]
  surgeon: [case]
  slack: [chat, post]
# The kinds that have a queue on each partition. The others' queues are on the stream ANSWERS.
partitioned: [accepted, referral, task, consult, request, draft, receipt]
