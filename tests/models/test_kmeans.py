import numpy as np
import pytest
from sklearn import cluster
from sklearn.datasets import load_iris

from mlcourse import InputError, KMeans, datasets, elbow
from mlcourse.algorithms import lloyd, swaps
from mlcourse.models import distances, search

approx = pytest.approx


def test_too_few_distinct_points():
    with pytest.raises(InputError, match="only 2 distinct points"):
        KMeans(3).fit([0, 0, 0, 5, 5, 5])


@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_repeated_points_still_give_k_clusters(init):
    model = KMeans(3, init=init, n_init=1).fit([0] * 50 + [1, 5])
    assert sorted(model.cluster_centers_[:, 0]) == [0, 1, 5]


def test_a_cluster_that_empties_starts_again():
    model = KMeans(3, init=[0, 1, 100]).fit([0, 1, 10, 11])
    assert (np.diff(model.history_) <= 0).all()
    assert (len(set(model.labels_)), model.inertia_) == (3, approx(0.5))


def test_far_from_the_origin():
    assert KMeans(2).fit(1e9 + np.array([0, 1, 10, 11])).inertia_ == 1.0
    assert KMeans(3).fit([-1e9, 1e9, 1e9 + 1, 1e9 + 10, 1e9 + 11]).inertia_ == 1.0
    assert KMeans(2).fit(1e-20 * np.array([0, 1, 10, 11])).inertia_ * 1e40 == approx(1)


def test_elbow_by_hand():
    costs, suggested = elbow([0, 1, 10, 11, 20, 21], range(1, 7))
    assert 6 * costs == approx([401.5, 101.5, 1.5, 1, 0.5, 0])
    assert suggested == 3
    assert 6 * elbow([0, 1, 10, 11, 20, 21], [4, 1, 3]).costs == approx([1, 401.5, 1.5])


@pytest.mark.parametrize("k", [2, 3, 5, 7])
def test_elbow_finds_the_number_of_blobs(k):
    assert elbow(datasets.blobs(210, 0.1, centres=k)[0]).suggested_k == k


