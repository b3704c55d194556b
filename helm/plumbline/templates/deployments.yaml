{{- range $w := include "plumbline.workloads" . | fromJsonArray }}
{{- $it := list $ $w.user }}
{{- /* A gateway goes on taking requests until every proxy has seen it leave the Service. */}}
{{- $linger := ternary 5 0 (eq $w.role "gateway") }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "plumbline.metadata" $it | nindent 2 }}
spec:
  {{- if not $w.autoscaling.enabled }}
  replicas: {{ int $w.replicas }}
  {{- end }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      {{- include "plumbline.selector" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "plumbline.podLabels" (append $it $w) | nindent 8 }}
      {{- with $w.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      terminationGracePeriodSeconds: {{ add $linger $w.drainSeconds 10 }}
      {{- with $w.spreadOver }}
      topologySpreadConstraints:
        {{- range . }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "plumbline.selector" $it | nindent 14 }}
        {{- end }}
      {{- end }}
      {{- include "plumbline.pod" (list $ $w) | nindent 6 }}
          ports:
            - {name: metrics, containerPort: 9464}
            {{- if eq $w.role "gateway" }}
            - {name: http, containerPort: 7480}
            {{- end }}
          {{- range $probe, $path := dict "startupProbe" "/livez" "livenessProbe" "/livez" "readinessProbe" "/readyz" }}
          {{ $probe }}: {{ merge (dict "httpGet" (dict "path" $path "port" "metrics")) (get $w $probe) | toJson }}
          {{- end }}
          {{- if $linger }}
          lifecycle:
            preStop:
              exec: {command: [sleep, {{ quote $linger }}]}
          {{- end }}
{{- end }}
