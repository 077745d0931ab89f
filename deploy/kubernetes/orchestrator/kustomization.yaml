apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -orchestrator
labels:
  - pairs: { app.kubernetes.io/component: orchestrator }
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
                args: [serve, orchestrator]
                env:
                  - name: DATABASE_URL
                    valueFrom: { secretKeyRef: { name: toolyard, key: DATABASE_URL } }
                  - name: TOOLYARD_CALLER_TOKENS
                    valueFrom: { secretKeyRef: { name: toolyard, key: TOOLYARD_CALLER_TOKENS, optional: true } }
                  - name: TOOLYARD_MODEL_API_KEY
                    valueFrom: { secretKeyRef: { name: toolyard, key: TOOLYARD_MODEL_API_KEY, optional: true } }
