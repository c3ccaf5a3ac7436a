"""Lesson 02."""

from collections.abc import Callable, Iterator
from itertools import cycle, islice
from typing import Any

import numpy as np

from ...algorithms import features, perceptron
from ...algorithms.arrays import Array, Labels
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
)

# Sums of whole numbers are exact, so z = 0 is a tie however the student adds them up.
WHOLE = [-2.0, -1.0, 1.0, 2.0, 3.0]
ON_THE_LINE = "The course agrees that sign(0) = −1, so ŷ is +1 only when z > 0."


def predict(weights: Array, X: Array) -> Labels:
    """ŷ = sign(wᵀx), with sign(0) = −1."""
    z = X @ weights
    return np.where(z > 0, 1, -1)


def update(weights: Array, x: Array, y: float, learning_rate: float) -> Array:
    """w ← w + η (y − ŷ) x"""
    y_hat = 1 if weights @ x > 0 else -1
    return weights + learning_rate * (y - y_hat) * x


def count_errors(weights: Array, X: Array, y: Array) -> int:
    """The number of examples where ŷ ≠ y."""
    y_hat = np.where(X @ weights > 0, 1, -1)
    return np.sum(y_hat != y)


def train_perceptron(
    X: Array, y: Array, start: Array, learning_rate: float, max_epochs: int
) -> Iterator[Array]:
    """Apply the rule to each example in turn, epoch after epoch, until none is wrong."""
    weights = start
    yield weights
    for _ in range(max_epochs):
        if count_errors(weights, X, y) == 0:
            break
        for i in range(len(y)):
            weights = update(weights, X[i], y[i], learning_rate)
        yield weights


def both_sides_and_the_line(sample: Sample) -> dict[str, Any]:
    while True:
        weights = sample.rng.choice(WHOLE, sample.n)
        X = features.with_intercept(sample.rng.choice(WHOLE, (sample.m, sample.n - 1)))
        if set(np.sign(X @ weights)) == {-1, 0, 1}:
            # Eighths keep z exact, and put some of it between 0 and 1.
            return {"weights": weights / (8 if sample.m > 5 else 1), "X": X}


def with_targets(sample: Sample) -> dict[str, Any]:
    inputs = both_sides_and_the_line(sample)
    while True:
        y = sample.rng.choice([-1.0, 1.0], sample.m)
        if 0 < perceptron.count_errors(**inputs, y=y) < sample.m:
            return inputs | {"y": y}


def one_example(sample: Sample) -> dict[str, Any]:
    """Over the trials: z too low, right, too high, and on the line with each target."""
    side, y = {3: (-1, 1), 4: (1, 1), 5: (1, -1), 9: (0, 1), 30: (0, -1)}[sample.m]
    while True:
        weights, x = sample.rng.choice(WHOLE, (2, max(sample.n, 3)))
        x[0] = 1
        if np.sign(weights @ x) == side and x.min() < 0:
            rate = sample.pick(0.1, 0.25, 2)
            return {"weights": weights, "x": x, "y": float(y), "learning_rate": rate}


def update_with(output: Callable[[float], float]) -> Function:
    """The rule, with another way to get ŷ from z."""
    return lambda weights, x, y, rate: weights + rate * (y - output(weights @ x)) * x


def training_run(sample: Sample) -> dict[str, Any]:
    """Training takes several epochs. It converges early, or with an even m meets the limit."""
    limit, rate = int(sample.pick(5, 6)), sample.pick(0.125, 0.25)
    while True:
        start, hidden = sample.rng.choice(WHOLE, (2, sample.n))
        X = features.with_intercept(sample.rng.choice(WHOLE, (sample.m, sample.n - 1)))
        sides = predict(hidden, X) if sample.m % 2 else sample.rng.choice([-1, 1], sample.m)
        y = sides.astype(float)
        epochs = len(list(train_perceptron(X, y, start, rate, limit + 1))) - 1
        if len(set(y)) == 2 and (2 <= epochs <= limit - 2 if sample.m % 2 else epochs > limit):
            return dict(X=X, y=y, start=start, learning_rate=rate, max_epochs=limit)


