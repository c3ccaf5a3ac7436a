from itertools import product

import numpy as np
import pytest

from mlcourse import KMeans, datasets
from mlcourse.algorithms import lloyd

approx, preset = pytest.approx, pytest.mark.preset
STONES = np.array([[1.0], [3], [9], [11], [13]])
GOOD_COST = 0.18


def never_rises(run):
    return (np.diff([step.cost for step in run]) <= 1e-12).all()


def sizes_of(step, lesson):
    labels = lloyd.assign(lesson.X_four, step.assigned_to)
    return np.bincount(labels, minlength=len(step.centroids))


def test_the_stones_go_as_in_the_table():
    run = list(lloyd.lloyd(STONES, [[1.0], [3]]))
    assert [step.cost for step in run[:4]] == approx([40, 11.2, 4.8, 2])
    assert run[1].centroids.ravel() == approx([1, 9])
    assert run[3].centroids.ravel() == approx([2, 11])
    assert run[-1].centroids == approx(run[3].centroids)


def test_the_other_sums_about_stones():
    splits = [c for c in product([0, 1], repeat=5) if c[0] == 0 and any(c)]
    assert len(splits) == 2**4 - 1 == 15
    assert 2**99 - 1 > 10**29
    squares = (STONES.ravel() - 1) ** 2
    assert squares.tolist() == [0, 4, 64, 100, 144]
    assert (squares[2:].sum(), squares.sum()) == (308, 312)
    assert (np.mean([9, 11, 130]), np.median([9, 11, 130])) == (50, 11)


@preset("kmeans_lab", "by eye: quick")
def test_a_start_by_eye_needs_one_move(lab):
    end = lab.values["run"][-1]
    assert (end.status, end.iteration) == ("converged", 1)
    assert end.cost == approx(GOOD_COST, abs=0.005)


@preset("kmeans_lab", "crowded: recovers")
def test_a_crowded_start_recovers(lab):
    run = lab.values["run"]
    assert np.ptp(run[0].centroids, axis=0).max() < 0.5
    assert run[-1].cost == approx(GOOD_COST, abs=0.005)


@preset("kmeans_lab", "unlucky: stuck")
def test_two_centroids_share_a_group_and_one_covers_two(lab, lesson):
    end = lab.values["run"][-1]
    assert end.status == "converged"
    assert end.cost / GOOD_COST == approx(3, abs=0.3)
    smallest, small, whole, double = sorted(sizes_of(end, lesson))
    assert (smallest + small, whole, double) == (30, 30, 60)


@preset("kmeans_lab", "a cluster empties")
def test_an_empty_cluster_keeps_its_centroid(lab, lesson):
    assert sizes_of(lab.values["run"][0], lesson)[3] == 0
    lab.set(run=20)
    run = lab.values["run"]
    assert never_rises(run)
    assert run[-1].centroids[3].tolist() == run[0].centroids[3].tolist()
    assert sizes_of(run[-1], lesson).tolist() == [60, 30, 30, 0]
    model = KMeans(4, init=run[0].centroids).fit(lesson.X_four)
    assert model.history_[-1] == approx(GOOD_COST, abs=0.005)


def test_j_never_rises_and_there_are_always_k_clusters(lesson):
    no_clicks = lesson.kmeans_lab.defaults["placed"]
    for K, seed in product(range(1, 9), range(21)):
        run = list(lesson.run_lloyd(K, seed, no_clicks, lloyd))
        assert never_rises(run)
        assert np.count_nonzero(sizes_of(run[-1], lesson)) == K
        assert run[-1].cost < 3.2  # the top of the picture


def test_the_last_k_clicks_are_the_start(lesson):
    lesson.kmeans_lab.set(K=2, placed=[(0, 0), (1, 1), (-1, 1)])
    assert lesson.kmeans_lab.values["run"][0].centroids.tolist() == [[1, 1], [-1, 1]]


def test_the_readout_follows_the_half_steps(lesson):
    lab = lesson.kmeans_lab
    for step, words in [
        (0, "joins"),
        (1, ", the mean of its"),
        (2, "changed"),
        (20, "Converged"),
    ]:
        lab.set(run=step)
        assert words in lab.frame.readout


def successes(lab, lesson):
    """For each run on show, whether every one of the nine groups got its own centroid."""
    places = np.array(lesson.nine_places)
    runs = lesson.endings[lab.values["start"]][: lab.values["runs"]]
    assert max(run.cost for run in runs) < 0.55  # the top of the picture
    found = [len(set(lloyd.assign(run.centroids, places))) == 9 for run in runs]
    assert f"Right in {sum(found)} of" in lab.frame.readout
    return found


