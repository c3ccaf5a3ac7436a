"""What an exercise is made of, and the mistakes that many exercises share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..algorithms.arrays import Array

type Function = Callable[..., Any]

# (examples, features). The first are small enough to follow by hand, and one is square,
# where a missing transpose gives wrong numbers instead of an error.
SIZES = [(3, 2), (3, 2), (4, 2), (5, 5), (9, 3), (30, 4)]

BROADCAST = (
    "An array of shape (m,) met one of shape (m, 1). NumPy broadcasts them into an m × m table "
    "that compares every prediction with every target. Keep both flat."
)


class Sample:
    """Seeded numbers for one trial. In the small trials they are small whole numbers."""

    def __init__(self, seed: int, m: int, n: int) -> None:
        self.rng, self.m, self.n = np.random.default_rng(seed), m, n

    def numbers(self, *shape: int) -> Array:
        if self.m < 5:
            return self.rng.choice([-2.0, -1.0, 1.0, 2.0, 3.0], shape)
        return self.rng.uniform(-2, 2, shape).round(2)

    def pick(self, *options: float) -> float:
        return float(self.rng.choice(options))

    def design(self) -> Array:
        """An m × n matrix X that starts with x₀ = 1, and whose columns are independent."""
        while True:
            X = np.column_stack([np.ones(self.m), self.numbers(self.m, self.n - 1)])
            if np.linalg.cond(X) < 100:
                return X


class Mistake(NamedTuple):
    """A usual wrong answer. A function that returns the same gets this diagnosis."""

    diagnosis: str
    function: Function


@dataclass(frozen=True)
class Exercise:
    name: str
    solution: Function  # so that it works pasted, it calls nothing of ours but other solutions
    inputs: Callable[[Sample], dict[str, Any]]  # the arguments, in order, for one trial
    hints: Sequence[str]
    mistakes: Sequence[Mistake]
    in_package: Function | None = None  # the package's function, if that is not the solution
    # Given a result and the arguments: why a lab could not go on with it, or nothing.
    unusable: Callable[..., str] = lambda *_: ""
    state: Sequence[str] = ()  # only in a capstone: the names of what it yields at each step

    @property
    def counterpart(self) -> Function:
        """The function whose place a student's answer takes in a lab."""
        return self.in_package or self.solution

    @cached_property
    def trials(self) -> list[dict[str, Any]]:
        return [self.inputs(Sample(seed, m, n)) for seed, (m, n) in enumerate(SIZES)]


class PencilProblem(NamedTuple):
    """A pencil-and-paper problem in Markdown, and the numbers that its answer arrives at."""

    question: str
    working: str
    given: dict[str, Any]
    result: Any


def flipped_sign(solution: Function, advice: str) -> Mistake:
    return Mistake(f"The sign is flipped. {advice}", lambda *args: -solution(*args))


def missing_mean(solution: Function) -> Mistake:
    """For a function whose second argument has a row for each example."""
    return Mistake(
        "The 1/m is missing: this is the sum over the examples, not their mean.",
        lambda *args: len(args[1]) * solution(*args),
    )


def miscounted(solution: Function) -> list[Mistake]:
    """For a capstone: the usual ways to yield too little."""
    return [
        Mistake(
            "The start is missing. Yield once before the loop, too.",
            lambda *args: list(solution(*args))[1:],
        ),
        Mistake(
            "The last state is missing. Yield after the update, in every round.",
            lambda *args: list(solution(*args))[:-1],
        ),
        Mistake(
            "Only the start and the end appear. Indent the second yield, so it is in the loop.",
            lambda *args: [(run := list(solution(*args)))[0], run[-1]],
        ),
    ]


def latex(values: Any) -> str:
    """A number, or a row of numbers in brackets, to at most four decimals."""
    if np.ndim(values):
        return "(" + r",\ ".join(f"{{{latex(value)}}}" for value in values) + ")"
    return f"{values:z.4f}".rstrip("0").rstrip(".")


def factor(value: float) -> str:
    """A number that is safe to write after a + or × sign."""
    return f"({latex(value)})" if value < 0 else latex(value)
