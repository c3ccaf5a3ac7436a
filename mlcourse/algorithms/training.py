"""How a training run ends."""

import os
import warnings
from pathlib import Path
from typing import Literal, Protocol

from ..errors import DivergenceWarning

type Status = Literal["running", "converged", "max_iter", "diverged"]

PACKAGE = f"{Path(__file__).parent.parent}{os.sep}"
RUNAWAY = 1000  # a cost that has grown this many times over is not coming back


class State(Protocol):
    @property
    def cost(self) -> float: ...
    @property
    def status(self) -> Status: ...


def status_of(
    cost: float, first_cost: float, settled: bool, out_of_steps: bool, slack: float = 1.001
) -> Status:
    """Judge a run. It has diverged if it runs away, or ends above `slack` × its first cost."""
    if not cost <= RUNAWAY * first_cost and not settled:  # written so that NaN counts too
        return "diverged"
    if out_of_steps and not settled:
        return "diverged" if cost > slack * first_cost else "max_iter"
    return "converged" if settled else "running"


def warn_if_diverged(state: State, learning_rate: float) -> None:
    if state.status == "diverged":
        warnings.warn(
            "Training diverged: the cost grew. "
            f"Lower the learning rate from {learning_rate:g} (or check your gradient).",
            DivergenceWarning,
            skip_file_prefixes=(PACKAGE,),  # so that it names the line that asked for the run
        )
