# docs/how-to/deploy.md has the steps. NATS and the Secret must be there before this chart is installed.

image:
  # No image is published: build one with `make image`, and name your own registry here.
  repository: plumbline
  # Empty: the chart's appVersion.
  tag: ""
  # The commit that `helm test` expects. Empty: the tag if that is a full commit, or else the test pod's own.
  commit: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Labels for every object and pod.
commonLabels: {}

# The Secret with the keys of `plumbline setup passwords`. It is also the default of every reference below.
existingSecret: plumbline

# Plain variables of docs/reference/configuration.md. Each goes only to the roles that may have it.
env:
  CLICKHOUSE_HOST: http://clickhouse:8123
  CLICKHOUSE_USER: plumbline_reader

# Variables that come from Secrets, as NAME: {name, key}, and that are routed in the same way. The key is by
# default NAME without _FILE. A NAME that ends in _FILE is mounted as a file, so it can rotate. null drops one.
secrets:
  AGENT_API_TOKEN: {}
  PLUMBLINE_SURGEON_TOKEN: {}
  CLICKHOUSE_PASSWORD_FILE: {}

nats:
  # Comma-separated servers. This is a release named `nats` of the official chart, in the same namespace.
  url: nats://nats:4222
  # The copies of each stream. It takes as many servers.
  replicas: 3
  # The streams over which the work on questions is spread. It can be raised, and never lowered.
  partitions: 3
  # {name, key} of an authority's certificate. With it, TLS is required.
  ca: null
  # Where KEDA reads the queues' lag. Empty: nats-headless.NAMESPACE.svc:8222.
  monitoringEndpoint: ""
  # The NATS account of the users, for KEDA.
  account: $G

# What every role and domain starts from. Each can override any of these, and can also have:
#   image: {repository, tag, commit, pullPolicy}
#   env, secrets: its own, over the shared ones
#   modelTier: `deep` for the model in env.LLM_MODEL_DEEP, or "off"
defaults:
  replicas: 1
  resources:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {memory: 512Mi}
  # Needs KEDA. `replicas` is then ignored.
  autoscaling:
    enabled: false
    minReplicas: 1
    maxReplicas: 5
    # Entries, waiting or in hand, for each replica.
    lagThreshold: 32
    # For the gateway, which has no queue: a percentage of the CPU that it requests.
    cpuUtilization: 80
  podDisruptionBudget:
    enabled: true
    maxUnavailable: 1
  # The time to finish work at shutdown. What is left is handed to another replica.
  drainSeconds: 20
  startupProbe: {periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 60}
  livenessProbe: {periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 3}
  readinessProbe: {periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 3}
  # The size of /tmp, the only folder that can be written. It holds git clones.
  tmpSize: 1Gi
  # Set these to null where the platform assigns the ids.
  podSecurityContext: {runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532}
  # No pod calls the Kubernetes API, and none is given a token for it.
  serviceAccountName: ""
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # As in a pod's spec. The mounts are those of Plumbline's own container.
  extraVolumes: []
  extraVolumeMounts: []
  initContainers: []
  # Replicas are spread over each of these where that is possible.
  spreadOver: [kubernetes.io/hostname, topology.kubernetes.io/zone]

roles:
  gateway: {replicas: 2}
  router: {replicas: 2}
  sql-executor: {replicas: 2}
  critic: {replicas: 2}
  feedback-ingestor: {}
  drift-detector: {}
  surgeon: {}
  # Turning it on adds SLACK_APP_TOKEN, SLACK_BOT_TOKEN and PLUMBLINE_SLACK_TOKEN to `secrets`.
  slack: {enabled: false}

# A specialist for each domain of the context, as NAME: {overrides of `defaults`}. The built-in ops and usage
# are added. `enabled: false` leaves one to another release.
domains: {}

# Makes this a domain owner's release: only the listed domains, on the main release's NATS.
specialistsOnly: false

# The hook that runs `plumbline setup streams` before each install and upgrade.
setup:
  enabled: true
  # Publish the head of PLUMBLINE_CONTEXT_GIT_URL if no context is published yet.
  publishContext: true
  # {name, key} of a token that can only read that repository. The hook never gets the surgeon's.
  gitToken: null

test:
  enabled: true
  # An admin's key at the gateway.
  token: {key: AGENT_API_TOKEN}
  # Its answer must be GOVERNED or TRACED.
  question: Which tables are the largest?
  # Empty: this release's gateway. A specialists-only release has tests only when this names the main release's
  # gateway Service, whose networkPolicy.ingress.gateway must let them in.
  gatewayUrl: ""

service:
  type: ClusterIP
  port: 7480
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

networkPolicy:
  enabled: true
  # NetworkPolicy peers that may connect. Empty: any.
  ingress:
    gateway: []
    metrics: []
  # NetworkPolicy egress rules. Each list goes only to the roles beside it, and an empty one allows nothing.
  # Add `to` to a rule: with ports alone, it allows any address.
  egress:
    dns: [{ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]}] # all
    nats: [{ports: [{port: 4222}]}] # all
    otlp: [] # all
    databases: [{ports: [{port: 8123}, {port: 8443}, {port: 5432}]}] # sql-executor
    sources: [] # sql-executor: the context's web pages and code repositories
    models: [] # router, specialists, critic, surgeon
    contextGit: [] # surgeon, and the hook
    oidc: [] # gateway: the provider, and Microsoft Graph for Entra ID's users with over 200 groups
    history: [] # gateway: D1, the history Worker or AgentState
    webhooks: [] # gateway
    slack: [] # slack

observability:
  # Where the manual's docs/ folder is served, such as https://git.example.com/plumbline/blob/main/. Alerts link to it.
  runbookBase: ""
  # Where traces go, by OTLP over HTTP.
  otlpEndpoint: ""
  # These two need the Prometheus Operator.
  podMonitor:
    enabled: false
    interval: 30s
    labels: {}
  # The SLOs' rules and alerts. They cover every release, so turn them on in one.
  prometheusRule:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}
