"""A quicker link between the kernel and the browser. It is also a Jupyter server extension.

This is the only file that relies on the server's insides. Every notebook's messages pass
through it, so if a speed-up fails, the connection goes on without it.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

from .saving import before_saving

NOTICEABLE_SECONDS = 0.25


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Takes two delays out of every move of a slider."""

    _busy_signal: asyncio.TimerHandle | None = None
    _has_failed = False

    def connect(self, *args: Any, **options: Any) -> Any:
        self._try(self._send_at_once)
        return super().connect(*args, **options)

    def disconnect(self, *args: Any, **options: Any) -> Any:
        self._try(self._cancel_busy_signal)
        return super().disconnect(*args, **options)  # type: ignore[no-untyped-call]

    def handle_outgoing_message(self, *args: Any, **options: Any) -> Any:
        send = partial(super().handle_outgoing_message, *args, **options)
        return None if self._try(lambda: self._put_off(send, frames=args[1])) else send()

    def _try(self, speed_up: Callable[[], bool | None]) -> bool | None:
        try:
            return None if self._has_failed else speed_up()
        except Exception:
            self._has_failed = True
            self.log.warning("mlcourse: going on without its speed-ups", exc_info=True)
            if self._busy_signal is not None:  # or it would come after the "idle" that ends it
                self._busy_signal.cancel()
            return None

    def _send_at_once(self) -> None:
        # By default TCP holds a small message back until the one before it is acknowledged,
        # which can take 40 ms. That limits any dragged slider to about 20 frames a second.
        self.websocket_handler.set_nodelay(True)

    def _put_off(self, send: Callable[[], None], frames: list[bytes]) -> bool:
        """Say that a widget has made the kernel busy only if it stays so for a while.

        Between busy and idle, JupyterLab swaps its icon and lays out its toolbar again. That
        flickers, and takes longer than a lab's frame.
        """
        _, (_, header, cause, _, content, *_) = self.session.feed_identities(frames)
        read = self.session.unpack
        if read(header)["msg_type"] != "status":
            return False
        self._cancel_busy_signal()
        is_busy = read(content)["execution_state"] == "busy"
        if is_busy and read(cause).get("msg_type") == "comm_msg":
            self._busy_signal = asyncio.get_running_loop().call_later(NOTICEABLE_SECONDS, send)
            return True
        return False

    def _cancel_busy_signal(self) -> None:
        if self._busy_signal is not None:
            self._busy_signal.cancel()


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Use it under a plain `jupyter lab` too, unless the server has a special connection."""
    server.contents_manager.register_pre_save_hook(before_saving)
    if server.kernel_websocket_connection_class is ZMQChannelsWebsocketConnection:
        server.web_app.settings["kernel_websocket_connection_class"] = PromptConnection
