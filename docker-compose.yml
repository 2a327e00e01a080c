# Temporal on PostgreSQL, in place of the embedded server:
#
#   POSTGRES_PASSWORD=... docker compose up --detach
#   TEMPORAL_ADDRESS=127.0.0.1:7233 plimsoll verify
#
# The UI is at http://127.0.0.1:8233. Neither it nor the server has a login, so both listen on loopback only.
name: plimsoll

# Temporal pastes the password into a quoted YAML string, where " and \ would break it.
x-password: &password ${POSTGRES_PASSWORD:?set it to a password for the database, with no double quote or backslash}

x-admin-tools: &admin-tools
  image: temporalio/admin-tools:1.31.0
  restart: on-failure:10
  volumes: [./docker:/plimsoll:ro]

x-healthcheck: &healthcheck
  interval: 5s
  timeout: 5s
  retries: 30

services:
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: *password
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      <<: *healthcheck
      # Over TCP: while it initialises, the image runs a short-lived server that answers on the socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, temporal]

  schema:
    <<: *admin-tools
    command: [sh, /plimsoll/schema.sh]
    environment:
      SQL_PLUGIN: postgres12
      SQL_HOST: postgres
      SQL_PORT: 5432
      SQL_USER: temporal
      SQL_PASSWORD: *password
    depends_on:
      postgres: { condition: service_healthy }

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /plimsoll/dynamic-config.yaml
    volumes: [./docker:/plimsoll:ro]
    ports: [127.0.0.1:7233:7233]
    healthcheck:
      <<: *healthcheck
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
    depends_on:
      schema: { condition: service_completed_successfully }

  namespace:
    <<: *admin-tools
    command: [sh, /plimsoll/namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    depends_on:
      temporal: { condition: service_healthy }

  ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports: [127.0.0.1:8233:8080]
    healthcheck:
      <<: *healthcheck
      test: [CMD, nc, -z, 127.0.0.1, "8080"]
    depends_on:
      namespace: { condition: service_completed_successfully }

volumes:
  postgres:
