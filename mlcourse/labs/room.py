"""Lay a picture out for the room that the page has for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

WIDTH = 900  # a lab is designed this wide, in units of which 100 make an inch of the figure
SMALLEST = 0.75  # CSS pixels to a unit. Any smaller and type is hard to read, so panels stack
ROOMY = 450  # a stacked picture is not enlarged until it is this many units wide
FINE = 1.5  # pixels to a CSS pixel, so that it stays sharp on a projector

type Box = tuple[float, float, float, float]  # left, bottom, right and top, from 0 to 1


@dataclass(frozen=True)
class Room:
    """What the page reports, in CSS pixels. The height is limited only on a full screen."""

    width: float = WIDTH
    height: float | None = None
    density: float = 1  # of the screen
    dark: bool = False
    hurried: bool = False  # a run is playing quickly


class Plan(NamedTuple):
    pixels: tuple[int, int]
    dpi: int
    rows: list[list[Box]]
    dark: bool
    size: tuple[float, float]  # in units


def plan_for(room: Room, widths: Sequence[float], height: float) -> Plan:
    """`widths` are the panels' shares of WIDTH, and `height` is that of a row of them."""
    wanted = [WIDTH * width / sum(widths) for width in widths]
    zoom, rows = room.width / WIDTH, [wanted]
    if zoom < SMALLEST:
        zoom = min(max(room.width / max(*wanted, ROOMY), SMALLEST), 1)
        rows = wrapped(wanted, room.width / zoom)
    tall = zoom * height * len(rows)
    if room.height is not None:  # the panels may be a little lower or taller than designed
        fitted = min(max(room.height, 0.85 * tall * SMALLEST / zoom), 1.4 * tall)
        zoom, tall = zoom * min(fitted / (0.85 * tall), 1), fitted
    # Pixels take time, so a large or hurried picture has only those that the screen can show.
    spare = min(max(min(room.density, 2), FINE), FINE * WIDTH / room.width)
    fineness = max(min(room.density, FINE), min(spare, 1) if room.hurried else spare)
    pixels = round(room.width * fineness), round(tall * fineness)
    size = round(room.width / zoom, 2), round(tall / zoom, 2)
    return Plan(pixels, round(100 * zoom * fineness), boxes_of(rows), room.dark, size)


def wrapped(widths: Sequence[float], room: float) -> list[list[float]]:
    rows = [[widths[0]]]
    for width in widths[1:]:
        if sum(rows[-1]) + width > room:
            rows.append([])
        rows[-1].append(width)
    return rows


def boxes_of(rows: Sequence[Sequence[float]]) -> list[list[Box]]:
    return [
        [
            (left / sum(row), 1 - (i + 1) / len(rows), right / sum(row), 1 - i / len(rows))
            for left, right in pairwise(accumulate([0, *row]))
        ]
        for i, row in enumerate(rows)
    ]
