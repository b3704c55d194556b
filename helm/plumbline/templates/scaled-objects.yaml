{{- $routes := .Files.Get "files/routes.yaml" | fromYaml }}
{{- $queues := $routes.queues }}
{{- $partitions := list }}
{{- range until (int (.Values.nats.partitions | default 3)) }}
{{- $partitions = append $partitions (printf "WORK_%d" .) }}
{{- end }}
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
    {{- $streams := ternary $partitions (list "ANSWERS") (has $kind $routes.partitioned) }}
    {{- range $stream := $streams }}
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: {{ $.Values.nats.monitoringEndpoint | default (printf "nats-headless.%s.svc:8222" $.Release.Namespace) | quote }}
        account: {{ quote $.Values.nats.account }}
        stream: {{ $stream }}
        consumer: {{ $w.user }}-{{ $kind }}
        {{- /* KEDA scales by the trigger that asks for most, and each sees one partition's part of the lag. */}}
        lagThreshold: {{ div (int $w.autoscaling.lagThreshold) (len $streams) | max 1 | quote }}
    {{- end }}
    {{- else }}
    - type: cpu
      metricType: Utilization
      metadata:
        value: {{ int .cpuUtilization | quote }}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
