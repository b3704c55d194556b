# `make generate` writes this from services/cli/src/up/environment.rs and the settings structs.
# A variable goes to the roles of the first rule that matches it, or else to all.
variables:
  - {match: '^AGENT_API_TOKEN(_FILE)?$', roles: [gateway]}
  - {match: '^CLICKHOUSE_PASSWORD(_FILE)?$', roles: [sql-executor]}
  - {match: '^PLUMBLINE_AGENTSTATE_TOKEN(_FILE)?$', roles: [gateway]}
  - {match: '^PLUMBLINE_API_KEYS(_FILE)?$', roles: [gateway]}
  - {match: '^PLUMBLINE_CODE_TOKEN(_FILE)?$', roles: [sql-executor]}
  - {match: '^PLUMBLINE_CONTEXT_GIT_TOKEN(_FILE)?$', roles: [surgeon]}
  - {match: '^PLUMBLINE_CONTROL_PASSWORD(_FILE)?$', roles: [sql-executor]}
  - {match: '^PLUMBLINE_D1_TOKEN(_FILE)?$', roles: [gateway]}
  - {match: '^PLUMBLINE_HISTORY_WORKER_SECRET(_FILE)?$', roles: [gateway]}
  - {match: '^PLUMBLINE_OIDC_CLIENT_SECRET(_FILE)?$', roles: [gateway]}
  - {match: '^PLUMBLINE_POSTGRES_PASSWORD(_FILE)?$', roles: [sql-executor]}
  - {match: '^PLUMBLINE_SESSION_SECRET(_FILE)?$', roles: [gateway]}
  - {match: '^PLUMBLINE_SLACK_CHANNELS(_FILE)?$', roles: [gateway]}
  - {match: '^PLUMBLINE_SLACK_TOKEN(_FILE)?$', roles: [gateway, slack]}
  - {match: '^PLUMBLINE_SURGEON_TOKEN(_FILE)?$', roles: [gateway, surgeon]}
  - {match: '^PLUMBLINE_WEBHOOKS(_FILE)?$', roles: [gateway]}
  - {match: '^PLUMBLINE_WRITER_PASSWORD(_FILE)?$', roles: [sql-executor]}
  - {match: '^PLUMBLINE_WRITER_POSTGRES_PASSWORD(_FILE)?$', roles: [sql-executor]}
  - {match: '^SLACK_APP_TOKEN(_FILE)?$', roles: [slack]}
  - {match: '^SLACK_BOT_TOKEN(_FILE)?$', roles: [slack]}
  - {match: '^PLUMBLINE_WRITER_DATABASE$', roles: []}
  - {match: '^(CLICKHOUSE_|PG|PLUMBLINE_(CLICKHOUSE|POSTGRES|WRITER|CONTROL|CODE|GITHUB)_)', roles: [sql-executor]}
  - {match: '^PLUMBLINE_CONTEXT_GIT', roles: [surgeon]}
  - {match: '^SLACK_', roles: [slack]}
  - {match: '^PLUMBLINE_(OIDC|SESSION)_', roles: [gateway]}
  - {match: '_API_KEY(_FILE)?$', roles: [router, specialist, critic, surgeon]}
  - {match: '^(OTEL_|SSL_CERT_FILE$|GIT_SSL_CAINFO$)', roles: []}
