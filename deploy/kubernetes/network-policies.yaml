# Everything is closed but DNS, monitoring, and gRPC to the other services, which each choose their callers below.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolyard-baseline
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: toolyard }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }
      ports: [{ port: 9464 }]
  egress:
    - to:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: kube-system } }
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    - to:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }
      ports: [{ port: 4318 }]
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/name: toolyard } }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolyard-gateway
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: gateway }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolyard-orchestrator
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: orchestrator }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/component: gateway }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolyard-executor
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: executor }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [gateway, orchestrator] }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolyard-registry
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: registry }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [gateway, orchestrator, executor] }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolyard-discovery
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: discovery }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/component: registry }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolyard-sanitizer
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: sanitizer }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [orchestrator, registry] }
      ports: [{ port: 50051 }]
---
# Your own services, in namespaces that carry this label.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolyard-callers
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: [orchestrator, executor, registry] }
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: { matchLabels: { toolyard-caller: 'true' } }
      ports: [{ port: 50051 }]
---
# Add a `to` with your server's address.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolyard-database
spec:
  podSelector:
    matchExpressions:
      - {
          key: app.kubernetes.io/component,
          operator: In,
          values: [orchestrator, executor, registry, migrate],
        }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 5432 }]
---
# The model, partners' servers and webhooks. Add whatever you put in TOOLYARD_PRIVATE_NETWORKS.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: toolyard-internet
spec:
  podSelector:
    matchExpressions:
      - {
          key: app.kubernetes.io/component,
          operator: In,
          values: [orchestrator, executor, registry, discovery],
        }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: { cidr: '2000::/3' }
