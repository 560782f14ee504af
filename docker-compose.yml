# RARA on one host. docs/deploying.md has the commands. Passwords come from the environment or from .env.
name: rara

x-rara: &rara
  build: .
  init: true
  restart: unless-stopped
  logging: {driver: local} # it rotates the logs
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes:
    - home:/rara
  environment: &environment
    RARA_HOME: /rara
    RARA_DATABASE_URL: postgresql://rara@postgres/rara
    PGPASSWORD: &postgres-password ${RARA_POSTGRES_PASSWORD:?Set RARA_POSTGRES_PASSWORD to a long random word}
    # Giving Redis a password is what sends runs to the workers of the celery profile.
    RARA_REDIS_URL: ${RARA_REDIS_PASSWORD:+redis://redis}
    RARA_REDIS_PASSWORD: ${RARA_REDIS_PASSWORD:-}
    RARA_WORKERS: ${RARA_WORKERS:-2}
    RARA_DAYS_PER_RUN: ${RARA_DAYS_PER_RUN:-}
    APCA_API_KEY_ID: ${APCA_API_KEY_ID:-}
    APCA_API_SECRET_KEY: ${APCA_API_SECRET_KEY:-}
    FRED_API_KEY: ${FRED_API_KEY:-}
    RARA_WEBHOOK_URL: ${RARA_WEBHOOK_URL:-}
  depends_on: &after-set-up
    postgres: {condition: service_healthy}
    init: {condition: service_completed_successfully}

x-health: &health
  interval: 60s
  timeout: 30s
  retries: 3
  start_period: 120s

services:
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    shm_size: 256mb
    command: [postgres, -c, max_connections=200, -c, shared_buffers=512MB, -c, max_wal_size=4GB]
    environment:
      POSTGRES_PASSWORD: *postgres-password
    configs:
      - {source: database, target: /docker-entrypoint-initdb.d/rara.sql}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets the database up listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, rara]
      interval: 5s
      start_period: 60s

  init:
    <<: *rara
    restart: "no"
    command: [rara, init]
    depends_on: {}

  webserver:
    <<: *rara
    command: [rara, serve, webserver]
    environment:
      <<: *environment
      RARA_UI_HOST: 0.0.0.0
    ports:
      - 127.0.0.1:${RARA_UI_PORT:-3000}:3000 # the UI asks for no login
    healthcheck:
      <<: *health
      test: [CMD, rara, serve, webserver, --check]

  daemon:
    <<: *rara
    command: [rara, serve, daemon]
    healthcheck:
      <<: *health
      test: [CMD, rara, serve, daemon, --check]

  redis:
    profiles: [celery]
    image: redis:7-bookworm
    restart: unless-stopped
    user: redis
    entrypoint:
      - sh
      - -c
      - exec redis-server --requirepass "$${REDISCLI_AUTH:?Set RARA_REDIS_PASSWORD}" "$$@"
      - redis-server
    command: [--appendonly, "yes"]
    environment:
      REDISCLI_AUTH: ${RARA_REDIS_PASSWORD:-}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

  worker:
    <<: *rara
    profiles: [celery]
    command: [rara, serve, worker]
    deploy:
      replicas: ${RARA_WORKERS:-2}
    depends_on:
      <<: *after-set-up
      redis: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, rara, serve, worker, --check]

configs:
  database: # RARA's role is no superuser, and no superuser can log in over the network
    content: |
      \getenv password POSTGRES_PASSWORD
      CREATE ROLE rara LOGIN PASSWORD :'password';
      CREATE DATABASE rara OWNER rara TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C';
      ALTER ROLE postgres PASSWORD NULL;

volumes:
  home:
  postgres:
  redis:
