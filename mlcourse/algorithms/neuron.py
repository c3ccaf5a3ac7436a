"""One artificial neuron: ŷ = φ(z), where φ is one of the activations."""

from .arrays import Array


def weighted_sum(X: Array, weights: Array, bias: float) -> Array:
    """z = b + Σ wᵢxᵢ, for each row of X."""
    return bias + X @ weights
