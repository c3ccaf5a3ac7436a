"""What pyplot draws in a lab goes to some other figure, or nowhere. Say so instead."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..errors import InputError

HINT = (
    "A lab cannot show what pyplot draws. Draw on the axes that its function gets: "
    "axes.plot(…) for plt.plot(…), axes.set_title(…) for plt.title(…)."
)
DOORS = ("figure", "gcf")  # every function of pyplot that draws goes through one of these


def pyplot_names() -> dict[str, Any]:
    """Empty until someone imports pyplot, which is slow to load."""
    return getattr(sys.modules.get("matplotlib.pyplot"), "__dict__", {})


@contextmanager
def refusing_pyplot() -> Iterator[None]:
    """Only on this thread: a cell may be plotting meanwhile."""
    thread, names = threading.get_ident(), pyplot_names()
    doors = {name: names[name] for name in DOORS if name in names}

    def guard(door: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
        if threading.get_ident() == thread:
            raise InputError(HINT)
        return door(*args, **options)

    names.update({name: partial(guard, door) for name, door in doors.items()})
    try:
        yield
    finally:
        names.update(doors)
    if not names and pyplot_names().get("get_fignums", list)():  # the lab itself imported it
        pyplot_names()["close"]("all")
        raise InputError(HINT)
