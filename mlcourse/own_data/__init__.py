"""From a table of your own to a model: load it, pick columns, and take the results away."""

from .numbers import plain_ticks, side_by_side
from .picker import pick_columns
from .problem import Problem, prepare
from .scores import compare, fit, inputs, require_quick
from .source import choose_table
from .takeaway import save_predictions, take_away

__all__ = [
    "Problem",
    "choose_table",
    "compare",
    "fit",
    "inputs",
    "pick_columns",
    "plain_ticks",
    "prepare",
    "require_quick",
    "save_predictions",
    "side_by_side",
    "take_away",
]
