"""The playground's three panels: a network's diagram, one map enlarged, and its history.

A map holds a value for each row of GRID. Its colours run from −1, through white, to 1.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike
from PIL import Image

from ..algorithms.arrays import Array, Labels
from .pen import Pen, sketch
from .planes import grid, level_lines, plane, two_tone
from .style import CLASS_MARKERS, GUIDE, HELD_OUT, MODEL, NEGATIVE, POSITIVE, TRAIN

type Point = Sequence[float]

REACH, CELLS = 2.2, 42  # of the plane from its middle, and along each side of a map
EXTENT = (-REACH, REACH, -REACH, REACH)
GRID = grid(EXTENT, CELLS)
MOST_LAYERS, MOST_NEURONS = 6, 8
FAINT, BUTTON = "#C4C4C4", "#E8E8E8"
VIVID, SOFT = (
    np.column_stack([two_tone(strength), np.full(256, 255)]).astype(np.uint8)
    for strength in (0.95, 0.4)
)
RIMS = (255 * to_rgba_array([FAINT, MODEL])).round().astype(np.uint8)  # of a map: off, and on

# The diagram's units are about a pixel each.
WIDTH, HEIGHT, NAMES_END, ROWS_TOP, HALF = 370, 315, 56, 270, 14.5
LAYERS_ROW, NEURONS_ROW, BUTTON_REACH = 305, 282, 10
EDGE_LIMITS, EDGE_ALPHAS = [0.05, 0.5], [0.2, 0.55, 0.85]  # small weights are paler
KEY_RISE, TITLE_RISE, BAR_LENGTH = 11, 26.5, 70  # in points
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)])

# The history's x is log₁₀(1 + epoch). Its y is the weight, and the cost is drawn above that.
LAST_EPOCH, LARGEST_WEIGHT, COST_FLOOR, COST_HEIGHT = 1000, 5, 11.5, 12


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


def levels_of(values: Array) -> Labels:
    return np.asarray((127.5 * values.clip(-1, 1) + 127.9).astype(np.uint8))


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
                place = x + 9.5 * step, NEURONS_ROW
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


def enlarged(
    axes: Axes,
    title: str,
    values: Array,
    scale: Sequence[str] = ("−1", "1"),
    discrete: bool = False,
    boundary: Array | None = None,
) -> None:
    """One map, under a colour bar with `scale` at its ends. `discrete` shows only its sign.

    A line is drawn where `boundary`, another map, is 0.
    """
    plane(axes, title, EXTENT[:2], EXTENT[2:], equal=False)
    axes.set_aspect("equal", anchor="N")
    square = values.reshape(CELLS, CELLS)[::-1]
    if boundary is not None:
        boundary = level_lines(boundary.reshape(CELLS, CELLS), EXTENT, [0])

    def paint(pen: Pen) -> None:
        (left, bottom), (right, top) = pen.at([(-REACH, -REACH), (REACH, REACH)]).round()
        size, smooth = (int(right - left), int(top - bottom)), Image.Resampling.BILINEAR
        ramp = np.linspace(-1, 1, round(BAR_LENGTH * pen.point))
        if discrete:  # the sign is taken after smoothing, so that its edge is sharp
            fine = Image.fromarray(square.clip(-1e9, 1e9).astype(np.float32)).resize(
                size, smooth
            )
            levels, ramp = np.uint8(255) * (np.asarray(fine) > 0), np.sign(ramp)
        else:
            levels = np.asarray(Image.fromarray(levels_of(square)).resize(size, smooth))
        pen.image(left, bottom, pen.coloured(levels, SOFT))
        if boundary is not None:
            pen.lines(pen.at(boundary), MODEL, 1.5)
        bar = pen.coloured(np.tile(levels_of(ramp), (round(7 * pen.point), 1)), SOFT)
        y = top + KEY_RISE * pen.point
        pen.image((left + right - len(ramp)) / 2, y - len(bar) / 2, bar)
        pen.text((0, REACH), scale[0], (-BAR_LENGTH / 2 - 3, KEY_RISE), ha="right")
        pen.text((0, REACH), scale[1], (BAR_LENGTH / 2 + 3, KEY_RISE), ha="left")

    sketch(axes, paint)


def examples(axes: Axes, X: Array, y: Array, classes: bool, held_out: bool = False) -> None:
    """Points in their class's colour, or in their value's. Held-out points have a dark edge."""
    is_inside = np.abs(X).max(axis=1, initial=0) <= REACH
    X, y = X[is_inside], y[is_inside]
    shades = 255 * y if classes else levels_of(np.round(4 * y) / 4)  # a few draw quicker
    edge = MODEL if held_out else "white" if classes else GUIDE

    def paint(pen: Pen) -> None:
        places = pen.at(X)
        for shade in np.unique(shades).astype(int).tolist():
            shape = CLASS_MARKERS[classes and shade > 0]
            face, width = tuple(VIVID[shade] / 255), 1 if held_out else 0.5
            pen.marks(places[shades == shade], shape, 5.2, face, edge, width)

    sketch(axes, paint)


def across(epochs: ArrayLike) -> Array:
    """Where these epochs are in `history`."""
    return np.asarray(np.log10(1 + np.asarray(epochs).clip(0, LAST_EPOCH)))


def history(
    axes: Axes, rows: Array, top_cost: float, name: str, marked: Sequence[float] = ()
) -> None:
    """Two charts of `rows`: the epoch, the training cost, the test cost, and a weight.

    `name` is the title of the weight's chart, which has a mark at each `marked` epoch.
    """
    middle = sum(axes.set_xlim(-0.85, 3.35)) / 2
    axes.set_ylim(-LARGEST_WEIGHT - 3.6, COST_FLOOR + COST_HEIGHT)
    axes.set_axis_off()
    x, end = across(rows[:, 0]), float(across(LAST_EPOCH))
    costs = COST_FLOOR + COST_HEIGHT * (rows[:, 1:3] / top_cost).clip(0, 1)
    weights = rows[:, 3].clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
    ticks = {COST_FLOOR + COST_HEIGHT * part: f"{top_cost * part:g}" for part in (0, 0.5, 1)}
    ticks |= {
        -LARGEST_WEIGHT: f"−{LARGEST_WEIGHT}",
        0: "0",
        LARGEST_WEIGHT: f"{LARGEST_WEIGHT}",
    }

    def paint(pen: Pen) -> None:
        pen.lines(pen.at([[(0, y), (end, y)] for y in ticks]), FAINT, 0.7)
        for y, text in ticks.items():
            pen.text((0, y), text, (-5, 0), ha="right")
        for floor in (COST_FLOOR, -LARGEST_WEIGHT):
            for epoch in (0, 10, 100, LAST_EPOCH):
                pen.text((math.log10(1 + epoch), floor), f"{epoch}", (0, -9))
        pen.text((end / 2, -LARGEST_WEIGHT), "epoch (log scale)", (0, -22))
        pen.text((middle, LARGEST_WEIGHT), name, (0, 14), title=True)
        top = middle, COST_FLOOR + COST_HEIGHT
        pen.text(top, "Cost", (0, TITLE_RISE), title=True)
        pen.text(top, "● training", (8, KEY_RISE), TRAIN, "right")
        pen.text(top, "■ test", (16, KEY_RISE), HELD_OUT, "left")
        marks = np.column_stack([across(marked), np.full(len(marked), -LARGEST_WEIGHT)])
        pen.marks(pen.at(marks), "^", 6, MODEL, MODEL, 0)
        curves = [
            (costs[:, 1], HELD_OUT, "s"),
            (costs[:, 0], TRAIN, "o"),
            (weights, MODEL, "o"),
        ]
        for heights, colour, shape in curves:
            curve = pen.at(np.column_stack([x, heights]))
            pen.lines(curve, colour, 1.5)
            pen.marks(curve[-1], shape, 6, colour, colour, 0)

    sketch(axes, paint)
