# What the six services have in common. Each one's folder names it and adds its own secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, scaling.yaml]
labels:
  - pairs: { app.kubernetes.io/name: toolyard }
    includeSelectors: true
