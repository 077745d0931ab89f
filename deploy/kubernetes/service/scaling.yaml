apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: toolyard
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: toolyard }
  minReplicas: 2
  maxReplicas: 6
  metrics:
    # A process has one event loop, which is full at 1000m.
    - type: Resource
      resource: { name: cpu, target: { type: AverageValue, averageValue: 500m } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: toolyard
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: toolyard }
