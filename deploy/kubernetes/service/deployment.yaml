apiVersion: apps/v1
kind: Deployment
metadata:
  name: toolyard
spec:
  # Callers find a new pod through DNS, which may be cached for 30 s, before an old one leaves.
  minReadySeconds: 40
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 50% }
  template:
    metadata:
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
    spec:
      # The pause before stopping, TOOLYARD_DRAIN_MS, and time to store the last outcomes.
      terminationGracePeriodSeconds: 330
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: toolyard }
      volumes:
        - name: tls
          secret: { secretName: toolyard-grpc-tls, defaultMode: 0440 }
      containers:
        - name: toolyard
          image: toolyard
          envFrom:
            - configMapRef: { name: toolyard-settings }
          env:
            - name: TOOLYARD_INTERNAL_TOKEN
              valueFrom: { secretKeyRef: { name: toolyard, key: TOOLYARD_INTERNAL_TOKEN } }
            - name: TOOLYARD_SPARE_INTERNAL_TOKENS
              valueFrom:
                { secretKeyRef: { name: toolyard, key: TOOLYARD_SPARE_INTERNAL_TOKENS, optional: true } }
          volumeMounts:
            - { name: tls, mountPath: /etc/toolyard/tls, readOnly: true }
          ports:
            - { name: metrics, containerPort: 9464 }
          startupProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # The signal waits until load balancers have heard that the pod is leaving.
            preStop: { exec: { command: [sleep, '5'] } }
          # No CPU limit: throttling one event loop would stall every tenant on it.
          resources:
            requests: { cpu: 500m, memory: 384Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