def after_each_example(X: Array, y: Array, weights: Array, rate: float) -> Iterator[Array]:
    """The start, then the weights after every example, without end."""
    for x, target in cycle(zip(X, y, strict=True)):
        yield weights
        weights = update(weights, x, target, rate)


def never_stopping(X: Array, y: Array, start: Array, rate: float, limit: int) -> list[Array]:
    return list(islice(after_each_example(X, y, start, rate), 0, limit * len(y) + 1, len(y)))


def yielding_too_often(
    X: Array, y: Array, start: Array, rate: float, limit: int
) -> list[Array]:
    epochs = len(list(train_perceptron(X, y, start, rate, limit))) - 1
    return list(islice(after_each_example(X, y, start, rate), epochs * len(y) + 1))


def stopping_before_the_yield(X: Array, y: Array, *rest: Any) -> list[Array]:
    return [weights for weights in train_perceptron(X, y, *rest) if count_errors(weights, X, y)]


def loop_with(epoch: Function) -> Function:
    """The training loop, with another way to get the weights after one epoch."""

    def loop(X: Array, y: Array, start: Array, rate: float, limit: int) -> list[Array]:
        run = [start]
        while len(run) <= limit and count_errors(run[-1], X, y):
            run.append(epoch(run[-1], X, y, rate))
        return run

    return loop


def always_from_the_start(
    X: Array, y: Array, start: Array, rate: float, limit: int
) -> list[Array]:
    only_result = update(start, X[-1], y[-1], rate)
    run: list[Array] = loop_with(lambda *_: only_result)(X, y, start, rate, limit)
    return run


