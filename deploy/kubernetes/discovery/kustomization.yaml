apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -discovery
labels:
  - pairs: { app.kubernetes.io/component: discovery }
    includeSelectors: true
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: toolyard }
      spec:
        template:
          spec:
            containers:
              - name: toolyard
                args: [serve, discovery]
                resources: { requests: { cpu: 100m, memory: 192Mi } }
