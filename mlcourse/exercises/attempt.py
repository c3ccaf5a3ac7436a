"""Call a student's function once, on copies, and say in plain words if it misbehaves."""

import ast
import inspect
import linecache
import re
import sys
import textwrap
import traceback
import warnings
from collections.abc import Sequence
from copy import deepcopy
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from ..algorithms.arrays import Array
from .exercise import Function

NOT_NUMBERS = (
    "Some of what it returns is not a number, or its rows differ in length. Is an entry still "
    "None, or a list or a text?"
)
LEFTOVER = "The line raise NotImplementedError still stops your code. Delete it."
IDLE = (ast.Constant, ast.Raise, ast.Pass)
CARET = re.compile(r"bitwise_xor|for \^")


class Fault(Exception):
    """What is wrong with a student's function, in words for the student."""


class Attempt(NamedTuple):
    value: Array | None  # what it returned, if that was numbers
    fault: str = ""  # what is wrong, whatever the numbers are
    untouched: bool = False


def attempt(function: Function, inputs: dict[str, Any], expected: Array) -> Attempt:
    copies = deepcopy(inputs)
    code = getattr(inspect.unwrap(function), "__code__", None)
    try:
        returned, line = call(function, list(copies.values()), code)
    except NotImplementedError as error:
        fault = explain(error, code, inputs)
        return Attempt(
            None, fault, untouched=fault == LEFTOVER and not has_other_code(function)
        )
    except (Exception, SystemExit) as error:
        return Attempt(None, explain(error, code, inputs))
    for name, given in inputs.items():
        if isinstance(given, np.ndarray) and not np.array_equal(given, copies[name], True):
            fault = (
                f"It modifies its input {name}, which the caller still needs. Build a new "
                f"array instead: a = a - b does, while a -= b and a[i] = b change a itself."
            )
            return Attempt(None, fault)
    if returned is None:
        return Attempt(None, f"It returns None. Is a return missing?{where(code, line)}")
    if (value := as_numbers(returned)) is None:
        fault = f"It returns {type(returned).__name__}, not {shape_of(expected)}."
        if isinstance(returned, np.ndarray | list):
            fault = NOT_NUMBERS
        return Attempt(None, fault + where(code, line))
    if value.shape != expected.shape:
        fault = f"It returns {shape_of(value)}, but should return {shape_of(expected)}."
        return Attempt(value, fault + where(code, line))
    if np.isfinite(expected).all() and not np.isfinite(value).all():
        fault = "It returns NaN or infinity. Look for a division by 0, or the log of 0 or less."
        return Attempt(value, fault + where(code, line))
    return Attempt(value)


def as_numbers(value: Any) -> Array | None:
    """A copy as an array of floats, if it is numbers."""
    try:
        # By way of a list, so that numbers in an array of dtype object count as numbers.
        return np.array(np.asarray(value).tolist()).astype(float, casting="same_kind")
    except TypeError, ValueError:
        return None


def call(
    function: Function, arguments: Sequence[Any], code: CodeType | None
) -> tuple[Any, int]:
    """What the function returns, and the line at which it does."""
    line, profiler = 0, sys.getprofile()

    def note_return(frame: FrameType, event: str, _: object) -> None:
        nonlocal line
        if event == "return" and frame.f_code is code:
            line = frame.f_lineno

    with warnings.catch_warnings(action="ignore"):
        if profiler is not None:  # someone is profiling, and only one can at a time
            return function(*arguments), line
        sys.setprofile(note_return)
        try:
            returned = function(*arguments)
        finally:
            sys.setprofile(None)
    return returned, line


def explain(error: BaseException, code: CodeType | None, inputs: dict[str, Any]) -> str:
    frames = list(traceback.walk_tb(error.__traceback__))
    if isinstance(error, Fault):
        return str(error)
    if isinstance(error, NotImplementedError):
        raiser = frames[-1][0].f_code
        is_own = code is None or raiser is code
        return LEFTOVER if is_own else f"It calls {raiser.co_name}, which is not written yet."
    own = [
        line for frame, line in frames if code and frame.f_code.co_filename == code.co_filename
    ]
    if not own and isinstance(error, TypeError):
        return f"It must take the arguments ({', '.join(inputs)}), in that order: {error}"
    fault = f"It raises {type(error).__name__}: {error}"
    if isinstance(error, TypeError) and CARET.search(str(error)):
        fault = "In Python, ^ is not a power. Write a square as x ** 2."
    return fault + where(code, own[-1] if own else 0)


def has_other_code(function: Function) -> bool:
    """Whether something has been written beside the docstring and the `raise`."""
    try:
        definition: Any = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except OSError, TypeError, SyntaxError:  # its source is not to be had
        return False
    body = getattr(definition, "body", [])
    lines = [line.value if isinstance(line, ast.Expr) else line for line in body]
    return any(not isinstance(line, IDLE) for line in lines)


def where(code: CodeType | None, line: int) -> str:
    if code is None or not line:
        return ""
    return f"\nLine {line}: {linecache.getline(code.co_filename, line).strip()}".rstrip(": ")


def shape_of(values: Array) -> str:
    return f"an array of shape {values.shape}" if values.ndim else "a single number"