@preset("restarts_lab", "one random start: stuck")
def test_one_random_start_is_stuck(lab, lesson):
    assert successes(lab, lesson) == [False]


@preset("restarts_lab", "30 random: the best is right")
def test_most_random_starts_fail_but_not_the_best(lab, lesson):
    found = successes(lab, lesson)
    assert sum(found) < 10
    assert found[np.argmin([run.cost for run in lesson.endings["random"]])]


@preset("restarts_lab", "k-means++: nearly always right")
def test_plus_plus_nearly_always_succeeds(lab, lesson):
    assert sum(successes(lab, lesson)) >= 26


def groups_held(step, lesson):
    """For each centroid, the nearest of the nine groups."""
    return lloyd.assign(step.centroids, np.array(lesson.nine_places))


def shown_swap(lab, lesson):
    return lesson.try_swap(lab.values["run"], lab.values["swap"])


@preset("swap_lab", "one swap rescues it")
def test_a_centroid_that_shares_a_group_jumps(lab, lesson):
    best, jumped, trial = shown_swap(lab, lesson)
    (spare,) = np.flatnonzero((jumped != best.centroids).any(axis=1))
    held = groups_held(best, lesson)
    assert np.sum(held == held[spare]) == 2
    assert len(set(groups_held(trial, lesson))) == 9
    assert "keep it" in lab.frame.readout


@preset("swap_lab", "badly stuck: one is not enough")
def test_a_badly_stuck_run_needs_three_swaps(lab, lesson):
    tries = [lesson.try_swap(lab.values["run"], number) for number in range(1, 6)]
    right = [len(set(groups_held(trial, lesson))) == 9 for _, _, trial in tries]
    assert right[:3] == [False, False, True]


@preset("swap_lab", "already right: go back")
def test_a_swap_cannot_improve_the_right_answer(lab, lesson):
    assert shown_swap(lab, lesson)[0].cost == approx(lesson.lowest_cost)
    assert "go back" in lab.frame.readout


def test_swaps_follow_the_equations_and_rescue_every_run(lesson):
    X = lesson.X_nine
    for run in range(1, 31):
        tries = [lesson.try_swap(run, number) for number in range(1, 6)]
        assert never_rises([best for best, _, _ in tries])
        assert tries[-1][0].cost == approx(lesson.lowest_cost, rel=0.01)
        best, jumped, _ = tries[0]
        squares = np.sum((X[:, None] - best.centroids) ** 2, axis=2)
        without = [np.delete(squares, k, axis=1).min(axis=1).sum() for k in range(9)]
        (spare,) = np.flatnonzero((jumped != best.centroids).any(axis=1))
        assert without[spare] == approx(min(without))  # two halves of one group can tie
        costs = {
            k: squares[squares.argmin(axis=1) == k, k].sum() for k in {*range(9)} - {spare}
        }
        assert lloyd.assign(jumped, best.centroids)[spare] == max(costs, key=costs.get)
    assert KMeans().patience == 8


def gains(lab, lesson):
    """For each K, the share of J that its last centroid removes."""
    costs = lesson.curves[lab.values["data"]]
    return dict(zip(lesson.Ks[1:], 1 - costs[1:] / costs[:-1], strict=True))


def test_j_falls_with_k_down_to_zero(lesson):
    assert all((np.diff(costs) < 0).all() for costs in lesson.curves.values())
    assert KMeans(5).fit(STONES).inertia_ == approx(0)


@preset("elbow_lab", "one clear elbow")
def test_one_elbow(lab, lesson):
    gain = gains(lab, lesson)
    assert gain[4] == approx(0.7, abs=0.02)
    assert max(gain[K] for K in range(5, 11)) < 0.2
    assert "bend is at K = 4" in lab.frame.readout


@preset("elbow_lab", "two elbows: 3 and 6")
def test_two_elbows(lab, lesson):
    gain = gains(lab, lesson)
    assert [K for K in range(2, 10) if gain[K] - gain[K + 1] > 0.3] == [3, 6]


@preset("elbow_lab", "no groups, no clear elbow")
def test_no_elbow(lab, lesson):
    gain = gains(lab, lesson)
    assert max(gain[K] - gain[K + 1] for K in range(2, 10)) < 0.2


def centroids_of(lab):
    """The centroids in the readout, from left to right."""
    pairs = lab.frame.readout.removeprefix("Centroids: (").removesuffix(")").split("), (")
    return np.array([pair.split(", ") for pair in pairs], dtype=float)


