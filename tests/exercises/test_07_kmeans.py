"""Answers as students write them, independent of the package."""

import math

import numpy as np
import pytest

from mlcourse import InputError
from mlcourse.exercises import check
from mlcourse.exercises.catalogue import EXERCISES
from mlcourse.exercises.lessons import kmeans
from mlcourse.exercises.switch import MINE
from tests.notebooks import ROOT, run_lesson


def assign(X, centroids):
    return [min(range(len(centroids)), key=lambda k: math.dist(x, centroids[k])) for x in X]


def move(X, labels, centroids):
    moved = []
    for k, old in enumerate(centroids):
        members = [x for x, label in zip(X, labels, strict=True) if label == k]
        moved.append(sum(members) / len(members) if members else old)
    return moved


def move_that_forgets_empties(X, labels, centroids):
    return np.array([X[labels == k].mean(axis=0) for k in range(len(centroids))])


def cost(X, labels, centroids):
    return sum(math.dist(X[i], centroids[labels[i]]) ** 2 for i in range(len(X))) / len(X)


def train(X, centroids):
    """It stops when the centroids do, which is the same as when the clusters do."""
    while True:
        labels = assign(X, centroids)
        yield centroids, cost(X, labels, centroids)
        before, centroids = centroids, move(X, labels, centroids)
        if np.allclose(before, centroids):
            return


def compares_labels_with_themselves(X, centroids):
    labels = assign(X, centroids)
    yield centroids, cost(X, labels, centroids)
    while True:
        centroids = move(X, labels, centroids)
        labels = old_labels = assign(X, centroids)
        yield centroids, cost(X, labels, centroids)
        if labels == old_labels:
            break


def assigns_then_moves(X, centroids):
    yield centroids, cost(X, assign(X, centroids), centroids)
    old_labels = None
    while True:
        labels = assign(X, centroids)
        centroids = move(X, labels, centroids)
        yield centroids, cost(X, labels, centroids)
        if labels == old_labels:
            break
        old_labels = labels


def never_stops(X, centroids):
    while True:
        labels = assign(X, centroids)
        yield centroids, cost(X, labels, centroids)
        centroids = move(X, labels, centroids)


def climbs(X, centroids):
    for step in range(100):
        yield centroids - step, cost(X, assign(X, centroids), centroids - step)


@pytest.fixture
def painting():
    lab = run_lesson(ROOT / "notebooks" / "07_kmeans.ipynb").painting_lab
    yield lab
    lab.reset()


@pytest.fixture
def lab():
    lab = run_lesson(ROOT / "notebooks" / "07_kmeans.ipynb").kmeans_lab
    lab.controls["code"].buttons.value = MINE
    yield lab
    lab.reset()


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("assign", assign),
        ("move", move),
        ("move", move_that_forgets_empties),
        ("kmeans_cost", cost),
        ("train_kmeans", train),
    ],
)
def test_other_correct_answers_pass(name, function):
    assert check(name, function).passed


@pytest.mark.parametrize("seed", range(10))
def test_the_worked_answer(seed):
    problem = kmeans.by_hand(np.random.default_rng(seed))
    X, start = problem.given.values()
    labels = assign(X, start)
    moved = np.array(move(X, labels, start))
    assert problem.result == pytest.approx(moved)
    assert cost(X, labels, moved) < cost(X, labels, start)
    for centroids in (start, moved):
        assert f"/ 5 = {cost(X, labels, centroids):g}$" in problem.working


def test_dividing_by_m_is_seen_pulling_inwards_and_raising_j(lab):
    check("move", lambda X, c, mu: [X[c == k].sum(axis=0) / len(X) for k in range(len(mu))])
    run = lab.values["run"]
    assert np.abs(run[-1].centroids).max() < 0.8  # no group is this near the origin
    costs = [step.cost for step in run]
    assert np.diff(costs).max() > 0.1
    assert max(costs) < 50  # the top of the picture
    lab.set(run=1)
    assert "NOT the mean" in lab.frame.readout


def test_an_empty_cluster_may_keep_its_centroid(lab):
    check("assign", assign)
    check("move", move)
    lab.choose("one in a far corner")
    run = lab.values["run"]
    assert (lab.frame.message, run[-1].status) == ("", "converged")
    assert run[1].centroids[3] == pytest.approx(run[0].centroids[3])


def test_a_forgotten_empty_cluster_stops_the_lab_with_a_hint(lab):
    check("move", move_that_forgets_empties)
    lab.choose("one in a far corner")
    assert isinstance(lab.frame.error, InputError)
    assert "division by 0" in lab.frame.message
    lab.choose("one near each group")
    assert lab.frame.error is None


@pytest.mark.parametrize("name", ["assign", "move"])
def test_no_named_mistake_crashes_the_lab_at_any_k(lab, name):
    for mistake in EXERCISES[name].mistakes:
        check(name, mistake.function)
        for K in (1, 2, 8):
            lab.set(K=K)
            assert isinstance(lab.frame.error, InputError | None), mistake.diagnosis


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (compares_labels_with_themselves, "It stops after one round"),
        (assigns_then_moves, "Each round assigns and then moves"),
        (never_stops, "It does not stop"),
        (lambda X, mu: (centroids for centroids, _ in train(X, mu)), "yield centroids, J"),
    ],
)
def test_a_wrong_loop_is_named(function, message):
    assert message in check("train_kmeans", function).message


def test_a_students_loop_paints_what_the_courses_does(painting):
    painting.choose("K = 4, last round")
    readout = painting.frame.readout
    check("train_kmeans", train)
    assert painting.controls["code"].label.value == "Running YOUR train_kmeans"
    painting.choose("K = 4, last round")
    assert painting.frame.readout == readout


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (compares_labels_with_themselves, "Round 1:"),
        (never_stops, "Round 60:"),
        (climbs, "J rose"),
    ],
)
def test_the_painting_survives_a_wrong_loop(painting, function, words):
    check("train_kmeans", function)
    painting.choose("K = 4, last round")
    assert (painting.frame.error, painting.frame.message) == (None, "")
    assert words in painting.frame.readout
