"""Answers as students write them, independent of the package."""

import math

import numpy as np
import pytest

from mlcourse.exercises import check
from mlcourse.exercises.lessons import neuron_models
from mlcourse.exercises.switch import MINE
from tests.notebooks import ROOT, run_lesson


def weighted_sum(X, weights, bias):
    return [bias + sum(w * x for w, x in zip(weights, row, strict=True)) for row in X]


def sigmoid(z):
    return [1 / (1 + math.exp(-value)) for value in z]


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("weighted_sum", weighted_sum),
        ("relu", lambda z: [max(0, value) for value in z]),
        ("relu", lambda z: z * (z > 0)),
        ("sigmoid", sigmoid),
        ("sigmoid", lambda z: np.exp(z) / (1 + np.exp(z))),
        ("sigmoid_derivative", lambda z: [s * (1 - s) for s in sigmoid(z)]),
        ("sigmoid_derivative", lambda z: np.exp(-z) / (1 + np.exp(-z)) ** 2),
    ],
)
def test_other_correct_answers_pass(name, function):
    assert check(name, function).passed


def test_an_if_on_the_whole_array_is_explained():
    def relu(z):
        if z > 0:
            return z
        return 0

    assert "a decision for each value" in check("relu", relu).message


@pytest.mark.parametrize("seed", range(10))
def test_the_worked_answer(seed):
    problem = neuron_models.by_hand(np.random.default_rng(seed))
    x, (w1, w2), bias = problem.given.values()
    low, high = (sigmoid(weighted_sum([x], [w1 + h, w2], bias))[0] for h in (-1e-6, 1e-6))
    assert problem.result == pytest.approx((high - low) / 2e-6)
    assert problem.working.endswith("up." if high > low else "down.")
    assert bias != 0


def test_a_subtracted_bias_makes_and_fire_on_every_row():
    lab = run_lesson(ROOT / "notebooks" / "01_neuron_models.ipynb").gate_lab
    check("weighted_sum", lambda X, weights, bias: weighted_sum(X, weights, -bias))
    lab.controls["code"].buttons.value = MINE
    lab.choose("An AND neuron")
    assert "1 of 4" in lab.frame.readout
    lab.reset()
