"""What y holds: class labels, which become numbers from 0, or quantities."""

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array, Labels
from ..algorithms.features import standardize
from ..checks import as_column, as_numbers, require_complete
from ..errors import InputError

FEW, MANY = 5, 20  # different values of y


def distinct(y: ArrayLike, rows: int) -> tuple[Labels, Labels]:
    """The sorted values of y, and for each example the position of its value among them."""
    labels = as_column(y, rows)
    # NumPy spells a NaN as "nan" among strings, so look at y itself.
    require_complete(
        np.asarray(y, dtype=object).ravel() if labels.dtype.kind == "U" else labels
    )
    try:
        values = np.unique(labels)
    except TypeError:
        raise InputError("y mixes text with numbers. Write all the labels one way.") from None
    return values, np.searchsorted(values, labels)


def are_numbers(values: Labels) -> bool:
    return np.array(values.tolist()).dtype.kind in "iuf"


def has_decimals(values: Labels) -> bool:
    return bool((as_numbers(values, "y") % 1).any())


def as_classes(y: ArrayLike, rows: int, any_values: bool = False) -> tuple[Labels, Labels]:
    """Like `distinct`, but it refuses a single class, and what is clearly no class at all."""
    classes, codes = distinct(y, rows)
    if len(classes) == 1:
        raise InputError(
            f"Every example is of class {classes.tolist()[0]!r}. "
            "Add some of another class: a classifier needs at least two."
        )
    doubtful = not any_values and len(classes) > 2 and are_numbers(classes)
    if doubtful and (has_decimals(classes) or len(classes) > max(MANY, rows / 2)):
        raise InputError(
            f"y has {len(classes)} different numbers, which look like quantities, not classes. "
            "Use LinearRegression or, if they are classes, write them as text."
        )
    return classes, codes


def as_two_classes(y: ArrayLike, rows: int, model: str) -> tuple[Labels, Labels]:
    """Like `as_classes`, for a model that can tell only two classes apart."""
    classes, codes = as_classes(y, rows)
    if len(classes) > 2:
        raise InputError(
            f"{model} separates two classes, but y has {len(classes)}. "
            f"Use OneVsRest({model}())."
        )
    return classes, codes


def holds_classes(X: Array, y: ArrayLike) -> bool:
    """Whether one column is class labels or quantities. Its values decide, never its dtype.

    Whole numbers can be either, so X must bear out what they look like. If not, it asks.
    """
    values, codes = distinct(y, len(X))
    if not are_numbers(values):
        return True
    if has_decimals(values):
        return False
    k, numbers = len(values), as_numbers(values, "y")
    if k <= FEW:
        return True
    repeated = k <= len(X) / 2
    numbered = numbers[0] in (0, 1) and numbers[-1] - numbers[0] == k - 1  # 0, 1, 2, ...
    like_classes = (repeated or numbered) if k <= MANY else (repeated and numbered)
    trend = share_of_trend(X, codes) if repeated else None
    doubtful = (trend is None or trend > 0.5) if like_classes else (trend or 1) < 0.1
    if doubtful:
        raise InputError(
            f"y has {k} different whole numbers, from {numbers[0]:g} to {numbers[-1]:g}, which "
            "could be classes or quantities. Say which, with "
            'NeuralNetwork(task="classify") or NeuralNetwork(task="regress").'
        )
    return bool(like_classes)


def share_of_trend(X: Array, codes: Labels) -> float | None:
    """How much of the difference between the groups' means of X is a steady rise or fall.

    It is near 1 for quantities, and near 0 for classes, whose order means nothing. It is None
    if the groups differ no more than chance would make them.
    """
    Z, sizes = standardize(X), np.bincount(codes)
    Z = np.hstack([Z, standardize(np.abs(Z))])  # y may rise on both sides of the middle
    sums = np.transpose([np.bincount(codes, column) for column in Z.T])
    between = np.sum(sums**2 / sizes[:, None])
    along = np.sum((standardize(codes) @ Z) ** 2) / len(X)
    chance = (np.sum(Z**2) - between) / (len(X) - len(sizes))  # what any one contrast explains
    beyond_chance = between - (len(sizes) - 1) * chance
    if beyond_chance <= 5 * chance * np.sqrt(2 * len(sizes) / X.shape[1]):  # five deviations
        return None
    return (along - chance) / beyond_chance
