{{- if eq (empty .Values.tls.secretName) (not .Values.tls.plaintext) }}
{{- fail "set either tls.secretName or, where a service mesh adds TLS, tls.plaintext=true" }}
{{- end }}
{{- $name := include "remit.name" . }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "remit.metadata" (list . "") | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ int .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "remit.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "remit.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      {{- include "remit.pod" . | nindent 6 }}
      # The pause below, then up to 20 seconds for requests to finish.
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "remit.selector" $ | nindent 14 }}
        {{- end }}
      containers:
        - name: remit
          {{- include "remit.container" . | nindent 10 }}
          args:
            - serve
            - --listen=:7420
            - --metrics-listen=:7421
            # Both are always given, or the database would keep settings and layers that were removed.
            - --config=/etc/remit/settings/remit.yaml
            - --policies=/etc/remit/policies
            {{- if .Values.tls.plaintext }}
            - --plaintext
            {{- else }}
            - --tls-cert=/etc/remit/tls/tls.crt
            - --tls-key=/etc/remit/tls/tls.key
            {{- end }}
            {{- with .Values.retention }}
            - --retention={{ . }}
            {{- end }}
            - --rate={{ int64 .Values.rate }}
            - --cache-mb={{ int64 .Values.cacheMB }}
            - --log-format=json
            - --log-level={{ .Values.logLevel }}
            {{- with .Values.extraArgs }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - {name: api, containerPort: 7420}
            - {name: metrics, containerPort: 7421}
          # A replica may have to wait for a migration.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Requests go on arriving until the pod has left every node's routes.
            preStop:
              exec: {command: [sleep, "5"]}
          # Whole folders, because Kubernetes never updates a file that is mounted by subPath.
          volumeMounts:
            - {name: settings, mountPath: /etc/remit/settings, readOnly: true}
            - {name: policies, mountPath: /etc/remit/policies, readOnly: true}
            {{- if .Values.tls.secretName }}
            - {name: tls, mountPath: /etc/remit/tls, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - name: settings
          configMap: {name: {{ $name }}-settings}
        - name: policies
          configMap: {name: {{ .Values.policiesConfigMapName | default (print $name "-policies") | quote }}}
        {{- with .Values.tls.secretName }}
        - name: tls
          secret: {secretName: {{ quote . }}, defaultMode: 288} # 0440
        {{- end }}
        {{- with .Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