EXERCISES = [
    Exercise(
        "perceptron_predict",
        predict,
        both_sides_and_the_line,
        hints=[
            "Start with z for each row. `X @ weights` gives all m of them, bias included.",
            "`z > 0` is an array of True and False. Turn those into +1 and −1.",
            "`np.where(condition, a, b)` gives `a` where it is True, and `b` elsewhere.",
        ],
        mistakes=[
            Mistake(
                f"A point exactly on the line gets +1 here. {ON_THE_LINE}",
                lambda weights, X: np.where(X @ weights >= 0, 1, -1),
            ),
            Mistake(
                f"Like np.sign, this gives 0 on the line, and 0 is not a class. {ON_THE_LINE}",
                lambda weights, X: np.sign(X @ weights),
            ),
            Mistake(
                "This gives 0 and 1 (or False and True), but our classes are −1 and +1.",
                lambda weights, X: X @ weights > 0,
            ),
            Mistake(
                "This is the weighted sum z. The prediction is its sign.",
                lambda weights, X: X @ weights,
            ),
            Mistake(
                "The bias is left out. It is weights[0], and multiplies the first column of X.",
                lambda weights, X: perceptron.predict(weights[1:], X[:, 1:]),
            ),
            Mistake(
                "The bias is added twice: X starts with x₀ = 1, so X @ weights already has it.",
                lambda weights, X: np.where(X @ weights + weights[0] > 0, 1, -1),
            ),
            flipped_sign(perceptron.predict, "The class +1 is on the side where z > 0."),
        ],
        in_package=perceptron.predict,
    ),
    Exercise(
        "perceptron_update",
        update,
        one_example,
        hints=[
            "First find the neuron's own answer ŷ, from z = `weights @ x`.",
            "y − ŷ is 0, +2 or −2, so one formula covers right and wrong answers alike.",
            "Multiply the whole of `x` by η (y − ŷ), and return `weights` plus that.",
        ],
        mistakes=[
            Mistake(
                "The sign is flipped, so z moves away from the right answer. Add η (y − ŷ) x, "
                "with the target first.",
                lambda weights, x, y, rate: perceptron.update(weights, x, y, -rate),
            ),
            Mistake(
                "The factor x is missing, so all the weights move the same way. A weight whose "
                "input is negative must move the other way.",
                lambda weights, x, y, rate: (
                    weights + rate * (y - perceptron.predict(weights, x))
                ),
            ),
            Mistake(
                "The learning rate is not used: multiply the correction by it.",
                lambda weights, x, y, rate: perceptron.update(weights, x, y, 1),
            ),
            Mistake(
                "This is half the correction. Some books add η y x on a mistake, but our rule "
                "has y − ŷ, which is then +2 or −2.",
                lambda weights, x, y, rate: perceptron.update(weights, x, y, rate / 2),
            ),
            Mistake(
                "This adds η y x even when the answer is right. Use y − ŷ, which is then 0.",
                update_with(lambda z: 0),
            ),
            Mistake(
                "This uses y − z. The perceptron compares y with ŷ, which is the sign of z.",
                update_with(lambda z: z),
            ),
            Mistake(
                "The bias never moves. It is a weight like the others, with the input x₀ = 1.",
                lambda weights, *rest: np.append(
                    weights[0], perceptron.update(weights, *rest)[1:]
                ),
            ),
            Mistake(
                "This ŷ is 0 or 1, but the targets are −1 and +1. Give ŷ those values too.",
                update_with(lambda z: float(z > 0)),
            ),
            Mistake(f"This takes ŷ = 0 when z = 0. {ON_THE_LINE}", update_with(np.sign)),
            Mistake(
                f"This takes ŷ = +1 when z = 0. {ON_THE_LINE}",
                update_with(lambda z: 1 if z >= 0 else -1),
            ),
        ],
        in_package=perceptron.update,
    ),
    Exercise(
        "count_errors",
        count_errors,
        with_targets,
        hints=[
            "Predict every row first. You can call your `my_perceptron_predict`.",
            "`y_hat != y` is True for each wrong example, and `np.sum` counts each True as 1.",
        ],
        mistakes=[
            Mistake(
                "This counts the right answers. Count the rows where ŷ and y differ.",
                lambda weights, X, y: len(y) - perceptron.count_errors(weights, X, y),
            ),
            Mistake(
                "This is the fraction that is wrong. Return how many are wrong.",
                lambda weights, X, y: perceptron.count_errors(weights, X, y) / len(y),
            ),
            Mistake(
                "Each mistake counts twice, because y − ŷ is then +2 or −2. Compare with !=.",
                lambda *a: 2 * perceptron.count_errors(*a),
            ),
            Mistake(
                "This adds up y − ŷ, so a mistake of +2 cancels one of −2. Compare with !=.",
                lambda weights, X, y: np.sum(y - perceptron.predict(weights, X)),
            ),
            Mistake(
                "This compares y with z. Take the sign first: z = 3 is right for y = +1.",
                lambda weights, X, y: np.sum(X @ weights != y),
            ),
            Mistake(
                f"This counts every point on the line as wrong. {ON_THE_LINE}",
                lambda weights, X, y: np.sum(y * (X @ weights) <= 0),
            ),
            Mistake(
                f"This counts every point on the line as right. {ON_THE_LINE}",
                lambda weights, X, y: np.sum(y * (X @ weights) < 0),
            ),
            Mistake(
                BROADCAST,
                lambda weights, X, y: np.sum(perceptron.predict(weights, X) != y[:, None]),
            ),
        ],
        in_package=perceptron.count_errors,
    ),
    Exercise(
        "train_perceptron",
        train_perceptron,
        training_run,
        hints=[
            "Begin with `weights = start` and `yield weights`. Then you need two loops: one "
            "over the epochs and, inside it, one over the examples.",
            "The inner loop has one line: "
            "`weights = my_perceptron_update(weights, X[i], y[i], learning_rate)`.",
            "Yield after the inner loop has ended. Before each epoch, `break` if "
            "`my_count_errors(weights, X, y)` is 0.",
        ],
        mistakes=[
            *miscounted(train_perceptron),
            Mistake(
                "It goes on when no example is wrong. Count the errors, and stop at 0.",
                never_stopping,
            ),
            Mistake(
                "It yields once more after it has converged. Stop as soon as no example is "
                "wrong, without another epoch.",
                lambda *a: never_stopping(*a)[: len(list(train_perceptron(*a))) + 1],
            ),
            Mistake(
                "It stops before it yields the weights that get everything right. Yield first.",
                stopping_before_the_yield,
            ),
            Mistake(
                "It yields after every example. Yield once an epoch, after the inner loop.",
                yielding_too_often,
            ),
            Mistake(
                "It stops after one epoch. One pass is often too few: repeat until no example "
                "is wrong, up to max_epochs times.",
                lambda *a: islice(train_perceptron(*a), 2),
            ),
            Mistake(
                "It ignores max_epochs. Where no line fits, only that limit can stop it.",
                lambda X, y, start, rate, _: train_perceptron(X, y, start, rate, 10**9),
            ),
            Mistake(
                "The weights never change. The update returns new ones, so keep its result: "
                "weights = …",
                loop_with(lambda weights, *_: weights),
            ),
            Mistake(
                "Only the last example of each epoch counts. Update inside the inner loop, and "
                "give each update the weights from the one before.",
                loop_with(lambda weights, X, y, rate: update(weights, X[-1], y[-1], rate)),
            ),
            Mistake(
                "Every update begins again from start. Give it the latest weights instead.",
                always_from_the_start,
            ),
            Mistake(
                "This finds all the mistakes first, then corrects them together. Update "
                "after each example, and judge the next one with the new weights.",
                loop_with(lambda w, X, y, rate: w + rate * (y - predict(w, X)) @ X),
            ),
            Mistake(
                "It starts from zeros. Start from the weights in start.",
                lambda X, y, start, *rest: train_perceptron(X, y, 0 * start, *rest),
            ),
        ],
        state=["weights"],
    ),
]


