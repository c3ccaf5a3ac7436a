"""Answers as students write them, independent of the package."""

import math
from itertools import islice

import numpy as np
import pytest

from mlcourse import InputError
from mlcourse.algorithms import backpropagation as backprop
from mlcourse.exercises import check
from mlcourse.exercises.lessons import backpropagation
from mlcourse.exercises.switch import MINE
from tests.notebooks import ROOT, run_lesson

SLOPES = {
    "linear": lambda z: 1,
    "relu": lambda z: z > 0,
    "sigmoid": lambda z: math.exp(-z) / (1 + math.exp(-z)) ** 2,
    "tanh": lambda z: 1 / math.cosh(z) ** 2,
}


def output_delta(z, y_hat, Y, activation, loss):
    delta = np.zeros(z.shape)
    for r, k in np.ndindex(z.shape):
        y, out = Y[r, k], y_hat[r, k]
        blame = y - out if loss == "squared_error" else y / out - (1 - y) / (1 - out)
        delta[r, k] = blame * SLOPES[activation](z[r, k])
    return delta


def hidden_delta(z, outgoing, next_delta, activation):
    delta = np.zeros(z.shape)
    for r, j in np.ndindex(z.shape):
        for k in range(next_delta.shape[1]):
            delta[r, j] += SLOPES[activation](z[r, j]) * outgoing[j, k] * next_delta[r, k]
    return delta


def weight_step(x, delta, eta):
    return sum(eta * np.outer(x[r], delta[r]) for r in range(len(x))) / len(x)


def nudge_and_put_back(cost, at, epsilon):
    slopes = []
    for i in range(len(at)):
        at[i] += epsilon
        above = cost(at)
        at[i] -= 2 * epsilon
        slopes.append((above - cost(at)) / 2 / epsilon)
        at[i] += epsilon
    return slopes


def train_network(W1, b1, W2, b2, X, Y, eta, size, epochs):
    W1, b1, W2, b2 = W1.copy(), b1.copy(), W2.copy(), b2.copy()
    yield [W1, b1, W2, b2]
    for _ in range(epochs):
        for rows in np.split(np.arange(len(X)), range(size, len(X), size)):
            z = X[rows] @ W1 + b1
            error = Y[rows] - 1 / (1 + np.exp(-np.tanh(z) @ W2 - b2))
            delta = error @ W2.T / np.cosh(z) ** 2
            W1 += weight_step(X[rows], delta, eta)
            W2 += weight_step(np.tanh(z), error, eta)
            b1 += eta * sum(delta) / len(rows)
            b2 += eta * sum(error) / len(rows)
        yield [W1, b1, W2, b2]


def incoming(z, outgoing, next_delta, activation):
    return hidden_delta(z, outgoing.T, next_delta, activation)


def no_transpose(z, outgoing, next_delta, activation):
    return np.vectorize(SLOPES[activation])(z) * (next_delta @ outgoing)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("output_delta", output_delta),
        ("hidden_delta", hidden_delta),
        ("weight_step", weight_step),
        ("numerical_gradient", nudge_and_put_back),
        ("train_network", train_network),
    ],
)
def test_other_correct_answers_pass(name, function):
    assert check(name, function).passed


@pytest.mark.parametrize("function", [incoming, no_transpose])
def test_incoming_weights_are_named_on_a_small_square_example(function):
    result = check("hidden_delta", function)
    assert result.message.startswith("Incoming instead of outgoing weights")
    assert "yours" in result.example
    assert "relu" in result.example


def test_a_failing_example_shows_the_formula_of_the_cost():
    result = check("numerical_gradient", lambda cost, at, epsilon: at)
    assert result.example.startswith("cost = the function J(w) = ")


def test_the_step_is_the_one_that_training_takes():
    layers = backprop.random_network([3, 2], "tanh")
    X, Y = np.random.default_rng(0).random((5, 3)), np.eye(5, 2)
    (new,) = backprop.update(layers, X, Y, "cross_entropy", 0.3)
    step = backpropagation.weight_step(X, Y - backprop.forward(layers, X)[1][-1], 0.3)
    assert new.weights == pytest.approx(layers[0].weights + step)


