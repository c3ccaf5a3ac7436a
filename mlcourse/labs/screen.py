"""The widget that shows a frame in the browser, and reports clicks back."""

from pathlib import Path

import anywidget
import traitlets

HERE = Path(__file__).parent


class Screen(anywidget.AnyWidget):
    # One module, since the page cannot import files from here.
    _esm = "".join(
        (HERE / f"{name}.js").read_text() for name in ("slider", "controls", "screen")
    )
    _css = (HERE / "lab.css").read_text()

    # What never changes: alt text, size, whether it takes clicks, lines for the readout.
    setup = traitlets.Dict().tag(sync=True)
    # The image and its text travel together, so they always agree.
    frame = traitlets.Dict().tag(sync=True)
