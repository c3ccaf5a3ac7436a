"""A quicker link between the kernel and the browser. It is also a Jupyter server extension."""

import asyncio
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

NOTICEABLE_SECONDS = 0.25


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Takes two delays out of every move of a slider."""

    _busy_signal: asyncio.TimerHandle | None = None

    def connect(self) -> Any:
        # By default TCP holds a small message back until the one before it is acknowledged,
        # which can take 40 ms. That limits any dragged slider to about 20 frames a second.
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def disconnect(self) -> Any:
        self._cancel_busy_signal()
        return super().disconnect()  # type: ignore[no-untyped-call]

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        """Say that a widget has made the kernel busy only if it stays so for a while.

        Between busy and idle, JupyterLab swaps its icon and lays out its toolbar again. That
        flickers, and takes longer than a lab's frame.
        """
        send = super().handle_outgoing_message
        _, (_, header, cause, _, content, *_) = self.session.feed_identities(outgoing_msg)
        read = self.session.unpack
        if read(header)["msg_type"] == "status":
            self._cancel_busy_signal()
            is_busy = read(content)["execution_state"] == "busy"
            if is_busy and read(cause).get("msg_type") == "comm_msg":
                later = asyncio.get_running_loop().call_later
                self._busy_signal = later(NOTICEABLE_SECONDS, send, stream, outgoing_msg)
                return
        send(stream, outgoing_msg)

    def _cancel_busy_signal(self) -> None:
        if self._busy_signal is not None:
            self._busy_signal.cancel()


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Use it under a plain `jupyter lab` too, unless the server has a special connection."""
    if server.kernel_websocket_connection_class is ZMQChannelsWebsocketConnection:
        server.web_app.settings["kernel_websocket_connection_class"] = PromptConnection
