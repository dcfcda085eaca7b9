# For JSON clients and the console, which a connection at a time balances well enough.
apiVersion: v1
kind: Service
metadata:
  {{- include "remit.metadata" (list . "") | nindent 2 }}
  annotations: {{- toYaml .Values.service.annotations | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "remit.selector" . | nindent 4 }}
  ports:
    # The port speaks both gRPC and HTTP/1.1, so a mesh must not take it for one of them.
    - {name: api, port: 7420, targetPort: api, appProtocol: tcp}
---
# For gRPC, which sends every call over one connection. This name gives each replica's address, and clients take
# turns over them. The server closes a connection after five minutes, which makes its client look the name up again.
apiVersion: v1
kind: Service
metadata: {{- include "remit.metadata" (list . "-headless" (dict "app.kubernetes.io/component" "headless")) | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "remit.selector" . | nindent 4 }}
  ports:
    - {name: api, port: 7420, targetPort: api, appProtocol: tcp}
    - {name: metrics, port: 7421, targetPort: metrics, appProtocol: http}
