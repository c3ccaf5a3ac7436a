"""Toy problems. Each returns X and y, and the same seed always gives the same data.

The classification problems have two features, lie within about ±2, and number their classes
from 0.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms.arrays import Array, Labels, Seed
from ..checks import as_generator, as_table, require_choice, require_count, require_positive

GATES = {
    "AND": [0, 0, 0, 1],
    "OR": [0, 1, 1, 1],
    "NAND": [1, 1, 1, 0],
    "NOT x₁": [1, 1, 0, 0],
    "XOR": [0, 1, 1, 0],
    "half adder": [[0, 0], [1, 0], [1, 0], [0, 1]],  # sum, carry
}


def logic_gate(name: str) -> tuple[Labels, Labels]:
    """A truth table: the four pairs of bits, and the gate's output for each."""
    require_choice("name", name, GATES)
    return np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array(GATES[name])


def true_wave(x: ArrayLike) -> Array:
    """The curve that `wave` samples."""
    return np.asarray(np.sin(2 * np.pi * np.asarray(x)))


def wave(m: int = 20, noise: float = 0.2, random_state: Seed = 0) -> tuple[Array, Labels]:
    """Noisy measurements of a curve: one x at random in each of m equal parts of 0 to 1."""
    rng = _generator(m, noise, random_state)
    x = (np.arange(m) + rng.random(m)) / m
    return x, true_wave(x) + noise * rng.normal(size=m)


def blobs(
    m: int = 200, noise: float = 0.3, random_state: Seed = 0, centres: int | ArrayLike = 2
) -> tuple[Array, Labels]:
    """Round groups, at the given centres or at so many places around a circle."""
    rng = _generator(m, noise, random_state)
    if isinstance(centres, int | np.integer):
        require_count("centres", centres)
        turns = np.linspace(0, 1, int(centres), endpoint=False) + 5 / 8
        centres = 1.2 * _direction(2 * np.pi * turns)
    places = as_table(centres, "centres")
    y = np.arange(m) % len(places)
    return _scatter(places[y], noise, rng), y


def two_sides(m: int = 40, margin: float = 0.3, random_state: Seed = 0) -> tuple[Array, Labels]:
    """Two classes that keep `margin` away from a line. A negative margin overlaps them."""
    rng, y = _generator(m, 0, random_state), np.arange(m) % 2
    across = (2 * y - 1) * (margin + rng.random(m) ** 2) + 0.2
    along = rng.uniform(-1.3, 1.3, m)
    return np.outer(across, [0.6, 0.8]) + np.outer(along, [0.8, -0.6]), y


def xor(m: int = 200, noise: float = 0.1, random_state: Seed = 0) -> tuple[Array, Labels]:
    """Four squares. Class 1 is where x₁ and x₂ have different signs."""
    rng = _generator(m, noise, random_state)
    bits, y = logic_gate("XOR")
    corner = np.arange(m) % 4
    X = (2 * bits[corner] - 1) * rng.uniform(0.15, 1.6, (m, 2))
    return _scatter(X, noise, rng), y[corner]


def circles(m: int = 200, noise: float = 0.1, random_state: Seed = 0) -> tuple[Array, Labels]:
    """A small ring (class 0) inside a large one. The unit circle lies between them."""
    rng, y = _generator(m, noise, random_state), np.arange(m) % 2
    X = (0.55 + 0.9 * y)[:, None] * _direction(rng.uniform(0, 2 * np.pi, m))
    return _scatter(X, noise, rng), y


def moons(m: int = 200, noise: float = 0.1, random_state: Seed = 0) -> tuple[Array, Labels]:
    """Two half circles that hook into each other."""
    rng, y = _generator(m, noise, random_state), np.arange(m) % 2
    upper = _direction(rng.uniform(0, np.pi, m)) * [1.1, 1.4] - [0.55, 0.35]
    return _scatter((1 - 2 * y)[:, None] * upper, noise, rng), y


def spiral(m: int = 200, noise: float = 0.05, random_state: Seed = 0) -> tuple[Array, Labels]:
    """Two arms that wind around each other one and a half times."""
    rng, y = _generator(m, noise, random_state), np.arange(m) % 2
    reach = np.sqrt(rng.uniform(0.01, 1, m))  # the root spreads the points evenly along an arm
    X = 1.8 * reach[:, None] * _direction(3 * np.pi * reach + np.pi * y)
    return _scatter(X, noise, rng), y


def ramp(m: int = 200, noise: float = 0.1, random_state: Seed = 0) -> tuple[Array, Array]:
    """For regression on two features: a flat slope, from −1 in one corner to 1 in another."""
    rng = _generator(m, noise, random_state)
    X = rng.uniform(-2, 2, (m, 2))
    return X, _scatter(X.sum(axis=1) / 4, noise, rng)


def hills(m: int = 200, noise: float = 0.1, random_state: Seed = 0) -> tuple[Array, Array]:
    """For regression on two features: three hills of height 1 and three hollows, in turn."""
    rng = _generator(m, noise, random_state)
    X = rng.uniform(-2, 2, (m, 2))
    heights = np.cos(0.75 * np.pi * X[:, 0]) * np.sin(0.5 * np.pi * X[:, 1])
    return X, _scatter(heights, noise, rng)


def _generator(m: int, noise: float, random_state: Seed) -> np.random.Generator:
    require_count("m", m, least=0)
    require_positive("noise", noise, or_zero=True)
    return as_generator(random_state)


def _direction(angle: Array) -> Array:
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _scatter(X: Array, noise: float, rng: np.random.Generator) -> Array:
    return X + noise * rng.normal(size=X.shape)
