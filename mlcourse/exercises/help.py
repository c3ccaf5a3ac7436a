"""Hints, solutions and pencil-and-paper problems. Nothing shows until it is asked for."""

import ast
import inspect
import re
import textwrap
from collections import Counter
from dataclasses import dataclass
from typing import Any

from ..checks import as_generator, require_choice
from .catalogue import EXERCISES, PROBLEMS, find
from .checker import WORK
from .exercise import Exercise, Function

IMPORTS = {
    "np": "import numpy as np",
    "ACTIVATIONS": "from mlcourse.algorithms.activations import ACTIVATIONS",
}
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
    code: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


def hint(name: str) -> Note:
    """Open one more hint for this exercise."""
    exercise = find(name)
    name, hints = exercise.name, exercise.hints
    _hints_opened[name] = opened = min(_hints_opened[name] + 1, len(hints))
    lines = [f"**Hint {i + 1} of {len(hints)}.** {hints[i]}" for i in range(opened)]
    more = (
        "Run this again for another." if opened < len(hints) else f'Next: `solution("{name}")`.'
    )
    return Note("\n\n".join([*lines, more]))


def solution(name: str) -> Solution:
    """An answer to this exercise, ready to paste over the `def` in its cell."""
    exercise = find(name)
    code = as_answer(exercise)
    return Solution(f"```python\n{code}```", exercise.solution, code)


def as_answer(exercise: Exercise) -> str:
    """The solution's source, under the name and arguments of the exercise, with its imports."""
    code = definition_of(exercise)
    imports = [line for name, line in IMPORTS.items() if re.search(rf"\b{name}\b", code)]
    return "\n\n\n".join([*imports, code])


def definition_of(exercise: Exercise) -> str:
    """It calls the student's earlier answers, and brings along those that have not passed."""
    lines = inspect.getsourcelines(exercise.solution)[0]
    parsed: Any = ast.parse("".join(lines)).body[0]
    first = parsed.body[0]
    start = first.lineno - 1
    end = first.end_lineno if ast.get_docstring(parsed) else start
    docstring, body, missing = "".join(lines[start:end]), "".join(lines[end:]), ""
    for called in dict.fromkeys(re.findall(r"(?<![\w.])(\w+)\(", body)):
        for earlier in EXERCISES.values():
            if earlier.solution is exercise.solution.__globals__.get(called):
                body = re.sub(rf"(?<![\w.]){called}\(", f"my_{earlier.name}(", body)
                if WORK.verdicts.get(earlier.name) != "passed":
                    missing += textwrap.indent(f"\n{definition_of(earlier)}", "    ")
    header = f"def my_{exercise.name}({', '.join(exercise.trials[0])}):\n"
    return header + docstring + missing + "\n" * bool(missing) + body


def by_hand(topic: str, seed: int = 0, answer: bool = True) -> Note:
    """A problem for pencil and paper. Each seed gives other numbers, and their worked answer.

    For an exam, print it once with `answer=False` and once with the answer.
    """
    require_choice("topic", topic, PROBLEMS)
    problem = PROBLEMS[topic](as_generator(seed))
    folded = f"\n\n<details><summary>Worked answer</summary>\n\n{problem.working}\n\n</details>"
    return Note(problem.question + (folded if answer else ""))
