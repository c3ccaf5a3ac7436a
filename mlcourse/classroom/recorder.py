"""The part of the grader that lives in a submission's kernel."""

import json
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

from ..exercises import checker
from ..exercises.catalogue import EXERCISES
from ..exercises.checker import Result, judge
from ..exercises.exercise import Exercise, Function

UNFINISHED = "did not finish"


@dataclass
class Answer:
    exercise: Exercise
    function: Function
    is_mine: bool  # it was called my_NAME
    verdict: str = "not attempted"
    was_checked: bool = False
    lacks: str | None = None  # a name that it needed, and that was not defined


class Recorder:
    """Notes what `check` tells the student, at the point of the notebook where it does.

    By the end, the lesson may have reused the name of a helper that an answer calls.
    """

    def __init__(self, names: dict[str, Any], report: str, endless: list[int]) -> None:
        """`endless` numbers the judgements that never ended in earlier runs."""
        self.names, self.report, self.endless = names, Path(report), endless
        self.answers: list[Answer] = []
        self.judgements = 0
        vars(checker)["judge"] = self.check

    def check(self, exercise: Exercise, function: Function) -> Result:
        answer = self.find(exercise, function) or self.add(exercise, function)
        answer.was_checked = True
        if (result := self.judge(answer)) is None:
            raise TimeoutError(UNFINISHED)
        return result

    def after_cell(self) -> None:
        """Judge the answers that nothing checked, and those whose helper came after them."""
        for answer in self.answers:
            if answer.lacks in self.names:
                self.judge(answer)
        for name, exercise in EXERCISES.items():
            function = self.names.get(f"my_{name}")
            if callable(function) and not self.find(exercise, function):
                self.judge(self.add(exercise, function))

    def find(self, exercise: Exercise, function: Function) -> Answer | None:
        same = (a for a in self.answers if a.exercise is exercise and a.function is function)
        return next(same, None)

    def add(self, exercise: Exercise, function: Function) -> Answer:
        is_mine = function is self.names.get(f"my_{exercise.name}")
        self.answers.append(Answer(exercise, function, is_mine))
        return self.answers[-1]

    def judge(self, answer: Answer) -> Result | None:
        @wraps(answer.function)
        def watched(*arguments: Any) -> Any:
            try:
                return answer.function(*arguments)
            except NameError as error:
                answer.lacks = error.name
                raise
            except AttributeError as error:
                if isinstance(error.obj, ModuleType):
                    answer.lacks = f"{error.obj.__name__}.{error.name}"
                raise

        self.judgements += 1
        earlier, answer.lacks, result = answer.verdict, None, None
        if earlier != "passed":
            answer.verdict = UNFINISHED
        self.write(judging=self.judgements)  # in case this is the last that the kernel does
        try:
            if earlier != UNFINISHED and self.judgements not in self.endless:
                result = judge(answer.exercise, watched)
                answer.verdict = "passed" if earlier == "passed" else result.verdict
        finally:
            self.write(judging=None)
        return result

    def write(self, judging: int | None) -> None:
        counted = {a.exercise.name: a for a in sorted(self.answers, key=precedence)}
        report = {
            "judging": judging,
            "verdicts": {name: answer.verdict for name, answer in counted.items()},
            "lacks": {name: a.lacks for name, a in counted.items() if a.verdict == "failed"},
        }
        draft = self.report.with_suffix(".draft")
        draft.write_text(json.dumps(report))
        draft.replace(self.report)


def precedence(answer: Answer) -> tuple[bool, ...]:
    """Of an exercise's answers the highest counts and, among equals, the last."""
    attempted, passed = answer.verdict != "not attempted", answer.verdict == "passed"
    return attempted, answer.is_mine, answer.was_checked or passed
