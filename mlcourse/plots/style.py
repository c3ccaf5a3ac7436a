"""One look for the whole course. A colour always means the same thing.

The colours are from Okabe and Ito's palette, which colour-blind readers can tell apart.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from cycler import cycler
from matplotlib import RcParams, rcParamsDefault

from .internals import own_settings

BLUE, ORANGE, GREEN, PINK = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
SKY, RED, OLIVE, GREY = "#56B4E9", "#D55E00", "#999933", "#777777"

# Classes and clusters, in order. They differ by marker too.
CLASS_COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, OLIVE, "#332288", "#882255", GREY, "#663300")
CLASS_MARKERS = ("o", "^", "s", "D", "v", "P", "<", ">", "p", "h")

MODEL = "#1A1A1A"  # whatever the model says: its curve, boundary, parameters and centroids
TRAIN = BLUE  # training rows, and the error on them
HELD_OUT = PINK  # validation or test rows, and the error on them
TRUTH = GREEN  # the curve behind the data, or the best possible answer
ERROR = RED  # mistakes and residuals
GUIDE = GREY  # contours and reference lines
NEGATIVE, POSITIVE = BLUE, ORANGE  # the sign of a weight or a score, like classes 0 and 1

STYLE = RcParams(
    {
        "font.size": 11.5,
        "xtick.labelsize": 10.5,
        "ytick.labelsize": 10.5,
        "axes.titlesize": 12.5,
        "axes.titleweight": "bold",
        "axes.titlepad": 22,  # the legend goes between the title and the axes
        "axes.titley": 1.0,
        "axes.labelpad": 3,
        "axes.edgecolor": "#555555",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": cycler(color=CLASS_COLOURS),
        "lines.linewidth": 2.2,
        "lines.markersize": 6.5,
    }
)
# The backend, and whether pyplot is interactive, stay the user's: they are no part of a look.
SETTINGS = {
    key: value
    for key, value in {**rcParamsDefault, **STYLE}.items()
    if key not in ("backend", "interactive")
}


@contextmanager
def course_style() -> Iterator[None]:
    """Draw in the course's style, whatever the user's settings are, and leave those alone."""
    with own_settings(SETTINGS):
        yield
