"""The playground's three panels: a network's diagram, one map enlarged, and its history."""

from .charts import LARGEST_WEIGHT, across, history
from .maps import GRID, enlarged, examples
from .network import MOST_LAYERS, MOST_NEURONS, diagram

__all__ = [
    "GRID", "LARGEST_WEIGHT", "MOST_LAYERS", "MOST_NEURONS", "across", "diagram", "enlarged",
    "examples", "history",
]  # fmt: skip
