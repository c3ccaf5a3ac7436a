"""Input checks. They run once, where data enters, so the algorithms can trust their inputs."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .algorithms.arrays import Array, Labels, Seed
from .errors import InputError

LARGEST_VALUE = 1e100  # sums of squares must stay far below the largest float, about 1e308


def is_moderate(array: Array) -> bool:
    """Whether it has no NaN, and no value beyond ±LARGEST_VALUE."""
    flat = array.ravel(order="K")
    # The sum of squares is the quickest pass over the data, and it nearly always settles it.
    return bool(np.vdot(flat, flat) < LARGEST_VALUE or (np.abs(flat) < LARGEST_VALUE).all())


def as_numbers(values: ArrayLike, name: str) -> Array:
    """The values as an array of finite floats."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"it holds {array.dtype} values")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{name} must hold only real numbers, in rows of equal length ({error})."
        ) from None
    if hasattr(values, "filled"):  # a masked array hides its missing values
        array = np.ma.asarray(values, dtype=float).filled(np.nan)
    if not is_moderate(array):
        table = np.atleast_1d(array)
        bad = np.argwhere(~(np.abs(table) < LARGEST_VALUE))
        raise InputError(
            f"{name} has {len(bad)} value(s) that are missing (NaN), infinite or beyond "
            f"±{LARGEST_VALUE:g}. The first is {table[tuple(bad[0])]}, in row {bad[0, 0]} "
            "(counting from 0). Remove those rows or fill them in."
        )
    return array


def as_table(values: ArrayLike, name: str = "X") -> Array:
    """The values as a matrix with an example in each row. A flat list is one column."""
    table = as_numbers(values, name)
    if table.ndim > 2:
        raise InputError(
            f"{name} has shape {table.shape}, but must be a table with one example in each "
            f"row. {name}.reshape(len({name}), -1) makes it one."
        )
    if table.ndim < 2:
        table = table.reshape(-1, 1)
    if table.size == 0:
        raise InputError(f"{name} is empty: it has {len(table)} rows and no values.")
    return table


def as_column(values: ArrayLike, rows: int | None = None, name: str = "y") -> Labels:
    """The values as a flat array, with one for each of the rows of X."""
    try:
        column = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must have exactly one value for each example.") from None
    if column.ndim == 0 or column.size != len(column):
        raise InputError(
            f"{name} must have one value for each example, but its shape is {column.shape}."
        )
    if rows is not None:
        require_rows(column, rows, name)
    return column.reshape(-1)


def as_targets(y: ArrayLike, rows: int | None = None, name: str = "y") -> Array:
    """One finite number for each example."""
    return as_column(as_numbers(y, name), rows, name)


def as_classes(y: ArrayLike, rows: int) -> tuple[Labels, Labels]:
    """The sorted class labels, and for each example the position of its label among them."""
    labels = as_column(y, rows)
    # NumPy spells a NaN as "nan" among strings, so look at y itself.
    require_complete(
        np.asarray(y, dtype=object).ravel() if labels.dtype.kind == "U" else labels
    )
    try:
        classes = np.unique(labels)
    except TypeError:
        raise InputError("y mixes text with numbers. Write all the labels one way.") from None
    if len(classes) > 2 and are_quantities(classes, rows):
        raise InputError(
            f"y has {len(classes)} different numbers, which look like quantities, not classes. "
            "Use LinearRegression or, if they are classes, write them as text."
        )
    if len(classes) == 1:
        raise InputError(
            f"Every example is of class {classes.tolist()[0]!r}. "
            "Add some of another class: a classifier needs at least two."
        )
    return classes, np.searchsorted(classes, labels)


def are_quantities(distinct: Labels, rows: int) -> bool:
    """Whether y's distinct values are numbers with decimals, or too many to be classes."""
    values = np.array(distinct.tolist())
    if values.dtype.kind == "f":
        return len(values) > 20 or bool((as_numbers(values, "y") % 1).any())
    return values.dtype.kind in "iu" and len(values) > max(20, rows / 2)


def require_complete(labels: Labels) -> None:
    if labels.dtype.kind == "O":
        missing: ArrayLike = [
            not isinstance(label, str | Real | np.generic) or label != label for label in labels
        ]
    else:
        missing = labels != labels  # only NaN differs from itself
    if np.count_nonzero(missing):
        raise InputError(f"y has a missing label in row {np.argmax(missing)}. Remove that row.")


def as_two_classes(y: ArrayLike, rows: int, model: str) -> tuple[Labels, Labels]:
    """Like `as_classes`, for a model that can tell only two classes apart."""
    classes, codes = as_classes(y, rows)
    if len(classes) > 2:
        raise InputError(
            f"{model} separates two classes, but y has {len(classes)}. "
            f"Use OneVsRest({model}())."
        )
    return classes, codes


def as_generator(random_state: Seed) -> np.random.Generator:
    """A source of random numbers. Equal seeds give equal numbers; None gives fresh ones."""
    if random_state is not None and not isinstance(random_state, np.random.Generator):
        require_count("random_state", random_state, least=0)
    return np.random.default_rng(random_state)


def require_rows(values: Array, rows: int, name: str) -> None:
    if len(values) != rows:
        raise InputError(
            f"There are {rows} examples (rows), but {name} has {len(values)} values. "
            "Each example needs exactly one."
        )


def require_count(name: str, value: Any, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def require_positive(name: str, value: Any, or_zero: bool = False) -> None:
    if not (isinstance(value, Real) and (0 < float(value) < np.inf or (or_zero and not value))):
        least = "0 or more" if or_zero else "above 0"
        raise InputError(f"{name} must be a finite number, {least}, not {value!r}.")


def require_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise InputError(f"{name} must be one of {listed}, not {value!r}.")
