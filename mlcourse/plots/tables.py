"""Pictures laid out in rows and columns."""

from collections.abc import Collection, Sequence

import numpy as np
from matplotlib.axes import Axes

from ..algorithms.arrays import Array, Labels
from .artists import Bitmap
from .basics import image, line, write
from .planes import tint
from .style import ERROR, GUIDE, MODEL, TRUTH


def table(
    axes: Axes,
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    wrong: Collection[int] = (),
) -> None:
    """A small table that fills the panel. The rows numbered in `wrong` stand out."""
    axes.set(xlim=(-0.5, len(header) - 0.5), ylim=(len(rows) - 0.5, -1.5))
    axes.set_axis_off()
    line(axes, axes.get_xlim(), (-0.5, -0.5), color=GUIDE, lw=1)
    for j, name in enumerate(header):
        write(axes, j, -1, name, size=13, bold=True, room=0.96)
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            colour = ERROR if i in wrong else MODEL
            write(axes, j, i, str(cell), size=13, colour=colour, bold=i in wrong, room=0.96)


def confusion(axes: Axes, counts: Labels, names: Sequence[object]) -> None:
    """A confusion matrix: right answers on the diagonal, mistakes off it."""
    n, labels = len(counts), [str(name) for name in names]
    axes.set(xlim=(0, n), ylim=(0, n), xlabel="predicted class", ylabel="true class")
    axes.set_xticks(np.arange(n) + 0.5, labels)
    axes.set_yticks(n - 0.5 - np.arange(n), labels)
    strength = 0.6 * np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    diagonal = np.eye(n, dtype=bool)[..., None]
    colours = np.where(diagonal, tint(TRUTH, strength), tint(ERROR, strength))
    axes.add_artist(Bitmap(colours.astype(np.uint8), (0, n, 0, n), smooth=False))
    for (i, j), count in np.ndenumerate(counts):
        if count or n <= 3:
            write(axes, j + 0.5, n - 0.5 - i, str(count), size=16 if n <= 3 else 10.5)


def digits(axes: Axes, X: Array, captions: Sequence[object], columns: int = 10) -> None:
    """Rows of 64 ink levels from 0 to 16, each as an 8 × 8 picture above its caption."""
    width, height, rows = 11, 13, max(-(-len(X) // columns), 1)
    sheet = np.ones((rows * height, columns * width))
    for i, (ink, caption) in enumerate(zip(X, captions, strict=True)):
        top, left = height * (i // columns), width * (i % columns) + 1
        sheet[top : top + 8, left : left + 8] = 0.94 * (1 - ink.reshape(8, 8) / 16)
        write(axes, left + 4, len(sheet) - top - 10, str(caption))
    image(axes, sheet)
