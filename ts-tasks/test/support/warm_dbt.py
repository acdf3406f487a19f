"""The real dbt, imported once and forked for each call. Importing and parsing are most of a small build."""

import gc
import json
import os
import shutil
import signal
import socket
import sys
import threading
from pathlib import Path


def call(path, arguments):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(path)
        request = json.dumps([os.getcwd(), dict(os.environ), arguments]).encode()
        socket.send_fds(server, [request + b"\n"], [1, 2])
        sys.exit(int(server.recv(8) or 1))


def die_with(caller):
    caller.recv(1)
    os.kill(os.getpid(), signal.SIGKILL)


def share_parse(source, target):
    """dbt still checks it against the project's files."""
    if source.exists() and not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        Path(shutil.copy(source, f"{target}.{os.getpid()}")).replace(target)


def answer(caller, cli, cache):
    request, outputs, _, _ = socket.recv_fds(caller, 1 << 20, 2)
    while not request.endswith(b"\n"):
        request += caller.recv(1 << 20)
    folder, environment, arguments = json.loads(request)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, output in enumerate(outputs, 1):
        os.dup2(output, number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["dbt", *arguments]
    threading.Thread(target=die_with, args=[caller], daemon=True).start()
    own = Path(environment["DBT_TARGET_PATH"], "partial_parse.msgpack")
    shared = cache / environment["DBT_PROJECT_DIR"].replace("/", "_")
    share_parse(shared, own)
    try:
        cli()
    except SystemExit as ending:
        share_parse(own, shared)
        sys.stdout.flush()
        sys.stderr.flush()
        caller.send(str(ending.code or 0).encode())
    finally:
        os._exit(0)


def serve(path):
    import dbt.adapters.clickhouse.httpclient  # noqa: F401
    from dbt.adapters.clickhouse.credentials import ClickHouseCredentials
    from dbt.cli.main import cli

    # A new port or user would have dbt parse afresh, and no model depends on either.
    keys = ClickHouseCredentials._connection_keys
    ClickHouseCredentials._connection_keys = lambda self: [k for k in keys(self) if k not in ("port", "user")]

    gc.freeze()
    gc.set_threshold(100_000)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    server = socket.create_server(path, family=socket.AF_UNIX)
    while True:
        caller, _ = server.accept()
        if os.fork() == 0:
            answer(caller, cli, Path(path).parent)
        caller.close()


if __name__ == "__main__":
    role, path, *arguments = sys.argv[1:]
    serve(path) if role == "serve" else call(path, arguments)
