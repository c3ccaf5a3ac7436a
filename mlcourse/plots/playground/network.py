"""A network's diagram: a small map for each neuron, its weights, and buttons to resize it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from ...algorithms.arrays import Array
from ..pen import Pen, sketch
from ..style import GUIDE, MODEL, NEGATIVE, POSITIVE
from .looks import FAINT, KEY_RISE, TITLE_RISE
from .maps import CELLS, VIVID, levels_of

type Point = Sequence[float]

MOST_LAYERS, MOST_NEURONS = 6, 8
BUTTON = "#E8E8E8"
RIMS = (255 * to_rgba_array([FAINT, MODEL])).round().astype(np.uint8)  # of a map: off, and on

# The diagram's units are about a pixel each.
WIDTH, HEIGHT, NAMES_END, ROWS_TOP, HALF = 370, 315, 56, 270, 14.5
LAYERS_ROW, NEURONS_ROW, BUTTON_REACH = 305, 282, 10
EDGE_LIMITS, EDGE_ALPHAS = [0.05, 0.5], [0.2, 0.55, 0.85]  # small weights are paler
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])


class Neuron(NamedTuple):
    """Layer 0 is the inputs, used or not. Within a layer, numbers start at 1."""

    layer: int
    number: int


class Weight(NamedTuple):
    """It leads into neuron `target` of `layer`. The bias has the source 0."""

    layer: int
    source: int
    target: int

    @property
    def key(self) -> int:
        return 100 * self.layer + 10 * self.source + self.target


class Diagram:
    """Where each neuron, weight and button is, for the inputs `used` among all the `names`."""

    def __init__(
        self, names: Sequence[str], used: Sequence[str], hidden: Sequence[int]
    ) -> None:
        self.names, self.used, self.hidden = names, used, tuple(hidden)
        counts = [len(names), *hidden, 1]
        across = np.linspace(NAMES_END + HALF, WIDTH - HALF - 2, len(counts))
        self.half = min(HALF, 0.29 * float(across[1] - across[0]))  # of a map's side
        self.neurons: dict[Neuron, Point] = {}
        for layer, (x, count) in enumerate(zip(across, counts, strict=True)):
            gap = ROWS_TOP / max(count, 5.5)
            for i in range(count):
                self.neurons[Neuron(layer, i + 1)] = (
                    x,
                    ROWS_TOP / 2 + gap * (count / 2 - i - 0.5),
                )
        self.centres = np.array([*self.neurons.values()])
        self.numbers = [[names.index(name) + 1 for name in used]]
        self.numbers += [list(range(1, count + 1)) for count in counts[1:]]
        self.is_on = np.array([n.number in self.numbers[n.layer] for n in self.neurons])
        self.edges = [
            Weight(layer, source, target)
            for layer, (sources, targets) in enumerate(pairwise(self.numbers), 1)
            for source in sources
            for target in targets
        ]
        biases = [Weight(layer, 0, number) for layer, number in self.neurons if layer]
        self.weights = {weight.key: weight for weight in [*self.edges, *biases]}
        self.ends = np.reshape([self._ends_of(edge) for edge in self.edges], (-1, 2, 2))
        self.buttons = self._buttons(across[1:-1])

    def _ends_of(self, edge: Weight) -> list[Point]:
        ends = Neuron(edge.layer - 1, edge.source), Neuron(edge.layer, edge.target)
        return [self.neurons[end] for end in ends]

    def _buttons(self, columns: Array) -> list[tuple[Point, str, tuple[int, ...]]]:
        """Each one's place, its sign, and the hidden layers after it is pressed."""
        hidden, left = self.hidden, WIDTH / 2 - 46
        buttons: list[tuple[Point, str, tuple[int, ...]]] = [
            ((left, LAYERS_ROW), "−", hidden[:-1]),
            ((left + 19, LAYERS_ROW), "+", (*hidden, *(hidden[-1:] or [2]))[:MOST_LAYERS]),
        ]
        for i, (x, count) in enumerate(zip(columns, hidden, strict=True)):
            for sign, step in (("−", -1), ("+", 1)):
                new = min(max(count + step, 1), MOST_NEURONS)
                place = x + 0.655 * self.half * step, NEURONS_ROW  # closer in a deep network
                buttons.append((place, sign, (*hidden[:i], new, *hidden[i + 1 :])))
        return buttons

    def pressed_at(self, point: Point) -> tuple[int, ...] | None:
        """The hidden layers that a click here asks for, if it is on a button."""
        gaps = [np.abs(np.subtract(place, point)).max() for place, _, _ in self.buttons]
        return self.buttons[np.argmin(gaps)][2] if min(gaps) <= BUTTON_REACH + 2 else None

    def neuron_at(self, point: Point) -> Neuron | None:
        """An input's name counts as a part of it."""
        gaps = np.abs(self.centres - (max(point[0], NAMES_END), point[1])).max(axis=1)
        return [*self.neurons][gaps.argmin()] if gaps.min() <= self.half + 2 else None

    def weight_at(self, point: Point, within: float = np.inf) -> Weight | None:
        """The bias of the neuron here, or else the nearest edge, if that is near enough."""
        if (neuron := self.neuron_at(point)) and neuron.layer:
            return Weight(neuron.layer, 0, neuron.number)
        if not self.edges or (neuron and within < np.inf):
            return None
        starts, ends = (self.ends + np.array([(self.half, 0), (-self.half, 0)])).transpose(
            1, 0, 2
        )
        ways, offsets = ends - starts, np.asarray(point) - starts
        along = ((offsets * ways).sum(axis=1) / (ways**2).sum(axis=1)).clip(0, 1)
        gaps = np.hypot(*(offsets - along[:, None] * ways).T)
        return self.edges[gaps.argmin()] if gaps.min() <= within else None

    @property
    def first_choice(self) -> Weight:
        """A weight into the output, or its bias if it has none."""
        return next(w for w in self.weights.values() if w.layer > len(self.hidden))

    def row_of(self, weight: Weight) -> int:
        """In its layer's array of weights, which has no rows for the unused inputs."""
        return self.numbers[weight.layer - 1].index(weight.source)

    def name_of(self, part: Neuron | Weight) -> str:
        if isinstance(part, Weight):
            target = self.name_of(Neuron(part.layer, part.target))
            if not part.source:
                return f"bias of {target}"
            return (
                f"weight from {self.name_of(Neuron(part.layer - 1, part.source))} to {target}"
            )
        if part.layer > len(self.hidden):
            return "the output"
        if part.layer:
            return f"layer {part.layer}, neuron {part.number}"
        return self.names[part.number - 1]

    def draw(
        self,
        axes: Axes,
        maps: Array,
        weights: Sequence[Array],
        lit: Sequence[Weight | Neuron | None],
        hint: str,
    ) -> None:
        """`maps` has a row for each neuron, the inputs first. The `lit` parts stand out."""
        axes.set_xlim(0, WIDTH)
        axes.set_ylim(0, HEIGHT)
        axes.set_axis_off()
        values = np.concatenate([layer.ravel() for layer in weights])

        def paint(pen: Pen) -> None:
            half = max(round(self.half * pen.scale.min()), 1)
            ends = pen.at(self.ends).round() + np.array([(half, 0), (-half, 0)])
            paint_edges(pen, ends, values)
            for part in filter(None, lit):
                if isinstance(part, Weight) and part.source:
                    pen.lines(ends[self.edges.index(part)], MODEL, 1.4, dashed=True)
                else:
                    centre = self.neurons[Neuron(part[0], part[-1])]
                    pen.lines(pen.at(centre).round() + half * SQUARE, MODEL, 4)
            self._paint_maps(pen, maps, half)
            self._paint_buttons(pen)
            self._paint_words(pen, half / pen.point, hint)

        sketch(axes, paint)

    def _paint_maps(self, pen: Pen, maps: Array, half: int) -> None:
        nearest = (2 * np.arange(2 * half) + 1) * CELLS // (4 * half)
        levels = levels_of(maps)
        levels[~self.is_on] = levels[~self.is_on] // 4 + 96  # nearer to white
        pictures = pen.coloured(levels.take(CELLS * nearest[::-1, None] + nearest, 1), VIVID)
        rims = pen.coloured(self.is_on.astype(int), RIMS)[:, None, None]
        rim = max(round(0.7 * pen.point), 1)
        pictures[:, :rim] = pictures[:, -rim:] = rims
        pictures[:, :, :rim] = pictures[:, :, -rim:] = rims
        corners = pen.at(self.centres).round() - half
        for (x, y), picture in zip(corners.tolist(), pictures, strict=True):
            pen.image(x, y, picture)

    def _paint_buttons(self, pen: Pen) -> None:
        places = pen.at([place for place, _, _ in self.buttons]).round()
        pen.lines(places.reshape(-1, 2, 2), BUTTON, 12)  # it joins each − to its +
        pen.marks(places, "o", 12, BUTTON, BUTTON, 0)
        for place, sign, hidden in self.buttons:
            pen.text(place, sign, (0, 0.4), FAINT if hidden == self.hidden else MODEL)

    def _paint_words(self, pen: Pen, half: float, hint: str) -> None:
        for name, place in zip(self.names, self.neurons.values(), strict=False):
            colour = MODEL if name in self.used else GUIDE
            pen.text(place, name, (-half - 3, 0), colour, "right")
        count, top = len(self.hidden), (WIDTH / 2, HEIGHT)
        words = f"{count} hidden layer{'s' * (count != 1)}"
        pen.text(self.buttons[1][0], words, (9, 0), ha="left")
        for x, name in ((self.centres[0, 0], "inputs"), (self.centres[-1, 0], "output")):
            pen.text((x, LAYERS_ROW), name, (half, 0), ha="right")
        pen.text(top, "What each neuron outputs", (0, TITLE_RISE), title=True)
        pen.text(top, hint, (0, KEY_RISE), GUIDE)


@lru_cache(maxsize=64)
def diagram(names: tuple[str, ...], used: tuple[str, ...], hidden: tuple[int, ...]) -> Diagram:
    return Diagram(names, used, hidden)


def paint_edges(pen: Pen, ends: Array, values: Array) -> None:
    """An edge's colour is its weight's sign. A weight of exactly 0 has no edge."""
    sizes = np.abs(values)
    widths, strengths = (0.55 + 0.7 * sizes).clip(max=2.8), np.digitize(sizes, EDGE_LIMITS)
    for strength, alpha in enumerate(EDGE_ALPHAS):
        for colour, has_sign in ((NEGATIVE, values < 0), (POSITIVE, values > 0)):
            if (alike := has_sign & (strengths == strength)).any():
                pen.strokes(ends[alike], colour, widths[alike], alpha)
