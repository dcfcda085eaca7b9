{{- if .Values.migrations.enabled }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "remit.metadata" (list . "-migrate") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {{- merge (dict "app.kubernetes.io/component" "migration") (include "remit.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      {{- include "remit.pod" . | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: migrate
          {{- include "remit.container" . | nindent 10 }}
          args: [migrate]
          volumeMounts: {{- toYaml .Values.extraVolumeMounts | nindent 12 }}
      volumes: {{- toYaml .Values.extraVolumes | nindent 8 }}
{{- end }}
