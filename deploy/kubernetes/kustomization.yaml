# Needs the Secrets `toolyard` and `toolyard-grpc-tls`, and a PostgreSQL server: see docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: toolyard

resources:
  - namespace.yaml
  - migrate.yaml
  - network-policies.yaml
  - gateway
  - orchestrator
  - executor
  - registry
  - discovery
  - sanitizer

images:
  - name: toolyard
    newTag: 0.1.0

# Every service gets these and reads those that concern it. Changing one restarts them in turn.
configMapGenerator:
  - name: toolyard-settings
    literals:
      - TOOLYARD_GRPC_HOST=0.0.0.0
      - TOOLYARD_GRPC_TLS_CERT=/etc/toolyard/tls/tls.crt
      - TOOLYARD_GRPC_TLS_KEY=/etc/toolyard/tls/tls.key
      - TOOLYARD_GRPC_TLS_CA=/etc/toolyard/tls/ca.crt
      - TOOLYARD_METRICS_PORT=9464
      - TOOLYARD_REGISTRY_ADDR=toolyard-registry:50051
      - TOOLYARD_DISCOVERY_ADDR=toolyard-discovery:50051
      - TOOLYARD_SANITIZER_ADDR=toolyard-sanitizer:50051
      - TOOLYARD_EXECUTOR_ADDR=toolyard-executor:50051
      - TOOLYARD_ORCHESTRATOR_ADDR=toolyard-orchestrator:50051
