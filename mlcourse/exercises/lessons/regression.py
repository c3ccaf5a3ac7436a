"""Lesson 03."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...algorithms import features, linear
from ...algorithms.arrays import Array
from ..exercise import (
    BROADCAST,
    Exercise,
    Function,
    Mistake,
    PencilProblem,
    Sample,
    factor,
    flipped_sign,
    latex,
    miscounted,
    missing_mean,
)

NO_SQUARE = "The residuals are not squared, so misses on opposite sides cancel. Use ** 2."
NEW_THETA = "my_descent_step returns the new θ, not a change. Write theta = my_descent_step(…)."


def cost(theta: Array, X: Array, y: Array) -> float:
    """J = (1/2m) Σ (h(x) − y)²"""
    errors = X @ theta - y
    return np.sum(errors**2) / (2 * len(y))


def gradient(theta: Array, X: Array, y: Array) -> Array:
    """∂J/∂θⱼ = (1/m) Σ (h(x) − y) xⱼ"""
    errors = X @ theta - y
    return X.T @ errors / len(y)


def standardize(X: Array) -> Array:
    """(x − μ) / s, with a μ and an s for each column."""
    return (X - X.mean(axis=0)) / X.std(axis=0)


def normal_equation(X: Array, y: Array) -> Array:
    """Solve XᵀX θ = Xᵀy."""
    return np.linalg.solve(X.T @ X, X.T @ y)


def descent_step(theta: Array, X: Array, y: Array, learning_rate: float) -> Array:
    """The whole gradient first, then every θⱼ at once."""
    gradient = X.T @ (X @ theta - y) / len(y)
    return theta - learning_rate * gradient


def train_regression(X: Array, y: Array, learning_rate: float, steps: int) -> Iterator[Array]:
    """Start from zeros, and walk downhill."""
    theta = np.zeros(X.shape[1])
    yield theta
    for _ in range(steps):
        theta = descent_step(theta, X, y, learning_rate)
        yield theta


def loop_with(step: Function, start: float = 0) -> Function:
    """The capstone's loop, with another step or another start."""

    def train(X: Array, y: Array, learning_rate: float, steps: int) -> Iterator[Array]:
        theta = np.full(X.shape[1], float(start))
        yield theta
        for _ in range(steps):
            theta = step(theta, X, y, learning_rate)
            yield theta

    return train


def one_step_late(X: Array, y: Array, learning_rate: float, steps: int) -> list[Array]:
    run = list(train_regression(X, y, learning_rate, steps))
    return [run[0], *run[:-1]]


def one_at_a_time(theta: Array, X: Array, y: Array, learning_rate: float) -> Array:
    theta = theta.copy()
    for j in range(len(theta)):
        theta[j] -= learning_rate * linear.gradient(theta, X, y)[j]
    return theta


def line_and_data(sample: Sample) -> dict[str, Any]:
    return {
        "theta": sample.numbers(sample.n),
        "X": sample.design(),
        "y": sample.numbers(sample.m),
    }


def varied_columns(sample: Sample) -> dict[str, Any]:
    X = sample.design()
    X[:, 0] = 10 * sample.rng.permutation(sample.m)
    return {"X": X}


