"""The real dbt, imported once and forked for each call. The import is half of a small build's time."""

import gc
import json
import os
import signal
import socket
import sys
import threading


def call(path, arguments):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(path)
        request = json.dumps([os.getcwd(), dict(os.environ), arguments]).encode()
        socket.send_fds(server, [request + b"\n"], [1, 2])
        sys.exit(int(server.recv(8) or 1))


def die_with(caller):
    caller.recv(1)
    os.kill(os.getpid(), signal.SIGKILL)


def answer(caller, cli):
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
    try:
        cli()
    except SystemExit as ending:
        sys.stdout.flush()
        sys.stderr.flush()
        caller.send(str(ending.code or 0).encode())
    finally:
        os._exit(0)


def serve(path):
    import dbt.adapters.clickhouse.httpclient  # noqa: F401
    from dbt.cli.main import cli

    gc.freeze()
    gc.set_threshold(100_000)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    server = socket.create_server(path, family=socket.AF_UNIX)
    while True:
        caller, _ = server.accept()
        if os.fork() == 0:
            answer(caller, cli)
        caller.close()


if __name__ == "__main__":
    role, path, *arguments = sys.argv[1:]
    serve(path) if role == "serve" else call(path, arguments)
