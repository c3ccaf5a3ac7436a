"""A capstone is a whole training loop. It yields its state at the start, and after each step.

A state is an array or a tuple of arrays. To be compared, a run becomes a table, with a row for
each state.
"""

import inspect
import warnings
from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import wraps
from itertools import count, islice
from typing import Any

import numpy as np

from ..algorithms.arrays import Array
from ..errors import InputError
from .attempt import Attempt, Fault, as_numbers, attempt, explain, shape_of
from .exercise import Exercise, Function

type State = Array | tuple[Array, ...]

MOST_EXTRA = 50  # a run that is this much too long is taken to be endless
NO_YIELD = "It does not yield. Write yield {0} before the loop, and at the end of each round."
EXPLODED = "Its numbers grow without limit, or are NaN. Check the sign, and the size of a step."


def parts_of(state: State) -> tuple[Array, ...]:
    return state if isinstance(state, tuple) else (state,)


def table_of(run: Iterable[State]) -> Array:
    return np.array([np.concatenate(parts_of(state), axis=None) for state in run], dtype=float)


def states(exercise: Exercise, function: Function, arguments: Iterable[Any]) -> Iterator[State]:
    """Copies of what the function yields, each with the shapes of the solution's states."""
    names, right = exercise.state, parts_of(next(exercise.solution(*arguments)))
    run = function(*arguments)
    is_list_of_states = isinstance(run, list) and run and not np.isscalar(run[0])
    if not (isinstance(run, Iterator) or is_list_of_states):
        raise Fault(NO_YIELD.format(", ".join(names)))
    for state in run:
        given = state if len(names) > 1 else [state]
        if not isinstance(given, tuple | list) or len(given) != len(names):
            raise Fault(f"Each state must have {len(names)} parts: yield {', '.join(names)}")
        parts = tuple(map(as_numbers, given))
        for name, part, like in zip(names, parts, right, strict=True):
            if part is None or part.shape != like.shape:
                found = "something else" if part is None else shape_of(part)
                raise Fault(f"As {name} it must yield {shape_of(like)}, but it yields {found}.")
        yield parts if len(names) > 1 else parts[0]  # type: ignore[misc]


def attempt_run(
    exercise: Exercise, function: Function, inputs: dict[str, Any], expected: Array
) -> Attempt:
    limit = len(expected) + MOST_EXTRA

    @wraps(function)
    def as_table(*arguments: Any) -> Array:
        return table_of(islice(states(exercise, function, arguments), limit))

    made = attempt(as_table, inputs, expected)
    if made.value is None or len(made.value) == len(expected):
        return made
    if len(made.value) == limit:
        return made._replace(fault=f"It does not stop. It should yield {len(expected)} times.")
    fault = f"It yields {len(made.value)} times here, and should yield {len(expected)} times."
    return made._replace(fault=fault)


def first_difference(
    exercise: Exercise, inputs: dict[str, Any], table: Array | None
) -> dict[str, Array]:
    """The first part of a state that differs from the solution's, as the two have it."""
    rows = np.empty(0) if table is None else table
    for step, state, row in zip(count(), exercise.solution(*inputs.values()), rows):
        ends = np.cumsum([part.size for part in parts_of(state)])
        when = f"after round {step}" if step else "at the start"
        for name, right, own in zip(exercise.state, parts_of(state), np.split(row, ends)):  # noqa: B905
            if not np.allclose(own, right.ravel(), rtol=1e-5, atol=1e-7):
                yours = own.reshape(right.shape)
                return {f"expected {name} {when}": right, f"your {name} {when}": yours}
    return {}


def live_run(exercise: Exercise, function: Function) -> Function:
    """The student's loop for a lab, which reads it a step at a time. Faults become hints."""
    code = getattr(inspect.unwrap(function), "__code__", None)

    def guarded(*arguments: Any) -> Iterator[State]:
        run = states(exercise, function, deepcopy(arguments))
        for step in count():
            try:
                with warnings.catch_warnings(action="ignore"):
                    state = next(run, None)
                if state is None and step == 0:
                    raise Fault(NO_YIELD.format(", ".join(exercise.state)))
                if state is not None and not (abs(table_of([state])) < 1e100).all():
                    raise Fault(EXPLODED)
            except (Exception, SystemExit) as error:
                fault = explain(error, code, exercise.trials[0])
                raise InputError(f"Your {exercise.name} cannot run here. {fault}") from None
            if state is None:
                return
            yield state

    return guarded
