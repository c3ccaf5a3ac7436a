"""Plain functions that draw on a matplotlib Axes, in the course's one style."""

from . import playground
from .basics import (
    arrow,
    bars,
    image,
    legend,
    line,
    literal,
    points,
    ring,
    segments,
    shortened,
    write,
)
from .costs import CostMap, Landscape
from .curves import cost_curve, curve, data, log_axis, path, residuals
from .networks import network, neuron_maps
from .planes import centroids, dividing_line, plane, probability_map, regions
from .style import ERROR, GUIDE, HELD_OUT, MODEL, NEGATIVE, POSITIVE, TRAIN, TRUTH
from .tables import confusion, digits, table

__all__ = [
    "ERROR", "GUIDE", "HELD_OUT", "MODEL", "NEGATIVE", "POSITIVE", "TRAIN", "TRUTH", "CostMap",
    "Landscape", "arrow", "bars", "centroids", "confusion", "cost_curve", "curve", "data",
    "digits", "dividing_line", "image", "legend", "line", "literal", "log_axis", "network",
    "neuron_maps", "path", "plane", "playground", "points", "probability_map", "regions",
    "residuals", "ring", "segments", "shortened", "table", "write",
]  # fmt: skip
