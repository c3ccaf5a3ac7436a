"""Run a training generator to its end."""

from collections.abc import Iterable

import numpy as np

from ..algorithms.arrays import Array
from ..algorithms.training import State


def finish[S: State](states: Iterable[S]) -> tuple[S, Array]:
    """The last state, and every state's cost."""
    costs = []
    for state in states:
        costs.append(state.cost)
    return state, np.array(costs)
