"""Fits and predictions, side by side with the equivalent scikit-learn pipeline.

    python -m benchmarks.fits [seed [part of a model's name]]

Each seed makes other data. Times are medians of alternating runs. "quality" is the cost or
error that each side reached, as ours / theirs: 1 or less means that ours is as good.
"""

import sys
import time
import warnings
from functools import partial
from statistics import median

import numpy as np
from sklearn import cluster, linear_model, metrics, multiclass, neural_network
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mlcourse

SIZES = [(200, 2), (100_000, 20)]


def race(*runners, seconds=1.5, pause=0.2):
    """The median time of each function, over three turns of repeated runs."""
    times = [[] for _ in runners]
    for _ in range(3):
        for runner, record in zip(runners, times, strict=True):
            time.sleep(pause)  # idle worker threads spin for a while, and would slow the rival
            end = time.perf_counter() + seconds / 3 / len(runners)
            while (start := time.perf_counter()) < end:
                runner()
                record.append(time.perf_counter() - start)
    return [median(record) for record in times]


def versus(ours, theirs, seconds=1.5):
    mine, peer = race(ours, theirs, seconds=seconds)
    return f"{1e3 * mine:,.2f} / {1e3 * peer:,.2f} = **{float(f'{peer / mine:.2g}'):g}×**"


def blobs(rng, m, n, k, spread=1.0, apart=0.0):
    """k round groups, whose centres are at least `apart` deviations from each other."""
    centres, labels = np.empty((0, n)), np.arange(m) % k
    while len(centres) < k:
        new = rng.uniform(-10, 10, n)
        if (np.linalg.norm(centres - new, axis=1) >= apart * spread).all():
            centres = np.vstack([centres, new])
    return centres[labels] + spread * rng.normal(size=(m, n)), labels


def scaled(model):
    return make_pipeline(StandardScaler(), model)


def squared_error(model, X, y):
    return metrics.mean_squared_error(y, model.predict(X))


def log_loss(model, X, y):
    return metrics.log_loss(y, model.predict_proba(X))


def error_rate(model, X, y):
    return 1 - model.score(X, y) + 1e-9


def inertia(model, X, y):
    return model.inertia_


def contests(rng, m, n):
    """(name, ours, theirs, X, y, quality)"""
    Z = rng.normal(size=(m, n)) @ (np.eye(n) + rng.normal(size=(n, n)) / n**0.5 / 2)
    X = Z * rng.uniform(0.5, 50, n) + rng.normal(0, 100, n)
    scores = Z @ rng.normal(size=(n, 3)) * 2 / n**0.5
    noisy = scores + rng.normal(size=(m, 3))
    y, two, three = noisy[:, 0], noisy[:, 0] > 0, noisy.argmax(axis=1)
    yield (
        "linear",
        mlcourse.LinearRegression(),
        scaled(linear_model.LinearRegression()),
        X,
        y,
        squared_error,
    )
    yield (
        "ridge",
        mlcourse.LinearRegression(l2=1),
        scaled(linear_model.Ridge(1)),
        X,
        y,
        squared_error,
    )
    logistic = mlcourse.LogisticRegression(l2=1), linear_model.LogisticRegression()
    yield "logistic", logistic[0], scaled(logistic[1]), X, two, log_loss
    peer = scaled(multiclass.OneVsRestClassifier(logistic[1]))
    yield (
        "one-vs-rest, 3 classes",
        mlcourse.OneVsRest(mlcourse.LogisticRegression(l2=1)),
        peer,
        X,
        three,
        log_loss,
    )
    six = (Z @ rng.normal(size=(n, 6)) * 2 / n**0.5 + rng.normal(size=(m, 6))).argmax(axis=1)
    yield "one-vs-rest, 6 classes", mlcourse.OneVsRest(logistic[0]), peer, X, six, log_loss
    epochs = 100 if m < 1000 else 3
    peer = neural_network.MLPClassifier(
        16, "tanh", solver="sgd", alpha=0, batch_size=32, learning_rate_init=0.1, momentum=0,
        max_iter=epochs, n_iter_no_change=epochs, random_state=0,
    )  # fmt: skip
    ours = mlcourse.NeuralNetwork(max_epochs=epochs, l2=0)
    yield "network", ours, scaled(peer), X, two, log_loss
    peer = cluster.KMeans(8, n_init=10, random_state=0)
    yield "K-means, blobs", mlcourse.KMeans(8), peer, *blobs(rng, m, n, 8), inertia
    yield "K-means, no groups", mlcourse.KMeans(8), peer, Z, y, inertia
    apart = np.abs(scores[:, 0]) > 0.3 * scores[:, 0].std()
    for name, data in [("separable", (Z[apart], scores[apart, 0] > 0)), ("noisy", (Z, two))]:
        ours = mlcourse.Perceptron(max_epochs=10).fit(*data)
        peer = linear_model.Perceptron(tol=None, max_iter=len(ours.history_))
        yield f"perceptron, {name}", ours, scaled(peer), *data, error_rate


