# For the official NATS chart, 1.x, in a release named `nats`. The users are a second values file, which
# `plumbline setup users --helm-secret SECRET` prints. The chart must be one with NATS 2.10.27 or later.
config:
  cluster:
    enabled: true
    replicas: 3
  jetstream:
    enabled: true
    # A power cut on all the nodes at once loses at most a second of writes.
    merge: {sync_interval: 1s}
    fileStore:
      pvc:
        # Each server holds a whole copy of every stream: about 4 GiB by default. See docs/design/faults.md.
        size: 10Gi

podTemplate:
  topologySpreadConstraints:
    kubernetes.io/hostname: {maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}
  merge:
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}

container:
  merge: &restricted
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: {drop: [ALL]}
reloader:
  merge: *restricted

natsBox:
  enabled: false

extraResources:
  # Whoever reaches the cluster's port can join as a server, and no user's permissions hold for a server.
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: nats
    spec:
      podSelector: &servers
        matchLabels: {app.kubernetes.io/name: nats, app.kubernetes.io/component: nats}
      policyTypes: [Ingress]
      ingress:
        - ports: [{port: 4222}, {port: 8222}]
        - ports: [{port: 6222}]
          from: [{podSelector: *servers}]
