"""The real data that ships with the package. Sources and licences: data/CREDITS.md."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np
lazy from PIL import Image

from ..algorithms.arrays import Array, Labels
from ..checks import require_choice

DATA = Path(__file__).parent / "data"
MEASUREMENTS = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")


def penguins(
    features: str | Sequence[str] = MEASUREMENTS, target: str = "species"
) -> tuple[Array, Labels]:
    """X and y for the Palmer penguins, without the rows that lack one of these columns.

    The target is a measurement, "species", "island" or "sex".
    """
    names = [features] if isinstance(features, str) else list(features)
    for name in names:
        require_choice("Each feature", name, MEASUREMENTS)
    require_choice("target", target, [*MEASUREMENTS, "species", "island", "sex"])
    table = csv.DictReader((DATA / "penguins.csv").read_text().splitlines())
    rows = np.array([[row[name] for name in [*names, target]] for row in table])
    rows = rows[(rows != "NA").all(axis=1)]
    y = rows[:, -1]
    return rows[:, :-1].astype(float), y.astype(float) if target in MEASUREMENTS else y


def digits() -> tuple[Array, Labels]:
    """1,797 handwritten digits: X has 8 × 8 = 64 ink levels from 0 to 16, y is the digit."""
    table = np.loadtxt(DATA / "digits.csv.gz", delimiter=",")
    return table[:, :-1], table[:, -1].astype(int)


def photograph() -> Array:
    """A cup of coffee: 300 × 450 pixels, each with red, green and blue from 0 to 1."""
    with Image.open(DATA / "coffee.png") as image:
        return np.asarray(image, dtype=np.float64) / 255
