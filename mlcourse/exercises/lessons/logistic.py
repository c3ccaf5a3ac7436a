"""Lesson 05."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ...algorithms import descent, features, logistic
from ...algorithms.activations import sigmoid
from ...algorithms.arrays import Array, Labels
from ...algorithms.one_vs_rest import decide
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

type Run = Iterator[tuple[Array, Labels]]


def hypothesis(theta: Array, X: Array) -> Array:
    """h(x) = σ(θᵀx)"""
    z = X @ theta
    return 1 / (1 + np.exp(-z))


def cross_entropy(z: Array, y: Array) -> Array:
    """−y log h − (1 − y) log(1 − h), with h = σ(z)."""
    h = 1 / (1 + np.exp(-z))
    return -y * np.log(h) - (1 - y) * np.log(1 - h)


def gradient(theta: Array, X: Array, y: Array) -> Array:
    """∂J/∂θⱼ = (1/m) Σ (h(x) − y) xⱼ"""
    h = 1 / (1 + np.exp(-X @ theta))
    return X.T @ (h - y) / len(y)


def train_one_vs_rest(
    X: Array, y: Labels, start: Array, learning_rate: float, steps: int
) -> Run:
    """In each round, every classifier takes one step downhill on its own question."""
    thetas = start
    yield thetas, decide(X @ thetas.T)
    for _ in range(steps):
        thetas = thetas.copy()
        for k in range(len(thetas)):
            is_k = (y == k).astype(float)
            thetas[k] -= learning_rate * gradient(thetas[k], X, is_k)
        yield thetas, decide(X @ thetas.T)


def with_targets(target: Function) -> Function:
    """The loop, when classifier k learns `target(y, k)`."""

    def train(X: Array, y: Labels, start: Array, learning_rate: float, steps: int) -> Run:
        thetas = start
        for _ in range(steps + 1):
            yield thetas, decide(X @ thetas.T)
            slopes = [gradient(theta, X, target(y, k)) for k, theta in enumerate(thetas)]
            thetas = thetas - learning_rate * np.array(slopes)

    return train


def last_class_only(X: Array, y: Labels, start: Array, learning_rate: float, steps: int) -> Run:
    for trained, _ in train_one_vs_rest(X, y, start, learning_rate, steps):
        thetas = np.vstack([start[:-1], trained[-1]])
        yield thetas, decide(X @ thetas.T)


def from_the_start(X: Array, y: Labels, start: Array, learning_rate: float, steps: int) -> Run:
    first, second = train_one_vs_rest(X, y, start, learning_rate, 1)
    yield from [first, *[second] * steps]


def deciding_once(*arguments: Any) -> Run:
    run = list(train_one_vs_rest(*arguments))
    yield from ((thetas, run[0][1]) for thetas, _ in run)


def deciding_too_soon(*arguments: Any) -> Run:
    run = list(train_one_vs_rest(*arguments))
    yield run[0]
    yield from ((thetas, y_hat) for (_, y_hat), (thetas, _) in pairwise(run))


def yielding_for_each_class(X: Array, *arguments: Any) -> Run:
    run = list(train_one_vs_rest(X, *arguments))
    yield run[0]
    for (before, _), (after, _) in pairwise(run):
        for k in range(len(before)):
            thetas = np.vstack([after[: k + 1], before[k + 1 :]])
            yield thetas, decide(X @ thetas.T)


def labels(sample: Sample) -> Array:
    """Zeros and ones, with both present."""
    return sample.rng.permutation(np.arange(sample.m) % 2).astype(float)


def model_and_examples(sample: Sample) -> dict[str, Any]:
    """The scores stay small, so that the textbook formulas neither overflow nor saturate."""
    return {"theta": sample.numbers(sample.n) / 2, "X": sample.design()}


def score_table(sample: Sample) -> dict[str, Any]:
    """No ties. Nobody claims the first example, and several classifiers claim the second."""
    n_classes = max(sample.n, 3)
    scores = np.array([sample.rng.permutation(7)[:n_classes] - 3.0 for _ in range(sample.m)])
    scores[0] = -1 - np.roll(np.arange(n_classes), sample.rng.integers(1, n_classes))
    scores[1] = 1 + sample.rng.permutation(n_classes)
    return {"scores": scores}


def classes_and_start(sample: Sample) -> dict[str, Any]:
    """Every class is present, and the start is random, so that no two scores tie."""
    n_classes = 3 if sample.m < 9 else 4
    return {
        "X": sample.design(),
        "y": sample.rng.permutation(np.arange(sample.m) % n_classes),
        "start": sample.rng.uniform(-1, 1, (n_classes, sample.n)).round(3),
        "learning_rate": sample.pick(0.3, 0.5),
        "steps": int(sample.pick(2, 3, 5)),
    }


EXERCISES = [
    Exercise(
        "logistic_hypothesis",
        hypothesis,
        model_and_examples,
        hints=[
            "There are two steps: a score for each example, then the sigmoid of each score.",
            "`z = X @ theta` gives all m scores, and `np.exp` works on a whole array.",
            "Divide 1 by `(1 + np.exp(-z))`. Mind the brackets and the minus sign.",
        ],
        mistakes=[
            Mistake(
                "These are the scores θᵀx. Pass them through the sigmoid to get probabilities.",
                lambda theta, X: X @ theta,
            ),
            Mistake(
                "This is 1 − h, the probability of class 0. The exponent is −z, so that a "
                "large score gives a probability near 1.",
                lambda theta, X: sigmoid(-X @ theta),
            ),
            Mistake(
                "This divides 1 by 1, then adds. Put brackets around the whole denominator.",
                lambda theta, X: 1 + np.exp(-X @ theta),
            ),
            Mistake(
                "θᵀx is for one example, but X has an example in each row. Write X @ theta, "
                "in that order.",
                lambda theta, X: sigmoid(theta @ X),
            ),
            Mistake(
                "This takes the sigmoid of the features. Add up the score θᵀx first.",
                lambda theta, X: sigmoid(X) @ theta,
            ),
            Mistake(
                "These are decisions, 0 or 1. h is the probability, before any threshold.",
                lambda theta, X: X @ theta >= 0,
            ),
        ],
        in_package=logistic.hypothesis,
    ),
    Exercise(
        "cross_entropy",
        cross_entropy,
        lambda sample: {"z": sample.numbers(sample.m), "y": labels(sample)},
        hints=[
            "You are given scores. First turn them into probabilities h.",
            "The cost is −log h where y = 1, and −log(1 − h) where y = 0. Use `np.log`.",
            "Multiply the first by `y` and the second by `(1 - y)`, then add the two arrays.",
        ],
        mistakes=[
            flipped_sign(
                logistic.cross_entropy,
                "The log of a probability is negative, so both terms need a minus.",
            ),
            Mistake(
                "The examples with y = 0 cost nothing here. Add the term −(1 − y) log(1 − h).",
                lambda z, y: -y * np.log(sigmoid(z)),
            ),
            Mistake(
                "The minus sign reaches only the first term. Both terms need it.",
                lambda z, y: (2 * y - 1) * logistic.cross_entropy(z, y),
            ),
            Mistake(
                "The two cases are swapped. h is the probability of class 1, so log h goes "
                "with y, and log(1 − h) with 1 − y.",
                lambda z, y: logistic.cross_entropy(z, 1 - y),
            ),
            Mistake(
                "This takes the log of the score z. Compute h = σ(z) first.",
                lambda z, y: -y * np.log(z) - (1 - y) * np.log(1 - z),
            ),
            Mistake(
                "This logarithm has base 10. The cost uses the natural one, np.log.",
                lambda z, y: logistic.cross_entropy(z, y) / np.log(10),
            ),
            Mistake(
                "This is J, the mean. Here, return the cost of each example.",
                lambda z, y: logistic.cross_entropy(z, y).mean(),
            ),
        ],
        in_package=logistic.cross_entropy,
    ),
    Exercise(
        "logistic_gradient",
        gradient,
        lambda sample: model_and_examples(sample) | {"y": labels(sample)},
        hints=[
            "Start from h − y, one number for each example. Here h is a probability.",
            "For θⱼ, multiply those numbers by column j of X, and take the mean.",
            "`X.T @ (h - y)` does the multiplying and adding for every column at once.",
        ],
        mistakes=[
            flipped_sign(logistic.gradient, "Use h − y. With y − h, descent climbs."),
            missing_mean(logistic.gradient),
            Mistake(
                "The sigmoid is missing. The formula looks like that of linear regression, "
                "but here h = σ(θᵀx).",
                lambda theta, X, y: X.T @ (X @ theta - y) / len(y),
            ),
            Mistake(
                "The factor h(1 − h) makes this the gradient of squared error. With "
                "cross-entropy, the derivative of the log cancels it.",
                logistic.squared_gradient,
            ),
            Mistake(
                "This uses the decisions, 0 or 1, as the perceptron does. Use the probability "
                "h, so that an example that is only just right still pulls on θ.",
                lambda theta, X, y: X.T @ ((X @ theta >= 0) - y) / len(y),
            ),
            Mistake(BROADCAST, lambda theta, X, y: logistic.gradient(theta, X, y[:, None])),
            Mistake(
                BROADCAST, lambda theta, X, y: X.T @ (sigmoid(X @ theta)[:, None] - y) / len(y)
            ),
        ],
        in_package=logistic.gradient,
    ),
    Exercise(
        "one_vs_rest_decision",
        decide,
        score_table,
        hints=[
            "Each row is one example. In which column is its largest score?",
            "`np.max` gives the largest value, and `np.argmax` gives its position.",
            "With `axis=1`, NumPy searches along each row.",
        ],
        mistakes=[
            Mistake(
                "These are the largest scores. Return their positions: argmax, not max.",
                lambda scores: scores.max(axis=1),
            ),
            Mistake(
                "This finds the best example for each class. Search each row instead: axis=1.",
                lambda scores: scores.argmax(axis=0),
            ),
            Mistake(
                "This finds one winner in the whole table. Each row needs its own: axis=1.",
                lambda scores: scores.argmax(),
            ),
            Mistake(
                "This takes the first classifier that says yes. Several may say yes, or none, "
                "so compare the scores themselves.",
                lambda scores: (scores > 0).argmax(axis=1),
            ),
            Mistake(
                "This takes the score farthest from 0. A very negative score is a sure no.",
                lambda scores: np.abs(scores).argmax(axis=1),
            ),
        ],
    ),
    Exercise(
        "train_one_vs_rest",
        train_one_vs_rest,
        classes_and_start,
        hints=[
            "Begin with `thetas = start.copy()`. The table of scores is `X @ thetas.T`, and "
            "`my_one_vs_rest_decision` turns it into `y_hat`. Yield both.",
            "You need two loops: one over the rounds, and inside it one over the classes, "
            "`for k in range(len(thetas))`.",
            "Classifier k learns the labels `(y == k).astype(float)`. Give those and "
            "`thetas[k]` to `my_logistic_gradient`, and move `thetas[k]` against the result.",
            "After the inner loop, decide again with the new `thetas`, and yield.",
        ],
        mistakes=[
            *miscounted(train_one_vs_rest),
            Mistake(
                "Every classifier gets the class numbers as its labels. Classifier k needs 1 "
                "for class k, and 0 for the rest: (y == k).astype(float).",
                with_targets(lambda y, k: y),
            ),
            Mistake(
                "The labels are the wrong way round. Classifier k needs 1 where y == k.",
                with_targets(lambda y, k: y != k),
            ),
            Mistake(
                "The sign is flipped: these steps go uphill. Subtract the gradient.",
                lambda X, y, start, rate, steps: train_one_vs_rest(X, y, start, -rate, steps),
            ),
            Mistake(
                "The learning rate is not used: multiply the gradient by it.",
                lambda X, y, start, rate, steps: train_one_vs_rest(X, y, start, 1, steps),
            ),
            Mistake(
                "This begins at zeros. Begin at the θs that you are given: start.copy().",
                lambda X, y, start, *rest: train_one_vs_rest(X, y, 0 * start, *rest),
            ),
            Mistake(
                "Only the last classifier learns. Indent its step into the loop over k.",
                last_class_only,
            ),
            Mistake(
                "Every round begins at the start again. Go on from the latest thetas.",
                from_the_start,
            ),
            Mistake(
                "The θs are right, but y_hat never changes. Decide again in every round.",
                deciding_once,
            ),
            Mistake(
                "The θs are right, but y_hat is one round old. Decide after the steps.",
                deciding_too_soon,
            ),
            Mistake(
                "It yields after each class. Yield once a round, after the loop over k.",
                yielding_for_each_class,
            ),
        ],
        state=["thetas", "y_hat"],
    ),
]


def by_hand(rng: np.random.Generator) -> PencilProblem:
    """The scores are whole numbers and h has two decimals, so no calculator is needed."""
    while True:
        x = np.sort(rng.choice(np.arange(-2.0, 4), 4, replace=False))
        y = rng.permutation([0.0, 1.0, 1.0, float(rng.integers(2))])
        theta = np.array([rng.integers(-1, 2), rng.choice([-1, 1])], dtype=float)
        X = features.with_intercept(x)
        z, h = X @ theta, logistic.hypothesis(theta, X).round(2)
        slope = X.T @ (h - y) / 4
        if np.abs(slope).min() > 0.05:
            break
    rate = float(rng.choice([0.4, 0.8]))
    new = descent.update(theta, slope, rate)
    table = r",\ ".join(
        rf"\sigma({latex(size)}) = {sigmoid(size):.2f}" for size in np.unique(np.abs(z)) if size
    )
    products = " + ".join(
        rf"{factor(error)} \cdot {factor(v)}" for error, v in zip(h - y, x, strict=True)
    )
    return PencilProblem(
        rf"Four examples have $x = {latex(x)}$ and $y = {latex(y)}$. Starting from "
        rf"$\theta = {latex(theta)}$, make one step of gradient descent on the cross-entropy, "
        rf"with $\alpha = {rate}$. Use ${table}$ and $\sigma(-z) = 1 - \sigma(z)$.",
        rf"The scores $\theta_0 + \theta_1 x$ are ${latex(z)}$, so $h = {latex(h)}$ and "
        rf"$h - y = {latex(h - y)}$."
        "\n\n"
        rf"$$\frac{{\partial J}}{{\partial \theta_0}} = \frac{{{latex(np.sum(h - y))}}}{{4}} = "
        rf"{latex(slope[0])} \qquad \frac{{\partial J}}{{\partial \theta_1}} = "
        rf"\frac{{{products}}}{{4}} = {latex(slope[1])}$$"
        "\n\n"
        rf"$$\theta \leftarrow {latex(theta)} - {rate} \cdot {latex(slope)} = {latex(new)}$$",
        given={"x": x, "y": y, "theta": theta, "learning_rate": rate},
        result=new,
    )
