apiVersion: v1
kind: ConfigMap
metadata: {{- include "remit.metadata" (list . "-settings") | nindent 2 }}
data:
  remit.yaml: {{ toYaml .Values.settings | toJson }}
{{- if not .Values.policiesConfigMapName }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "remit.metadata" (list . "-policies") | nindent 2 }}
data:
  {{- range $file, $text := .Values.policies }}
  {{- /* Helm would replace the bytes that it cannot read, and so change what a rule matches. */}}
  {{- if regexMatch `[\x00\x{FFFD}]` $text }}{{ fail (printf "policies.%s is not UTF-8: save it as that" $file) }}{{ end }}
  {{ quote $file }}: {{ quote $text }}
  {{- else }} {}
  {{- end }}
{{- else if .Values.policies }}
{{- fail "set either policies or policiesConfigMapName: only one of them would be enforced" }}
{{- end }}