def row(name, ours, theirs, X, y, quality):
    fit = versus(lambda: ours.fit(X, y), lambda: theirs.fit(X, y))
    predict = versus(lambda: ours.predict(X), lambda: theirs.predict(X), seconds=0.3)
    return f"{name} | {fit} | {quality(ours, X, y) / quality(theirs, X, y):.4f} | {predict}"


def best_known_clusterings(rng):
    """How often a default fit reaches the best J that any fit, or the truth, gives."""
    print(
        "\n| K | ours: best J found | ms | scikit-learn, n_init=10 | ms |\n"
        + "| --- " * 5
        + "|"
    )
    cases = [(10, 2, 1000, 5), (25, 5, 2500, 5), (50, 2, 7500, 5), (50, 10, 5000, 5)]
    for k, n, m, apart in [*cases, (50, 2, 7500, 0)]:
        X, labels = blobs(rng, m, n, k, 0.35 if n == 2 else 1.5, apart)
        truth = [X[labels == j].mean(axis=0) for j in range(k)]
        costs, times = np.empty((2, 20)), np.empty((2, 20))
        for side, kind in enumerate([mlcourse.KMeans, partial(cluster.KMeans, n_init=10)]):
            for seed in range(20):
                start = time.perf_counter()
                costs[side, seed] = kind(k, random_state=seed).fit(X).inertia_
                times[side, seed] = time.perf_counter() - start
        best = min(costs.min(), mlcourse.KMeans(k, init=truth).fit(X).inertia_)
        cells = [
            f"{np.sum(c <= 1.001 * best)} of 20 | {1e3 * median(t):.0f}"
            for c, t in zip(costs, times, strict=True)
        ]
        print(
            f"| {k}, {m:,} × {n}{'' if apart else ', overlapping'} | {' | '.join(cells)} |",
            flush=True,
        )


def small_clusterings(rng):
    """On 200 rows, K-means depends much on the data, so try many sets."""
    print("\n| 30 sets of 200 × 2 | speed: least, median, most | quality: best, mean, worst |")
    print("| --- " * 3 + "|")
    models = mlcourse.KMeans(8), cluster.KMeans(8, n_init=10, random_state=0)
    for name, k in [("blobs", 8), ("no groups", 1)]:
        speed, J = [], []
        for _ in range(30):
            X, _ = blobs(rng, 200, 2, k)
            ours, theirs = race(*(partial(m.fit, X) for m in models), seconds=0.15, pause=0.05)
            speed.append(theirs / ours)
            J.append(models[0].inertia_ / models[1].inertia_)
        speeds = ", ".join(f"{summary(speed):.1f}×" for summary in (min, median, max))
        costs = ", ".join(f"{summary(J):.3f}" for summary in (min, np.mean, max))
        print(f"| {name} | {speeds} | {costs} |", flush=True)


def main(seed, only=""):
    warnings.simplefilter("ignore")  # scikit-learn warns that a fixed number of epochs ran out
    rng = np.random.default_rng(seed)
    print(
        "| data | model | fit, ms: ours / theirs | quality | predict, ms |\n"
        + "| --- " * 5
        + "|"
    )
    for m, n in SIZES:
        for contest in contests(rng, m, n):
            if only in contest[0]:
                print(f"| {m:,} × {n} | {row(*contest)} |", flush=True)
    if only in "K-means":
        best_known_clusterings(rng)
        small_clusterings(rng)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0, *sys.argv[2:])
