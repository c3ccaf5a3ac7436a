"""How a training run ends, and how a model reports it."""

import warnings
from collections.abc import Iterable
from typing import Literal, Protocol, TypeVar

import numpy as np

from ..errors import DivergenceWarning
from .arrays import Array

type Status = Literal["running", "converged", "max_iter", "diverged"]

RUNAWAY = 1000  # a cost that has grown this many times over is not coming back


class State(Protocol):
    @property
    def cost(self) -> float: ...
    @property
    def status(self) -> Status: ...


AnyState = TypeVar("AnyState", bound=State)


def status_of(
    cost: float, first_cost: float, settled: bool, out_of_steps: bool, slack: float = 1.001
) -> Status:
    """Judge a run. It has diverged if it runs away, or ends above `slack` × its first cost."""
    if not cost <= RUNAWAY * first_cost and not settled:  # written so that NaN counts too
        return "diverged"
    if out_of_steps and not settled:
        return "diverged" if cost > slack * first_cost else "max_iter"
    return "converged" if settled else "running"


def warn_if_diverged(state: State, learning_rate: float, stacklevel: int = 2) -> None:
    if state.status == "diverged":
        warnings.warn(
            "Training diverged: the cost grew. "
            f"Lower the learning rate from {learning_rate:g} (or check your gradient).",
            DivergenceWarning,
            stacklevel=stacklevel,
        )


def finish[AnyState: State](states: Iterable[AnyState]) -> tuple[AnyState, Array]:
    """Run a training generator to its end. Return the last state and every state's cost."""
    costs = []
    for state in states:
        costs.append(state.cost)
    return state, np.array(costs)
