"""Hints, solutions and pencil-and-paper problems. Nothing shows until it is asked for."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from ..checks import as_generator, require_choice
from ..source import source_of
from .catalogue import PROBLEMS, find
from .exercise import Function

_hints_opened: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class Note:
    """Markdown that a notebook shows formatted."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Solution(Note):
    """Shows as source code, and can be called like the function that it shows."""

    function: Function

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


def hint(name: str) -> Note:
    """Open one more hint for this exercise."""
    hints = find(name).hints
    _hints_opened[name] = opened = min(_hints_opened[name] + 1, len(hints))
    lines = [f"**Hint {i + 1} of {len(hints)}.** {hints[i]}" for i in range(opened)]
    more = (
        "Run this again for another." if opened < len(hints) else f'Next: `solution("{name}")`.'
    )
    return Note("\n\n".join([*lines, more]))


def solution(name: str) -> Solution:
    """The course's own code for this exercise."""
    function = find(name).solution
    return Solution(source_of(function), function)


def by_hand(topic: str, seed: int = 0, answer: bool = True) -> Note:
    """A problem for pencil and paper. Each seed gives other numbers, and their worked answer.

    For an exam, print it once with `answer=False` and once with the answer.
    """
    require_choice("topic", topic, PROBLEMS)
    problem = PROBLEMS[topic](as_generator(seed))
    folded = f"\n\n<details><summary>Worked answer</summary>\n\n{problem.working}\n\n</details>"
    return Note(problem.question + (folded if answer else ""))
