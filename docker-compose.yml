# Metaledger with KurrentDB as its log and PostgreSQL as its default datasource. See docs/operation.md.
name: metaledger

services:
  metaledger:
    build: .
    command: [serve, --definitions, /definitions]
    # It also brings the METALEDGER_SECRET_* variables.
    env_file: [{ path: .env, required: false }]
    environment:
      METALEDGER_STORE: kurrentdb://eventstore:2113?tls=false
      METALEDGER_DEFAULT_DATASOURCE: postgres://metaledger@postgres:5432/metaledger?sslmode=disable
      # In the URL, a password with a sign such as / or # would have to be percent-encoded.
      PGPASSWORD: ${POSTGRES_PASSWORD:-metaledger}
      # Put it in .env. The service refuses to start while this is empty.
      METALEDGER_ADMIN_TOKEN: ${METALEDGER_ADMIN_TOKEN:-}
      METALEDGER_SEALING_KEY: ${METALEDGER_SEALING_KEY:-}
      METALEDGER_PREVIOUS_SEALING_KEY: ${METALEDGER_PREVIOUS_SEALING_KEY:-}
      METALEDGER_SIGNING_KEY: ${METALEDGER_SIGNING_KEY:-}
      METALEDGER_OIDC_ISSUER: ${METALEDGER_OIDC_ISSUER:-}
      METALEDGER_OIDC_AUDIENCE: ${METALEDGER_OIDC_AUDIENCE:-}
      METALEDGER_OIDC_JWKS_URL: ${METALEDGER_OIDC_JWKS_URL:-}
      METALEDGER_OIDC_ROLES_CLAIM: ${METALEDGER_OIDC_ROLES_CLAIM:-}
      METALEDGER_OIDC_PERMISSION_SETS_CLAIM: ${METALEDGER_OIDC_PERMISSION_SETS_CLAIM:-}
      METALEDGER_OIDC_POSITIONS_CLAIM: ${METALEDGER_OIDC_POSITIONS_CLAIM:-}
      METALEDGER_OIDC_ATTRIBUTE_CLAIMS: ${METALEDGER_OIDC_ATTRIBUTE_CLAIMS:-}
      METALEDGER_OIDC_ORGANIZATION_CLAIM: ${METALEDGER_OIDC_ORGANIZATION_CLAIM:-}
      METALEDGER_CORS_ORIGINS: ${METALEDGER_CORS_ORIGINS:-}
      METALEDGER_ORGANIZATION_MAX_OBJECTS: ${METALEDGER_ORGANIZATION_MAX_OBJECTS:-}
      METALEDGER_ORGANIZATION_MAX_FIELDS: ${METALEDGER_ORGANIZATION_MAX_FIELDS:-}
      # Empty would allow no host, so it is passed only if it is set.
      METALEDGER_DATASOURCE_HOSTS:
    ports: ['127.0.0.1:3000:3000']
    volumes: ['metaledger-data:/data', './examples/bike-shop:/definitions:ro']
    healthcheck:
      test:
        [CMD, node, -e, "fetch('http://127.0.0.1:3000/api/v1/ready').then((reply) => process.exit(reply.ok ? 0 : 1))"]
      interval: 5s
      start_period: 60s
    stop_grace_period: 30s
    depends_on:
      eventstore: { condition: service_healthy }
      postgres: { condition: service_healthy }

  eventstore:
    # ARM machines need kurrentplatform/kurrentdb:26.0.3-experimental-arm64-10.0-noble.
    image: ${KURRENTDB_IMAGE:-kurrentplatform/kurrentdb:26.0.3}
    environment:
      KURRENTDB_CLUSTER_SIZE: '1'
      # Anyone who reaches its port can write, which is why that port stays on loopback.
      KURRENTDB_INSECURE: 'true'
      KURRENTDB_RUN_PROJECTIONS: None
    ports: ['127.0.0.1:2113:2113']
    volumes: ['eventstore-data:/var/lib/kurrentdb']
    healthcheck:
      test: [CMD, curl, -fs, 'http://127.0.0.1:2113/health/live']
      interval: 3s
      retries: 40

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: metaledger
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-metaledger}
    ports: ['127.0.0.1:5432:5432']
    volumes: ['postgres-data:/var/lib/postgresql/data']
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, metaledger]
      interval: 3s
      retries: 40

volumes:
  metaledger-data:
  eventstore-data:
  postgres-data:
