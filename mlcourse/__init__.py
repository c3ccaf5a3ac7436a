"""Machine learning from scratch in NumPy. Importing it loads nothing heavier than NumPy."""

from .algorithms.elbow import elbow
from .algorithms.kmeans import KMeans
from .algorithms.linear import LinearRegression
from .algorithms.logistic import LogisticRegression
from .algorithms.network import NeuralNetwork
from .algorithms.neuron import Neuron
from .algorithms.one_vs_rest import OneVsRest
from .algorithms.perceptron import Perceptron
from .errors import AmbiguousTableError, DivergenceWarning, InputError
from .tables import read_table

__all__ = [
    "AmbiguousTableError",
    "DivergenceWarning",
    "InputError",
    "KMeans",
    "LinearRegression",
    "LogisticRegression",
    "NeuralNetwork",
    "Neuron",
    "OneVsRest",
    "Perceptron",
    "elbow",
    "read_table",
]
