"""Servers for tests and benchmarks. They listen on this machine only, and always stop."""

import contextlib
import http.client
import os
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def serving(command, port, **options):
    """Run a server until the block ends. Waits until it listens on this port."""
    server = subprocess.Popen(command, **{"stderr": subprocess.DEVNULL, **options})
    try:
        for _ in range(1200):
            assert server.poll() is None, f"{command} stopped"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield server
    finally:
        server.terminate()
        server.wait(60)


def settings_in(home):
    """An environment in which Jupyter keeps its settings in this folder."""
    return os.environ | {
        "JUPYTER_CONFIG_DIR": str(home),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }


@contextlib.contextmanager
def mlcourse_server(arguments, home):
    """`mlcourse start` or `present`, with its settings in `home`. Yields its address."""
    port = free_port()
    command = [sys.executable, "-m", "mlcourse", *arguments, "--no-browser", f"--port={port}"]
    env = settings_in(home)
    with serving(command, port, cwd=home, env=env, stdout=subprocess.PIPE, text=True) as server:
        yield next(line.split()[1] for line in server.stdout if line.startswith("Open "))


def status_of(address, method="GET"):
    """The HTTP status, without following a redirect to the login page."""
    parts = urlsplit(address)
    with contextlib.closing(
        http.client.HTTPConnection(parts.netloc, timeout=120)
    ) as connection:
        connection.request(method, f"{parts.path}?{parts.query}")
        response = connection.getresponse()
        response.read()
        return response.status
