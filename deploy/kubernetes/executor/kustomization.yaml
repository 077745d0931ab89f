apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -executor
labels:
  - pairs: { app.kubernetes.io/component: executor }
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
                args: [serve, executor]
                env:
                  - name: DATABASE_URL
                    valueFrom: { secretKeyRef: { name: toolyard, key: DATABASE_URL } }
                  - name: TOOLYARD_CALLER_TOKENS
                    valueFrom: { secretKeyRef: { name: toolyard, key: TOOLYARD_CALLER_TOKENS, optional: true } }
