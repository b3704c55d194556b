{{/*
A text as a DNS label of at most 54 characters, which leaves room for what KEDA puts before it.
One that had to change ends in a hash, so that no two become the same.
*/}}
{{- define "plumbline.label" -}}
{{- $label := regexReplaceAll "^[^a-z]+" (regexReplaceAll "[^a-z0-9]+" . "-") "" | trimSuffix "-" -}}
{{- if and (eq $label .) (le (len .) 54) -}}
{{ . }}
{{- else -}}
{{- if gt (len $label) 45 }}{{ $label = printf "%s%s" (trunc 20 $label) (trunc -25 $label) }}{{ end -}}
{{ $label }}-{{ sha256sum . | trunc 8 }}
{{- end -}}
{{- end }}

{{/* (list $ suffix): the name of one of this release's objects. */}}
{{- define "plumbline.name" -}}
{{- $release := (first .).Release.Name -}}
{{- $prefix := ternary $release (printf "%s-plumbline" $release) (contains "plumbline" $release) -}}
{{ include "plumbline.label" (printf "%s-%s" $prefix (last .)) }}
{{- end }}

{{/* (list $ component): the labels that select a component's pods. */}}
{{- define "plumbline.selector" -}}
app.kubernetes.io/name: plumbline
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ include "plumbline.label" (last .) }}
{{- end }}

{{/* (list $ component): an object's name, namespace and labels. */}}
{{- define "plumbline.metadata" -}}
{{- $ := first . -}}
name: {{ include "plumbline.name" . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "plumbline.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ $.Release.Service }}
  helm.sh/chart: {{ printf "%s-%s" $.Chart.Name $.Chart.Version | replace "+" "_" | trunc 63 | quote }}
  {{- with omit ($.Values.commonLabels | default dict) "app.kubernetes.io/name" "app.kubernetes.io/instance" "app.kubernetes.io/component" "app.kubernetes.io/managed-by" "helm.sh/chart" }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{- define "plumbline.gatewayUrl" -}}
http://{{ include "plumbline.name" (list . "gateway") }}:{{ .Values.service.port }}
{{- end }}

{{/* The gateway that `helm test` calls. Empty when the release has no tests. */}}
{{- define "plumbline.testUrl" -}}
{{- if .Values.test.enabled -}}
{{ .Values.test.gatewayUrl | default (ternary "" (include "plumbline.gatewayUrl" .) .Values.specialistsOnly) }}
{{- end -}}
{{- end }}
