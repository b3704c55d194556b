{{/* (list $ workload): what the specs of all pods have. It ends inside the one container, so that a caller can add to that. */}}
{{- define "plumbline.pod" -}}
{{- $ := first . }}{{ $w := last . -}}
{{- $files := dict -}}
{{- range $name, $reference := $w.secrets -}}
  {{- if regexMatch "_FILE$|^GIT_SSL_CAINFO$" $name }}{{ $_ := set $files $name $reference }}{{ end -}}
{{- end -}}
automountServiceAccountToken: false
# A Service whose name begins with plumbline- would otherwise set PLUMBLINE_* variables.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
  {{- range $field, $id := $w.podSecurityContext }}
  {{- if not (kindIs "invalid" $id) }}
  {{ $field }}: {{ int64 $id }}
  {{- end }}
  {{- end }}
{{- with $.Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
{{- range $field := list "serviceAccountName" "priorityClassName" "nodeSelector" "tolerations" "affinity" "initContainers" }}
{{- with get $w $field }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
volumes:
  - name: tmp
    emptyDir: {sizeLimit: {{ quote $w.tmpSize }}}
  {{- with $files }}
  - name: secrets
    projected:
      defaultMode: 288 # 0440
      sources:
        {{- range $name, $reference := . }}
        {{- with include "plumbline.reference" (list $ $name $reference) | fromJson }}
        - secret: {name: {{ quote .name }}, items: [{key: {{ quote .key }}, path: {{ $name }}}]}
        {{- end }}
        {{- end }}
  {{- end }}
  {{- range $w.extraVolumes }}
  - {{ toJson . }}
  {{- end }}
containers:
  - name: plumbline
    image: {{ quote $w.image }}
    imagePullPolicy: {{ $w.pullPolicy }}
    args:
      {{- range $w.args }}
      - {{ include "plumbline.literal" . }}
      {{- end }}
    env:
      - {name: HOME, value: /tmp}
      {{- range $name, $value := $w.env }}
      - {name: {{ quote $name }}, value: {{ include "plumbline.literal" $value }}}
      {{- end }}
      {{- range $name, $reference := $w.secrets }}
      {{- if hasKey $files $name }}
      - {name: {{ quote $name }}, value: /etc/plumbline/{{ $name }}}
      {{- else }}
      - {name: {{ quote $name }}, valueFrom: {secretKeyRef: {{ include "plumbline.reference" (list $ $name $reference) }}}}
      {{- end }}
      {{- end }}
    volumeMounts:
      - {name: tmp, mountPath: /tmp}
      {{- if $files }}
      - {name: secrets, mountPath: /etc/plumbline, readOnly: true}
      {{- end }}
      {{- range $w.extraVolumeMounts }}
      - {{ toJson . }}
      {{- end }}
    resources: {{ toJson $w.resources }}
    terminationMessagePolicy: FallbackToLogsOnError
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: {drop: [ALL]}
{{- end }}

{{/* (list $ component workload): a pod's labels. They hold no version, so that a new chart alone restarts nothing. */}}
{{- define "plumbline.podLabels" -}}
{{ mergeOverwrite (deepCopy ((first .).Values.commonLabels | default dict)) ((last .).podLabels | default dict) (include "plumbline.selector" (initial .) | fromYaml) | toYaml }}
{{- end }}

{{/* (list $ workload): the egress rules of its role, as JSON. */}}
{{- define "plumbline.egress" -}}
{{- $ := first . }}{{ $w := last . }}{{ $rules := list -}}
{{- range $list, $use := ($.Files.Get "files/routes.yaml" | fromYaml).egress -}}
  {{- if or (not $use.roles) (has $w.role $use.roles) -}}
    {{- $given := get $.Values.networkPolicy.egress $list | default list -}}
    {{- range keys $w.env $w.secrets | sortAlpha -}}
      {{- if and $use.neededBy (not $given) (regexMatch $use.neededBy .) -}}
        {{- fail (printf "%s is set, but networkPolicy.egress.%s allows nothing. Give it a rule, such as [{to: [{ipBlock: {cidr: 192.0.2.0/24}}], ports: [{port: 443}]}]" . $list) -}}
      {{- end -}}
    {{- end -}}
    {{- $rules = concat $rules $given -}}
  {{- end -}}
{{- end -}}
{{- if has $w.role (list "surgeon" "slack") -}}
  {{- $gateway := dict "podSelector" (dict "matchLabels" (include "plumbline.selector" (list $ "gateway") | fromYaml)) -}}
  {{- $rules = append $rules (dict "to" (list $gateway) "ports" (list (dict "port" 7480))) -}}
{{- end -}}
{{ toJson $rules }}
{{- end }}
