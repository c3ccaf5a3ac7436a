"""Lesson 04."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ...algorithms import descent, features, linear, metrics
from ...algorithms.arrays import Array
from ...algorithms.penalty import penalty, penalty_gradient, penalty_matrix
from ..exercise import (
    BROADCAST,
    Exercise,
    Mistake,
    PencilProblem,
    Sample,
    factor,
    flipped_sign,
    latex,
    miscounted,
    missing_mean,
)

type Round = tuple[Array, float, float]  # θ, the training MSE and the validation MSE

INTERCEPT = "This penalizes the intercept θ₀, which only moves the curve up or down."


def mean_squared_error(y: Array, y_hat: Array) -> float:
    """(1/m) Σ (ŷ − y)²"""
    return np.mean((y_hat - y) ** 2)


def ridge_equation(X: Array, y: Array, l2: float) -> Array:
    """Solve (XᵀX + λL) θ = Xᵀy."""
    L = np.eye(X.shape[1])
    L[0, 0] = 0  # θ₀ is not penalized
    return np.linalg.solve(X.T @ X + l2 * L, X.T @ y)


def train_ridge(
    X: Array,
    y: Array,
    X_valid: Array,
    y_valid: Array,
    learning_rate: float,
    l2: float,
    steps: int,
) -> Iterator[Round]:
    """Descend on the training rows, and only measure on the validation rows."""
    theta, m = np.zeros(X.shape[1]), len(y)
    for _ in range(steps + 1):
        training = mean_squared_error(y, X @ theta)
        validation = mean_squared_error(y_valid, X_valid @ theta)
        yield theta, training, validation
        gradient = X.T @ (X @ theta - y) / m + penalty_gradient(theta, l2, m)
        theta = theta - learning_rate * gradient


def stepping_by(step: Callable[..., Array]) -> Callable[..., Iterator[Round]]:
    """`train_ridge`, but each round subtracts step(θ, X, y, α, λ)."""

    def train(
        X: Array, y: Array, X_valid: Array, y_valid: Array, rate: float, l2: float, steps: int
    ) -> Iterator[Round]:
        theta = np.zeros(X.shape[1])
        for _ in range(steps + 1):
            training = mean_squared_error(y, X @ theta)
            yield theta, training, mean_squared_error(y_valid, X_valid @ theta)
            theta = theta - step(theta, X, y, rate, l2)

    return train


def learning_from_both(
    X: Array, y: Array, X_valid: Array, y_valid: Array, *settings: Any
) -> Iterator[Round]:
    both = np.vstack([X, X_valid]), np.concatenate([y, y_valid])
    for theta, _, validation in train_ridge(*both, X_valid, y_valid, *settings):
        yield theta, mean_squared_error(y, X @ theta), validation


def measured_too_soon(*arguments: Any) -> list[Round]:
    run = list(train_ridge(*arguments))
    return [run[0], *((new[0], old[1], old[2]) for old, new in pairwise(run))]


def two_sets(sample: Sample) -> dict[str, Any]:
    return {
        "X": sample.design(),
        "y": sample.numbers(sample.m),
        "X_valid": sample.design()[1:],  # of another length, so that a wrong m shows
        "y_valid": sample.numbers(sample.m - 1),
        "learning_rate": sample.pick(0.05, 0.1),
        "l2": sample.pick(1.5, 3, 6),
        "steps": int(sample.pick(2, 3, 5)),
    }


def targets_and_predictions(sample: Sample) -> dict[str, Any]:
    y = sample.numbers(sample.m)
    return {"y": y, "y_hat": y + sample.numbers(sample.m)}


def parameters(sample: Sample) -> dict[str, Any]:
    theta = sample.numbers(sample.n + 1)
    return {"theta": theta, "l2": sample.pick(1.5, 12, 18), "m": 2 * sample.m - 1}


def data_and_strength(sample: Sample) -> dict[str, Any]:
    return {"X": sample.design(), "y": sample.numbers(sample.m), "l2": sample.pick(0.5, 2, 4)}


def solve_adding(extra: Array | float, X: Array, y: Array) -> Array:
    """Solve (XᵀX + extra) θ = Xᵀy. The right answer adds λL."""
    return np.asarray(np.linalg.solve(X.T @ X + extra, X.T @ y), dtype=float)


EXERCISES = [
    Exercise(
        "mean_squared_error",
        mean_squared_error,
        targets_and_predictions,
        hints=[
            "Start from the residuals: each prediction minus its own target.",
            "`(y_hat - y) ** 2` squares them all, and `np.mean` adds them and divides by m.",
        ],
        mistakes=[
            missing_mean(mean_squared_error),
            Mistake(
                "This is the cost J, with its ½. An error is a plain mean: divide by m.",
                lambda y, y_hat: mean_squared_error(y, y_hat) / 2,
            ),
            Mistake(
                "This is the root of the mean squared error. Stop before the square root.",
                lambda y, y_hat: np.sqrt(mean_squared_error(y, y_hat)),
            ),
            Mistake(
                "This squares the mean residual, so opposite misses cancel. Square first.",
                lambda y, y_hat: np.mean(y_hat - y) ** 2,
            ),
            Mistake(BROADCAST, lambda y, y_hat: np.mean((y_hat - y[:, None]) ** 2)),
        ],
        in_package=metrics.mean_squared_error,
    ),
    Exercise(
        "penalty",
        penalty,
        parameters,
        hints=[
            "The sum starts at j = 1. Which entry of `theta` does it leave out?",
            "`theta[1:]` is every parameter but θ₀. Square each one, then add them up.",
            "Multiply the sum by `l2 / (2 * m)`, with the brackets.",
        ],
        mistakes=[
            Mistake(
                f"{INTERCEPT} Start the sum at j = 1.",
                lambda theta, l2, m: l2 / (2 * m) * np.sum(theta**2),
            ),
            Mistake("The ½ is missing: divide by 2m, not m.", lambda *a: 2 * penalty(*a)),
            Mistake(
                "The 1/m is missing. The penalty is divided by 2m, like the squared residuals.",
                lambda theta, l2, m: penalty(theta, l2, 1),
            ),
            Mistake(
                "This multiplies by m instead of dividing. Write / (2 * m), with the brackets.",
                lambda theta, l2, m: m**2 * penalty(theta, l2, m),
            ),
            Mistake(
                "This squares the sum, so two huge parameters of opposite sign would cost "
                "nothing. Square each one first, then add.",
                lambda theta, l2, m: l2 / (2 * m) * np.sum(theta[1:]) ** 2,
            ),
        ],
    ),
    Exercise(
        "penalty_gradient",
        penalty_gradient,
        parameters,
        hints=[
            "Only (λ/2m) θⱼ² contains θⱼ. What is its derivative? Does θ₀ have such a term?",
            "`l2 / m * theta` is a new array, and only one of its entries is wrong.",
            "Set entry 0 of that new array to 0, and return the whole array.",
        ],
        mistakes=[
            Mistake(
                f"{INTERCEPT} The penalty does not contain θ₀, so that derivative is 0.",
                lambda theta, l2, m: l2 / m * theta,
            ),
            Mistake(
                "The entry for θ₀ is missing. Keep it, as a 0, so that this array can be added "
                "to the rest of the gradient.",
                lambda theta, l2, m: l2 / m * theta[1:],
            ),
            Mistake(
                "This is half the derivative: the 2 from the square cancels the 2 in 2m.",
                lambda *a: penalty_gradient(*a) / 2,
            ),
            Mistake(
                "The 1/m is missing: the derivative of (λ/2m) θⱼ² is (λ/m) θⱼ.",
                lambda theta, l2, m: penalty_gradient(theta, l2, 1),
            ),
            flipped_sign(penalty_gradient, "Descent subtracts this, so yours makes θ grow."),
        ],
    ),
    Exercise(
        "ridge_equation",
        ridge_equation,
        data_and_strength,
        hints=[
            "It has the form Aθ = b, like the normal equation of lesson 03. Only A differs.",
            "L is as large as XᵀX. Start from `np.eye(X.shape[1])`, and change one entry.",
            "Set `L[0, 0] = 0` and `A = X.T @ X + l2 * L`. Then use `np.linalg.solve(A, b)`.",
        ],
        mistakes=[
            Mistake(
                f"{INTERCEPT} L is the identity matrix with its first 1 replaced by 0.",
                lambda X, y, l2: solve_adding(l2 * np.eye(X.shape[1]), X, y),
            ),
            Mistake(
                "This adds λ to every entry of XᵀX. It belongs on the diagonal only: add λL.",
                lambda X, y, l2: solve_adding(l2, X, y),
            ),
            Mistake(
                "The sign is flipped. Subtracting λL rewards large parameters: add it.",
                lambda X, y, l2: solve_adding(-l2 * penalty_matrix(X.shape[1]), X, y),
            ),
            Mistake(
                "This adds (λ/m) L. The whole equation was multiplied by m, so no 1/m is left.",
                lambda X, y, l2: linear.normal_equation(X, y, l2 / len(y)),
            ),
            Mistake(
                "λ is not used: this is the normal equation of lesson 03. Add λL to XᵀX.",
                lambda X, y, l2: linear.normal_equation(X, y),
            ),
            Mistake(
                "1 / A and A ** -1 invert each entry, not the matrix. Use np.linalg.solve.",
                lambda X, y, l2: 1 / (X.T @ X + l2 * penalty_matrix(X.shape[1])) @ X.T @ y,
            ),
        ],
        in_package=linear.normal_equation,
    ),
    Exercise(
        "train_ridge",
        train_ridge,
        two_sets,
        hints=[
            "Start from `np.zeros(X.shape[1])`. A loop of `steps + 1` rounds can measure, then "
            "yield, then step.",
            "The validation MSE is `my_mean_squared_error(y_valid, X_valid @ theta)`. The step "
            "uses only `X` and `y`.",
            "The gradient is `X.T @ (X @ theta - y) / m + my_penalty_gradient(theta, l2, m)`, "
            "with `m = len(y)`. Multiply all of it by the learning rate.",
        ],
        mistakes=[
            *miscounted(train_ridge),
            Mistake(
                "The sign is flipped: these steps go uphill. Subtract the gradient.",
                stepping_by(
                    lambda theta, X, y, rate, l2: -rate * linear.gradient(theta, X, y, l2)
                ),
            ),
            Mistake(
                "The first part of the gradient has y − Xθ, so it goes uphill. Use Xθ − y.",
                stepping_by(
                    lambda theta, X, y, rate, l2: -rate * linear.gradient(theta, X, y, -l2)
                ),
            ),
            Mistake(
                "The 1/m is missing from the first part of the gradient. Divide it by len(y).",
                stepping_by(
                    lambda theta, X, y, rate, l2: (
                        rate * (X.T @ (X @ theta - y) + penalty_gradient(theta, l2, len(y)))
                    )
                ),
            ),
            Mistake(
                "λ is not used. Add my_penalty_gradient(theta, l2, m) to the gradient.",
                stepping_by(lambda theta, X, y, rate, l2: rate * linear.gradient(theta, X, y)),
            ),
            Mistake(
                "The penalty has the wrong sign, so it makes θ grow. Add the two gradients, "
                "then subtract their sum.",
                stepping_by(
                    lambda theta, X, y, rate, l2: rate * linear.gradient(theta, X, y, -l2)
                ),
            ),
            Mistake(
                "The learning rate multiplies only the first part of the gradient. Put "
                "brackets around both parts.",
                stepping_by(
                    lambda theta, X, y, rate, l2: rate * linear.gradient(theta, X, y, l2 / rate)
                ),
            ),
            Mistake(
                "The penalty is divided by m twice. my_penalty_gradient already has its 1/m.",
                stepping_by(
                    lambda theta, X, y, rate, l2: (
                        rate * linear.gradient(theta, X, y, l2 / len(y))
                    )
                ),
            ),
            Mistake(
                f"{INTERCEPT} Use my_penalty_gradient, whose first entry is 0.",
                stepping_by(
                    lambda theta, X, y, rate, l2: (
                        rate * (linear.gradient(theta, X, y) + l2 / len(y) * theta)
                    )
                ),
            ),
            Mistake(
                "This learns from the validation rows too, which is a leak. Only X and y "
                "belong in the gradient.",
                learning_from_both,
            ),
            Mistake(
                "The errors belong to the θ before the step. Measure the θ that you yield.",
                measured_too_soon,
            ),
            Mistake(
                "The two errors have changed places. Yield the training MSE first.",
                lambda *a: [(theta, v, t) for theta, t, v in train_ridge(*a)],
            ),
            Mistake(
                "These are the roots. Yield the mean squared errors: the lab takes the roots.",
                lambda *a: [(theta, t**0.5, v**0.5) for theta, t, v in train_ridge(*a)],
            ),
        ],
        state=["theta", "training", "validation"],
    ),
]


def by_hand(rng: np.random.Generator) -> PencilProblem:
    x = np.sort(rng.choice(4, 3, replace=False)).astype(float)
    theta = rng.integers(1, 4, 2).astype(float)
    rate, l2 = float(rng.choice([0.03, 0.06, 0.09])), float(rng.choice([5, 10, 20]))
    X = features.with_intercept(x)
    residuals = rng.integers(1, 4, 3).astype(float)  # of one sign, so that no sum is 0
    y = linear.hypothesis(theta, X) - residuals
    sums, shrink, pace = X.T @ residuals, 1 - rate * l2 / 3, latex(rate / 3)
    new = descent.update(theta, linear.gradient(theta, X, y, l2), rate)
    products = " + ".join(
        rf"{factor(r)} \cdot {latex(v)}" for r, v in zip(residuals, x, strict=True)
    )
    return PencilProblem(
        rf"Three examples have $x = {latex(x)}$ and $y = {latex(y)}$. Starting from "
        rf"$\theta = {latex(theta)}$, make one step of gradient descent with $\alpha = {rate}$ "
        rf"and $\lambda = {latex(l2)}$. Do not standardize. What would the step give with "
        r"$\lambda = 0$?",
        rf"The predictions are ${latex(X @ theta)}$, so the residuals are "
        rf"${latex(residuals)}$. Their sum is ${latex(sums[0])}$. Weighted by $x$, it is "
        rf"${products} = {latex(sums[1])}$."
        "\n\n"
        rf"Here $\alpha / m = {pace}$, so the penalty multiplies $\theta_1$ by "
        rf"$1 - {pace} \cdot {latex(l2)} = {latex(shrink)}$. It leaves $\theta_0$ alone."
        "\n\n"
        rf"$$\theta_0 \leftarrow {latex(theta[0])} - {pace} \cdot {latex(sums[0])} = "
        rf"{latex(new[0])} \qquad \theta_1 \leftarrow {latex(shrink)} \cdot "
        rf"{latex(theta[1])} - {pace} \cdot {latex(sums[1])} = {latex(new[1])}$$"
        "\n\n"
        rf"So $\theta = {latex(new)}$. With $\lambda = 0$ nothing shrinks, and the step gives "
        rf"${latex(theta - rate / 3 * sums)}$.",
        given={"x": x, "y": y, "theta": theta, "learning_rate": rate, "l2": l2},
        result=new,
    )