@pytest.fixture
def reading_lab():
    made = run_lesson(ROOT / "notebooks" / "06_backpropagation.ipynb").reading_lab
    yield made
    made.reset()


def test_the_students_own_network_reads_their_digit(reading_lab):
    check("train_network", train_network)
    reading_lab.set(strokes=[[(0.2, 0.9), (0.2, 0.6)]], run=10)
    assert reading_lab.controls["code"].label.value == "Running YOUR train_network"
    assert reading_lab.frame.readout.endswith("It reads yours as 1.")


@pytest.mark.parametrize(
    ("loop", "epochs", "percent"),
    [
        (lambda *a: islice(train_network(*a), 2), 1, 75),
        (lambda *a: [a[:4]] * 31, 30, 10),
        (lambda *a: backpropagation.train_with("climbs", *a), 30, 10),
    ],
    ids=["short", "stuck", "climbing"],
)
def test_a_wrong_loop_is_drawn_as_it_is(reading_lab, loop, epochs, percent):
    assert not check("train_network", loop).passed
    reading_lab.set(run=30)
    assert reading_lab.frame.error is None
    epoch, share = reading_lab.frame.readout.split("%")[0].split(": ")
    assert epoch == f"Epoch {epochs}"
    assert float(share) == pytest.approx(percent, abs=4)


@pytest.mark.parametrize("slip", backpropagation.SLIPS)
def test_each_slip_in_the_loop_is_named(slip):
    result = check("train_network", lambda *a: backpropagation.train_with(slip, *a))
    assert result.message.startswith(backpropagation.SLIPS[slip])


def test_a_loop_with_no_slip_is_the_solution():
    assert check("train_network", lambda *a: backpropagation.train_with("", *a)).passed


@pytest.mark.parametrize("seed", range(10))
def test_the_worked_answer(seed):
    problem = backpropagation.by_hand(np.random.default_rng(seed))
    x, w, bias, outgoing, y, rate = problem.given.values()

    def cost(weights):
        hidden = 1 / (1 + math.exp(-bias - weights[0] * x))
        return np.sum((y - hidden * weights[1:]) ** 2) / 2

    old = np.array([w, *outgoing])
    slopes = np.array(nudge_and_put_back(cost, old.copy(), 1e-6))
    assert problem.result == pytest.approx(old - rate * slopes, abs=1e-6)
    assert (np.abs(problem.result - old) > 0.01).all()


@pytest.fixture
def lab():
    playground = run_lesson(ROOT / "notebooks" / "06_backpropagation.ipynb").playground
    playground.controls["code"].buttons.value = MINE
    yield playground
    playground.reset()


def test_the_playground_learns_from_the_students_deltas(lab):
    check("output_delta", output_delta)
    check("hidden_delta", hidden_delta)
    lab.set(run=60)
    mine = lab.values["run"][-1].cost
    lab.reset()
    lab.set(run=60)
    assert mine == pytest.approx(lab.values["run"][-1].cost)
    assert mine < lab.values["run"][0].cost / 2


def test_a_wrong_sign_is_seen_climbing(lab):
    check("output_delta", lambda z, y_hat, Y, *_: y_hat - Y)
    lab.set(run=1000)
    assert lab.frame.error is None
    assert (np.diff([moment.cost for moment in lab.values["run"]]) > 0).all()


def test_without_hidden_deltas_the_maps_freeze(lab):
    check("hidden_delta", lambda z, *_: 0 * z)
    lab.set(run=200)
    first, *_, last = lab.values["run"]
    assert np.array_equal(first.layers[0].weights, last.layers[0].weights)
    assert last.cost > 0.6


def test_a_missing_transpose_is_explained_in_the_lab(lab):
    check("hidden_delta", no_transpose)
    lab.set(run=1)
    assert isinstance(lab.frame.error, InputError)
    assert lab.frame.message.startswith("Your hidden_delta cannot run here")
