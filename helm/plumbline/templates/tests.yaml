{{- with $url := include "plumbline.testUrl" . }}
{{- $doctor := list "doctor" }}
{{- range include "plumbline.workloads" $ | fromJsonArray }}
  {{- if or .replicas .autoscaling.enabled }}
    {{- $doctor = append $doctor (print "--expect=" (compact (list .user .commit) | join "=")) }}
  {{- end }}
{{- end }}
{{- range $weight, $args := list $doctor (list "fences") (list "ask" "--strict" "--" $.Values.test.question) }}
{{- $own := dict "args" $args "env" (dict "PLUMBLINE_URL" $url) "secrets" (dict "PLUMBLINE_TOKEN" $.Values.test.token) }}
{{- $w := mergeOverwrite (include "plumbline.task" $ | fromJson) $own }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "plumbline.name" (list $ (print "test-" (first $args))) }}
  namespace: {{ quote $.Release.Namespace }}
  labels:
    {{- include "plumbline.podLabels" (list $ "test" $w) | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-weight: {{ quote $weight }}
    helm.sh/hook-delete-policy: before-hook-creation
    {{- with $w.podAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  restartPolicy: Never
  {{- include "plumbline.pod" (list $ $w) | nindent 2 }}
{{- end }}
{{- end }}
