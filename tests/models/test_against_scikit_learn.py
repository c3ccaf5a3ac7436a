"""Each default model beside its counterpart, on held-out rows of awkward but ordinary data."""

import numpy as np
import pytest
from sklearn import cluster, linear_model, multiclass, neural_network
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlcourse import (
    KMeans,
    LinearRegression,
    LogisticRegression,
    NeuralNetwork,
    OneVsRest,
    Perceptron,
    datasets,
)

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
SEEDS = range(3)
HELD_OUT = 600
# The most by which our accuracy or R² may be lower: on one data set, and on average.
ON_ONE, ON_AVERAGE = 0.1, 0.03


def scores_and_columns(rng, awkward):
    """Rows to train on, then held-out rows, with three scores that depend on their columns."""
    m, n = {"wide": (40, 120), "square": (100, 75)}.get(awkward, (160, 6))
    X = rng.normal(size=(m + HELD_OUT, n))
    X[:, 1::2] += rng.normal(size=(len(X), 3)) @ rng.normal(size=(3, n // 2))
    scores = X @ rng.normal(size=(n, 3))
    scores /= scores.std(axis=0)
    if awkward not in ("separable", "wide", "square"):
        scores += (2 if awkward == "noisy" else 0.4) * rng.normal(size=scores.shape)
    if awkward == "collinear":
        age = (20 + 3 * X[:, 0]).round(1)
        X = np.column_stack([age, 2024 - age, X[:, 1:], X[:, 1] + X[:, 2], np.ones(len(X))])
    if awkward == "unscaled":
        X = X * 10.0 ** rng.integers(-4, 6, n) + 1000 * rng.normal(size=n)
    return m, X, scores


def made_up(rng, awkward, task):
    m, X, scores = scores_and_columns(rng, awkward)
    scores[:, 0] -= 1.3 * (awkward == "imbalanced")
    y = {"two": scores[:, 0] > 0, "many": scores.argmax(axis=1), "quantity": scores[:, 0]}[task]
    if awkward == "whole":
        y = np.round(500 + 40 * y).astype(int) if task == "quantity" else y.astype(float)
    train = np.argsort(y[:m], kind="stable") if awkward == "sorted" else np.arange(m)
    return X[train], y[train], X[m:], y[m:]


def two_penguins():
    X, y = datasets.penguins(["bill_length_mm", "bill_depth_mm"])
    return X[y != "Gentoo"], y[y != "Gentoo"]


def penguin_masses():
    X, y = datasets.penguins(datasets.real.MEASUREMENTS[:3], "body_mass_g")
    return X, y.astype(int)


REAL = {
    "two": {"penguins": two_penguins, "cancer": lambda: load_breast_cancer(return_X_y=True)},
    "many": {
        "penguins": datasets.penguins,
        "digits": datasets.digits,
        "wine": lambda: load_wine(return_X_y=True),
    },
    "quantity": {
        "penguins": penguin_masses,
        "diabetes": lambda: load_diabetes(return_X_y=True),
    },
}
AWKWARD = "separable wide square collinear unscaled sorted imbalanced whole noisy".split()  # noqa: SIM905


def split(name, task, seed):
    rng = np.random.default_rng(seed)
    if name in AWKWARD:
        return made_up(rng, name, task)
    X, y = REAL[task][name]()
    train, test = np.split(rng.permutation(len(X)), [80])
    train.sort()  # in the order of the file, which is often by class
    return X[train], y[train], X[test], y[test]


unpenalized = linear_model.LogisticRegression(alpha=0)
PAIRS = [
    ("quantity", LinearRegression(), linear_model.LinearRegression()),
    ("quantity", NeuralNetwork(), neural_network.MLPRegressor(random_state=0)),
    ("two", LogisticRegression(), unpenalized),
    ("two", Perceptron(), linear_model.Perceptron()),
    ("two", NeuralNetwork(), neural_network.MLPClassifier(random_state=0)),
    ("many", OneVsRest(LogisticRegression()), multiclass.OneVsRestClassifier(unpenalized)),
    ("many", OneVsRest(Perceptron()), linear_model.Perceptron()),
    ("many", NeuralNetwork(), neural_network.MLPClassifier(random_state=0)),
]


@pytest.mark.parametrize(
    ("task", "ours", "theirs", "name"),
    [
        pytest.param(task, ours, theirs, name, id=f"{ours}-{task}-{name}")
        for task, ours, theirs in PAIRS
        for name in [*AWKWARD, *REAL[task]]
    ],
)
def test_never_clearly_worse(task, ours, theirs, name):
    theirs = make_pipeline(StandardScaler(), clone(theirs))
    gaps = []
    for seed in SEEDS:
        X, y, X_new, y_new = split(name, task, seed)
        # Their network does not scale its targets by itself.
        scale = (lambda v, y=y: (v - y.mean()) / y.std()) if task == "quantity" else np.asarray
        their_score = theirs.fit(X, scale(y)).score(X_new, scale(y_new))
        gaps.append(their_score - ours.fit(X, y).score(X_new, y_new))
    assert max(gaps) < ON_ONE
    assert np.mean(gaps) < ON_AVERAGE


@pytest.mark.parametrize("name", [*AWKWARD[1:7], *REAL["many"]])
def test_k_means_is_never_clearly_worse(name):
    for seed in SEEDS:
        X, _, X_new, _ = split(name, "many", seed)
        ours, theirs = KMeans(3).fit(X), cluster.KMeans(3, n_init=10, random_state=0).fit(X)
        assert ours.inertia_ < 1.03 * theirs.inertia_
        assert ours.score(X_new) > 1.1 * theirs.score(X_new)  # both are negative
