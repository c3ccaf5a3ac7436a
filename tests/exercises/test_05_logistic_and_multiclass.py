"""Answers as students write them, independent of the package."""

import math

import numpy as np
import pytest

from mlcourse.exercises import check, solution
from mlcourse.exercises.lessons import logistic
from mlcourse.exercises.switch import MINE
from tests.notebooks import ROOT, run_lesson

LESSON = ROOT / "notebooks" / "05_logistic_and_multiclass.ipynb"


def sigma(z):
    return 1 / (1 + math.exp(-z))


def hypothesis(theta, X):
    return [sigma(sum(t * x for t, x in zip(theta, row, strict=True))) for row in X]


def cross_entropy(z, y):
    return [-math.log(sigma(z[i]) if y[i] == 1 else 1 - sigma(z[i])) for i in range(len(y))]


def gradient(theta, X, y):
    h, m = hypothesis(theta, X), len(y)
    return [sum((h[i] - y[i]) * X[i][j] for i in range(m)) / m for j in range(len(theta))]


def decision(scores):
    return [list(row).index(max(row)) for row in scores]


def train(X, y, start, rate, steps, labels=lambda y, k: (y == k).astype(float)):
    thetas = start.copy()
    yield thetas, decision(X @ thetas.T)
    for _ in range(steps):
        for k in range(len(thetas)):
            thetas[k] -= rate * np.array(gradient(thetas[k], X, labels(y, k)))
        yield thetas, decision(X @ thetas.T)


def train_all_at_once(X, y, thetas, rate, steps):
    for _ in range(steps + 1):
        H = 1 / (1 + np.exp(-X @ thetas.T))
        yield thetas, H.argmax(axis=1)
        thetas = thetas - rate * (H - np.eye(len(thetas))[y]).T @ X / len(y)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("logistic_hypothesis", hypothesis),
        ("logistic_hypothesis", lambda t, X: np.exp(X @ t) / (1 + np.exp(X @ t))),
        ("cross_entropy", cross_entropy),
        ("cross_entropy", lambda z, y: np.log(1 + np.exp(z)) - y * z),
        ("logistic_gradient", gradient),
        ("one_vs_rest_decision", decision),
        ("one_vs_rest_decision", lambda scores: decision(1 / (1 + np.exp(-scores)))),
        ("train_one_vs_rest", train),
        ("train_one_vs_rest", train_all_at_once),
    ],
)
def test_other_correct_answers_pass(name, function):
    assert check(name, function).passed


@pytest.mark.parametrize("seed", range(10))
def test_the_worked_answer(seed):
    problem = logistic.by_hand(np.random.default_rng(seed))
    x, y, theta, rate = problem.given.values()
    X = [(1, v) for v in x]
    errors = [round(h, 2) - label for h, label in zip(hypothesis(theta, X), y, strict=True)]
    slope = np.array([sum(errors), np.dot(errors, x)]) / 4
    assert problem.result == pytest.approx(theta - rate * slope)
    exact = theta - rate * np.array(gradient(theta, X, y))
    assert problem.result == pytest.approx(exact, abs=0.005)
    assert set(y) == {0, 1}
    assert (problem.result != theta).all()


def test_the_formula_copied_letter_by_letter_is_named():
    result = check("logistic_hypothesis", lambda theta, X: 1 / (1 + np.exp(-theta.T @ X)))
    assert "Write X @ theta" in result.message


def test_the_uncancelled_factor_is_seen_stuck():
    def with_factor(theta, X, y):
        h = np.array(hypothesis(theta, X))
        return X.T @ ((h - y) * h * (1 - h)) / len(y)

    lab = run_lesson(LESSON).descent_lab
    assert "gradient of squared error" in check("logistic_gradient", with_factor).message
    lab.controls["code"].buttons.value = MINE
    lab.choose("start at (3, −4.5)")
    squared, entropy = lab.values["run"][-1]
    assert entropy.theta == pytest.approx(squared.theta)
    assert entropy.theta[1] < -4
    assert lab.frame.message == ""
    lab.reset()


def test_the_capstones_solution_calls_the_earlier_answers():
    code = solution("train_one_vs_rest").code
    assert "learning_rate * my_logistic_gradient(" in code
    assert "yield thetas, my_one_vs_rest_decision(" in code


def test_plain_labels_are_named_and_seen_to_fail():
    lesson = run_lesson(LESSON)
    result = check("train_one_vs_rest", lambda *a: train(*a, labels=lambda y, k: y))
    assert "class numbers as its labels" in result.message
    lesson.capstone_lab.choose("α = 0.4")
    run = lesson.capstone_lab.values["run"]
    costs = lesson.costs_by_class(run)
    assert (costs[:, -1] > costs[:, 0]).all()
    assert np.mean(run[-1][1] == lesson.y_penguins) < 0.6
    lesson.capstone_lab.reset()


@pytest.mark.parametrize(
    ("rate", "steps", "last_round"),
    [(0.4, 2, 2), (0, 100, 100), (-1e6, 100, 100)],
    ids=["short", "stuck", "climbing"],
)
def test_the_capstones_lab_draws_a_wrong_loop(rate, steps, last_round):
    lab = run_lesson(LESSON).capstone_lab
    check(
        "train_one_vs_rest", lambda X, y, start, *_: train_all_at_once(X, y, start, rate, steps)
    )
    lab.choose("α = 0.4")
    assert lab.frame.readout.startswith(f"Round {last_round}:")
    assert (lab.frame.error, lab.frame.message) == (None, "")
    assert "96%" not in lab.frame.readout
    lab.reset()
