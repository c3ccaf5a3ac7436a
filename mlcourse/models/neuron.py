"""One artificial neuron with weights that you choose. It learns nothing."""

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.activations import ACTIVATIONS
from ..algorithms.arrays import Array
from ..algorithms.neuron import weighted_sum
from ..checks import as_numbers, as_table, require_choice
from ..errors import InputError


class Neuron:
    """ŷ = φ(b + Σ wᵢxᵢ). With the step activation it is the McCulloch–Pitts neuron."""

    def __init__(self, weights: ArrayLike, bias: float = 0.0, activation: str = "step") -> None:
        require_choice("activation", activation, ACTIVATIONS)
        if as_numbers(bias, "bias").size != 1:
            raise InputError(f"bias must be a single number, not {bias!r}.")
        self.weights = as_table(weights, "weights").flatten()
        self.bias = float(as_numbers(bias, "bias").item())
        self.activation = activation

    def weighted_sum(self, X: ArrayLike) -> Array:
        """z for each row of X. A flat list with a value for each weight is one example."""
        inputs, n = as_table(X), len(self.weights)
        if np.ndim(X) == 1 and n > 1:
            inputs = inputs.T
        if inputs.shape[1] != n:
            raise InputError(f"The neuron has {n} weight(s), but got {inputs.shape[1]} inputs.")
        return weighted_sum(inputs, self.weights, self.bias)

    def predict(self, X: ArrayLike) -> Array:
        """ŷ for each row of X."""
        return ACTIVATIONS[self.activation].function(self.weighted_sum(X))

    def __repr__(self) -> str:
        return f"Neuron({self.weights.tolist()}, {self.bias}, {self.activation!r})"
