"""Lesson 07."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...algorithms import lloyd
from ...algorithms.arrays import Array, Labels
from ...algorithms.lloyd import squared_distances
from ..exercise import Exercise, Function, Mistake, PencilProblem, Sample, latex, missing_mean


def has_ties(X: Array, centroids: Array) -> bool:
    nearest, next_nearest = np.sort(squared_distances(X, centroids))[:, :2].T
    return bool((next_nearest - nearest < 0.01).any())


def examples_and_centroids(sample: Sample) -> dict[str, Any]:
    """No example is equally near two centroids, and every centroid wins an example."""
    K = 2 if sample.m < 5 else 3
    while True:
        X, centroids = sample.numbers(sample.m, sample.n), sample.numbers(K, sample.n)
        if not has_ties(X, centroids) and len(set(lloyd.assign(X, centroids))) == K:
            return {"X": X, "centroids": centroids}


def clustering(sample: Sample) -> dict[str, Any]:
    """The labels are shuffled: no cluster is empty, but not all are the nearest."""
    X, centroids = examples_and_centroids(sample).values()
    labels = sample.rng.permutation(lloyd.assign(X, centroids))
    return {"X": X, "labels": labels, "centroids": centroids}


def move_to(place: Callable[[Array, Array], Any]) -> Function:
    """A `move` that sends each centroid to `place(its examples, the old centroid)`."""

    def move(X: Array, labels: Labels, centroids: Array) -> Array:
        moved = centroids.copy()
        for k, centroid in enumerate(centroids):
            moved[k] = place(X[labels == k], centroid)
        return moved

    return move


def names_no_centroid(labels: Array, X: Array, centroids: Array) -> str:
    K = len(centroids)
    strays = labels[~np.isin(labels, range(K))]
    return f"It gives {strays[0]:g}, but the clusters are 0 to {K - 1}." if len(strays) else ""


EXERCISES = [
    Exercise(
        "kmeans_cost",
        lloyd.cost,
        clustering,
        hints=[
            "Example i belongs to the centroid `centroids[labels[i]]`.",
            "Its squared distance is the sum of its squared differences: no root is needed.",
            "`X - centroids[labels]` holds every difference. Square, add, and divide by m.",
        ],
        mistakes=[
            missing_mean(lloyd.cost),
            Mistake(
                "This divides by 2m. Unlike the cost of regression, this one has no ½.",
                lambda *a: lloyd.cost(*a) / 2,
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
        lloyd.assign,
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
                lambda X, mu: lloyd.assign(X, mu) + 1,
            ),
            Mistake(
                "Each number is 1 too small. argmin already counts from 0.",
                lambda X, mu: lloyd.assign(X, mu) - 1,
            ),
        ],
        unusable=names_no_centroid,
    ),
    Exercise(
        "move",
        lloyd.move,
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
]


def friendly_start(rng: np.random.Generator) -> tuple[Array, Array]:
    """Five points, two of them the centroids. Both will move, to whole numbers or halves."""
    while True:
        X = np.column_stack(np.divmod(rng.choice(49, 5, replace=False), 7)).astype(float)
        start = X[:2]
        labels = lloyd.assign(X, start)
        moved = lloyd.move(X, labels, start)
        if not has_ties(X, start) and (moved != start).any(1).all() and not (moved % 0.5).any():
            return X, start


def by_hand(rng: np.random.Generator) -> PencilProblem:
    X, start = friendly_start(rng)
    labels, table = lloyd.assign(X, start), squared_distances(X, start)
    moved = lloyd.move(X, labels, start)
    rows = "\n".join(
        f"| ${latex(x)}$ | {latex(to_first)} | {latex(to_second)} | {k} |"
        for x, (to_first, to_second), k in zip(X, table, labels, strict=True)
    )
    means = r" \qquad ".join(
        rf"\mu_{k} \leftarrow \frac{{{' + '.join(map(latex, X[labels == k]))}}}"
        rf"{{{np.sum(labels == k)}}} = {latex(moved[k])}"
        for k in range(2)
    )

    def cost(centroids: Array) -> str:
        terms = " + ".join(map(latex, np.sum((X - centroids[labels]) ** 2, axis=1)))
        return f"$J = ({terms}) / 5 = {latex(lloyd.cost(X, labels, centroids))}$"

    return PencilProblem(
        f"Five examples are {', '.join(f'${latex(x)}$' for x in X)}. Starting from "
        rf"$\mu_0 = {latex(start[0])}$ and $\mu_1 = {latex(start[1])}$, assign once and move "
        "once. What is the cost after each half-step?",
        "**Assign.** Compare the squared distances.\n\n"
        r"| example | to $\mu_0$ | to $\mu_1$ | cluster |"
        f"\n| --- | --- | --- | --- |\n{rows}\n\n"
        f"The smaller one in each row gives {cost(start)}.\n\n"
        f"**Move.** Take the mean of each cluster.\n\n$${means}$$\n\n"
        rf"With $(\mu_0,\ \mu_1) = {latex(moved)}$ and the same clusters, {cost(moved)}.",
        given={"X": X, "centroids": start},
        result=moved,
    )
