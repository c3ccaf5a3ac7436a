"""Answers as students write them, independent of the package."""

import numpy as np
import pytest

from mlcourse.exercises import check, solution
from mlcourse.exercises.exercise import latex
from mlcourse.exercises.lessons import regularization
from mlcourse.exercises.switch import MINE
from tests.notebooks import ROOT, run_lesson
from tests.sweep import faults_of_frame

LESSON = ROOT / "notebooks" / "04_fitting_and_regularization.ipynb"


def mean_squared_error(y, y_hat):
    return sum((y_hat[i] - y[i]) ** 2 for i in range(len(y))) / len(y)


def penalty(theta, l2, m):
    return l2 * sum(theta[j] ** 2 for j in range(1, len(theta))) / (2 * m)


def penalty_gradient(theta, l2, m):
    return [0] + [l2 * theta[j] / m for j in range(1, len(theta))]


def ridge(X, y, l2):
    A = X.T @ X
    for j in range(1, len(A)):
        A[j, j] += l2
    return np.linalg.solve(A, X.T @ y)


def ridge_by_inverse(X, y, l2):
    L = np.diag([0] + [1] * (X.shape[1] - 1))
    return np.linalg.inv(X.T @ X + l2 * L) @ X.T @ y


def train_in_place(X, y, X_valid, y_valid, learning_rate, l2, steps):
    def errors():
        return mean_squared_error(y, X @ theta), mean_squared_error(y_valid, X_valid @ theta)

    theta = np.zeros(len(X[0]))
    yield theta, *errors()
    for _ in range(steps):
        theta -= learning_rate * (
            (X @ theta - y) @ X / len(X) + penalty_gradient(theta, l2, len(X))
        )
        yield theta, *errors()


def train_by_shrinking(X, y, X_valid, y_valid, alpha, l2, steps):
    theta, m = np.zeros(X.shape[1]), len(y)
    shrink = np.array([1] + [1 - alpha * l2 / m] * (X.shape[1] - 1))
    for _ in range(steps + 1):
        yield [theta, np.mean((X @ theta - y) ** 2), np.mean((X_valid @ theta - y_valid) ** 2)]
        theta = shrink * theta - alpha / m * X.T @ (X @ theta - y)


def step(x, y, theta, alpha, l2):
    errors = [theta[0] + theta[1] * x[i] - y[i] for i in range(3)]
    weighted = sum(errors[i] * x[i] for i in range(3))
    return [
        theta[0] - alpha * sum(errors) / 3,
        theta[1] - alpha * (weighted + l2 * theta[1]) / 3,
    ]


@pytest.fixture
def capstone():
    lab = run_lesson(LESSON).ridge_training
    lab.controls["code"].update()
    yield lab
    lab.reset()


@pytest.fixture
def lab():
    lab = run_lesson(LESSON).overfitting
    lab.controls["code"].buttons.value = MINE
    yield lab
    lab.reset()


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("mean_squared_error", mean_squared_error),
        ("penalty", penalty),
        ("penalty_gradient", penalty_gradient),
        ("ridge_equation", ridge),
        ("ridge_equation", ridge_by_inverse),
        ("train_ridge", train_in_place),
        ("train_ridge", train_by_shrinking),
    ],
)
def test_other_correct_answers_pass(name, function):
    assert check(name, function).passed


@pytest.mark.parametrize("seed", range(10))
def test_the_worked_answer(seed):
    problem = regularization.by_hand(np.random.default_rng(seed))
    assert problem.result == pytest.approx(step(*problem.given.values()))
    unpenalized = step(*(problem.given | {"l2": 0}).values())
    assert problem.working.endswith(f"${latex(unpenalized)}$.")
    assert problem.result[1] < unpenalized[1]


def test_a_right_answer_gives_the_courses_errors_at_every_preset(lab):
    def errors(preset):
        lab.choose(preset)
        words = lab.frame.readout.replace(",", "").split()
        return float(words[2]), float(words[5].rstrip("."))

    course = {preset: errors(preset) for preset in lab.presets}
    check("ridge_equation", ridge)
    for preset in lab.presets:
        assert errors(preset) == pytest.approx(course[preset], rel=0.01, abs=0.011)


def test_a_penalty_without_its_matrix_is_seen_not_to_shrink(lab):
    check("ridge_equation", lambda X, y, l2: np.linalg.solve(X.T @ X + l2, X.T @ y))
    lab.choose("degree 15, λ = 0.02")
    for l2 in (0.02, 1, 1000):
        lab.set(l2=l2)
        assert float(lab.frame.readout.split()[-1].replace(",", "")) > 1000


def test_a_single_number_added_to_the_matrix_penalizes_only_the_sum():
    X, y = np.random.default_rng(0).normal(size=(9, 3)), np.arange(9)
    theta = np.linalg.solve(X.T @ X + 5, X.T @ y)
    assert X.T @ (X @ theta - y) + 5 * theta.sum() == pytest.approx(0)


@pytest.mark.parametrize(
    ("misses", "penalized", "words"),
    [(-1, -1, "sign is flipped"), (-1, 1, "y − Xθ"), (None, 1, "1/m is missing")],
)
def test_a_wrong_step_is_named(misses, penalized, words):
    def loop(X, y, X_valid, y_valid, alpha, l2, steps):
        theta, m = np.zeros(X.shape[1]), len(y)
        for _ in range(steps + 1):
            training = mean_squared_error(y, X @ theta)
            yield theta, training, mean_squared_error(y_valid, X_valid @ theta)
            first = (misses or m) * X.T @ (X @ theta - y) / m
            theta = theta - alpha * (
                first + penalized * np.array(penalty_gradient(theta, l2, m))
            )

    assert words in check("train_ridge", loop).message


def test_a_singular_matrix_does_not_crash_the_lab(lab):
    check("ridge_equation", ridge)
    for degree in range(4, 16):
        lab.set(degree=degree, m=5)
        assert lab.frame.error is None or "is singular" in str(lab.frame.error)


def test_the_capstones_solution_calls_the_earlier_answers():
    code = solution("train_ridge").code
    assert "+ my_penalty_gradient(theta, l2, m)" in code
    assert "= my_mean_squared_error(y_valid, X_valid @ theta)" in code


def test_a_right_loop_ends_where_the_courses_does(capstone):
    capstone.set(l2=10, run=600)
    course = capstone.frame.readout
    check("train_ridge", train_in_place)
    capstone.set(run=600)
    assert capstone.controls["code"].label.value == "Running YOUR train_ridge"
    assert capstone.frame.readout == course


@pytest.mark.parametrize(
    ("loop", "ending"),
    [
        (lambda *a: train_in_place(*a[:-1], 0), "at step 0"),
        (lambda *a: train_in_place(*a[:4], 0, *a[5:]), "at step 0"),
        (lambda *a: train_in_place(*a[:4], -0.01, *a[5:]), "at step 0"),
        (lambda *a: ((theta, -t, 0) for theta, t, _ in train_in_place(*a)), "0 g, at step 0"),
    ],
    ids=["short", "stuck", "climbing", "impossible errors"],
)
def test_the_capstones_lab_draws_a_wrong_loop(capstone, loop, ending):
    assert not check("train_ridge", loop).passed
    capstone.set(run=600)
    assert faults_of_frame(capstone) == []
    assert capstone.frame.readout.endswith(ending)
