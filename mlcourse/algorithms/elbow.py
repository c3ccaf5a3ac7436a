"""Choosing K: find where adding a cluster stops paying."""

import numpy as np

from .arrays import Array


def sharpest_bend(ks: list[int], costs: Array) -> int:
    """The K where J's fall slows the most. Falls are compared as ratios, hence the log."""
    falls = -np.diff(np.log(costs)) / np.diff(ks)
    return ks[1 + int(np.argmax(falls[:-1] - falls[1:]))]
