"""Live figures: controls, a timeline and a fast picture. Nothing here knows an algorithm."""

from ..source import show_source
from .controls import choice, log_slider, slider, toggle
from .decorators import figure, lab
from .grips import draggable
from .lab import Lab
from .marks import Points, Strokes
from .timeline import Timeline, timeline
from .touch import Clicks, clicks, handles, pad, pointer

__all__ = [
    "Clicks", "Lab", "Points", "Strokes", "Timeline", "choice", "clicks", "draggable", "figure",
    "handles", "lab", "log_slider", "pad", "pointer", "show_source", "slider", "timeline",
    "toggle",
]  # fmt: skip