def drift(lab, lesson):
    return np.linalg.norm(centroids_of(lab) - lesson.true_means, axis=1)


def test_the_distance_lab_opens_on_the_real_groups(lesson):
    assert drift(lesson.distance_lab, lesson).max() < 0.05


@preset("distance_lab", "x₂ × 10: stripes")
def test_a_large_scale_makes_stripes(lab, lesson):
    X, centroids, units = lesson.X_three, centroids_of(lab), [1, lab.values["scale"]]
    by_height = lloyd.assign(X[:, 1:], centroids[:, 1:])
    assert np.mean(lloyd.assign(X * units, centroids * units) == by_height) > 0.9
    assert drift(lab, lesson).max() > 0.4


@preset("distance_lab", "outliers drag a mean")
def test_outliers_drag_a_mean(lab, lesson):
    assert 0.3 < centroids_of(lab)[2, 0] - lesson.true_means[2, 0] < 0.5


@preset("distance_lab", "the median resists")
def test_outliers_barely_move_a_median(lab, lesson):
    with_outliers = centroids_of(lab)
    assert drift(lab, lesson)[2] < 0.1
    lab.set(outliers=[])
    assert centroids_of(lab) == approx(with_outliers, abs=0.1)


@preset("distance_lab", "outliers take a centroid")
def test_six_outliers_take_a_centroid(lab, lesson):
    assert len(lab.values["outliers"]) == 6
    assert centroids_of(lab)[2] == approx(np.mean(lesson.far_points, axis=0), abs=0.01)
    assert sorted(np.bincount(lloyd.assign(lesson.true_means, centroids_of(lab)))) == [1, 2]


def test_three_outliers_take_a_mean_but_six_take_no_median(lesson):
    lab = lesson.distance_lab
    lab.set(outliers=lesson.far_points[:3])
    assert centroids_of(lab)[2, 0] > 4
    lab.set(outliers=lesson.far_points, distance="manhattan")
    assert drift(lab, lesson).max() < 0.2


def test_the_cost_itself_prefers_the_wrong_shapes(lesson):
    truths = [datasets.moons()[1], datasets.circles()[1], np.repeat([0, 1], [170, 30])]
    for X, truth in zip(lesson.shapes.values(), truths, strict=True):
        model = KMeans(2).fit(X)
        means = np.array([X[truth == k].mean(axis=0) for k in (0, 1)])
        assert model.inertia_ / len(X) < lloyd.cost(X, truth, means)
        assert 0.05 < np.mean(model.labels_ == truth) < 0.95


@preset("penguin_lab", "raw: slices of mass")
def test_raw_clusters_are_light_medium_and_heavy(lab, lesson):
    labels, mass = lesson.penguin_clusters(lab.values["standardize"]), lesson.X_penguins[:, 3]
    assert len(labels) == 342
    assert all(mass[labels == k].max() <= mass[labels == k + 1].min() for k in (0, 1))


@preset("penguin_lab", "standardized: close to the species")
def test_standardized_clusters_are_close_to_the_species(lab, lesson):
    labels = lesson.penguin_clusters(lab.values["standardize"])
    counts = np.array([lesson.count_species(labels == k) for k in range(3)])
    assert counts.max(axis=1).sum() / len(labels) == approx(0.9, abs=0.03)
    assert counts[2].tolist() == [0, 0, np.sum(lesson.species == "Gentoo")]
    assert counts[:2, :2].all()


def colours_of(lab, lesson):
    picture, _ = lesson.repaint(lab.values["K"])
    return np.unique(picture.reshape(-1, 3)[::7], axis=0)


@preset("photograph_lab", "one: the mean colour")
def test_one_colour_is_the_mean(lab, lesson):
    assert (len(lesson.sample), len(lesson.pixels)) == (2000, 135_000)
    (colour,) = colours_of(lab, lesson)
    assert colour == approx(lesson.pixels.mean(axis=0), abs=0.02)


@preset("photograph_lab", "two: light and dark")
def test_two_colours_are_light_and_dark(lab, lesson):
    dark, light = sorted(colours_of(lab, lesson).mean(axis=1))
    assert light - dark > 0.25


@preset("photograph_lab", "sixteen: close to the original")
def test_sixteen_colours_are_close(lab, lesson):
    assert len(colours_of(lab, lesson)) == 16
    assert lesson.repaint(16)[1] < 0.03 * lesson.repaint(1)[1]
    assert "4 bit(s) instead of 24" in lab.frame.readout
