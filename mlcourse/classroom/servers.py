"""Start JupyterLab or Voilà. Both always need a token, whatever the user's settings say.

They run in this process, so that the token is on no command line for other users to see.
"""

import logging
import os
import secrets
import socket
import tempfile
from pathlib import Path

import nbformat
from jupyter_core.paths import jupyter_data_dir
lazy from jupyterlab.labapp import LabApp

from ..errors import InputError
from . import lessons
from .projector import for_projector
lazy from .presenter import Presenter

CONNECTION = "mlcourse.classroom.connection.PromptConnection"  # Voilà loads no extensions
# No news prompt. And it saves often, because one Ctrl+C stops the server.
DEFAULTS = Path(__file__).parent / "config"


def announce(ip: str, port: int | None, page: str) -> tuple[int, str, str]:
    """Choose a free port and a token, and print the address to open."""
    try:
        family = socket.AF_INET6 if ":" in ip else socket.AF_INET
        with socket.create_server((ip, port or 0), family=family) as probe:
            port = int(probe.getsockname()[1])
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {ip}, port {port or 'any'}: {error}") from None
    token = "t" + secrets.token_hex(24)
    host = socket.gethostname() if ip in ("0.0.0.0", "::") else f"[{ip}]" if ":" in ip else ip
    address = f"http://{host}:{port}/{page}?token={token}"
    print(f"\nOpen {address}\nCtrl+C stops it.\n", flush=True)
    return port, token, address


def start_jupyterlab(folder: Path, ip: str, port: int | None, browser: bool) -> None:
    page = f"lab/tree/{lessons.installed()[0].name}"
    port, token, _ = announce(ip, port, page)
    settings = {
        "ServerApp.root_dir": folder.resolve(),
        "ServerApp.ip": ip,
        "ServerApp.port": port,
        "ServerApp.port_retries": 0,
        "ServerApp.allow_root": True,  # as in a container, where there is no other user
        "ServerApp.answer_yes": True,
        "ServerApp.log_level": "ERROR",
        "LabApp.log_level": "ERROR",
        "MappingKernelManager.transport_encryption": "auto",
        "ServerApp.open_browser": browser,
        "IdentityProvider.token": token,
        "LabApp.default_url": f"/{page}",
        "LabApp.open_browser": browser,
    }
    paths = [os.environ.get("JUPYTER_CONFIG_PATH"), str(DEFAULTS)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    logging.captureWarnings(True)  # Jupyter's parts warn each other of deprecations
    LabApp.launch_instance([f"--{name}={value}" for name, value in settings.items()])


def start_voila(lesson: Path, ip: str, port: int | None, browser: bool) -> None:
    # Voilà signs the notebook with a key in here, and the folder may not exist yet.
    Path(jupyter_data_dir()).mkdir(mode=0o700, parents=True, exist_ok=True)
    # As in JupyterLab, a notebook of your own finds the files beside it.
    home = Path.cwd() if lesson in lessons.installed() else lesson.absolute().parent
    notebook = for_projector(lessons.read(lesson), home)
    port, token, address = announce(ip, port, "")
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, Path(folder) / lesson.name)

        settings = {
            "Voila.kernel_websocket_connection_class": CONNECTION,
            "Voila.ip": ip,
            "Voila.port": port,
            "Voila.port_retries": 0,
            "Voila.token": token,
            "Voila.open_browser": browser,
            "Voila.log_level": "ERROR",
            "MappingKernelManager.transport_encryption": "auto",
            # A page that is left before it has loaded cannot stop its kernel.
            "MappingKernelManager.cull_idle_timeout": 3600,
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        Presenter.launch_instance([str(Path(folder) / lesson.name), *options], address=address)
