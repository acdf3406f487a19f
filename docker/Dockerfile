# Two images: "tasks" has the CLI and dbt, and "airflow" has Airflow and the DAGs.

FROM node:26.13.0-trixie-slim AS cli
WORKDIR /opt/ethlake
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tsconfig.json ./
COPY scripts/bundle.ts scripts/compile-contracts.ts scripts/
COPY ts-tasks/src ts-tasks/src
RUN npm run build && npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM python:3.14.8-slim-trixie AS base
# Node needs libatomic. tini passes signals on.
RUN apt-get update && apt-get install -y --no-install-recommends libatomic1 tini && rm -rf /var/lib/apt/lists
RUN useradd --uid 50000 --user-group --create-home ethlake
ENV HOME=/home/ethlake DO_NOT_TRACK=1
ENTRYPOINT ["tini", "--"]

FROM base AS packages
RUN pip install --no-cache-dir uv==0.14.0
ENV UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /opt/ethlake

FROM packages AS dbt-packages
COPY python/runtime.txt ./
# The stack has a ClickHouse server, so the embedded engine's 465 MB stay out.
RUN uv venv /opt/venv && grep -v '^chdb' runtime.txt | uv pip install --python /opt/venv --no-deps -r -

FROM packages AS airflow-packages
COPY python/airflow.txt ./
RUN uv venv /opt/venv && uv pip install --python /opt/venv --no-deps -r airflow.txt

FROM base AS tasks
COPY --from=cli /usr/local/bin/node /usr/local/bin/node
COPY --from=dbt-packages /opt/venv /opt/venv
COPY --from=cli /opt/ethlake/node_modules /opt/ethlake/node_modules
COPY --from=cli /opt/ethlake/dist /opt/ethlake/dist
# With a mode, since a checkout may be readable by its owner alone.
COPY --chmod=755 package.json /opt/ethlake/
COPY --chmod=755 dbt /opt/ethlake/dbt
COPY --chmod=755 docker/bin /opt/ethlake/bin
RUN mkdir /config /data && chown ethlake /data
ENV PATH=/opt/ethlake/bin:$PATH ETHLAKE_HOME=/data ETHLAKE_PYTHON=/opt/venv DBT_LOG_LEVEL_FILE=info
USER ethlake
WORKDIR /config
CMD ["ethlake", "--help"]

FROM base AS airflow
COPY --from=airflow-packages /opt/venv /opt/venv
COPY --chmod=755 dags /opt/airflow/dags
COPY --chmod=755 docker/with-docker-socket docker/own_task_containers.py /opt/venv/bin/
RUN mkdir /config /opt/airflow/logs && chown ethlake /opt/airflow /opt/airflow/logs
ENV PATH=/opt/venv/bin:$PATH AIRFLOW_HOME=/opt/airflow AIRFLOW_CONFIG=/config/airflow.cfg
USER ethlake
WORKDIR /opt/airflow
CMD ["airflow", "--help"]
