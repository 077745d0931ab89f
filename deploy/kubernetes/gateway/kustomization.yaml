apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -gateway
labels:
  - pairs: { app.kubernetes.io/component: gateway }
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
                args: [serve, gateway]
                env:
                  - name: TOOLYARD_ADMIN_KEY
                    valueFrom: { secretKeyRef: { name: toolyard, key: TOOLYARD_ADMIN_KEY } }
  - target: { kind: Service }
    patch: |
      - { op: remove, path: /spec/clusterIP }
      - { op: replace, path: /spec/ports, value: [{ name: http, port: 8080 }] }
