{{/* Every Deployment of the release, as a JSON list: its values over `defaults`, with its role, NATS user and variables. */}}
{{- define "plumbline.workloads" -}}
{{- $listed := list -}}
{{- $domains := deepCopy (.Values.domains | default dict) -}}
{{- if not .Values.specialistsOnly -}}
  {{- range $role, $own := .Values.roles -}}
    {{- $listed = append $listed (dict "own" $own "is" (dict "role" $role "user" $role "args" (list "serve" $role))) -}}
  {{- end -}}
  {{- range list "ops" "usage" }}{{ $_ := set $domains . (get $domains . | default dict) }}{{ end -}}
{{- else if not $domains -}}
  {{- fail "specialistsOnly is set, but `domains` lists none" -}}
{{- end -}}
{{- range $domain, $own := $domains -}}
  {{- $is := dict "role" "specialist" "user" (print "specialist-" $domain) "args" (list "serve" "specialist" "--domain" $domain) -}}
  {{- $listed = append $listed (dict "own" $own "is" $is) -}}
{{- end -}}

{{- $workloads := list -}}
{{- range $listed -}}
  {{- if dig "enabled" true .own -}}
    {{- $w := mergeOverwrite (deepCopy $.Values.defaults) (deepCopy (omit .own "image" "env" "secrets")) .is (include "plumbline.image" (list $ .own.image) | fromJson) -}}
    {{- $_ := set $w "env" .own.env }}{{ $_ = set $w "secrets" .own.secrets -}}
    {{- include "plumbline.route" (list $ $w) -}}
    {{- include "plumbline.connect" (list $ $w) -}}
    {{- include "plumbline.modelTier" $w -}}
    {{- $_ = set $w.env "PLUMBLINE_DRAIN_SECONDS" $w.drainSeconds -}}
    {{- $_ = set $w.env "PLUMBLINE_METRICS_LISTEN" "0.0.0.0:9464" -}}
    {{- with $.Values.observability.otlpEndpoint }}{{ $_ = set $w.env "OTEL_EXPORTER_OTLP_ENDPOINT" . }}{{ end -}}
    {{- if eq $w.role "gateway" }}{{ $_ = set $w.env "PLUMBLINE_LISTEN" "0.0.0.0:7480" }}{{ end -}}
    {{- if has $w.role (list "surgeon" "slack") }}{{ $_ = set $w.env "PLUMBLINE_URL" (include "plumbline.gatewayUrl" $) }}{{ end -}}
    {{- $workloads = append $workloads $w -}}
  {{- end -}}
{{- end -}}
{{ toJson $workloads }}
{{- end }}

{{/* (list $ overrides): an image, and the commit that it should be a build of, as JSON. */}}
{{- define "plumbline.image" -}}
{{- $ := first . }}{{ $own := last . | default dict }}{{ $shared := $.Values.image -}}
{{- $sharedTag := $shared.tag | default $.Chart.AppVersion -}}
{{- $tag := $own.tag | default $sharedTag -}}
{{- $repository := $own.repository | default $shared.repository -}}
{{- $isShared := and (eq $tag $sharedTag) (eq $repository $shared.repository) -}}
{{- $commit := coalesce $own.commit (ternary $shared.commit "" $isShared) (regexFind "^[0-9a-f]{40}\\b" $tag) (ternary "" "any" $isShared) -}}
{{ dict "image" (printf "%s:%s" $repository $tag) "pullPolicy" ($own.pullPolicy | default $shared.pullPolicy) "commit" $commit | toJson }}
{{- end }}

{{/* Makes the model of a workload's tier its role's model. */}}
{{- define "plumbline.modelTier" -}}
{{- if .modelTier -}}
  {{- $variable := print "LLM_MODEL_" (.modelTier | upper | replace "-" "_") -}}
  {{- $model := ternary "off" (get .env $variable) (eq .modelTier "off") -}}
  {{- $fix := printf "%s has the modelTier %s. Name its model in env.%s" .user .modelTier $variable -}}
  {{- $_ := set .env (print "LLM_MODEL_" (upper .role)) (required $fix $model) -}}
{{- end -}}
{{- end }}

{{/* What the hook and the tests start from, as JSON. */}}
{{- define "plumbline.task" -}}
{{ mergeOverwrite (deepCopy .Values.defaults) (include "plumbline.image" (list . dict) | fromJson) (dict "env" dict "secrets" dict) | toJson }}
{{- end }}
