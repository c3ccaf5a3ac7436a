"""One frame of a lab: its picture and text, and whatever went wrong in drawing it."""

import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from matplotlib.axes import Axes
from PIL import Image
from threadpoolctl import ThreadpoolController

from ..errors import InputError
from .canvas import Canvas
from .encoding import sharp
from .no_pyplot import refusing_pyplot

DEVELOPERS_ONLY = (DeprecationWarning, PendingDeprecationWarning, ResourceWarning)
# After a matrix product, NumPy's helper threads keep spinning on cores that the browser needs.
THREADS = ThreadpoolController().select(user_api="blas")


@dataclass(frozen=True)
class Frame:
    image: bytes = field(repr=False)  # a JPEG
    readout: str = ""
    warnings: tuple[Warning | str, ...] = ()
    error: Exception | None = None
    stale: bool = False  # the drawing failed, so the image is that of an earlier frame

    @property
    def message(self) -> str:
        if self.error is None:
            return " ".join(dict.fromkeys(map(str, self.warnings)))
        if isinstance(self.error, InputError):
            return str(self.error)
        return f"{type(self.error).__name__}: {self.error}"

    def for_browser(self) -> dict[str, Any]:
        # An InputError already says what to change, so it is a hint and needs no traceback.
        is_bug = self.error is not None and not isinstance(self.error, InputError)
        return {
            "readout": self.readout,
            "message": self.message,
            "traceback": "".join(traceback.format_exception(self.error)) if is_bug else "",
            "stale": self.stale,
        }


def draw_frame(canvas: Canvas, draw: Callable[[Sequence[Axes]], object], last: Frame) -> Frame:
    """Call `draw` on blank axes. Its warnings and errors become part of the frame."""
    readout, hint = None, None
    with THREADS.limit(limits=1), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            with canvas.frame() as axes, refusing_pyplot():
                try:
                    readout = draw(axes)
                except InputError as error:
                    if canvas.is_blank():
                        raise
                    hint = error  # show the points drawn so far, so that more can be clicked in
        except Exception as error:
            image = last.image or sharp(Image.new("RGB", canvas.plan.pixels, "white"))
            return Frame(image, error=error, stale=True)
    shown = [w.message for w in caught if not issubclass(w.category, DEVELOPERS_ONLY)]
    text = "" if readout is None else str(readout)
    return Frame(sharp(canvas.image), text, tuple(shown), hint)
