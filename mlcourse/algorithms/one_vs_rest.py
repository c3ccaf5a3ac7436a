"""Many classes from two-class models: one model for each class, and the surest one wins."""

from copy import deepcopy
from typing import Any

from .arrays import Array, Labels


def fit_each_class(model: Any, X: Array, y: Labels, n_classes: int) -> list[Any]:
    """For each class k, a copy of the model that has learnt "is it k, or any other?"."""
    return [deepcopy(model).fit(X, (y == k).astype(int)) for k in range(n_classes)]


def decide(scores: Array) -> Labels:
    """ŷ = argmaxₖ zₖ: for each row, the number of the column with the largest score."""
    return scores.argmax(axis=1)