EXERCISES = [
    Exercise(
        "linear_cost",
        cost,
        line_and_data,
        hints=[
            "`X @ theta` gives all m predictions. Subtract `y` to get the residuals.",
            "Square each residual with `** 2`, and add them up with `np.sum`.",
            "Divide by `2 * len(y)`. Mind the brackets: `/ 2 * m` multiplies by m.",
        ],
        mistakes=[
            missing_mean(linear.cost),
            Mistake("The ½ is missing: divide by 2m, not m.", lambda *a: 2 * linear.cost(*a)),
            Mistake(
                "This is the sum of the squares. Divide it by 2m.",
                lambda theta, X, y: 2 * len(y) * linear.cost(theta, X, y),
            ),
            Mistake(NO_SQUARE, lambda theta, X, y: np.mean(X @ theta - y) / 2),
            Mistake(NO_SQUARE, lambda theta, X, y: np.mean(y - X @ theta) / 2),
            Mistake(
                "This adds the sizes of the residuals. J adds their squares.",
                lambda theta, X, y: np.mean(np.abs(X @ theta - y)) / 2,
            ),
            Mistake(
                "This multiplies by m instead of dividing. Write / (2 * m), with the brackets.",
                lambda theta, X, y: len(y) ** 2 * linear.cost(theta, X, y),
            ),
            Mistake(
                "This squares the sum of the residuals. Square each one first, then add.",
                lambda theta, X, y: np.sum(X @ theta - y) ** 2 / (2 * len(y)),
            ),
            Mistake(
                BROADCAST,
                lambda theta, X, y: np.sum((X @ theta - y[:, None]) ** 2) / (2 * len(y)),
            ),
            Mistake(BROADCAST, lambda theta, X, y: np.mean((X @ theta - y[:, None]) ** 2) / 2),
        ],
        in_package=linear.cost,
    ),
    Exercise(
        "linear_gradient",
        gradient,
        line_and_data,
        hints=[
            "Start from the residuals, `X @ theta - y`: one for each example.",
            "For θⱼ, multiply the residuals by column j of X, and take the mean.",
            "`X.T @ residuals` does the multiplying and adding for every column at once.",
        ],
        mistakes=[
            flipped_sign(linear.gradient, "The residual is h − y. Yours makes descent climb."),
            missing_mean(linear.gradient),
            Mistake(
                "This is half the gradient: the 2 from the square cancels the ½ of the cost.",
                lambda *a: linear.gradient(*a) / 2,
            ),
            Mistake(
                "This is twice the gradient: the ½ of the cost cancels the 2 from the square.",
                lambda *a: 2 * linear.gradient(*a),
            ),
            Mistake(BROADCAST, lambda theta, X, y: X.T @ (X @ theta - y[:, None]) / len(y)),
            Mistake(BROADCAST, lambda theta, X, y: X.T @ ((X @ theta)[:, None] - y) / len(y)),
        ],
        in_package=linear.gradient,
    ),
    Exercise(
        "descent_step",
        descent_step,
        lambda sample: line_and_data(sample) | {"learning_rate": sample.pick(0.1, 0.3, 0.5)},
        hints=[
            "Compute the whole gradient once, from the old θ.",
            "The gradient points uphill, so subtract it, scaled by the learning rate.",
        ],
        mistakes=[
            Mistake(
                "The updates are not simultaneous: each θⱼ was moved using the already moved "
                "ones before it. Compute the whole gradient first.",
                one_at_a_time,
            ),
            Mistake(
                "The sign is flipped: this step goes uphill. Subtract the gradient.",
                lambda theta, X, y, rate: descent_step(theta, X, y, -rate),
            ),
            Mistake(
                "The 1/m is missing from the gradient, so the step is m times too long.",
                lambda theta, X, y, rate: descent_step(theta, X, y, len(y) * rate),
            ),
            Mistake(
                "The learning rate is not used: multiply the gradient by it.",
                lambda theta, X, y, rate: descent_step(theta, X, y, 1),
            ),
        ],
    ),
    Exercise(
        "standardize",
        standardize,
        varied_columns,
        hints=[
            "Each column has its own mean and deviation: `axis=0` gives one for each column.",
            "Subtract `X.mean(axis=0)`, then divide by `X.std(axis=0)`.",
        ],
        mistakes=[
            Mistake(
                "This uses one mean and deviation for the whole table. Use axis=0.",
                lambda X: (X - X.mean()) / X.std(),
            ),
            Mistake(
                "This divides by the variance. The deviation is its square root.",
                lambda X: (X - X.mean(axis=0)) / X.var(axis=0),
            ),
            Mistake(
                "This deviation has 1/(m − 1) inside the root. The course uses 1/m.",
                lambda X: (X - X.mean(axis=0)) / X.std(axis=0, ddof=1),
            ),
            Mistake(
                "Only the mean is divided by s. Put brackets around x − μ.",
                lambda X: X - X.mean(axis=0) / X.std(axis=0),
            ),
            Mistake(
                "This skips the first column. This X has no column of ones: scale them all.",
                lambda X: np.column_stack([X[:, 0], standardize(X)[:, 1:]]),
            ),
        ],
        in_package=features.standardize,
    ),
    Exercise(
        "normal_equation",
        normal_equation,
        lambda sample: {"X": sample.design(), "y": sample.numbers(sample.m)},
        hints=[
            "The equation has the form Aθ = b, with A = XᵀX and b = Xᵀy.",
            "`X.T` is Xᵀ, `@` multiplies matrices, and `np.linalg.solve(A, b)` returns θ.",
        ],
        mistakes=[
            Mistake(
                "This takes 1 / each entry of XᵀX, which is not the inverse of the matrix.",
                lambda X, y: (1 / (X.T @ X)) @ X.T @ y,
            ),
            Mistake(
                "This multiplies by XᵀX. To find θ you must undo it: use np.linalg.solve.",
                lambda X, y: X.T @ X @ X.T @ y,
            ),
            Mistake(
                "This solves Xθ = y, which needs a square X. Multiply both sides by Xᵀ first.",
                lambda X, y: np.linalg.solve(X, y),
            ),
        ],
        in_package=linear.normal_equation,
    ),
    Exercise(
        "train_regression",
        train_regression,
        lambda sample: {
            "X": sample.design(),
            "y": sample.numbers(sample.m),
            "learning_rate": sample.pick(0.05, 0.1),
            "steps": int(sample.pick(3, 4, 5)),
        },
        hints=[
            "θ has a number for each column of X. Start from `np.zeros(X.shape[1])`.",
            "Write `yield theta` once before the loop, so that the start is the first state.",
            "In a loop of `steps` rounds, replace θ by `my_descent_step(…)`, then yield it.",
        ],
        mistakes=[
            *miscounted(train_regression),
            Mistake(
                "Every step begins at the start again. Give each step the θ of the one before.",
                loop_with(lambda theta, *rest: descent_step(0 * theta, *rest)),
            ),
            Mistake(
                "θ never moves. Keep the result of each step: theta = my_descent_step(…).",
                loop_with(lambda theta, *rest: theta),
            ),
            Mistake(
                "The start appears twice. In the loop, step first and yield afterwards.",
                one_step_late,
            ),
            Mistake("θ starts at ones. Start it at zeros.", loop_with(descent_step, start=1)),
            Mistake(
                NEW_THETA, loop_with(lambda theta, *rest: theta + descent_step(theta, *rest))
            ),
            Mistake(
                NEW_THETA, loop_with(lambda theta, *rest: theta - descent_step(theta, *rest))
            ),
            Mistake(
                NEW_THETA,
                loop_with(
                    lambda theta, X, y, rate: theta - rate * descent_step(theta, X, y, rate)
                ),
            ),
            Mistake(
                "Every step goes uphill. Subtract the gradient, and check that it uses h − y.",
                loop_with(lambda theta, X, y, rate: descent_step(theta, X, y, -rate)),
            ),
            Mistake(
                "The learning rate is not used. Pass it on to every step.",
                loop_with(lambda theta, X, y, rate: descent_step(theta, X, y, 1)),
            ),
            Mistake(
                "The gradient is computed only once. It changes with θ, so put it in the loop.",
                loop_with(lambda theta, *rest: theta + descent_step(0 * theta, *rest)),
            ),
        ],
        state=["theta"],
    ),
]