def written_sum(weights: Array, x: Array) -> str:
    terms = (rf"{factor(w)} \cdot {factor(v)}" for w, v in zip(weights, x, strict=True))
    return f"{' + '.join(terms)} = {latex(weights @ x)}"


def by_hand(rng: np.random.Generator) -> PencilProblem:
    while True:  # a mistake, and off the line both before and after
        weights, x = rng.choice(WHOLE, 3), np.append(1, rng.choice(WHOLE, 2))
        y, rate = -float(perceptron.predict(weights, x)), float(rng.choice([0.1, 0.25, 0.5]))
        new = perceptron.update(weights, x, y, rate)
        if weights @ x != 0 and abs(new @ x) > 0.01:
            break
    verdict = (
        "The example is now right."
        if perceptron.predict(new, x) == y
        else "The sum moved the right way, but not far enough: the example is still wrong."
    )
    return PencilProblem(
        rf"A perceptron has $w = {latex(weights)}$, with the bias first, and $\eta = {rate}$. "
        rf"It meets an example with $x_1 = {latex(x[1])}$, $x_2 = {latex(x[2])}$ and "
        rf"$y = {y:+g}$. Make one update. Does it get this example right afterwards?",
        rf"With $x_0 = 1$, the input is $x = {latex(x)}$."
        "\n\n"
        rf"$$z = {written_sum(weights, x)}$$"
        "\n\n"
        rf"So $\hat y = {-y:+g}$, a mistake, and $y - \hat y = {2 * y:+g}$."
        "\n\n"
        rf"$$w \leftarrow {latex(weights)} + {rate} \cdot {factor(2 * y)} \cdot {latex(x)} = "
        rf"{latex(new)}$$"
        "\n\n"
        rf"$$z_\text{{new}} = {written_sum(new, x)}$$"
        f"\n\n{verdict}",
        given={"weights": weights, "x": x, "y": y, "learning_rate": rate},
        result=new,
    )
