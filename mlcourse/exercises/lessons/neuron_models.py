"""Lesson 01."""

from typing import Any

import numpy as np

from ...algorithms import activations, neuron
from ...algorithms.activations import sigmoid
from ...algorithms.arrays import Array
from ..exercise import Exercise, Mistake, PencilProblem, Sample, factor, flipped_sign, latex


def sigmoid_derivative(z: Array) -> Array:
    """σ′(z) = σ(z) (1 − σ(z))"""
    s = 1 / (1 + np.exp(-z))
    return s * (1 - s)


def inputs_and_neuron(sample: Sample) -> dict[str, Any]:
    return {
        "X": sample.numbers(sample.m, sample.n),
        "weights": sample.numbers(sample.n),
        "bias": sample.pick(-1.5, -0.5, 0.5, 2.5),
    }


def sums(sample: Sample) -> dict[str, Any]:
    """Values of z with both signs, and never 0."""
    sizes = (1 + np.abs(sample.numbers(sample.m))) * {9: 0.25, 30: 4}.get(sample.m, 1)
    return {"z": sizes * (-1) ** np.arange(sample.m)}


def sums_or_just_one(sample: Sample) -> dict[str, Any]:
    """Python's max and if do work on an array of one value, which gives them away."""
    return {"z": np.array([0.5])} if sample.m == 4 else sums(sample)


EXERCISES = [
    Exercise(
        "weighted_sum",
        neuron.weighted_sum,
        inputs_and_neuron,
        hints=[
            "Each row of `X` is one example, and gets one sum. Do the first row by hand.",
            "For one row: multiply each input by its weight, add them up, then add the bias.",
            "`X @ weights` does the multiplying and adding for every row at once.",
        ],
        mistakes=[
            Mistake(
                "The bias is missing. Without it the threshold is always 0.",
                lambda X, weights, bias: X @ weights,
            ),
            Mistake(
                "This subtracts the bias, as if it were the threshold. The threshold is −b, "
                "and b itself is added.",
                lambda X, weights, bias: X @ weights - bias,
            ),
            Mistake(
                "This adds the bias once for every input. Add it only once, after the sum.",
                lambda X, weights, bias: np.sum(X * weights + bias, axis=1),
            ),
            Mistake(
                "This multiplies each input by its weight, but never adds the products up. "
                "* only multiplies; @ multiplies and adds.",
                lambda X, weights, bias: X * weights + bias,
            ),
            Mistake(
                "This adds all the examples together. Each row needs its own sum: use axis=1.",
                lambda X, weights, bias: np.sum(X * weights) + bias,
            ),
            Mistake(
                "This adds down the columns. An example is a row, so use axis=1.",
                lambda X, weights, bias: np.sum(X * weights, axis=0) + bias,
            ),
            Mistake(
                "This is the output ŷ. Return z itself: the step comes afterwards.",
                lambda X, weights, bias: activations.step(X @ weights + bias),
            ),
        ],
    ),
    Exercise(
        "relu",
        activations.relu,
        sums_or_just_one,
        hints=[
            "Treat each value by itself: a negative one becomes 0, and the others stay.",
            "`np.maximum(a, b)` keeps the larger of a and b, element by element.",
        ],
        mistakes=[
            Mistake(
                "Python's max and if decide once, but z needs a decision for each value. "
                "Use np.maximum, np.where or a loop.",
                lambda z: max(0, z),
            ),
            Mistake(
                "This is the largest value in the whole array, which is what np.max finds. "
                "np.maximum compares element by element.",
                lambda z: np.max(z),
            ),
            Mistake(
                "This is the step, which is ReLU's slope. ReLU itself keeps a positive z.",
                activations.step,
            ),
            Mistake("A negative z must become 0, not change its sign.", np.abs),
            Mistake(
                "This keeps the wrong half: the negative values must become 0.",
                lambda z: np.minimum(z, 0),
            ),
        ],
    ),
    Exercise(
        "sigmoid",
        activations.sigmoid,
        sums,
        hints=[
            "`np.exp(a)` raises e to the power of each value in `a`.",
            "Build the denominator first: 1 plus e to the power −z. Then divide 1 by it.",
        ],
        mistakes=[
            Mistake(
                "This is σ(−z), which falls as z grows. The exponent is −z.",
                lambda z: sigmoid(-z),
            ),
            Mistake(
                "Python reads 1 / 1 + a as (1 / 1) + a. Put brackets around the denominator.",
                lambda z: 1 + np.exp(-z),
            ),
            Mistake(
                "The denominator needs a plus. With a minus, σ would not stay between 0 and 1.",
                lambda z: 1 / (1 - np.exp(-z)),
            ),
        ],
    ),
    Exercise(
        "sigmoid_derivative",
        sigmoid_derivative,
        sums,
        hints=[
            "The argument is z, but the formula is written with σ(z). Compute that first.",
            "With `s = my_sigmoid(z)`, multiply s by what is left from s up to 1.",
        ],
        mistakes=[
            Mistake(
                "This is z(1 − z). The formula needs the output σ(z) in both places, not z.",
                lambda z: z * (1 - z),
            ),
            Mistake(
                "The second factor is 1 − σ(z): take the sigmoid first, then subtract from 1.",
                lambda z: sigmoid(z) * sigmoid(1 - z),
            ),
            flipped_sign(
                activations.sigmoid_derivative,
                "The sigmoid always rises: the chain rule's two minus signs cancel.",
            ),
            Mistake(
                "This is only 1 − σ(z). Multiply by σ(z), which squares the denominator.",
                lambda z: 1 - sigmoid(z),
            ),
            Mistake(
                "One minus the square is the rule for tanh. The sigmoid's is σ(z)(1 − σ(z)).",
                lambda z: 1 - sigmoid(z) ** 2,
            ),
        ],
        in_package=activations.sigmoid_derivative,
    ),
]


