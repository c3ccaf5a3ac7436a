"""Machine learning from scratch in NumPy. Importing it loads nothing heavier than NumPy."""

from .errors import AmbiguousTableError, DivergenceWarning, InputError, NotFittedError
from .models.elbow import elbow
from .models.kmeans import KMeans
from .models.linear import LinearRegression
from .models.logistic import LogisticRegression
from .models.network import NeuralNetwork
from .models.neuron import Neuron
from .models.one_vs_rest import OneVsRest
from .models.perceptron import Perceptron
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
    "NotFittedError",
    "OneVsRest",
    "Perceptron",
    "elbow",
    "read_table",
]
