"""Answers as students write them, independent of the package."""

from itertools import pairwise

import numpy as np
import pytest

from mlcourse import InputError
from mlcourse.exercises import check
from mlcourse.exercises.catalogue import find
from mlcourse.exercises.lessons import perceptron
from mlcourse.exercises.switch import MINE
from tests.notebooks import ROOT, run_lesson


def output(weights, x):
    return 1 if sum(w * v for w, v in zip(weights, x, strict=True)) > 0 else -1


def update(weights, x, y, eta):
    error = y - output(weights, x)
    return [w + eta * error * v for w, v in zip(weights, x, strict=True)]


def update_by_cases(weights, x, y, eta):
    return weights if output(weights, x) == y else weights + 2 * eta * y * x


def count_errors(weights, X, y):
    return sum(output(weights, X[i]) != y[i] for i in range(len(y)))


def train_until_right(X, y, start, eta, epochs):
    weights = list(start)
    yield weights
    while epochs and count_errors(weights, X, y):
        for x, target in zip(X, y, strict=True):
            weights = update(weights, x, target, eta)
        epochs -= 1
        yield weights


def train_in_place(X, y, start, eta, epochs, stops=True, yields_each_example=False):
    weights = start.copy()
    yield weights
    for _ in range(epochs):
        for i in range(len(X)):
            weights += eta * (y[i] - output(weights, X[i])) * X[i]
            if yields_each_example:
                yield weights
        if not yields_each_example:
            yield weights
        if stops and count_errors(weights, X, y) == 0:
            return


def train_until_a_clean_epoch(X, y, weights, eta, epochs):
    yield weights
    for _ in range(epochs):
        mistakes = 0
        for x, target in zip(X, y, strict=True):
            mistakes += output(weights, x) != target
            weights = update(weights, x, target, eta)
        yield weights
        if mistakes == 0:
            break


def train_from_start_each_time(X, y, start, eta, epochs):
    weights = start
    yield weights
    for _ in range(epochs):
        if count_errors(weights, X, y) == 0:
            break
        for x, target in zip(X, y, strict=True):
            weights = update(start, x, target, eta)
        yield weights


@pytest.fixture
def lab():
    lab = run_lesson(ROOT / "notebooks" / "02_perceptron.ipynb").learning_lab
    lab.controls["code"].buttons.value = MINE
    yield lab
    lab.reset()


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("perceptron_predict", lambda weights, X: [output(weights, x) for x in X]),
        ("perceptron_predict", lambda weights, X: 2 * (X.dot(weights) > 0) - 1),
        ("perceptron_update", update),
        ("perceptron_update", update_by_cases),
        ("count_errors", count_errors),
        ("train_perceptron", train_until_right),
        ("train_perceptron", train_in_place),
    ],
)
def test_other_correct_answers_pass(name, function):
    assert check(name, function).passed


@pytest.mark.parametrize("seed", range(20))
def test_the_worked_answer(seed):
    problem = perceptron.by_hand(np.random.default_rng(seed))
    weights, x, y, rate = problem.given.values()
    new = update(weights, x, y, rate)
    assert output(weights, x) != y
    assert problem.result == pytest.approx(new)
    assert ("now right" in problem.working) == (output(new, x) == y)


def test_a_right_answer_with_loops_trains_like_the_course(lab):
    course = lab.frame.readout
    check("perceptron_update", update)
    assert lab.frame.readout == course
    assert "Converged" in course


def test_a_flipped_sign_pushes_each_point_deeper_into_the_wrong_side(lab):
    check("perceptron_update", lambda weights, x, y, eta: update(weights, x, y, -eta))
    run, points = lab.values["run"], lab.values["points"]
    for old, new in pairwise(run):
        x, y = [1, *points.X[old.mistake]], 2 * points.y[old.mistake] - 1
        assert y * (new.weights @ x) < y * (old.weights @ x) <= 0
    assert "Stopped at the limit. Your code gave" in lab.frame.readout


@pytest.mark.parametrize("preset", ["η = 10", "two more points"])
def test_no_mistake_breaks_the_lab_at_the_largest_rate(lab, preset):
    lab.choose(preset)
    lab.set(learning_rate=10)
    for mistake in find("perceptron_update").mistakes:
        check("perceptron_update", mistake.function)
        assert isinstance(lab.frame.error, InputError | None), mistake.diagnosis
        assert not lab.frame.warnings, mistake.diagnosis


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda *a: train_in_place(*a, stops=False), "It goes on when no example is wrong."),
        (lambda *a: train_in_place(*a, yields_each_example=True), "after every example"),
        (train_from_start_each_time, "Every update begins again from start."),
        (train_until_a_clean_epoch, "It yields once more after it has converged."),
        (lambda *a: train_until_right(*a[:-1], 1), "It stops after one epoch."),
        (lambda *a: train_until_right(*a[:-1], 10**9), "It ignores max_epochs."),
    ],
)
def test_a_wrong_loop_is_named(function, message):
    assert message in check("train_perceptron", function).message


def test_the_capstones_lab_runs_the_students_loop_right_or_wrong():
    lab = run_lesson(ROOT / "notebooks" / "02_perceptron.ipynb").capstone_lab

    def readout_with(function):
        check("train_perceptron", function)
        lab.choose("η = 0.005")
        assert (lab.frame.error, list(lab.frame.warnings)) == (None, [])
        return lab.frame.readout

    right = readout_with(train_until_right)
    assert "Training set: 0 of 131 wrong" in right
    short = readout_with(lambda X, y, start, eta, epochs: [start])
    assert short.startswith("Epoch 0:")
    stuck = readout_with(lambda X, y, start, eta, epochs: [start] * (epochs + 1))
    assert stuck == short.replace("Epoch 0", "Epoch 25")
    readout_with(lambda X, y, start, eta, epochs: train_in_place(X, y, start, -eta, epochs))
    (training,) = [it for it in lab.canvas.panels[1].axes.lines if it.get_label() == "training"]
    assert training.get_ydata()[0] < training.get_ydata()[-1] <= 100
    lab.reset()
