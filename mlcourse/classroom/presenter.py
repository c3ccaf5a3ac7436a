"""Voilà, changed to suit a classroom that may have no network."""

import re
import tempfile
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Any

from traitlets import Unicode
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

REMOTE_STYLESHEET = re.compile(r'<link rel="stylesheet" href="https://[^>]*>')


class Page(TornadoVoilaHandler):  # type: ignore[misc]
    def write(self, chunk: Any) -> None:
        # Voilà links its icons on a CDN. A firewall that drops the request stalls the page.
        text = chunk.decode() if isinstance(chunk, bytes) else chunk
        super().write(REMOTE_STYLESHEET.sub("", text))

    async def get(self, path: str | None = None) -> None:
        # Reading this sets the cookie without which a closing page cannot stop its kernel.
        _ = self.xsrf_token
        await super().get(path)


class Presenter(Voila):  # type: ignore[misc]
    address = Unicode()  # with the token

    def init_handlers(self) -> list[tuple[Any, ...]]:
        return [
            (route, Page if handler is TornadoVoilaHandler else handler, *rest)
            for route, handler, *rest in super().init_handlers()
        ]

    def launch_browser(self) -> None:
        """Voilà's own would leave the token out. A private file, never served, passes it on."""
        self._private = tempfile.TemporaryDirectory()
        page = Path(self._private.name) / "open.html"
        page.write_text(f'<meta http-equiv="refresh" content="0; url={self.address}">')
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
