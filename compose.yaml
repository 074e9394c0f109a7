# Fieldtrail with a ClickHouse server. Untested: no Docker engine runs where the tests do.
x-credentials: &credentials
  CLICKHOUSE_USER: fieldtrail
  CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?choose a password for ClickHouse}

services:
  fieldtrail:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 1m
    # With a fixed name, a new container is known as the old one's successor, and need not wait for its lease.
    hostname: fieldtrail
    ports:
      - 127.0.0.1:3000:3000
    environment:
      <<: *credentials
      CLICKHOUSE_URL: http://clickhouse:8123
      FIELDTRAIL_URL: ${FIELDTRAIL_URL:-http://localhost:3000}
      # A passphrase turns on the daily backups.
      FIELDTRAIL_BACKUP_DIRECTORY: ${FIELDTRAIL_BACKUP_PASSPHRASE:+/backups}
      FIELDTRAIL_BACKUP_PASSPHRASE: ${FIELDTRAIL_BACKUP_PASSPHRASE:-}
    volumes:
      - fieldtrail:/data
      - backups:/backups
    depends_on:
      - clickhouse

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    restart: unless-stopped
    # The default level, trace, logs statements with ids and search terms, which an erasure cannot remove.
    command: ["--", "--logger.level=information"]
    environment: *credentials
    ulimits:
      nofile: 262144
    volumes:
      - clickhouse:/var/lib/clickhouse

volumes:
  fieldtrail:
  backups:
  clickhouse:
