"""Every exercise and pencil-and-paper problem, by name, in the order of the lessons."""

from ..checks import require_choice
from .exercise import Exercise
from .lessons import (
    backpropagation,
    kmeans,
    logistic,
    neuron_models,
    perceptron,
    regression,
    regularization,
)

LESSONS = [
    neuron_models,
    perceptron,
    regression,
    regularization,
    logistic,
    backpropagation,
    kmeans,
]
EXERCISES: dict[str, Exercise] = {e.name: e for lesson in LESSONS for e in lesson.EXERCISES}
PROBLEMS = {lesson.__name__.rpartition(".")[2]: lesson.by_hand for lesson in LESSONS}


def find(name: str) -> Exercise:
    require_choice("The exercise's name", name, EXERCISES)
    return EXERCISES[name]
