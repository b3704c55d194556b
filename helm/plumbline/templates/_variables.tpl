{{/* Which variables a pod gets. A template can return only text, so these fill in the workload that they are given. */}}

{{/* (list $ workload): sets its `env` and `secrets` to the shared ones that its role may have, under its own. */}}
{{- define "plumbline.route" -}}
{{- $ := first . }}{{ $w := last . -}}
{{- $rules := ($.Files.Get "files/variables.yaml" | fromYaml).variables -}}
{{- $shared := dict "env" $.Values.env "secrets" (deepCopy ($.Values.secrets | default dict)) -}}
{{- if $.Values.roles.slack.enabled -}}
  {{- range list "SLACK_APP_TOKEN" "SLACK_BOT_TOKEN" "PLUMBLINE_SLACK_TOKEN" -}}
    {{- if not (or (hasKey $shared.secrets .) (hasKey $shared.secrets (print . "_FILE"))) -}}
      {{- $_ := set $shared.secrets . dict -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $own := pick $w "env" "secrets" -}}
{{- $_ := set $w "env" dict }}{{ $_ = set $w "secrets" dict -}}
{{- range $isOwn, $layer := list $shared $own -}}
  {{- $seen := dict -}}
  {{- range $kind, $variables := $layer -}}
    {{- range $name, $value := $variables -}}
      {{- $rule := dict -}}
      {{- range $rules }}{{ if and (not $rule) (regexMatch .match $name) }}{{ $rule = . }}{{ end }}{{ end -}}
      {{- $allowed := or (not $rule.roles) (has $w.role $rule.roles) -}}
      {{- $isSet := not (kindIs "invalid" $value) -}}
      {{- $base := trimSuffix "_FILE" $name -}}
      {{- if and $isSet $isOwn (not $allowed) -}}
        {{- fail (printf "%s may not have %s, which is for: %s" $w.user $name (join ", " $rule.roles)) -}}
      {{- else if and $isSet (not $isOwn) (eq $kind "secrets") (not $rule) -}}
        {{- fail (printf "secrets.%s would go to every role. Check its name, or put it under the one role that needs it" $name) -}}
      {{- else if and $isSet (hasKey $seen $base) -}}
        {{- fail (printf "%s and %s.%s are both set. Set one to null" (get $seen $base) $kind $name) -}}
      {{- end -}}
      {{- /* A workload's own variable replaces the shared one in either form, and its null drops that. */ -}}
      {{- if and $isOwn (not (hasKey $seen $base)) -}}
        {{- range list $w.env $w.secrets }}{{ $_ = unset . $base }}{{ $_ = unset . (print $base "_FILE") }}{{ end -}}
      {{- end -}}
      {{- if $isSet -}}
        {{- $_ = set $seen $base (printf "%s.%s" $kind $name) -}}
        {{- if $allowed }}{{ $_ = set (get $w $kind) $name $value }}{{ end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- end }}

{{/* (list $ workload): adds what it needs to reach NATS as its `user`. The key is named as `plumbline setup` names it. */}}
{{- define "plumbline.connect" -}}
{{- $nats := (first .).Values.nats }}{{ $w := last . -}}
{{- $_ := set $w.env "PLUMBLINE_NATS_URL" $nats.url -}}
{{- $_ = set $w.secrets "PLUMBLINE_NATS_PASSWORD" (dict "key" (print "NATS_PASSWORD_" ($w.user | upper | replace "-" "_"))) -}}
{{- with $nats.ca }}{{ $_ = set $w.secrets "PLUMBLINE_NATS_CA_FILE" . }}{{ end -}}
{{- end }}

{{/* (list $ variable reference): the Secret's name and key, with their defaults, as JSON. */}}
{{- define "plumbline.reference" -}}
{{- $reference := last . -}}
{{ dict "name" ($reference.name | default (first .).Values.existingSecret) "key" ($reference.key | default (trimSuffix "_FILE" (index . 1))) | toJson }}
{{- end }}

{{/* A value as a quoted argument or variable. Kubernetes would expand $(NAME), and Go would print 1e+09. */}}
{{- define "plumbline.literal" -}}
{{ ternary . (toJson .) (kindIs "string" .) | replace "$" "$$" | toJson }}
{{- end }}