def by_hand(rng: np.random.Generator) -> PencilProblem:
    x, weights = rng.choice([-2.0, -1.0, 2.0, 3.0], 2), rng.choice([-1.5, -0.5, 0.5, 2.0], 2)
    total = x @ weights
    z: Any = rng.choice([value for value in np.arange(-12, 13) / 4 if value not in (0, total)])
    bias, y_hat, slope = z - total, sigmoid(z), activations.sigmoid_derivative(z)
    products = " + ".join(
        rf"{factor(w)} \cdot {factor(v)}" for w, v in zip(weights, x, strict=True)
    )
    return PencilProblem(
        rf"A neuron has $w = {latex(weights)}$ and $b = {latex(bias)}$, and its input is "
        rf"$x = {latex(x)}$. Find $z$, and the output with the step, with ReLU and with the "
        r"sigmoid. For the sigmoid, what is $\partial \hat{y} / \partial w_1$? To raise the "
        "output, should $w_1$ go up or down? You may use a calculator for the power of $e$.",
        rf"$$z = {latex(bias)} + {products} = {latex(z)}$$"
        "\n\n"
        rf"The step gives ${latex(activations.step(z))}$, and ReLU gives "
        rf"${latex(activations.relu(z))}$. The sigmoid gives"
        "\n\n"
        rf"$$\hat{{y}} = \frac{{1}}{{1 + e^{{{latex(-z)}}}}} \approx {latex(y_hat)} \qquad "
        rf"\sigma'(z) = \hat{{y}} \, (1 - \hat{{y}}) \approx {latex(slope)}$$"
        "\n\n"
        rf"$$\frac{{\partial \hat{{y}}}}{{\partial w_1}} = \sigma'(z) \, x_1 \approx "
        rf"{latex(slope)} \cdot {factor(x[0])} \approx {latex(slope * x[0])}$$"
        "\n\n"
        f"This has the sign of $x_1$, so $w_1$ should go {'up' if x[0] > 0 else 'down'}.",
        given={"x": x, "weights": weights, "bias": bias},
        result=slope * x[0],
    )
