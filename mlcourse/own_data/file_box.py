"""A box for a path, and a button that uploads a file of any size that the reader takes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ..errors import InputError
from ..tables.reading import LARGEST_MB, require_size

HERE = Path(__file__).parent


class FileBox(anywidget.AnyWidget):
    """Calls `load` with a path or with an upload's name and content, or else `refuse`."""

    _esm = (HERE / "file_box.js").read_text()
    _css = (HERE / "file_box.css").read_text()
    largest = traitlets.Int(LARGEST_MB * 10**6).tag(sync=True)

    def __init__(self, load: Callable[..., None], refuse: Callable[[Path, str], None]) -> None:
        super().__init__()
        self.load, self.refuse, self.received = load, refuse, bytearray()
        self.on_msg(lambda _, message, buffers: self.receive(message, *buffers))

    def receive(self, message: dict[str, Any], piece: bytes = b"") -> None:
        if "path" in message:
            # "Copy as path" in Windows adds the quotes.
            if typed := message["path"].strip().strip("\"'"):
                self.load(Path(typed))
            return
        file = Path(Path(message["name"]).name)
        try:
            self._add(message, piece)
        except InputError as error:
            self.received.clear()
            self.refuse(file, str(error))
        else:
            if len(self.received) == message["size"]:
                content, self.received = bytes(self.received), bytearray()
                self.load(file, content)

    def _add(self, message: dict[str, Any], piece: bytes) -> None:
        if "error" in message:
            raise InputError(f"The browser could not read it: {message['error']}")
        require_size(message["size"])
        if message["start"] > len(self.received):
            raise InputError("A part of it was lost on the way. Upload it again.")
        self.received[message["start"] :] = piece
