"""Lesson 07."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ...algorithms.arrays import Array, Labels
from ...algorithms.lloyd import assign, cost, move, squared_distances
from ..exercise import (
    Exercise,
    Function,
    Mistake,
    PencilProblem,
    Sample,
    latex,
    miscounted,
    missing_mean,
)

type Run = Iterator[tuple[Array, float]]


def train_kmeans(X: Array, centroids: Array) -> Run:
    """Move and assign, until no example changes cluster."""
    labels = assign(X, centroids)
    yield centroids, cost(X, labels, centroids)
    changed = True
    while changed:
        centroids = move(X, labels, centroids)
        old_labels, labels = labels, assign(X, centroids)
        yield centroids, cost(X, labels, centroids)
        changed = not np.array_equal(labels, old_labels)


def never_reassigning(X: Array, centroids: Array) -> Run:
    labels = assign(X, centroids)
    for place in (centroids, move(X, labels, centroids)):
        yield place, cost(X, labels, place)


def with_old_labels(X: Array, centroids: Array) -> Run:
    before = centroids
    for place, _ in train_kmeans(X, centroids):
        yield place, cost(X, assign(X, before), place)
        before = place


def one_round_more(loop: Function, X: Array, centroids: Array) -> Run:
    yield from loop(X, centroids)
    yield list(train_kmeans(X, centroids))[-1]


def has_ties(X: Array, centroids: Array) -> bool:
    nearest, next_nearest = np.sort(squared_distances(X, centroids))[:, :2].T
    return bool((next_nearest - nearest < 0.01).any())


def examples_and_centroids(sample: Sample) -> dict[str, Any]:
    """No example is equally near two centroids, and every centroid wins an example."""
    K = 2 if sample.m < 5 else 3
    while True:
        X, centroids = sample.numbers(sample.m, sample.n), sample.numbers(K, sample.n)
        if not has_ties(X, centroids) and len(set(assign(X, centroids))) == K:
            return {"X": X, "centroids": centroids}


def clustering(sample: Sample) -> dict[str, Any]:
    """The labels are shuffled: no cluster is empty, but not all are the nearest."""
    X, centroids = examples_and_centroids(sample).values()
    labels = sample.rng.permutation(assign(X, centroids))
    return {"X": X, "labels": labels, "centroids": centroids}


def slow_start(sample: Sample) -> dict[str, Any]:
    """The run needs two rounds or more, and none of them has a tie or an empty cluster."""
    while True:
        X, start = examples_and_centroids(sample).values()
        places = [centroids for centroids, _ in train_kmeans(X, start)]
        is_clear = (not has_ties(X, mu) and len(set(assign(X, mu))) == len(mu) for mu in places)
        if len(places) > 2 and all(is_clear):
            return {"X": X, "centroids": start}


def move_to(place: Callable[[Array, Array], Any]) -> Function:
    """A `move` that sends each centroid to `place(its examples, the old centroid)`."""

    def wrong_move(X: Array, labels: Labels, centroids: Array) -> Array:
        moved = centroids.copy()
        for k, centroid in enumerate(centroids):
            moved[k] = place(X[labels == k], centroid)
        return moved

    return wrong_move


def names_no_centroid(labels: Array, X: Array, centroids: Array) -> str:
    K = len(centroids)
    strays = labels[~np.isin(labels, range(K))]
    return f"It gives {strays[0]:g}, but the clusters are 0 to {K - 1}." if len(strays) else ""


EXERCISES = [
    Exercise(
        "kmeans_cost",
        cost,
        clustering,
        hints=[
            "Example i belongs to the centroid `centroids[labels[i]]`.",
            "Its squared distance is the sum of its squared differences: no root is needed.",
            "`X - centroids[labels]` holds every difference. Square, add, and divide by m.",
        ],
        mistakes=[
            missing_mean(cost),
            Mistake(
                "This divides by 2m. Unlike the cost of regression, this one has no ½.",
                lambda *a: cost(*a) / 2,
            ),
            Mistake(
                "This is the mean distance. J is the mean of the squared distances.",
                lambda X, labels, mu: np.linalg.norm(X - mu[labels], axis=1).mean(),
            ),
            Mistake(
                "This divides by m × n, as np.mean of the whole table does. Add over the "
                "features, and take the mean over the examples only.",
                lambda X, labels, mu: np.mean((X - mu[labels]) ** 2),
            ),
            Mistake(
                "This measures to the nearest centroid. Use the one that labels names: "
                "after a move, it may no longer be the nearest.",
                lambda X, labels, mu: squared_distances(X, mu).min(axis=1).mean(),
            ),
        ],
    ),
    Exercise(
        "assign",
        assign,
        examples_and_centroids,
        hints=[
            "Take one example x at a time, and measure its distance to every centroid.",
            "`np.sum((centroids - x) ** 2, axis=1)` gives its K squared distances.",
            "`np.argmin` gives the position of the smallest. Collect one for each example.",
        ],
        mistakes=[
            Mistake(
                "This picks the farthest centroid. The nearest has the smallest distance.",
                lambda X, mu: squared_distances(X, mu).argmax(axis=1),
            ),
            Mistake(
                "These are the smallest distances. Return which centroid gives each one: "
                "argmin, not min.",
                lambda X, mu: squared_distances(X, mu).min(axis=1),
            ),
            Mistake(
                "This finds the nearest example to each centroid. You need the nearest "
                "centroid to each example: take argmin along the other axis.",
                lambda X, mu: squared_distances(X, mu).argmin(axis=0),
            ),
            Mistake(
                "This adds the differences before squaring, so +2 and −2 cancel. Square first.",
                lambda X, mu: ((X[:, None] - mu).sum(axis=2) ** 2).argmin(axis=1),
            ),
            Mistake(
                "This adds absolute differences, which is the Manhattan distance. Square them.",
                lambda X, mu: np.abs(X[:, None] - mu).sum(axis=2).argmin(axis=1),
            ),
            Mistake(
                "These clusters are numbered from 1. Use the rows of centroids, 0 to K − 1.",
                lambda X, mu: assign(X, mu) + 1,
            ),
            Mistake(
                "Each number is 1 too small. argmin already counts from 0.",
                lambda X, mu: assign(X, mu) - 1,
            ),
        ],
        unusable=names_no_centroid,
    ),
    Exercise(
        "move",
        move,
        clustering,
        hints=[
            "Start from `centroids.copy()`, and replace its rows one cluster at a time.",
            "`members = X[labels == k]` holds the examples of cluster k, one in each row.",
            "If `len(members) > 0`, row k becomes `members.mean(axis=0)`.",
        ],
        mistakes=[
            Mistake(
                "This mixes all the features into one mean. Each needs its own: use axis=0.",
                move_to(lambda members, old: members.mean()),
            ),
            Mistake(
                "This is the sum of each cluster's examples. Divide by how many it has.",
                move_to(lambda members, old: members.sum(axis=0)),
            ),
            Mistake(
                "This divides by m, the number of all the examples. Divide by the number in "
                "the cluster, or every centroid is pulled towards the origin.",
                lambda X, labels, mu: np.eye(len(mu))[labels].T @ X / len(X),
            ),
            Mistake(
                "This is the mean of the distances. A centroid is a place: the mean of the "
                "examples themselves.",
                move_to(lambda members, old: np.linalg.norm(members - old, axis=1).mean()),
            ),
            Mistake(
                "This is the mean of x − μ: how far the centroid must go, not where it ends. "
                "Take the mean of the examples themselves.",
                move_to(lambda members, old: (members - old).mean(axis=0)),
            ),
        ],
    ),
    Exercise(
        "train_kmeans",
        train_kmeans,
        slow_start,
        hints=[
            "Begin with `labels = my_assign(X, centroids)`. Then write "
            "`yield centroids, my_kmeans_cost(X, labels, centroids)`.",
            "A round is: move, keep the labels as `old_labels`, assign again, and yield.",
            "Put the round under `while True:`. After its yield, `break` if "
            "`np.array_equal(labels, old_labels)`.",
        ],
        mistakes=[
            *miscounted(train_kmeans),
            Mistake(
                "It stops after one round, while examples are still changing cluster. Keep the "
                "old labels before you assign, and stop only if all the new ones equal them.",
                lambda X, mu: islice(train_kmeans(X, mu), 2),
            ),
            Mistake(
                "The examples keep their first clusters. Assign again in every round, after "
                "the move, and keep the result: labels = …",
                never_reassigning,
            ),
            Mistake(
                "The centroids never move. my_move returns new ones, so keep its result: "
                "centroids = …",
                lambda X, mu: [next(train_kmeans(X, mu))] * 2,
            ),
            Mistake(
                "J is measured with the clusters from before the move. Assign again first.",
                with_old_labels,
            ),
            Mistake(
                "The last state comes twice. Stop after the first round in which no example "
                "changes cluster.",
                partial(one_round_more, train_kmeans),
            ),
            Mistake(
                "Each round assigns and then moves, so J uses old clusters, and the loop ends "
                "a round late. Assign once before the loop. In a round, move and then assign.",
                partial(one_round_more, with_old_labels),
            ),
        ],
        state=["centroids", "J"],
    ),
]


def friendly_start(rng: np.random.Generator) -> tuple[Array, Array]:
    """Five points, two of them the centroids. Both will move, to whole numbers or halves."""
    while True:
        X = np.column_stack(np.divmod(rng.choice(49, 5, replace=False), 7)).astype(float)
        start = X[:2]
        labels = assign(X, start)
        moved = move(X, labels, start)
        if not has_ties(X, start) and (moved != start).any(1).all() and not (moved % 0.5).any():
            return X, start


def by_hand(rng: np.random.Generator) -> PencilProblem:
    X, start = friendly_start(rng)
    labels, table = assign(X, start), squared_distances(X, start)
    moved = move(X, labels, start)
    rows = "\n".join(
        f"| ${latex(x)}$ | {latex(to_first)} | {latex(to_second)} | {k} |"
        for x, (to_first, to_second), k in zip(X, table, labels, strict=True)
    )
    means = r" \qquad ".join(
        rf"\mu_{k} \leftarrow \frac{{{' + '.join(map(latex, X[labels == k]))}}}"
        rf"{{{np.sum(labels == k)}}} = {latex(moved[k])}"
        for k in range(2)
    )

    def worked_cost(centroids: Array) -> str:
        terms = " + ".join(map(latex, np.sum((X - centroids[labels]) ** 2, axis=1)))
        return f"$J = ({terms}) / 5 = {latex(cost(X, labels, centroids))}$"

    return PencilProblem(
        f"Five examples are {', '.join(f'${latex(x)}$' for x in X)}. Starting from "
        rf"$\mu_0 = {latex(start[0])}$ and $\mu_1 = {latex(start[1])}$, assign once and move "
        "once. What is the cost after each half-step?",
        "**Assign.** Compare the squared distances.\n\n"
        r"| example | to $\mu_0$ | to $\mu_1$ | cluster |"
        f"\n| --- | --- | --- | --- |\n{rows}\n\n"
        f"The smaller one in each row gives {worked_cost(start)}.\n\n"
        f"**Move.** Take the mean of each cluster.\n\n$${means}$$\n\n"
        rf"With $(\mu_0,\ \mu_1) = {latex(moved)}$ and the same clusters, "
        f"{worked_cost(moved)}.",
        given={"X": X, "centroids": start},
        result=moved,
    )
