"""Data for the lessons: seeded toy problems, and real data credited in data/CREDITS.md."""

from .real import digits, penguins, photograph
from .toy import (
    blobs,
    circles,
    hills,
    logic_gate,
    moons,
    ramp,
    spiral,
    true_wave,
    two_sides,
    wave,
    xor,
)

__all__ = [
    "blobs",
    "circles",
    "digits",
    "hills",
    "logic_gate",
    "moons",
    "penguins",
    "photograph",
    "ramp",
    "spiral",
    "true_wave",
    "two_sides",
    "wave",
    "xor",
]
