# Two front servers behind Caddy, two workers, PostgreSQL and Redis. This file has not been run.
#
# Put beside it digits.loom, tokens.json, and the package from `npm pack` as cipherloom.tgz. Then:
#   DOMAIN=loom.example POSTGRES_PASSWORD=$(openssl rand -hex 24) docker compose up --build
# Keep the password: PostgreSQL takes it only when it creates its volume.

x-cipherloom: &cipherloom
  build:
    context: .
    dockerfile_inline: |
      FROM node:22-slim
      WORKDIR /app
      COPY cipherloom.tgz .
      RUN npm install ./cipherloom.tgz pg bullmq ioredis
      COPY --chown=node digits.loom .
      USER node
      ENTRYPOINT ["node_modules/.bin/cipherloom"]
  environment:
    CIPHERLOOM_DATABASE: postgres://cipherloom:${POSTGRES_PASSWORD:?}@postgres/cipherloom
    CIPHERLOOM_QUEUE: redis://redis
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  deploy: { replicas: 2 }
  restart: unless-stopped
  stop_grace_period: 15s

services:
  proxy:
    image: caddy:2
    command: caddy reverse-proxy --from ${DOMAIN:?} --to front:8080
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
    restart: unless-stopped

  front:
    <<: *cipherloom
    command: serve digits.loom --host 0.0.0.0 --proxies 1 --tokens /run/secrets/tokens
    secrets: [tokens]

  worker:
    <<: *cipherloom
    command: worker digits.loom

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: cipherloom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username cipherloom
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    command: ["redis-server", "--save", ""]
    restart: unless-stopped

secrets:
  tokens: { file: tokens.json }

volumes:
  certificates:
  database:
