"""Input checks. They run once, where data enters, so the algorithms can trust their inputs."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

LARGEST_VALUE = 1e100  # sums of squares must stay far below the largest float, about 1e308


def is_moderate(array: NDArray[np.float64]) -> bool:
    """Whether it has no NaN, and no value beyond ±LARGEST_VALUE."""
    flat = array.ravel(order="K")
    # The sum of squares is the quickest pass over the data, and it nearly always settles it.
    return bool(np.vdot(flat, flat) < LARGEST_VALUE or (np.abs(flat) < LARGEST_VALUE).all())


def as_numbers(values: ArrayLike, name: str) -> NDArray[np.float64]:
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


def as_table(values: ArrayLike, name: str = "X") -> NDArray[np.float64]:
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


def as_column(values: ArrayLike, rows: int | None = None, name: str = "y") -> NDArray[Any]:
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


def as_targets(y: ArrayLike, rows: int | None = None, name: str = "y") -> NDArray[np.float64]:
    """One finite number for each example."""
    return as_column(as_numbers(y, name), rows, name)


def require_complete(labels: NDArray[Any]) -> None:
    if labels.dtype.kind == "O":
        missing: ArrayLike = [
            not isinstance(label, str | Real | np.generic) or label != label for label in labels
        ]
    else:
        missing = labels != labels  # only NaN differs from itself
    if np.count_nonzero(missing):
        raise InputError(f"y has a missing label in row {np.argmax(missing)}. Remove that row.")


def paired(y: ArrayLike, y_hat: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    """Both as flat arrays of one length, so that (m,) never broadcasts against (m, 1)."""
    y_hat = as_column(y_hat, name="y_hat")
    y = as_column(y, len(y_hat))
    if y.size == 0:
        raise InputError("y is empty: there is nothing to measure.")
    require_complete(y)
    if isinstance(y[0], str) != isinstance(y_hat[0], str):
        raise InputError(
            f"y has labels like {y[:1].tolist()[0]!r}, but the predictions are like "
            f"{y_hat[:1].tolist()[0]!r}. Text never equals a number."
        )
    return y, y_hat


def require_label(positive: object, y: NDArray[Any]) -> None:
    if isinstance(y[0], str) != isinstance(positive, str):
        raise InputError(f"Say which label is the positive one, as in positive={y.item(0)!r}.")


def matching_rows(X: Any, y: Any) -> tuple[Any, Any]:
    X, y = with_rows(X, "X"), with_rows(y, "y")
    require_rows(y, len(X), "y")
    return X, y


def with_rows(values: Any, name: str) -> Any:
    """An array, except that a DataFrame stays one: it keeps the names of its columns."""
    if hasattr(values, "iloc"):
        return values
    try:
        array = np.atleast_1d(values)
    except ValueError:
        raise InputError(f"The rows of {name} must be of equal length.") from None
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray) and "nan" in array:
        return np.array(values, dtype=object)  # or a missing label would become the word "nan"
    return array


def rows_in_share(test_size: float, rows: int) -> int:
    require_positive("test_size", test_size)
    count = round(test_size * rows)
    if not 0 < count < rows:
        raise InputError(
            f"test_size={test_size} sets aside {count} of {rows} rows. It is a fraction, "
            "and must leave at least one row on each side."
        )
    return count


def require_folds(folds: int, rows: int) -> None:
    require_count("folds", folds, least=2)
    if folds > rows:
        raise InputError(f"{folds} folds need at least {folds} rows, but there are {rows}.")


def require_model(model: Any, metric: Any) -> None:
    if isinstance(model, type) or not callable(metric):
        raise InputError("Give a model with its brackets, and a metric function without them.")


def as_generator(random_state: Any) -> np.random.Generator:
    """A source of random numbers. Equal seeds give equal numbers; None gives fresh ones."""
    if random_state is not None and not isinstance(random_state, np.random.Generator):
        require_count("random_state", random_state, least=0)
    return np.random.default_rng(random_state)


def require_rows(values: NDArray[np.float64], rows: int, name: str) -> None:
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
