"""The widget that shows a frame in the browser, and reports back what is done to it."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets
from PIL import Image

from .encoding import address_of, draft
from .frame import Frame

PAGE = Path(__file__).parent / "page"
SCRIPTS = ("elements", "slider", "controls", "link", "room", "grips", "hand", "screen")
WATCHABLE_SECONDS = 0.2  # frames that play this slowly are worth sending sharp


class Screen(anywidget.AnyWidget):
    # One module, since the page cannot import files from here.
    _esm = "".join((PAGE / f"{name}.js").read_text() for name in SCRIPTS)
    _css = "".join((PAGE / f"{name}.css").read_text() for name in ("lab", "screen"))

    # What never changes: its name, alt text, and lines for the readout.
    setup = traitlets.Dict().tag(sync=True)
    # The image and its text travel together, so they always agree.
    frame = traitlets.Dict().tag(sync=True)

    budget: float | None = None  # the bytes that a slow link can carry for a frame
    _sharp = b""

    def show(self, frame: Frame, image: Image.Image, **details: Any) -> None:
        """Over a slow link, send a draft. The page asks for the sharp one when it rests."""
        self._sharp, can_wait = frame.image, (details["next_in"] or 0) >= WATCHABLE_SECONDS
        share = (self.budget or len(frame.image)) / len(frame.image)
        is_draft = share < 0.7 and not (frame.stale or can_wait)
        sent = draft(image, share) if is_draft else frame.image
        picture = {"image": address_of(sent), "draft": is_draft, "bytes": len(frame.image)}
        self.frame = frame.for_browser() | details | picture

    def sharpen(self) -> None:
        self.frame = self.frame | {"image": address_of(self._sharp), "draft": False}

    def probe(self, loaded: bool) -> None:
        """The page times this with a picture and without, to learn the speed of the link."""
        self.send({"load": address_of(self._sharp) if loaded else ""})

    def allow(self, budget: float | None) -> None:
        self.budget = budget
