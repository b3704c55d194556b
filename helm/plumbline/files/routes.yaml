# Which roles are given a variable: those of the first rule that matches, or else all. A test holds this to
# what `plumbline up` does.
variables:
  - {match: ^PLUMBLINE_WRITER_DATABASE$}
  - {match: ^(CLICKHOUSE_|PG|PLUMBLINE_(CLICKHOUSE|POSTGRES|WRITER|CONTROL|CODE|GITHUB)_), roles: [sql-executor]}
  - {match: ^PLUMBLINE_CONTEXT_GIT, roles: [surgeon]}
  - {match: ^PLUMBLINE_SURGEON_TOKEN, roles: [surgeon, gateway]}
  - {match: ^SLACK_, roles: [slack]}
  - {match: ^PLUMBLINE_SLACK_, roles: [slack, gateway]}
  - {match: ^(AGENT_API_TOKEN|PLUMBLINE_(API_KEYS|WEBHOOKS|OIDC_|SESSION_)), roles: [gateway]}
  - {match: "_API_KEY(_FILE)?$", roles: &thinkers [router, specialist, critic, surgeon]}
  - {match: ^(OTEL_|SSL_CERT_FILE$|GIT_SSL_CAINFO$)}

# Which roles are given each list of `networkPolicy.egress`, and the variables that can't work while it is empty.
egress:
  dns: {}
  nats: {neededBy: ^PLUMBLINE_NATS_URL$}
  otlp: {neededBy: ^OTEL_EXPORTER_OTLP_ENDPOINT$}
  databases: {roles: [sql-executor], neededBy: ^CLICKHOUSE_HOST$}
  sources: {roles: [sql-executor], neededBy: "^PLUMBLINE_(CODE_TOKEN|GITHUB_KEY)(_FILE)?$"}
  models: {roles: *thinkers, neededBy: "_API_(KEY|KEY_FILE|BASE)$"}
  contextGit: {roles: [surgeon, setup], neededBy: ^PLUMBLINE_CONTEXT_GIT_URL$}
  oidc: {roles: [gateway], neededBy: ^PLUMBLINE_OIDC_ISSUER$}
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
