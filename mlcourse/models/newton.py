"""The θ of `logistic.newton`, for data that is separable, very wide or very tall."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from ..algorithms.activations import sigmoid
from ..algorithms.arrays import Array
from ..algorithms.descent import Step
from ..algorithms.logistic import hessian
from ..algorithms.penalty import penalty, penalty_gradient
from ..algorithms.training import status_of
from .blocks import blocks
from .runs import finish

FAINT_L2 = 1e-10  # for each example
TOLERANCE = 1e-10  # of J
SAMPLE_ROWS = 4000


def least_cross_entropy(X: Array, y: Array, l2: float, max_iter: int) -> tuple[Step, Array]:
    """The last step, and J after each.

    Where a boundary separates the classes, J has no minimum, and plain Newton stops at any such
    boundary, however close it runs to the examples. A faint penalty picks the one with the
    widest margin, which is where descent heads too. Other fits it leaves as they are.
    """
    l2 = max(l2, FAINT_L2 * len(X))
    if X.shape[1] > len(X) + 1:
        # The penalty keeps θ among the mixtures of the examples, so m numbers describe it.
        basis, examples = np.linalg.qr(X[:, 1:].T)
        last, costs = least_cross_entropy(np.c_[X[:, 0], examples.T], y, l2, max_iter)
        return last._replace(theta=np.r_[last.theta[0], basis @ last.theta[1:]]), costs
    return finish(jumps(X, y, l2, max_iter, *head_start(X, y, l2)))


def head_start(X: Array, y: Array, l2: float) -> tuple[Array, Array | None]:
    """θ and its curvature H, from a sample of the rows if there are many."""
    zeros, size = np.zeros(X.shape[1]), max(SAMPLE_ROWS, 50 * X.shape[1])
    if len(X) < 4 * size:
        return zeros, None
    rows = np.sort(np.random.default_rng(0).choice(len(X), size, replace=False))
    sample, sample_l2 = X[rows], l2 * size / len(X) + 0.1  # a sample is easier to overfit
    theta = finish(jumps(sample, y[rows], sample_l2, 20, zeros, None, tol=1e-3))[0].theta
    return theta, hessian(theta, sample, sample_l2)


def jumps(
    X: Array,
    y: Array,
    l2: float,
    max_iter: int,
    theta: Array,
    rough_H: Array | None,
    tol: float = TOLERANCE,
) -> Iterator[Step]:
    """Newton's method. H is its costly part, so `rough_H` serves while the gains shrink."""
    J, slope = cost_and_gradient(theta, X, y, l2)
    first_cost, gain = J, np.inf
    for iteration in count():
        if rough_H is not None:
            jump = solve(rough_H, slope)
            if slope @ jump > gain / 4:
                rough_H = None
        if rough_H is None:
            jump = solve(hessian_in_blocks(theta, X, l2), slope)
        gain = promised = slope @ jump
        # Far from the minimum the full jump can overshoot: halve it until J falls.
        while promised > tol * J:
            next_J, next_slope = cost_and_gradient(theta - jump, X, y, l2)
            if next_J < J:
                break
            jump, promised = jump / 2, promised / 2
        status = status_of(J, first_cost, not promised > tol * J, iteration == max_iter)
        yield Step(iteration, theta, J, slope, status)
        if status != "running":
            return
        theta, J, slope = theta - jump, next_J, next_slope


def hessian_in_blocks(theta: Array, X: Array, l2: float) -> Array:
    H = np.zeros((len(theta), len(theta)))
    for rows in blocks(X):
        share = len(X[rows]) / len(X)
        H += share * hessian(theta, X[rows], share * l2)
    return H


def cost_and_gradient(theta: Array, X: Array, y: Array, l2: float) -> tuple[float, Array]:
    """J and ∂J/∂θ, from one pass for the scores. Both keep their digits as J nears 0."""
    m, total, slope = len(X), 0.0, np.zeros(len(theta))
    for rows in blocks(X):
        signs = 1 - 2 * y[rows]
        wrongness = signs * (X[rows] @ theta)  # positive on the wrong side of the boundary
        total += (np.maximum(wrongness, 0) + np.log1p(np.exp(-np.abs(wrongness)))).sum()
        slope += (signs * sigmoid(wrongness)) @ X[rows]
    return total / m + penalty(theta, l2, m), slope / m + penalty_gradient(theta, l2, m)


def solve(H: Array, slope: Array) -> Array:
    """H⁻¹ ∂J/∂θ. A hair more on the diagonal keeps H invertible when terms repeat."""
    return np.linalg.solve(H + np.diag(1e-12 * H.diagonal() + 1e-200), slope)
