{{- define "plumbline.watcher" -}}
{{ merge (include "plumbline.metadata" (initial .) | fromYaml) (dict "labels" (last .)) | toYaml }}
{{- end }}

{{- with .Values.observability }}
{{- if .podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "plumbline.watcher" (list $ "metrics" .podMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: plumbline
      app.kubernetes.io/instance: {{ quote $.Release.Name }}
  podMetricsEndpoints:
    - port: metrics
      path: /metrics
      interval: {{ .podMonitor.interval }}
{{- end }}
{{- if .prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "plumbline.watcher" (list $ "alerts" .prometheusRule.labels) | nindent 2 }}
spec:
  {{- $.Files.Get "files/alerts.yaml" | replace "docs/reference/" (print .runbookBase "docs/reference/") | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if .dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "plumbline.watcher" (list $ "dashboard" .dashboard.labels) | nindent 2 }}
data:
  plumbline.json: {{ $.Files.Get "files/dashboard.json" | toJson }}
{{- end }}
{{- end }}
