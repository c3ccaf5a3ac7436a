"""Live figures: controls, a timeline and a fast picture. Nothing here knows an algorithm."""

from ..source import show_source
from .clicks import Clicks, Points, clicks
from .controls import choice, log_slider, slider, toggle
from .lab import Lab, figure, lab
from .timeline import Timeline, timeline

__all__ = [
    "Clicks",
    "Lab",
    "Points",
    "Timeline",
    "choice",
    "clicks",
    "figure",
    "lab",
    "log_slider",
    "show_source",
    "slider",
    "timeline",
    "toggle",
]
