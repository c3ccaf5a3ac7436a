"""Tell apart the matplotlib calls that a kept panel can undo from those that it cannot."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from types import MethodType
from typing import Any

from matplotlib.artist import Artist

# These add artists, read something, or change only what `Panel.wipe` puts back.
UNDOABLE = frozenset(
    """
    add_artist add_collection add_line add_patch annotate arrow axhline axhspan axis axline
    axvline axvspan bar bar_label barh contour contourf errorbar fill fill_between
    fill_betweenx hist hlines imshow legend pcolormesh plot quiver scatter stairs step text
    vlines get_xlim get_ylim invert_xaxis invert_yaxis set_aspect set_axis_off set_xlim
    set_ylim transAxes transData get_xaxis_transform get_yaxis_transform
    get_autoscale_on get_autoscalex_on get_autoscaley_on get_legend_handles_labels
    has_data __class__
    """.split()  # noqa: SIM905
)
CONTENTS = frozenset(["artists", "collections", "images", "lines", "patches", "texts"])
# These are undoable when they get at most so many arguments, and so no styling.
PLAIN = {
    **dict.fromkeys(["set_title", "set_xlabel", "set_ylabel", "set_xscale", "set_yscale"], 1),
    **dict.fromkeys(["set_xticks", "set_yticks"], 2),
}


def is_undoable(method: str, args: tuple[Any, ...], options: dict[str, Any]) -> bool:
    if method == "set":
        return all(f"set_{key}" in UNDOABLE or f"set_{key}" in PLAIN for key in options)
    if method in PLAIN:
        return len(args) <= PLAIN[method] and options.keys() <= {"labels"}
    return "bbox_to_anchor" not in options  # such a legend may need room outside the axes


class Watch:
    """Notices any use of a figure's lasting parts that is not known to be undoable.

    It watches the real objects, and no stand-ins, because every artist leads back to them. For
    as long as it does, they belong to a subclass that reports to it.
    """

    def __init__(self) -> None:
        self.saw_lasting_change = False
        self._kinds: dict[Artist, tuple[type, type]] = {}  # each one's own, and its subclass

    @contextmanager
    def over(self, *artists: Artist) -> Iterator[None]:
        self._add(*artists)
        try:
            yield
        finally:
            self._end()

    def get(self, artist: Artist, name: str) -> Any:
        if name in CONTENTS:
            return self._unwatched(lambda: tuple(getattr(artist, name)))
        if name not in UNDOABLE and name not in PLAIN and name != "set":
            self._give_up()
        found = object.__getattribute__(artist, name)
        if self._kinds and isinstance(found, MethodType):
            return partial(self._call, name, found)
        return found

    def set(self, artist: Artist, name: str, value: Any) -> None:
        if name != "stale":  # which any of its artists sets when it changes
            self._give_up()
        self._unwatched(setattr, artist, name, value)

    def _call(self, name: str, method: Any, /, *args: Any, **options: Any) -> Any:
        if not is_undoable(name, args, options):
            self._give_up()
        result = self._unwatched(method, *args, **options)
        if name in PLAIN and result is not None and self._kinds:
            # A title, a label or the ticks, which the caller could go on to restyle.
            self._add(*(result if isinstance(result, list) else [result]))
        return result

    def _unwatched(self, action: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
        """What matplotlib does to serve an undoable call is undoable too."""
        self._report(False)
        try:
            return action(*args, **options)
        finally:
            self._report(True)

    def _add(self, *artists: Artist) -> None:
        self._report(False)
        for artist in artists:
            kind: type = type(artist)
            vars(artist)["watch"], self._kinds[artist] = self, (kind, reporting(kind))
        self._report(True)

    def _report(self, on: bool) -> None:
        for artist, kinds in self._kinds.items():
            object.__setattr__(artist, "__class__", kinds[on])

    def _give_up(self) -> None:
        self.saw_lasting_change = True
        self._end()

    def _end(self) -> None:
        self._report(False)
        self._kinds.clear()


@cache
def reporting(kind: type) -> type:
    """A subclass that goes through its `watch` for every attribute."""

    def get(artist: Artist, name: str) -> Any:
        return object.__getattribute__(artist, "watch").get(artist, name)

    def put(artist: Artist, name: str, value: Any) -> None:
        object.__getattribute__(artist, "watch").set(artist, name, value)

    return type(kind.__name__, (kind,), {"__getattribute__": get, "__setattr__": put})
