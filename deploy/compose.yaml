# Remit with Postgres and Prometheus on one machine. docs/deployment.md says how to make the .env file beside this.
name: remit

services:
  remit:
    build: ..
    command:
      - serve
      - --listen=:7420
      - --metrics-listen=:7421
      - --config=/etc/remit/remit.yaml
      - --policies=/etc/remit/policies
      # Safe only because the port is published on loopback alone.
      - --plaintext
    environment:
      REMIT_DATABASE: postgres://remit@postgres/remit?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      REMIT_APP_KEY: ${REMIT_APP_KEY:?set it in deploy/.env}
      REMIT_APPROVER_KEY: ${REMIT_APPROVER_KEY:?set it in deploy/.env}
      REMIT_ADMIN_KEY: ${REMIT_ADMIN_KEY:?set it in deploy/.env}
    ports: ["127.0.0.1:7420:7420"]
    volumes: ["./configuration:/etc/remit:ro"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: remit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that sets up a new database listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=remit]
      interval: 2s
      retries: 60
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../helm/remit/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    restart: unless-stopped

volumes:
  postgres:
  prometheus:
