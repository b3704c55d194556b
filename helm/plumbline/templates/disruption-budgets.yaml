{{- range $w := include "plumbline.workloads" . | fromJsonArray }}
{{- if $w.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "plumbline.metadata" (list $ $w.user) | nindent 2 }}
spec:
  maxUnavailable: {{ toJson $w.podDisruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "plumbline.selector" (list $ $w.user) | nindent 6 }}
{{- end }}
{{- end }}
