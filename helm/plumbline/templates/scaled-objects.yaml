{{- $queues := (.Files.Get "files/routes.yaml" | fromYaml).queues }}
{{- range $w := include "plumbline.workloads" . | fromJsonArray }}
{{- with $w.autoscaling }}
{{- if .enabled }}
{{- if gt (int .minReplicas) (int .maxReplicas) }}
{{- fail (printf "%s has an autoscaling.minReplicas above its maxReplicas" $w.user) }}
{{- end }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "plumbline.metadata" (list $ $w.user) | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "plumbline.name" (list $ $w.user) }}
  minReplicaCount: {{ int .minReplicas }}
  maxReplicaCount: {{ int .maxReplicas }}
  triggers:
    {{- range $kind := get $queues $w.role | default list }}
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: {{ $.Values.nats.monitoringEndpoint | default (printf "nats-headless.%s.svc:8222" $.Release.Namespace) | quote }}
        account: {{ quote $.Values.nats.account }}
        stream: LEDGER
        consumer: {{ $w.user }}-{{ $kind }}
        lagThreshold: {{ int $w.autoscaling.lagThreshold | quote }}
    {{- else }}
    - type: cpu
      metricType: Utilization
      metadata:
        value: {{ int .cpuUtilization | quote }}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
