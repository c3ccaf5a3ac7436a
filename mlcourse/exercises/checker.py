"""Try a function on seeded inputs and, if it is wrong, name the mistake."""

import html
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import traitlets

from ..algorithms.arrays import Array
from ..errors import InputError
from .attempt import Attempt, attempt
from .catalogue import find
from .exercise import Exercise, Function, Mistake
from .runs import attempt_run, first_difference, table_of

type Verdict = Literal["passed", "failed", "not attempted"]
LOOKS = {"passed": ("✓", "#009E73"), "failed": ("✗", "#D55E00"), "not attempted": ("○", "grey")}
TWO_COLUMNS = (
    "It is right when X has two columns, and only then. Use all the columns, however many."
)


class Work(traitlets.HasTraits):
    """The function last checked for each exercise. Labs that can run it listen for changes."""

    functions = traitlets.Dict()
    verdicts = traitlets.Dict()


WORK = Work(functions={})


@dataclass(frozen=True, repr=False)
class Result:
    name: str
    verdict: Verdict
    message: str
    example: str = ""

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{LOOKS[self.verdict][0]} {self.name}: {self.message}\n{self.example}".strip()

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, str]]:
        """After Run All, JupyterLab points to the answers whose output is marked as failed."""
        return {}, {"mlcourse_verdict": self.verdict}

    def _repr_html_(self) -> str:
        mark, colour = LOOKS[self.verdict]
        example = f"<pre>{html.escape(self.example)}</pre>" if self.example else ""
        return (
            f'<div style="border-left: 4px solid {colour}; padding: 4px 10px">'
            f'<p style="white-space: pre-wrap; margin: 0"><b>{mark} {self.name}:</b> '
            f"{html.escape(self.message)}</p>{example}</div>"
        )


def check(name: str, function: Function) -> Result:
    """Check your function for the named exercise. The result has `.passed`, and shows why."""
    exercise = find(name)
    name = exercise.name
    if not callable(function):
        raise InputError(
            f'Give check the function itself, no brackets: check("{name}", my_{name}).'
        )
    result = judge(exercise, function)
    WORK.verdicts[name] = result.verdict
    others = {key: f for key, f in WORK.functions.items() if key != name}
    WORK.functions = others if result.verdict == "not attempted" else others | {name: function}
    return result


def judge(exercise: Exercise, function: Function) -> Result:
    expected = answers(exercise)
    attempts = attempt_all(exercise, function, expected)
    if all(one.untouched for one in attempts):
        message = "not attempted yet. Put your code in place of raise NotImplementedError."
        return Result(exercise.name, "not attempted", message)
    values = [one.value for one in attempts]
    are_right = list(map(is_right, attempts, expected, strict=True))
    for inputs, right, one in zip(exercise.trials, expected, attempts, strict=True):
        if not is_right(one, right):
            known = [
                m.diagnosis for m in exercise.mistakes if made(m, exercise, expected, values)
            ]
            known += [TWO_COLUMNS] if needs_two_columns(exercise, are_right) else []
            message = "\n".join(filter(None, [*known[:1], one.fault])) or (
                f'The values differ. Work this example by hand, or try hint("{exercise.name}").'
            )
            shown = inputs | side_by_side(exercise, inputs, right, one.value)
            example = "\n".join(written(*item) for item in shown.items())
            return Result(exercise.name, "failed", message, example)
    return Result(exercise.name, "passed", f"correct on all {len(attempts)} trials.")


def is_right(one: Attempt, right: Array) -> bool:
    return not one.fault and agree([one.value], [right])


def needs_two_columns(exercise: Exercise, are_right: list[bool]) -> bool:
    have_two = [np.shape(inputs.get("X", ()))[1:] == (2,) for inputs in exercise.trials]
    return any(have_two) and are_right == have_two


def attempt_all(exercise: Exercise, function: Function, expected: list[Array]) -> list[Attempt]:
    once = partial(attempt_run, exercise) if exercise.state else attempt
    return [once(function, *pair) for pair in zip(exercise.trials, expected, strict=True)]


def made(
    mistake: Mistake, exercise: Exercise, expected: list[Array], values: list[Array | None]
) -> bool:
    """Whether these values are just what the mistake gives, errors on some trials included."""
    theirs = [one.value for one in attempt_all(exercise, mistake.function, expected)]
    return any(value is not None for value in values) and agree(values, theirs)


def answers(exercise: Exercise) -> list[Array]:
    results = [exercise.solution(*inputs.values()) for inputs in exercise.trials]
    return [table_of(r) if exercise.state else np.asarray(r, dtype=float) for r in results]


def side_by_side(
    exercise: Exercise, inputs: dict[str, Any], right: Array, value: Array | None
) -> dict[str, Array]:
    if exercise.state:
        return first_difference(exercise, inputs, value)
    return {"expected": right} | ({} if value is None else {"yours": value})


def agree(these: list[Array | None], those: list[Array | None]) -> bool:
    return all(
        a is b
        if a is None or b is None
        else a.shape == b.shape and np.allclose(a, b, rtol=1e-5, atol=1e-7, equal_nan=True)
        for a, b in zip(these, those, strict=True)
    )


def written(name: str, value: Any) -> str:
    start = f"{name} = "
    style: Any = {"float_kind": "{:z.6g}".format}
    return start + np.array2string(
        np.asarray(value), separator=", ", prefix=start, formatter=style, threshold=40
    )
