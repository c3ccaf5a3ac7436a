"""Answers as students write them, independent of the package."""

import numpy as np
import pytest

from mlcourse.exercises import check
from mlcourse.exercises.lessons import regression
from mlcourse.exercises.switch import MINE
from tests.notebooks import ROOT, run_lesson


def residuals(theta, X, y):
    return [sum(t * x for t, x in zip(theta, X[i], strict=True)) - y[i] for i in range(len(y))]


def gradient(theta, X, y):
    errors = residuals(theta, X, y)
    return [sum(errors[i] * X[i][j] for i in range(len(y))) / len(y) for j in range(len(theta))]


def step(theta, X, y, alpha):
    return [t - alpha * g for t, g in zip(theta, gradient(theta, X, y), strict=True)]


def train(X, y, alpha, steps):
    thetas = [[0] * len(X[0])]
    while len(thetas) <= steps:
        thetas.append(step(thetas[-1], X, y, alpha))
    yield from thetas


def forgets_the_result(X, y, alpha, steps):
    theta = np.zeros(X.shape[1])
    yield theta
    for _ in range(steps):
        step(theta, X, y, alpha)
        yield theta


def subtracts_the_step(X, y, alpha, steps):
    theta = np.zeros(X.shape[1])
    yield theta
    for _ in range(steps):
        theta -= step(theta, X, y, alpha)
        yield theta


def yields_too_soon(X, y, alpha, steps):
    theta = np.zeros(X.shape[1])
    yield theta
    for _ in range(steps):
        yield theta
        theta = step(theta, X, y, alpha)


def keeps_the_first_gradient(X, y, alpha, steps):
    slope = np.array(gradient(np.zeros(X.shape[1]), X, y))
    yield from (-k * alpha * slope for k in range(steps + 1))


@pytest.mark.parametrize(
    ("loop", "message"),
    [
        (forgets_the_result, "θ never moves"),
        (subtracts_the_step, "returns the new θ"),
        (yields_too_soon, "The start appears twice"),
        (keeps_the_first_gradient, "computed only once"),
    ],
)
def test_a_wrong_loop_is_told_its_mistake(loop, message):
    assert message in check("train_regression", loop).message


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("linear_cost", lambda t, X, y: sum(r * r for r in residuals(t, X, y)) / (2 * len(y))),
        ("linear_gradient", gradient),
        ("descent_step", step),
        ("standardize", lambda X: np.array([(c - c.mean()) / c.std() for c in X.T]).T),
        ("normal_equation", lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y),
        ("train_regression", train),
    ],
)
def test_other_correct_answers_pass(name, function):
    assert check(name, function).passed


@pytest.mark.parametrize("seed", range(10))
def test_the_worked_answer(seed):
    problem = regression.by_hand(np.random.default_rng(seed))
    x, y, theta, rate = problem.given.values()
    assert problem.result == pytest.approx(step(theta, [(1, v) for v in x], y, rate))


def test_a_wrong_sign_is_seen_climbing():
    lab = run_lesson(ROOT / "notebooks" / "03_regression.ipynb").learning_rate_lab
    check("linear_gradient", lambda *args: -np.array(gradient(*args)))
    lab.controls["code"].buttons.value = MINE
    assert (np.diff([step.cost for step in lab.values["run"]]) > 0).all()
    lab.reset()
