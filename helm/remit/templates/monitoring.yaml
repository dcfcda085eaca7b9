{{- $labels := .Values.monitoring.labels }}
{{- if .Values.monitoring.serviceMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "remit.metadata" (list . "" $labels) | nindent 2 }}
spec:
  # The alerts expect job="remit".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: remit
      app.kubernetes.io/instance: {{ quote .Release.Name }}
      app.kubernetes.io/component: headless
  endpoints:
    - {port: metrics, interval: 15s}
{{- end }}
{{- if .Values.monitoring.alerts }}
{{- if not .Values.monitoring.serviceMonitor }}{{ fail "monitoring.alerts needs monitoring.serviceMonitor" }}{{ end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "remit.metadata" (list . "" $labels) | nindent 2 }}
{{- /* Each release watches its own replicas. */}}
{{- $own := printf `job="remit", namespace=%q, service="%s-headless"` .Release.Namespace (include "remit.name" .) }}
spec: {{- .Files.Get "files/alerts.yaml" | replace `job="remit"` $own | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "remit.metadata" (list . "-dashboard" (dict "grafana_dashboard" "1") $labels) | nindent 2 }}
data:
  remit.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
