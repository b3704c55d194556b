{{- if .Values.networkPolicy.enabled }}
{{- $ingress := .Values.networkPolicy.ingress }}
{{- range $w := include "plumbline.workloads" . | fromJsonArray }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "plumbline.metadata" (list $ $w.user) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "plumbline.selector" (list $ $w.user) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 9464}]
      {{- with $ingress.metrics }}
      from: {{ toJson . }}
      {{- end }}
    {{- if eq $w.role "gateway" }}
    - ports: [{port: 7480}]
      {{- with $ingress.gateway }}
      from: {{ toJson . }}
      {{- end }}
    - ports: [{port: 7480}]
      from:
        {{- range list "surgeon" "slack" "test" }}
        - podSelector:
            matchLabels:
              {{- include "plumbline.selector" (list $ .) | nindent 14 }}
        {{- end }}
    {{- end }}
  egress: {{ include "plumbline.egress" (list $ $w) }}
{{- end }}
{{- if include "plumbline.testUrl" . }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "plumbline.metadata" (list . "test") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "plumbline.selector" (list . "test") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    {{- range .Values.networkPolicy.egress.dns }}
    - {{ toJson . }}
    {{- end }}
    # The gateway may be another release's.
    - ports: [{port: 7480}]
      to:
        - namespaceSelector: {}
          podSelector:
            matchLabels: {app.kubernetes.io/name: plumbline, app.kubernetes.io/component: gateway}
{{- end }}
{{- end }}
