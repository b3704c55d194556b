{{- /* It runs before the Deployments are made: they can't be ready without streams, and `--wait` would never reach a later hook. */}}
{{- if and .Values.setup.enabled (not .Values.specialistsOnly) }}
{{- $w := mergeOverwrite (include "plumbline.task" . | fromJson) (dict "role" "setup" "user" "admin" "args" (list "setup" "streams")) }}
{{- include "plumbline.route" (list . $w) }}
{{- include "plumbline.connect" (list . $w) }}
{{- $_ := set $w.env "PLUMBLINE_NATS_REPLICAS" .Values.nats.replicas }}
{{- $_ = set $w.env "PLUMBLINE_WORK_PARTITIONS" (.Values.nats.partitions | default 3) }}
{{- range $surgeon := include "plumbline.workloads" . | fromJsonArray }}
  {{- if and (eq $surgeon.role "surgeon") $.Values.setup.publishContext }}
    {{- range list "env" "secrets" }}
      {{- $_ = merge (get $w .) (pick (get $surgeon .) "PLUMBLINE_CONTEXT_GIT_URL" "PLUMBLINE_CONTEXT_GIT_BRANCH" "GIT_SSL_CAINFO") }}
    {{- end }}
    {{- with $token := $.Values.setup.gitToken }}
      {{- $reference := include "plumbline.reference" (list $ "" $token) }}
      {{- range $name, $held := $surgeon.secrets }}
        {{- if eq $reference (include "plumbline.reference" (list $ $name $held)) }}
          {{- fail (printf "setup.gitToken is the surgeon's %s. Give the hook a token that can only read" $name) }}
        {{- end }}
      {{- end }}
      {{- $_ = set $w.secrets "PLUMBLINE_CONTEXT_GIT_TOKEN" $token }}
    {{- end }}
  {{- end }}
{{- end }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "plumbline.metadata" (list . "setup") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels:
        {{- include "plumbline.podLabels" (list . "setup" $w) | nindent 8 }}
      {{- with $w.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      restartPolicy: Never
      {{- include "plumbline.pod" (list . $w) | nindent 6 }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "plumbline.metadata" (list . "setup") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  podSelector:
    matchLabels:
      {{- include "plumbline.selector" (list . "setup") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress: {{ include "plumbline.egress" (list . $w) }}
{{- end }}
{{- end }}
