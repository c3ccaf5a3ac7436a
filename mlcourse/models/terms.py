"""The terms that θ weighs: a recipe learnt from the training rows, and the way back."""

from collections import Counter
from itertools import product
from math import comb, prod
from typing import NamedTuple

import numpy as np

from ..algorithms.arrays import Array
from ..algorithms.features import Scaler, factors, polynomial_terms
from ..checks import is_moderate, require_count
from ..errors import InputError
from .blocks import blocks

MAX_TERMS = 5_000
MAX_VALUES = 250_000_000  # rows × terms: 2 GB of floats


def standardize_in_place(X: Array, noise: float = 0.0) -> Scaler:
    """`features.standardize` with no copy. A column that varies only by rounding becomes 0."""
    first = X[0].copy()
    X -= first  # a constant column becomes exactly 0, whatever its value
    mean = first + X.sum(axis=0) / len(X)
    X -= mean - first
    deviation = np.sqrt(np.einsum("i...,i...->...", X, X) / len(X))
    deviation = np.where(deviation <= noise + np.spacing(np.abs(mean)), np.inf, deviation)
    X /= deviation
    return Scaler(mean, deviation)


def no_scaler(columns: int) -> Scaler:
    return Scaler(np.zeros(columns), np.ones(columns))


def require_few_terms(rows: int, n_features: int, degree: int) -> None:
    require_count("degree", degree, least=0)
    count = comb(n_features + int(degree), n_features)
    if degree > 1 and (count > MAX_TERMS or rows * count > MAX_VALUES):
        limit = min(MAX_TERMS, MAX_VALUES // rows)
        raise InputError(
            f"Degree {degree} on {n_features} column(s) needs {count:,} terms; the limit for "
            f"{rows:,} rows is {limit:,}. Lower the degree or use fewer columns."
        )


class Recipe(NamedTuple):
    """Standardize, take powers, standardize."""

    degree: int
    inputs: Scaler
    powers: Scaler | None = None
    rounding: float = 0.0  # the relative error of the terms

    def apply(self, X: Array) -> Array:
        terms = polynomial_terms(self.inputs.apply(X), self.degree)
        return terms if self.powers is None else self.powers.apply(terms)

    def weigh(self, X: Array, theta: Array) -> Array:
        """θᵀx for each row of raw X. A straight line needs no table of terms for that."""
        if self.degree != 1:
            return self.apply(X) @ theta
        return (X - self.inputs.mean) @ (theta[1:] / self.inputs.deviation) + theta[0]

    def in_data_units(self, theta: Array) -> Array:
        """The same polynomial as θ describes, multiplied out in powers of the raw columns."""
        mean, deviation = self.inputs
        raw = dict.fromkeys(factors(len(mean), self.degree), 0.0)
        if self.powers is not None:
            theta = theta / self.powers.deviation
            theta[0] -= theta @ self.powers.mean
        for term, weight in zip(list(raw), theta, strict=True):
            # The binomial theorem: ((x − μ)/s)ᵖ = Σₖ C(p, k) (−μ/s)ᵖ⁻ᵏ xᵏ / sᵏ
            expansions = [
                [
                    ((j,) * k, comb(p, k) * (-mean[j] / s) ** (p - k) / s**k)
                    for k in range(p + 1)
                    for s in [deviation[j]]
                ]
                for j, p in Counter(term).items()
            ]
            for parts in product(*expansions):
                raw_term = tuple(j for columns, _ in parts for j in columns)
                raw[raw_term] += weight * prod(factor for _, factor in parts)
        return np.array(list(raw.values()))


def rounding_of(X: Array, scaler: Scaler) -> float:
    """The relative error of the scaled columns. One far from 0 has few digits that vary."""
    head = X[:50]
    exact = ~(head * 256 % 1).any(axis=0)  # whole numbers, halves, quarters, ...
    was_float32 = ~(np.frexp(head)[0] * 2**24 % 1).any(axis=0)  # it fits in 24 bits
    sizes = 1 + np.abs(scaler.mean) / scaler.deviation
    errors = np.where(was_float32, 2.0**-23 * sizes, np.minimum(2.0**-50 * sizes, 1e-7))
    return float(errors.max(where=~exact, initial=0))


def learn_terms(X: Array, degree: int, standardize: bool) -> tuple[Recipe, Array]:
    """The recipe for these training rows, and their terms."""
    require_few_terms(len(X), X.shape[1], degree)
    terms = np.empty((len(X), 1 + X.shape[1]), order="F")
    for rows in blocks(X):
        terms[rows, 0], terms[rows, 1:] = 1, X[rows]
    inputs = standardize_in_place(terms[:, 1:]) if standardize else no_scaler(X.shape[1])
    rounding = min(degree * rounding_of(X, inputs), 1e-3) if standardize else 0
    if degree == 1:
        return Recipe(degree, inputs, None, rounding), terms
    with np.errstate(over="ignore", invalid="ignore"):
        terms = polynomial_terms(terms[:, 1:], degree)
    if not is_moderate(terms):
        raise InputError(f"At degree {degree} the powers of X are too large. Lower the degree.")
    if not standardize:
        return Recipe(degree, inputs), terms
    # These powers are of size 1, so a much smaller spread is rounding: (±1)² is a constant.
    powers = standardize_in_place(terms, noise=1e-6)
    terms[:, 0], powers.mean[0], powers.deviation[0] = 1, 0, 1  # x₀ stays 1
    return Recipe(degree, inputs, powers, rounding), terms