def by_hand(rng: np.random.Generator) -> PencilProblem:
    x = np.sort(rng.choice(5, 3, replace=False)).astype(float)
    theta, rate = rng.integers(0, 3, 2).astype(float), float(rng.choice([0.03, 0.06, 0.09]))
    X = features.with_intercept(x)
    y = linear.hypothesis(theta, X) + rng.integers(1, 5, 3)
    residuals, slope = linear.hypothesis(theta, X) - y, linear.gradient(theta, X, y)
    new = descent_step(theta, X, y, rate)
    products = " + ".join(
        rf"{factor(r)} \cdot {latex(v)}" for r, v in zip(residuals, x, strict=True)
    )
    return PencilProblem(
        rf"Three examples have $x = {latex(x)}$ and $y = {latex(y)}$. Starting from "
        rf"$\theta = {latex(theta)}$, make one step of gradient descent with "
        rf"$\alpha = {rate}$. What is the cost before and after?",
        rf"The predictions are ${latex(X @ theta)}$, so the residuals are ${latex(residuals)}$ "
        rf"and $J = {latex(residuals @ residuals)} / 6 = {latex(linear.cost(theta, X, y))}$."
        "\n\n"
        rf"$$\frac{{\partial J}}{{\partial \theta_0}} = "
        rf"\frac{{{latex(residuals.sum())}}}{{3}} = "
        rf"{latex(slope[0])} \qquad \frac{{\partial J}}{{\partial \theta_1}} = "
        rf"\frac{{{products}}}{{3}} = {latex(slope[1])}$$"
        "\n\n"
        rf"$$\theta \leftarrow {latex(theta)} - {rate} \cdot {latex(slope)} = {latex(new)}$$"
        "\n\n"
        rf"The new cost is $J = {latex(linear.cost(new, X, y))}$.",
        given={"x": x, "y": y, "theta": theta, "learning_rate": rate},
        result=new,
    )
