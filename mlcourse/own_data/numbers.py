"""Numbers of any size, written in one way in the readouts and on the axes."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

LETTERS = 38  # that fit across a panel with its upright ticks, when a lab has two


def written(values: Sequence[float], step: float) -> list[str]:
    """All in one style, with enough decimals to show a difference of `step`."""
    largest = max(map(abs, values))
    if not (step >= 1e-8 and largest < 1e13):
        return [f"{value:.3e}" for value in values]
    decimals = max(0, -math.floor(math.log10(step) + 1e-6))
    comma = "," if largest >= 10_000 else ""  # a year has none
    return [f"{value:z{comma}.{decimals}f}" for value in values]


def side_by_side(*values: float) -> list[str]:
    """Results to compare, each to a thousandth of the smallest that is not just rounding."""
    sizes = [value for value in values if 1e-6 * max(values) < value < math.inf]
    return written(values, min(sizes, default=1) / 1000)


def plain_ticks(axes: Axes) -> None:
    """Write the ticks in full, and only as many as have room. Set the limits first."""
    if are_short(*axes.get_xlim()) and are_short(*axes.get_ylim()):
        return  # matplotlib's own are the same, and quicker
    places, labels = ticks(*axes.get_ylim(), 10 * LETTERS)  # each has a line of its own
    axes.set_yticks(places, labels)
    axes.set_xticks(*ticks(*axes.get_xlim(), LETTERS - max(map(len, labels))))


def are_short(low: float, high: float) -> bool:
    largest = max(abs(low), abs(high))
    return 1 <= largest < 10_000 and high - low > largest / 5 and low > -1000


def ticks(low: float, high: float, letters: float) -> tuple[list[float], list[str]]:
    for count in (7, 5, 4, 3, 2, 1):
        places = MaxNLocator(count, steps=[1, 2, 5, 10], min_n_ticks=1).tick_values(low, high)
        inside = [float(place) for place in places if low <= place <= high] or [low]
        labels = written(inside, step := places[1] - places[0])
        if len(labels[-1]) + 1 <= letters * (step / (high - low)):
            break
    # Half of the last label lies beyond its tick, and the margin takes only two letters.
    if inside[1:] and len(labels[-1]) / 2 - 2 > letters * ((high - inside[-1]) / (high - low)):
        return inside[:-1], labels[:-1]
    return inside, labels
