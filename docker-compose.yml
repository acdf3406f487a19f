# docs/stack.md explains this file. The service "init" reads .env, and hands each other service its settings in a volume.
name: ethlake

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-after-init: &after-init
  init:
    condition: service_completed_successfully

x-healthcheck: &healthcheck
  interval: 30s
  timeout: 30s
  start_period: 5m
  start_interval: 5s

x-tasks: &tasks
  image: ethlake-ts-tasks:local
  pull_policy: never
  volumes:
    - tasks-config:/config:ro
    - tasks-data:/data
  extra_hosts:
    - host.docker.internal:host-gateway

x-airflow: &airflow
  <<: *service
  image: ethlake-airflow:local
  pull_policy: never
  environment:
    ETHLAKE_IMAGE: ethlake-ts-tasks:local
    ETHLAKE_NETWORK: ethlake
    ETHLAKE_MOUNTS: ethlake_tasks-config:/config:ro ethlake_tasks-data:/data
    ETHLAKE_SCHEDULE: ${ETHLAKE_SCHEDULE:-}
  volumes:
    - airflow-config:/config
    - airflow-logs:/opt/airflow/logs
  depends_on:
    airflow-init:
      condition: service_completed_successfully

x-postgres: &postgres
  <<: *service
  image: postgres:17.11-alpine
  depends_on: *after-init
  healthcheck:
    <<: *healthcheck
    # By TCP, since the server that initialises the database listens only on a socket.
    test: [CMD-SHELL, pg_isready --host 127.0.0.1 --username $$POSTGRES_USER]

services:
  init:
    image: ethlake-ts-tasks:local
    build:
      context: .
      dockerfile: docker/Dockerfile
      target: tasks
    pull_policy: build
    command: [ethlake, stack-init, /stack]
    # New volumes belong to root.
    user: root
    network_mode: none
    working_dir: /project
    volumes:
      - .:/project
      - secrets:/stack/secrets
      - tasks-config:/stack/tasks
      - airflow-config:/stack/airflow
      - clickhouse-config:/stack/clickhouse
      - metabase-config:/stack/metabase
      - s3-config:/stack/s3

  s3:
    <<: *service
    image: chrislusf/seaweedfs:4.53
    # The master, volume and filer ask for no key, so they stay on the container's loopback.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.telemetry=false
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port=8333
      - -s3.port.iceberg=0
      - -s3.config=/config/identities.json
    ports:
      - "127.0.0.1:8333:8333"
    volumes:
      - ./.ethlake/stack/s3:/data
      - s3-config:/config:ro
    depends_on: *after-init
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

  s3-init:
    <<: *tasks
    command: [ethlake, stack-bucket]
    depends_on:
      s3:
        condition: service_healthy

  clickhouse:
    <<: *service
    image: clickhouse/clickhouse-server:26.8.34.13
    environment:
      CLICKHOUSE_SKIP_USER_SETUP: "1"
    ports:
      - "127.0.0.1:8123:8123"
    ulimits:
      nofile: 262144
    volumes:
      - clickhouse-data:/var/lib/clickhouse
      - clickhouse-config:/etc/clickhouse-server/users.d:ro
    depends_on: *after-init
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8123/ping"]

  dbt:
    <<: [*service, *tasks]
    container_name: dbt
    command: [tail, -F, /data/dbt/logs/dbt.log]
    depends_on:
      clickhouse:
        condition: service_healthy
    healthcheck:
      <<: *healthcheck
      test: [CMD, ethlake, query, SELECT 1]

  airflow-db:
    <<: *postgres
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD_FILE: /config/database-password
    volumes:
      - airflow-db:/var/lib/postgresql/data
      - airflow-config:/config:ro

  airflow-init:
    <<: *airflow
    build:
      context: .
      dockerfile: docker/Dockerfile
      target: airflow
    pull_policy: build
    command: [airflow, db, migrate]
    restart: "no"
    depends_on:
      airflow-db:
        condition: service_healthy

  airflow-webserver:
    <<: *airflow
    command: [airflow, api-server, --host, 0.0.0.0, --port, "8080"]
    ports:
      - "127.0.0.1:8081:8080"
    healthcheck:
      <<: *healthcheck
      test:
        [CMD, python, -c, 'import urllib.request as web; web.urlopen("http://127.0.0.1:8080/api/v2/version")']

  airflow-dag-processor:
    <<: *airflow
    command: [airflow, dag-processor]
    healthcheck:
      <<: *healthcheck
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  airflow-scheduler:
    <<: *airflow
    command:
      [
        with-docker-socket,
        python,
        /opt/venv/bin/own_task_containers.py,
        airflow,
        scheduler,
        --skip-serve-logs,
      ]
    stop_grace_period: 1m
    # Only until with-docker-socket has joined the socket's group.
    user: root
    volumes:
      - airflow-config:/config
      - airflow-logs:/opt/airflow/logs
      - /var/run/docker.sock:/var/run/docker.sock
    depends_on:
      airflow-webserver:
        condition: service_healthy
      clickhouse:
        condition: service_healthy
      s3-init:
        condition: service_completed_successfully
    healthcheck:
      <<: *healthcheck
      test: [CMD, with-docker-socket, airflow, jobs, check, --job-type, SchedulerJob, --local]

  metabase-db:
    <<: *postgres
    environment:
      POSTGRES_USER: metabase
      POSTGRES_PASSWORD_FILE: /config/database-password
    volumes:
      - metabase-db:/var/lib/postgresql/data
      - metabase-config:/config:ro

  metabase:
    <<: *service
    image: metabase/metabase:v0.65.7
    environment:
      MB_DB_TYPE: postgres
      MB_DB_HOST: metabase-db
      MB_DB_PORT: "5432"
      MB_DB_DBNAME: metabase
      MB_DB_USER: metabase
      MB_DB_PASS_FILE: /config/database-password
      MB_ANON_TRACKING_ENABLED: "false"
      MB_HTTP_CHANNEL_ALLOWED_NETWORKS: allow-private
      MB_LOAD_SAMPLE_CONTENT: "false"
    ports:
      - "127.0.0.1:3000:3000"
    volumes:
      - metabase-config:/config:ro
    extra_hosts:
      - host.docker.internal:host-gateway
    depends_on:
      metabase-db:
        condition: service_healthy
    healthcheck:
      <<: *healthcheck
      test: [CMD, curl, -fsS, "http://127.0.0.1:3000/api/health"]

  metabase-init:
    <<: *tasks
    command: [ethlake, metabase]
    depends_on:
      clickhouse:
        condition: service_healthy
      metabase:
        condition: service_healthy

# The scheduler names the network and the tasks' volumes, whatever the project is called.
networks:
  default:
    name: ethlake

volumes:
  tasks-config:
    name: ethlake_tasks-config
  tasks-data:
    name: ethlake_tasks-data
  secrets:
  airflow-config:
  airflow-db:
  airflow-logs:
  clickhouse-config:
  clickhouse-data:
  metabase-config:
  metabase-db:
  s3-config:
