"""A network of any depth, and how it learns.

X has an example in each row and Y its targets, a column for each output neuron. In a layer,
weights[i, j] is wᵢⱼ, from input i to neuron j.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from .activations import ACTIVATIONS
from .arrays import Array, Seed
from .logistic import cross_entropy
from .training import Status, status_of


class Layer(NamedTuple):
    weights: Array
    biases: Array
    activation: str


type Network = Sequence[Layer]


class Epoch(NamedTuple):
    """The network after `epoch` passes through the training set."""

    epoch: int
    layers: Network
    cost: float
    status: Status


def random_network(
    sizes: Sequence[int], activation: str, output: str = "sigmoid", random_state: Seed = 0
) -> Network:
    """Layers for sizes = (inputs, hidden..., outputs), with weights of size 1/√inputs."""
    rng = np.random.default_rng(random_state)
    activations = [activation] * (len(sizes) - 2) + [output]
    return [
        Layer(rng.normal(size=(inputs, neurons)) / np.sqrt(inputs), np.zeros(neurons), name)
        for (inputs, neurons), name in zip(pairwise(sizes), activations, strict=True)
    ]


def forward(layers: Network, X: Array) -> tuple[list[Array], list[Array]]:
    """Each layer's sums z, and the signals: first X, then each layer's outputs φ(z)."""
    sums, signals = [], [X]
    for weights, biases, activation in layers:
        z = signals[-1] @ weights + biases
        sums.append(z)
        signals.append(ACTIVATIONS[activation].function(z))
    return sums, signals


def cost(layers: Network, X: Array, Y: Array, loss: str, l2: float = 0.0) -> float:
    """J = the mean of ½ Σₖ (yₖ − ŷₖ)², or of the cross-entropy, + (λ/2m) Σ w²."""
    sums, signals = forward(layers, X)
    if loss == "cross_entropy":
        total = cross_entropy(sums[-1], Y).sum()
    else:
        total = ((Y - signals[-1]) ** 2).sum() / 2
    squares = sum((layer.weights**2).sum() for layer in layers)
    return (total + l2 / 2 * squares) / len(X)


def output_delta(z: Array, y_hat: Array, Y: Array, activation: str, loss: str) -> Array:
    """Δₖ = φ′(zₖ) (yₖ − ŷₖ). With sigmoid outputs and cross-entropy, φ′ cancels."""
    if loss == "cross_entropy":
        return Y - y_hat
    return ACTIVATIONS[activation].derivative(z) * (Y - y_hat)


def hidden_delta(z: Array, outgoing: Array, next_delta: Array, activation: str) -> Array:
    """Δⱼ = φ′(zⱼ) Σₖ wⱼₖ Δₖ, over the weights that leave neuron j."""
    return ACTIVATIONS[activation].derivative(z) * (next_delta @ outgoing.T)


def backward(
    layers: Network, sums: list[Array], y_hat: Array, Y: Array, loss: str
) -> list[Array]:
    """Each layer's Δ, computed from the output back to the first hidden layer."""
    deltas = [output_delta(sums[-1], y_hat, Y, layers[-1].activation, loss)]
    for i in reversed(range(len(layers) - 1)):
        outgoing = layers[i + 1].weights
        deltas.insert(0, hidden_delta(sums[i], outgoing, deltas[0], layers[i].activation))
    return deltas


def gradient(
    layers: Network, X: Array, Y: Array, loss: str, decay: float = 0.0
) -> list[tuple[Array, Array]]:
    """∂J/∂w = −(the mean of xᵢ Δⱼ) + (λ/m) w, and ∂J/∂b, for each layer. `decay` is λ/m."""
    sums, signals = forward(layers, X)
    deltas = backward(layers, sums, signals[-1], Y, loss)
    m, slopes = len(X), []
    for layer, x, delta in zip(layers, signals, deltas, strict=False):
        slopes.append((decay * layer.weights - x.T @ delta / m, -delta.sum(axis=0) / m))
    return slopes


def update(
    layers: Network, X: Array, Y: Array, loss: str, learning_rate: float, decay: float = 0.0
) -> Network:
    """wᵢⱼ ← wᵢⱼ + η xᵢ Δⱼ, on these examples. No weight moves until every Δ is known."""
    slopes = gradient(layers, X, Y, loss, decay)
    return [
        Layer(w - learning_rate * dw, b - learning_rate * db, activation)
        for (w, b, activation), (dw, db) in zip(layers, slopes, strict=True)
    ]


def update_l1(
    layers: Network, X: Array, Y: Array, loss: str, learning_rate: float, decay: float = 0.0
) -> Network:
    """With the penalty (λ/m) Σ |w|, each weight also moves η λ/m towards 0, and stops there."""
    pull = learning_rate * decay
    return [
        Layer(w - w.clip(-pull, pull), b, activation)
        for w, b, activation in update(layers, X, Y, loss, learning_rate)
    ]


def train(
    layers: Network,
    X: Array,
    Y: Array,
    learning_rate: float,
    *,
    loss: str = "cross_entropy",
    l2: float = 0.0,
    batch_size: int | None = None,
    max_epochs: int = 500,
    tol: float = 0.0,
    random_state: Seed = 0,
    update: Callable[..., Network] = update,
) -> Iterator[Epoch]:
    """Yield the start, then the network after each epoch, until J is below `tol`.

    A `batch_size` of 1 updates after each example; None, once for the whole set.
    """
    rng, m = np.random.default_rng(random_state), len(X)
    size = batch_size or m
    J = first_cost = cost(layers, X, Y, loss, l2)
    order = np.arange(m)
    for epoch in count():
        # Small batches make J jitter, so only a clear rise counts as divergence.
        status = status_of(J, first_cost, tol > J, epoch == max_epochs, slack=2)
        yield Epoch(epoch, layers, J, status)
        if status != "running":
            return
        rng.shuffle(order)
        X_shuffled, Y_shuffled, before = X[order], Y[order], layers
        with np.errstate(over="ignore", invalid="ignore"):  # the status reports an explosion
            for first in range(0, m, size):
                batch = X_shuffled[first : first + size], Y_shuffled[first : first + size]
                layers = update(layers, *batch, loss, learning_rate, l2 / m)
            J = cost(layers, X, Y, loss, l2)
        if not J < 1e100:
            layers, J = before, np.inf  # end on the last weights that can still be used
