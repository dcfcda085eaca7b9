{{- with .Values.networkPolicy }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "remit.metadata" (list $ "") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "remit.selector" $ | nindent 6 }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  # To Kubernetes an empty "from" means everyone, so such a rule is left out.
  ingress:
    {{- with .apiFrom }}
    - ports: [{port: 7420}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
    {{- with .metricsFrom }}
    - ports: [{port: 7421}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
  {{- with .egress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
