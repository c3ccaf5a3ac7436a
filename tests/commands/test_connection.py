"""The server extension, in a real server with a real kernel."""

import asyncio
import json
import os
import subprocess
import sys

import pytest
from jupyter_client.session import Session
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

from tests.servers import free_port, serving, settings_in

OTHER = "jupyter_server.services.kernels.connection.base.BaseKernelWebsocketConnection"
SETTINGS = """
import pathlib, socket
from mlcourse.classroom import connection
from mlcourse.classroom.connection import PromptConnection

c.ServerApp.update(dict(ip="127.0.0.1", port_retries=0, allow_root=True))
c.ServerApp.jpserver_extensions = dict(jupyter_lsp=False, jupyterlab=False)
c.IdentityProvider.token = "secret"
connection.NOTICEABLE_SECONDS = 600

def note_the_socket(self, message, handle=PromptConnection.handle_incoming_message):
    tcp = self.websocket_handler.ws_connection.stream.socket
    if tcp.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY):
        pathlib.Path("sends at once").touch()
    handle(self, message)

PromptConnection.handle_incoming_message = note_the_socket
"""
WIDGET = """
import comm, time
link = comm.create_comm(comm_id="link")
link.on_msg(lambda message: link.send(time.sleep(message["content"]["data"]["seconds"])))
"""


def talk(home, change="", seconds=0, until="idle"):
    """What comes back for a cell, and then for a widget's message that takes these seconds."""
    (home / "jupyter_server_config.py").write_text(SETTINGS + change)
    port, session = free_port(), Session()
    kernels = f"127.0.0.1:{port}/api/kernels"

    async def ask(link, kind, until, **content):
        request, seen = session.msg(kind, content) | {"channel": "shell"}, []
        await link.write_message(json.dumps(request, default=str))
        while until not in seen:
            reply = json.loads(await link.read_message())
            if reply["parent_header"].get("msg_id") == request["msg_id"]:
                seen.append(reply["content"].get("execution_state", reply["msg_type"]))
        return [kind for kind in seen if kind in ("busy", "comm_msg", "comm_open", "idle")]

    async def conversation():
        fetch = AsyncHTTPClient().fetch
        started = await fetch(f"http://{kernels}?token=secret", method="POST", body="")
        kernel = json.loads(started.body)["id"]
        link = await websocket_connect(f"ws://{kernels}/{kernel}/channels?token=secret")
        cell = await ask(link, "execute_request", "idle", code=WIDGET, silent=False)
        widget = await ask(link, "comm_msg", until, comm_id="link", data={"seconds": seconds})
        link.close()
        return cell, widget

    command = [sys.executable, "-m", "jupyter_server", f"--port={port}"]
    with serving(command, port, cwd=home, env=settings_in(home)):
        return asyncio.run(asyncio.wait_for(conversation(), 120))


def test_the_servers_insides_are_as_the_speed_ups_expect(tmp_path):
    assert talk(tmp_path) == (["busy", "comm_open", "idle"], ["comm_msg", "idle"])
    assert (tmp_path / "sends at once").exists()


def test_a_widget_that_keeps_the_kernel_busy_is_shown_to(tmp_path):
    soon = "connection.NOTICEABLE_SECONDS = 0.01"
    assert talk(tmp_path, soon, seconds=1, until="busy")[1] == ["busy"]


@pytest.mark.parametrize("part", ["_send_at_once", "_put_off"])
def test_a_fault_in_a_speed_up_leaves_an_ordinary_connection(part, tmp_path):
    cell, widget = talk(tmp_path, f"PromptConnection.{part} = lambda *_, **__: 1 / 0")
    assert (cell, widget) == (["busy", "comm_open", "idle"], ["busy", "comm_msg", "idle"])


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
