# A domain owner's own release. Its Secret needs only NATS_PASSWORD_SPECIALIST_PAYROLL and LLM_API_KEY.
specialistsOnly: true
existingSecret: payroll

image:
  repository: registry.example.com/plumbline

nats:
  url: nats://nats.plumbline.svc:4222

env:
  LLM_API_BASE: https://models.example.com/v1
  LLM_MODEL: medium-model

secrets:
  LLM_API_KEY_FILE: {}

domains:
  payroll: {replicas: 2}

networkPolicy:
  egress:
    models: [{to: [{ipBlock: {cidr: 198.51.100.0/24}}], ports: [{port: 443}]}]
