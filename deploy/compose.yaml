# deploy/make-secrets.sh
# docker compose --file deploy/compose.yaml --env-file deploy/secrets/toolyard.env up --build --wait
name: toolyard

x-program: &program
  image: toolyard
  pull_policy: never
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  logging: &logging
    driver: local

x-service: &service
  <<: *program
  restart: unless-stopped
  # TOOLYARD_DRAIN_MS, and time to store the last outcomes.
  stop_grace_period: 330s
  healthcheck:
    test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:9464/readyz']
    interval: 5s
    start_period: 60s
  depends_on:
    migrate: { condition: service_completed_successfully }

x-settings: &settings
  TOOLYARD_INTERNAL_TOKEN: ${TOOLYARD_INTERNAL_TOKEN:?run deploy/make-secrets.sh}
  TOOLYARD_SPARE_INTERNAL_TOKENS: ${TOOLYARD_SPARE_INTERNAL_TOKENS:-}
  TOOLYARD_GRPC_HOST: 0.0.0.0
  # gRPC stays on this host's bridge network: none of its ports is published.
  TOOLYARD_GRPC_PLAINTEXT: 'true'
  TOOLYARD_METRICS_PORT: '9464'
  TOOLYARD_LOG_LEVEL: ${TOOLYARD_LOG_LEVEL:-}
  OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}

x-database: &database
  DATABASE_URL: postgres://toolyard:${POSTGRES_PASSWORD:?run deploy/make-secrets.sh}@postgres:5432/toolyard

x-callers: &callers
  TOOLYARD_CALLER_TOKENS: ${TOOLYARD_CALLER_TOKENS:-}

x-egress: &egress
  TOOLYARD_PRIVATE_NETWORKS: ${TOOLYARD_PRIVATE_NETWORKS:-}

services:
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    logging: *logging
    environment:
      POSTGRES_USER: toolyard
      POSTGRES_DB: toolyard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, which the server that initialises the volume does not answer.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, toolyard]
      interval: 2s
      start_period: 60s

  migrate:
    <<: *program
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [migrate]
    environment: *database
    depends_on:
      postgres: { condition: service_healthy }

  gateway:
    <<: *service
    command: [serve, gateway]
    # On loopback, for a proxy that ends TLS.
    ports: ['127.0.0.1:8080:8080']
    environment:
      <<: *settings
      TOOLYARD_ADMIN_KEY: ${TOOLYARD_ADMIN_KEY:?run deploy/make-secrets.sh}
      TOOLYARD_REGISTRY_ADDR: registry:50051
      TOOLYARD_EXECUTOR_ADDR: executor:50051
      TOOLYARD_ORCHESTRATOR_ADDR: orchestrator:50051

  orchestrator:
    <<: *service
    command: [serve, orchestrator]
    environment:
      <<: [*settings, *database, *callers]
      TOOLYARD_MODEL: ${TOOLYARD_MODEL:-}
      TOOLYARD_MODEL_BASE_URL: ${TOOLYARD_MODEL_BASE_URL:-}
      TOOLYARD_MODEL_API_KEY: ${TOOLYARD_MODEL_API_KEY:-}
      TOOLYARD_REGISTRY_ADDR: registry:50051
      TOOLYARD_EXECUTOR_ADDR: executor:50051
      TOOLYARD_SANITIZER_ADDR: sanitizer:50051

  executor:
    <<: *service
    command: [serve, executor]
    environment:
      <<: [*settings, *database, *callers, *egress]
      TOOLYARD_REGISTRY_ADDR: registry:50051

  registry:
    <<: *service
    command: [serve, registry]
    environment:
      <<: [*settings, *database, *callers, *egress]
      TOOLYARD_ENCRYPTION_KEYS: ${TOOLYARD_ENCRYPTION_KEYS:?run deploy/make-secrets.sh}
      TOOLYARD_DISCOVERY_ADDR: discovery:50051
      TOOLYARD_SANITIZER_ADDR: sanitizer:50051

  discovery:
    <<: *service
    command: [serve, discovery]
    environment:
      <<: [*settings, *egress]

  sanitizer:
    <<: *service
    command: [serve, sanitizer]
    environment: *settings

volumes:
  postgres:
