"""Every use of matplotlib's private parts.

tests/labs/test_internals.py fails if one changes.
"""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import Any

from matplotlib import RcParams, rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

# Widget callbacks may run on another thread than the cells, and matplotlib is not thread-safe.
LOCK = threading.RLock()


@contextmanager
def own_settings(settings: Mapping[Any, Any]) -> Iterator[None]:
    """Give this thread a copy of these settings in place of `rcParams`.

    `rc_context` would also restyle a cell that is plotting meanwhile, and undo what it sets.
    """
    own, thread = dict(settings), threading.get_ident()

    def get(key: Any) -> Any:
        if key in own and threading.get_ident() == thread:
            return own[key]
        return RcParams._get(rcParams, key)

    def put(key: Any, value: Any) -> None:
        if key in own and threading.get_ident() == thread:
            own[key] = value
        else:
            RcParams._set(rcParams, key, value)

    def put_all(values: dict[str, Any]) -> None:
        for key, value in dict.items(values):
            put(key, value)

    with LOCK:
        before = vars(rcParams)
        rcParams.__dict__ = before | {"_get": get, "_set": put, "_update_raw": put_all}
        try:
            yield
        finally:
            rcParams.__dict__ = before


def trim_for_speed(axes: Axes) -> None:
    """Spare an Axes that is redrawn by hand the work that it does for each new artist."""
    # Each asks for this, to be clipped. It is constant, but slow to rebuild.
    axes.patch.get_transform = lambda: axes.transAxes  # type: ignore[method-assign]
    axes.stale_callback = None  # nothing waits to hear that the figure has changed


def copy_of_line(line: Line2D) -> Line2D:
    """Quicker than a new line. It works because a line replaces its parts, and alters none."""
    return copy(line)
