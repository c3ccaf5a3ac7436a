"""A network's update for small batches, where each call to NumPy costs more than its sums."""

from ..algorithms.arrays import Array
from ..algorithms.backpropagation import Layer, Network, backward, forward


def quick_update(
    layers: Network, X: Array, Y: Array, loss: str, learning_rate: float, decay: float = 0.0
) -> Network:
    """The same as `update`, in fewer calls: each Δ is scaled once, for w and b alike."""
    sums, signals = forward(layers, X)
    deltas = backward(layers, sums, signals[-1], Y, loss)
    moved = []
    for (w, b, activation), x, delta in zip(layers, signals, deltas, strict=False):
        delta *= learning_rate / len(X)
        kept = (1 - learning_rate * decay) * w if decay else w
        moved.append(Layer(kept + x.T.dot(delta), b + delta.sum(axis=0), activation))
    return moved
