"""The server extension, against a real server and kernel."""

import asyncio
import json
import os
import socket
import subprocess
import sys

import pytest
from jupyter_client.session import Session
from jupyter_server.serverapp import ServerApp
from tornado.websocket import websocket_connect
from traitlets.config import Config

from mlcourse.classroom import connection
from mlcourse.classroom.connection import PromptConnection
from tests.servers import free_port

OTHER = "jupyter_server.services.kernels.connection.base.BaseKernelWebsocketConnection"
pytestmark = pytest.mark.filterwarnings(
    "ignore:ServerApp.token:DeprecationWarning"
)  # its own use
WIDGET = """
import comm, time
link = comm.create_comm(comm_id="link")
link.on_msg(lambda message: link.send(time.sleep(message["content"]["data"]["seconds"])))
"""


async def conversation(folder, seconds=0, until="idle"):
    """What comes back for a cell, then for a widget's message, and the state of the socket."""
    port, session = free_port(), Session()
    options = dict(port=port, ip="127.0.0.1", root_dir=str(folder), allow_root=True)
    others = ["jupyter_lsp", "jupyterlab", "notebook_shim", "voila.server_extension"]
    options["jpserver_extensions"] = dict.fromkeys(others, False)
    server = ServerApp(config=Config(ServerApp=options, IdentityProvider={"token": "secret"}))
    server.init_signal = lambda: None  # pytest keeps its own handlers
    server.initialize([])
    try:
        kernel = await server.kernel_manager.start_kernel()
        address = f"ws://127.0.0.1:{port}/api/kernels/{kernel}/channels?token=secret"
        link = await websocket_connect(address)

        async def ask(kind, until, **content):
            request = session.msg(kind, content) | {"channel": "shell"}
            await link.write_message(json.dumps(request, default=str))
            seen = []
            while until not in seen:
                reply = json.loads(await link.read_message())
                if reply["parent_header"].get("msg_id") == request["msg_id"]:
                    seen.append(reply["content"].get("execution_state", reply["msg_type"]))
            return [kind for kind in seen if kind in ("busy", "comm_msg", "comm_open", "idle")]

        cell = await ask("execute_request", "idle", code=WIDGET, silent=False)
        widget = await ask("comm_msg", until, comm_id="link", data={"seconds": seconds})
        (ours,) = (c for c in PromptConnection._open_sockets if c.kernel_id == kernel)
        tcp = ours.websocket_handler.ws_connection.stream.socket
        at_once = bool(tcp.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))
        link.close()
        return cell, widget, at_once
    finally:
        await server.kernel_manager.shutdown_all(now=True)
        server.http_server.stop()


@pytest.fixture
def talk(tmp_path, monkeypatch):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(connection, "NOTICEABLE_SECONDS", 600)
    return lambda **how: asyncio.run(asyncio.wait_for(conversation(tmp_path, **how), 120))


def test_the_servers_insides_are_as_the_speed_ups_expect(talk):
    assert talk() == (["busy", "comm_open", "idle"], ["comm_msg", "idle"], True)


def test_a_widget_that_keeps_the_kernel_busy_is_shown_to(talk, monkeypatch):
    monkeypatch.setattr(connection, "NOTICEABLE_SECONDS", 0.01)
    assert talk(seconds=600, until="busy")[1] == ["busy"]


@pytest.mark.parametrize("part", ["_send_at_once", "_put_off", "_cancel_busy_signal"])
def test_a_fault_in_a_speed_up_leaves_an_ordinary_connection(part, talk, monkeypatch):
    monkeypatch.setattr(PromptConnection, part, lambda *_, **__: 1 / 0)
    assert talk()[:2] == (["busy", "comm_open", "idle"], ["busy", "comm_msg", "idle"])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "PromptConnection"),
        ([f"--ServerApp.kernel_websocket_connection_class={OTHER}"], OTHER.rpartition(".")[2]),
    ],
)
def test_plain_jupyter_gets_the_quick_connection_unless_it_has_its_own(
    options, expected, tmp_path
):
    code = (
        "from jupyter_server.serverapp import ServerApp\n"
        "app = ServerApp.instance()\n"
        "app.initialize(new_httpserver=False)\n"
        "print(app.web_app.settings['kernel_websocket_connection_class'].__name__)"
    )
    env = os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path), "JUPYTER_DATA_DIR": str(tmp_path)}
    command = [sys.executable, "-c", code, *options]
    assert (
        subprocess.check_output(command, env=env, cwd=tmp_path, text=True).strip() == expected
    )
