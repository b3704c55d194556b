# Copy this to compose.override.yaml, and give each domain of your context what `sales` has here.
services:
  users:
    environment: {DOMAINS: sales}

  nats:
    environment:
      NATS_PASSWORD_SPECIALIST_SALES: ${NATS_PASSWORD_SPECIALIST_SALES:?}

  specialist-sales:
    extends: {file: compose.yaml, service: specialist-ops}
    command: [serve, specialist, --domain, sales]
    environment:
      PLUMBLINE_NATS_PASSWORD: ${NATS_PASSWORD_SPECIALIST_SALES}
