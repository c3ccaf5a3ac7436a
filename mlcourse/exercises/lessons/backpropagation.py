"""Lesson 06."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...algorithms import backpropagation as backprop
from ...algorithms.activations import ACTIVATIONS
from ...algorithms.arrays import Array
from ...algorithms.backpropagation import Layer, hidden_delta, output_delta
from ...algorithms.gradient_check import numerical_gradient
from ..exercise import (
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

type Parameters = tuple[Array, Array, Array, Array]

SLOPE_AT_SIGNAL = "φ′ is taken at the signal φ(z). It must be taken at the sum z."
SIGNAL_FOR_SLOPE = "This multiplies by φ(z). The chain rule needs its derivative, φ′(z)."
USE_THE_TABLE = "Use ACTIVATIONS[activation].derivative(z)."
ALWAYS_SIGMOID = f"This slope is right only for the sigmoid. {USE_THE_TABLE}"


def weight_step(x: Array, delta: Array, learning_rate: float) -> Array:
    """What is added to each wᵢⱼ: η times the mean of xᵢ Δⱼ over the examples."""
    return learning_rate * x.T @ delta / len(x)


def train_network(
    W1: Array,
    b1: Array,
    W2: Array,
    b2: Array,
    X: Array,
    Y: Array,
    learning_rate: float,
    batch_size: int,
    epochs: int,
) -> Iterator[Parameters]:
    """Mini-batch descent with tanh hidden neurons, sigmoid outputs and cross-entropy."""
    yield W1, b1, W2, b2
    for _ in range(epochs):
        for first in range(0, len(X), batch_size):
            x, y = X[first : first + batch_size], Y[first : first + batch_size]
            z1 = x @ W1 + b1
            hidden = np.tanh(z1)
            z2 = hidden @ W2 + b2
            y_hat = ACTIVATIONS["sigmoid"].function(z2)
            delta2 = output_delta(z2, y_hat, y, "sigmoid", "cross_entropy")
            delta1 = hidden_delta(z1, W2, delta2, "tanh")
            W1 = W1 + weight_step(x, delta1, learning_rate)
            b1 = b1 + learning_rate * delta1.mean(axis=0)
            W2 = W2 + weight_step(hidden, delta2, learning_rate)
            b2 = b2 + learning_rate * delta2.mean(axis=0)
        yield W1, b1, W2, b2


def train_with(slip: str, *arguments: Any) -> Iterator[Parameters]:
    """The same loop, with one thing done wrong."""
    W1, b1, W2, b2, X, Y, rate, size, epochs = arguments
    size = len(X) if slip == "one batch" else size
    rate = -rate if slip == "climbs" else rate
    end = len(X) - size + 1 if slip == "no short batch" else len(X)
    activation = "sigmoid" if slip == "sigmoid hidden" else "tanh"
    loss = "squared_error" if slip == "squared error" else "cross_entropy"
    yield W1, b1, W2, b2
    for _ in range(epochs):
        for first in range(0, end, size):
            x, y = X[first : first + size], Y[first : first + size]
            layers = [Layer(W1, b1, activation), Layer(W2, b2, "sigmoid")]
            (z1, z2), (_, hidden, y_hat) = backprop.forward(layers, x)
            delta2 = output_delta(z2, y_hat, y, "sigmoid", loss)
            new_W2 = W2 + weight_step(z1 if slip == "sum for signal" else hidden, delta2, rate)
            outgoing = new_W2 if slip == "early update" else W2
            z1 = hidden if slip == "signal for sum" else z1
            delta1 = hidden_delta(z1, outgoing, delta2, activation)
            W1, W2 = W1 + weight_step(x, delta1, rate), new_W2
            bias_rate = rate * {"fixed biases": 0, "summed biases": len(x)}.get(slip, 1)
            axis = None if slip == "one mean" else 0
            b1, b2 = b1 + bias_rate * delta1.mean(axis), b2 + bias_rate * delta2.mean(axis)
            if slip == "yields each batch":
                yield W1, b1, W2, b2
        if slip != "yields each batch":
            yield W1, b1, W2, b2


SLIPS = {
    "early update": "W2 moves before the hidden delta is found. Find both deltas first.",
    "fixed biases": "The biases never move. Each gains η times its neuron's mean delta.",
    "summed biases": "A bias gains the sum of its deltas here. Take their mean over the batch.",
    "one mean": "A layer's biases all move alike. Use .mean(axis=0): a mean for each neuron.",
    "climbs": "This climbs. A delta already points downhill, so add each step.",
    "one batch": "Each epoch makes one update, on all of X. Make one for each batch of rows.",
    "no short batch": "The last rows are left out. Use the last batch, even if it is short.",
    "yields each batch": "This yields after every batch. Yield once, at the end of each epoch.",
    "signal for sum": "my_hidden_delta is given the hidden signals. It needs their sums, z.",
    "sum for signal": "W2's step is given the hidden sums. It needs their signals, tanh(z).",
    "sigmoid hidden": "The hidden neurons are sigmoids here. They should use tanh.",
    "squared error": 'This uses the squared error. Give my_output_delta "cross_entropy".',
}


def network_and_data(sample: Sample) -> dict[str, Any]:
    outputs = neurons_after(sample)
    return {
        "W1": sample.numbers(sample.n, 3) / 4,
        "b1": sample.numbers(3) / 4,
        "W2": sample.numbers(3, outputs) / 4,
        "b2": sample.numbers(outputs) / 4,
        "X": sample.numbers(sample.m, sample.n),
        "Y": sample.rng.integers(0, 2, (sample.m, outputs)).astype(float),
        "learning_rate": sample.pick(0.1, 0.3),
        "batch_size": 2 if sample.m < 9 else 4,
        "epochs": int(sample.pick(2, 3)),
    }


def signal(z: Array, activation: str) -> Array:
    return ACTIVATIONS[activation].function(z)


def neurons_after(sample: Sample) -> int:
    """In square trials a missing transpose gives wrong numbers; in the others, an error."""
    return {4: 3, 9: 1, 30: 6}.get(sample.m, sample.n)


def output_layer(sample: Sample) -> dict[str, Any]:
    shape, activation = (sample.m, sample.n), {5: "tanh", 30: "linear"}.get(sample.m, "sigmoid")
    round_outputs = sample.rng.choice([0.1, 0.2, 0.4, 0.7, 0.8], shape)
    z = np.log(round_outputs / (1 - round_outputs)) if sample.m < 5 else sample.numbers(*shape)
    return {
        "z": z,
        "y_hat": signal(z, activation),
        "Y": sample.rng.integers(0, 2, shape).astype(float),
        "activation": activation,
        "loss": "cross_entropy" if sample.m in (4, 9) else "squared_error",
    }


def hidden_layer(sample: Sample) -> dict[str, Any]:
    after = neurons_after(sample)
    z, outgoing = sample.numbers(sample.m, sample.n), sample.numbers(sample.n, after)
    while np.array_equal(outgoing, outgoing.T):
        outgoing = sample.numbers(sample.n, after)
    return {
        "z": z,
        "outgoing": outgoing,
        "next_delta": sample.numbers(sample.m, after),
        "activation": {3: "relu", 4: "sigmoid"}.get(sample.m, "tanh"),
    }


def signals_and_deltas(sample: Sample) -> dict[str, Any]:
    return {
        "x": sample.numbers(sample.m, sample.n),
        "delta": sample.numbers(sample.m, neurons_after(sample)),
        "learning_rate": sample.pick(0.3, 0.6),
    }


class Cubic:
    """A cost that shows its formula in a failing example. It is cubic, so that ε matters."""

    def __call__(self, w: Array) -> float:
        return float(np.sum(np.power(w, 3)) + np.sum(w) ** 2)

    def __repr__(self) -> str:
        return "the function J(w) = sum(w**3) + sum(w)**2"


def cost_and_place(sample: Sample) -> dict[str, Any]:
    # Quarters add exactly, so a weight that is nudged and then put back is unchanged.
    at = np.round(4 * sample.numbers(sample.n)) / 4
    return {"cost": Cubic(), "at": at, "epsilon": sample.pick(0.5, 0.25)}


def one_sided(cost: Callable[[Array], float], at: Array, epsilon: float) -> Array:
    nudges = epsilon * np.eye(len(at))
    return np.array([(cost(at + nudge) - cost(at)) / epsilon for nudge in nudges])


def nudges_pile_up(cost: Callable[[Array], float], at: Array, epsilon: float) -> Array:
    nudges = epsilon * np.tri(len(at))
    return np.array([(cost(at + nudge) - cost(at - nudge)) / (2 * epsilon) for nudge in nudges])


def never_put_back(cost: Callable[[Array], float], at: Array, epsilon: float) -> Array:
    slopes = []
    for nudge in epsilon * np.eye(len(at)):
        slopes.append((cost(at + nudge) - cost(at - nudge)) / (2 * epsilon))
        at = at - nudge
    return np.array(slopes)


def all_at_once(cost: Callable[[Array], float], at: Array, epsilon: float) -> float:
    return (cost(at + epsilon) - cost(at - epsilon)) / (2 * epsilon)


def divides_zero_by_zero(delta: Array, z: Array, y_hat: Array, *rest: Any) -> str:
    failed = ~np.isfinite(delta)
    if not (failed.any() and (y_hat * (1 - y_hat) < 1e-300)[failed].all()):
        return ""
    return (
        "A very sure ŷ has rounded to 0 or 1, and dividing by ŷ (1 − ŷ) then fails. "
        "Cancel it with σ′(z) on paper: Δ = y − ŷ."
    )


ALL_AT_ONCE = "This moves every weight at once. Move one, and hold the others still."
NOT_PUT_BACK = "Earlier weights are still nudged. Start from `at` again for each weight."
NO_COPY = (
    "The step down undoes the step up. After up = at and down = at, all three names are one "
    "array. Use at.copy()."
)

EXERCISES = [
    Exercise(
        "hidden_delta",
        hidden_delta,
        hidden_layer,
        hints=[
            "Take one example r and one neuron j. Which row of `outgoing` leaves that neuron?",
            "Add up `outgoing[j, k] * next_delta[r, k]` over k, then multiply by the slope at "
            "`z[r, j]`.",
            "`next_delta @ outgoing.T` makes all the sums at once. Multiply by the slopes with "
            "`*`, not `@`.",
        ],
        mistakes=[
            Mistake(
                "Incoming instead of outgoing weights: this sums wₖⱼ Δₖ, as if the weights "
                "entered neuron j. Those that leave it are the row outgoing[j, :], so the "
                "matrix product needs a transpose.",
                lambda z, w, delta, name: hidden_delta(z, w.T, delta, name),
            ),
            Mistake(
                "The factor φ′(z) is missing. A delta passes back through the activation too.",
                lambda z, w, delta, name: delta @ w.T,
            ),
            Mistake(
                SLOPE_AT_SIGNAL,
                lambda z, w, delta, name: hidden_delta(signal(z, name), w, delta, name),
            ),
            Mistake(
                SIGNAL_FOR_SLOPE, lambda z, w, delta, name: signal(z, name) * (delta @ w.T)
            ),
            Mistake(
                ALWAYS_SIGMOID, lambda z, w, delta, name: hidden_delta(z, w, delta, "sigmoid")
            ),
            Mistake(
                f"This slope is right only for tanh. {USE_THE_TABLE}",
                lambda z, w, delta, name: hidden_delta(z, w, delta, "tanh"),
            ),
            Mistake(
                f"The sigmoid's slope is σ(z)(1 − σ(z)), not z(1 − z). {USE_THE_TABLE}",
                lambda z, w, delta, name: z * (1 - z) * (delta @ w.T),
            ),
            Mistake(
                f"The slope of tanh is 1 − tanh(z)², not 1 − z². {USE_THE_TABLE}",
                lambda z, w, delta, name: (1 - z**2) * (delta @ w.T),
            ),
            Mistake(
                "Only the last route counts here. Add the terms of all the neurons k, with +=.",
                lambda z, w, delta, name: hidden_delta(z, w[:, -1:], delta[:, -1:], name),
            ),
            flipped_sign(hidden_delta, "Each Δₖ already holds the minus of −∂J/∂z."),
        ],
    ),
    Exercise(
        "weight_step",
        weight_step,
        signals_and_deltas,
        hints=[
            "The weight wᵢⱼ needs just two columns: column i of `x` and column j of `delta`.",
            "Multiply those columns entry by entry, take the mean, and multiply by η.",
            "`x.T @ delta` has the sum over the examples for every i and j at once.",
        ],
        mistakes=[
            flipped_sign(weight_step, "Δ = −∂J/∂z already points downhill, so η x Δ is added."),
            missing_mean(weight_step),
            Mistake(
                "The learning rate is not used: multiply by it.",
                lambda x, delta, rate: weight_step(x, delta, 1),
            ),
            Mistake(
                "This is transposed. Row i belongs to input i, and column j to neuron j.",
                lambda *a: weight_step(*a).T,
            ),
            Mistake(
                "This multiplies the mean signal by the mean delta. Multiply xᵢ by Δⱼ within "
                "each example first, and then take the mean.",
                lambda x, delta, rate: rate * np.outer(x.mean(axis=0), delta.mean(axis=0)),
            ),
        ],
    ),
    Exercise(
        "output_delta",
        output_delta,
        output_layer,
        hints=[
            "Both costs start from the error: the target minus the output.",
            "Use `if loss == ...`. For which cost does the slope φ′(z) cancel?",
            "For the squared error, multiply `Y - y_hat` by "
            "`ACTIVATIONS[activation].derivative(z)`.",
        ],
        mistakes=[
            flipped_sign(output_delta, "Δ is −∂J/∂z, so the error is y − ŷ. Yours climbs."),
            Mistake(
                "The factor φ′(z) is missing. It cancels only with the cross-entropy.",
                lambda z, y_hat, Y, name, loss: Y - y_hat,
            ),
            Mistake(
                "With the cross-entropy, φ′(z) cancels and the delta is just y − ŷ.",
                lambda z, y_hat, Y, name, loss: output_delta(
                    z, y_hat, Y, name, "squared_error"
                ),
            ),
            Mistake(SLOPE_AT_SIGNAL, lambda z, y_hat, *rest: output_delta(y_hat, y_hat, *rest)),
            Mistake(
                ALWAYS_SIGMOID,
                lambda z, y_hat, Y, name, loss: output_delta(z, y_hat, Y, "sigmoid", loss),
            ),
            Mistake(
                ALWAYS_SIGMOID,
                lambda z, y_hat, Y, name, loss: (
                    (Y - y_hat) * (1 if loss == "cross_entropy" else y_hat * (1 - y_hat))
                ),
            ),
            Mistake(
                "Every neuron is judged by the first one's output. Each uses its own ŷₖ.",
                lambda z, y_hat, *rest: output_delta(z, y_hat[:, :1], *rest),
            ),
        ],
        unusable=divides_zero_by_zero,
    ),
    Exercise(
        "numerical_gradient",
        numerical_gradient,
        cost_and_place,
        hints=[
            "Loop over the weights. Each one needs two calls of `cost`.",
            "For weight i, make a new array of zeros, `nudge`, and set `nudge[i] = epsilon`.",
            "Subtract `cost(at - nudge)` from `cost(at + nudge)`. How far apart are they?",
        ],
        mistakes=[
            Mistake(
                "The two points are 2ε apart, so divide by 2ε, not ε.",
                lambda *a: 2 * numerical_gradient(*a),
            ),
            Mistake(
                "This multiplies by ε instead of dividing. Write / (2 * epsilon), in brackets.",
                lambda cost, at, epsilon: epsilon**2 * numerical_gradient(cost, at, epsilon),
            ),
            Mistake(
                "This steps to one side only, which is far less accurate. Use w + ε and w − ε.",
                one_sided,
            ),
            Mistake(ALL_AT_ONCE, all_at_once),
            Mistake(ALL_AT_ONCE, lambda *a: np.full(len(a[1]), all_at_once(*a))),
            Mistake(NO_COPY, lambda cost, at, epsilon: np.zeros(len(at))),
            Mistake(NO_COPY, lambda *a: one_sided(*a) / 2),
            Mistake(NOT_PUT_BACK, nudges_pile_up),
            Mistake(NOT_PUT_BACK, never_put_back),
            flipped_sign(numerical_gradient, "Subtract J(w − ε) from J(w + ε)."),
        ],
    ),
    Exercise(
        "train_network",
        train_network,
        network_and_data,
        hints=[
            "Use two loops, one inside the other: the epochs, and "
            "`for first in range(0, len(X), batch_size)`. A batch is the rows "
            "`first : first + batch_size` of `X` and of `Y`.",
            "For a batch `x`, the forward pass is `z1 = x @ W1 + b1`, `hidden = np.tanh(z1)`, "
            "then the same with `W2`, `b2` and the sigmoid. Keep both sums for the deltas.",
            "Find the output delta, then the hidden delta. Only then update: "
            "`W1 = W1 + my_weight_step(x, delta1, learning_rate)` and "
            "`b1 = b1 + learning_rate * delta1.mean(axis=0)`, and likewise `W2` and `b2`.",
        ],
        mistakes=[
            *miscounted(train_network),
            *(Mistake(words, partial(train_with, slip)) for slip, words in SLIPS.items()),
        ],
        state=["W1", "b1", "W2", "b2"],
    ),
]


def by_hand(rng: np.random.Generator) -> PencilProblem:
    x, w = float(rng.choice([2, 3, 4])), float(rng.choice([-1, -0.5, 0.5, 1]))
    rate, z = float(rng.choice([0.1, 0.2])), float(rng.integers(-3, 4) / 2)
    bias, X = z - w * x, np.array([[x]])
    while True:  # until every weight has some way to move
        outgoing = rng.choice([-2.0, -1.0, 1.0, 2.0, 3.0], 2, replace=False)
        Y = rng.choice([-2.0, -1.0, 1.0, 2.0], (1, 2), replace=False)
        layers = [
            Layer(np.array([[w]]), np.array([bias]), "sigmoid"),
            Layer(outgoing[None], np.zeros(2), "linear"),
        ]
        sums, (*_, middle, y_hat) = backprop.forward(layers, X)
        hidden, output = backprop.backward(layers, sums, y_hat, Y, "squared_error")
        if min(np.abs(x * hidden).min(), np.abs(middle * output).min()) > 0.15:
            break
    x_2 = middle.item()
    moved = backprop.update(layers, X, Y, "squared_error", rate)
    new = np.concatenate([layer.weights[0] for layer in moved])
    routes = " + ".join(
        rf"{factor(v)} \cdot {factor(d)}" for v, d in zip(outgoing, output[0], strict=True)
    )
    deltas = [*hidden[0], *output[0]]
    updates = r" \\ ".join(
        rf"w_{{{name}}} &\leftarrow {latex(old)} + {rate} \cdot {latex(carried)} \cdot "
        rf"{factor(delta)} = {latex(value)}"
        for name, old, carried, delta, value in zip(
            [12, 23, 24], [w, *outgoing], [x, x_2, x_2], deltas, new, strict=True
        )
    )
    return PencilProblem(
        rf"The input $x_1 = {latex(x)}$ feeds sigmoid neuron 2, with $w_{{12}} = {latex(w)}$ "
        rf"and $b_2 = {latex(bias)}$. That feeds the linear outputs 3 and 4, with "
        rf"$w_{{23}} = {latex(outgoing[0])}$, $w_{{24}} = {latex(outgoing[1])}$ and biases of "
        rf"0. Their targets are $y = {latex(Y[0])}$. Find the three weights after one update, "
        rf"with the squared error and $\eta = {rate}$. You may use a calculator, and round to "
        "four decimals.",
        rf"**Forward.** $z_2 = {latex(bias)} + {factor(w)} \cdot {latex(x)} = {latex(z)}$, so "
        rf"$x_2 = \sigma({latex(z)}) = {latex(x_2)}$ and $\hat y = {latex(y_hat[0])}$."
        "\n\n"
        r"**Backward.** A linear neuron has slope 1, so "
        rf"$(\Delta_3, \Delta_4) = y - \hat y = {latex(output[0])}$. Neuron 2 uses the old "
        "weights that leave it:"
        "\n\n"
        rf"$$\Delta_2 = {latex(x_2)} \, (1 - {latex(x_2)}) \, [{routes}] = "
        rf"{latex(deltas[0])}$$"
        "\n\n"
        r"**Update.** Each weight gains $\eta$, times its signal, times the delta at its end:"
        "\n\n"
        rf"$$\begin{{aligned}} {updates} \end{{aligned}}$$"
        "\n\n"
        rf"So $(w_{{12}}, w_{{23}}, w_{{24}}) = {latex(new)}$.",
        given=dict(x=x, w=w, bias=bias, outgoing=outgoing, y=Y[0], learning_rate=rate),
        result=new,
    )
