"""Invariants, on inputs that Hypothesis makes up."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mlcourse import KMeans, LinearRegression, LogisticRegression, elbow
from mlcourse.algorithms import features, linear, lloyd, perceptron
from mlcourse.algorithms.descent import gradient_descent

tenths = st.integers(-200, 200).map(lambda n: n / 10)  # many ties and repeated rows
tables = arrays(float, st.tuples(st.integers(6, 25), st.integers(2, 4)), elements=tenths)
seeds = st.integers(0, 1000)


def never_rises(costs):
    return (np.diff(costs) <= 1e-9 * (1 + costs[0])).all()


@given(tables, st.integers(1, 6), st.sampled_from(["euclidean", "manhattan"]), seeds)
def test_lloyds_cost_never_rises(X, k, distance, seed):
    start = np.random.default_rng(seed).uniform(-40, 40, (k, X.shape[1]))
    assert never_rises([step.cost for step in lloyd.lloyd(X, start)])
    assume(len(np.unique(X, axis=0)) >= k)
    assert never_rises(KMeans(k, init=start, distance=distance).fit(X).history_)


@given(tables, st.integers(1, 4), seeds)
def test_kmeans_ends_at_the_means_of_k_clusters(X, k, seed):
    assume(len(np.unique(X, axis=0)) >= k)
    model = KMeans(k, random_state=seed).fit(X)
    means = np.array([X[model.labels_ == j].mean(axis=0) for j in range(k)])
    assert model.cluster_centers_ == pytest.approx(means, abs=1e-9)


@given(seeds)
def test_the_elbow_never_rises(seed):
    X = np.random.default_rng(seed).normal(size=(14, 2))
    assert never_rises(elbow(X, range(1, 11), n_init=1, random_state=seed).costs)


@given(tables, st.floats(0.05, 1.95))
def test_descent_below_the_stable_rate_never_raises_the_cost(table, share):
    X, y = features.with_intercept(table[:, 1:]), table[:, 0]
    rate = share / np.linalg.eigvalsh(X.T @ X / len(y))[-1]
    steps = gradient_descent(linear.cost, linear.gradient, X, y, rate, 30)
    assert never_rises([step.cost for step in steps])


@given(tables, st.integers(1, 3), st.sampled_from([0, 1e-3, 1]))
def test_newton_never_raises_the_cost(table, degree, l2):
    y = np.arange(len(table)) % 2
    model = LogisticRegression(degree=degree, l2=l2).fit(table, y)
    assert never_rises(model.history_)
    assert model.status_ == "converged"


@given(tables, st.integers(1, 3))
def test_a_larger_penalty_never_enlarges_theta(table, degree):
    fits = [LinearRegression(degree=degree, l2=l2) for l2 in (0.01, 1, 100)]
    assert never_rises(
        [np.linalg.norm(m.fit(table[:, 1:], table[:, 0]).theta_[1:]) for m in fits]
    )


@given(tables, st.sampled_from([1e-9, -3, 1e9]), st.integers(-1000, 1000))
def test_the_units_of_x_do_not_change_predictions(table, scale, shift):
    X, y, model = table[:, 1:], table[:, 0], LinearRegression(degree=2, l2=0.1)
    other = scale * (X + shift)
    assert model.fit(other, y).predict(other) == pytest.approx(
        model.fit(X, y).predict(X), abs=1e-6
    )


@given(tables, st.sampled_from([0.001, 1, 1000]))
def test_the_perceptron_converges_on_separable_data_at_any_rate(table, rate):
    y = np.where(table[:, 0] > 0, 1.0, -1.0)
    X = features.with_intercept(np.column_stack([table[:, 0] + 5 * y, table[:, 1:]]))
    *_, last = perceptron.learn(X, y, np.zeros(X.shape[1]), rate, max_epochs=200)
    assert last.status == "converged"
