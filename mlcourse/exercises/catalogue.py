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
BY_TOPIC = {lesson.__name__.rpartition(".")[2]: lesson for lesson in LESSONS}
TOPICS = {topic: [e.name for e in lesson.EXERCISES] for topic, lesson in BY_TOPIC.items()}
PROBLEMS = {topic: lesson.by_hand for topic, lesson in BY_TOPIC.items()}


def find(name: str) -> Exercise:
    """By its name, or by that of the student's function."""
    name = str(getattr(name, "__name__", name)).removeprefix("my_")
    require_choice("The exercise's name", name, EXERCISES)
    return EXERCISES[name]