def test_iris():
    assert KMeans(3).fit(load_iris().data).inertia_ == approx(78.851441, abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_from_given_centroids_it_agrees_with_scikit_learn(seed):
    X = np.random.default_rng(seed).normal(size=(300, 4))
    theirs = cluster.KMeans(5, init=X[:5], n_init=1, tol=0).fit(X)
    ours = KMeans(5, init=X[:5]).fit(X)
    assert ours.cluster_centers_ == approx(theirs.cluster_centers_)
    assert ours.labels_.tolist() == ours.predict(X).tolist() == theirs.labels_.tolist()
    assert ours.score(X) == approx(theirs.score(X))


def test_both_stopping_rules():
    X = np.random.default_rng(0).normal(size=(300, 2))
    full, counted, close = (
        KMeans(5, init=X[:5], **rule).fit(X) for rule in ({}, {"max_iter": 2}, {"tol": 0.2})
    )
    assert [m.status_ for m in (full, counted, close)] == ["converged", "max_iter", "converged"]
    assert len(counted.history_) == 5
    assert len(close.history_) < len(full.history_)


def test_manhattan_centres_are_medians():
    model = KMeans(1, distance="manhattan").fit([1, 2, 9])
    assert (model.cluster_centers_.item(), model.inertia_) == (2, 8)


def test_half_steps_alternate():
    X = datasets.blobs(centres=3)[0]
    steps = list(lloyd.lloyd(X, X[:3]))
    assert [step.phase for step in steps] == ["assign", "move"] * (len(steps) // 2) + ["assign"]
    for step in steps:
        labels = lloyd.assign(X, step.assigned_to)
        assert step.cost == approx(np.sum((X - step.centroids[labels]) ** 2) / len(X))


def test_plus_plus_starts_are_better_than_random_ones():
    X = datasets.blobs(400, 0.05, centres=8)[0]
    random, spread = (
        np.mean([list(lloyd.lloyd(X, start(X, 8, seed)))[-1].cost for seed in range(10)])
        for start in (lloyd.random_start, lloyd.plus_plus_start)
    )
    assert spread < random / 3


@pytest.mark.parametrize("shape", [(499, 3), (2000, 1), (2000, 8), (600, 255), (600, 300)])
def test_argmin_agrees_with_numpy_ties_included(shape):
    table = np.random.default_rng(0).integers(shape[1], size=shape).astype(float)
    assert distances.argmin(table).tolist() == table.argmin(axis=1).tolist()


def test_a_run_is_cut_short_only_if_it_is_far_from_its_goal():
    X = np.random.default_rng(0).normal(size=(1000, 2))
    steps = list(lloyd.lloyd(X, X[:8]))
    assert len(list(search.while_promising(steps, goal=steps[0].cost))) == len(steps)
    assert len(list(search.while_promising(steps, goal=0.0))) < len(steps) / 2


def test_on_large_data_it_stops_close_to_where_lloyd_would():
    X = np.random.default_rng(0).normal(size=(30_000, 6))
    model = KMeans(8).fit(X)
    assert model.status_ == "converged"
    assert model.inertia_ == approx(np.sum((X - model.cluster_centers_[model.labels_]) ** 2))
    assert model.inertia_ < 1.001 * KMeans(8, init=model.cluster_centers_).fit(X).inertia_


def grid_of_blobs(k, each, seed):
    rng = np.random.default_rng(seed)
    centres = 7.0 * np.column_stack(np.divmod(rng.permutation(64)[:k], 8))
    return np.repeat(centres, each, axis=0) + rng.normal(size=(k * each, 2)), centres


@pytest.mark.parametrize(("k", "each"), [(15, 40), (50, 30), (50, 150)])
def test_the_default_finds_the_best_known_clustering(k, each):
    X, centres = grid_of_blobs(k, each, seed=k)
    best = KMeans(k, init=centres).fit(X).inertia_

    def successes(**options):
        fits = [KMeans(k, random_state=seed, **options).fit(X) for seed in range(20)]
        return sum(model.inertia_ <= 1.001 * best for model in fits)

    assert successes() >= 19 > successes(patience=0)


@pytest.mark.parametrize("seed", range(5))
def test_a_small_distant_group_is_found_though_the_sample_misses_it(seed):
    X = np.vstack([grid_of_blobs(3, 20_000, seed)[0], np.full((3, 2), 5000.0)])
    model = KMeans(4, random_state=seed).fit(X)
    assert sorted(np.bincount(model.labels_)) == pytest.approx([3, *[20_000] * 3], rel=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_several_small_distant_groups_are_all_found(seed):
    rng = np.random.default_rng(seed)
    far = np.repeat([[300, 0], [0, 300], [-300, 100]], 20, axis=0)
    X = rng.normal(size=(100_060, 2)) + np.vstack([np.zeros((100_000, 2)), far])
    sizes = np.bincount(KMeans(4, random_state=seed).fit(X).labels_)
    assert sorted(sizes) == [20, 20, 20, 100_000]


def test_the_models_steps_agree_with_the_lessons():
    X = np.random.default_rng(0).normal(size=(20_000, 3))
    *_, taught = steps = list(lloyd.lloyd(X, X[:5], max_iter=8))
    model = KMeans(5, init=X[:5], max_iter=8).fit(X)
    assert model.history_ == approx([step.cost for step in steps])
    assert model.cluster_centers_ == approx(taught.centroids)
    quick = distances.DISTANCES["euclidean"].two_nearest(X, X[:5])
    assert np.array(quick) == approx(np.array(swaps.two_nearest(X, X[:5])))


def test_in_the_lesson_an_empty_cluster_keeps_its_centroid():
    *_, last = lloyd.lloyd(np.array([[0], [1], [10], [11]]), [[0], [1], [100]])
    assert last.centroids.ravel().tolist() == [0.5, 10.5, 100]
