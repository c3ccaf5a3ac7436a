import re
from itertools import product

import numpy as np
import pytest

from mlcourse import KMeans, datasets
from mlcourse.algorithms import lloyd
from mlcourse.exercises import solution
from tests.sweep import send

approx, preset = pytest.approx, pytest.mark.preset
STONES = np.array([[1.0], [3], [9], [11], [13]])
GOOD_COST = 0.15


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


def test_the_better_grouping_has_the_shorter_spokes(lesson):
    X = lesson.X_ten
    long, short = (
        sum(X[labels == k].var(axis=0).sum() * np.mean(labels == k) for k in (0, 1))
        for labels in lesson.groupings.values()
    )
    assert long > 3 * short
    titles = [panel.axes.get_title() for panel in lesson.spokes_figure.canvas.panels]
    assert titles == [f"Long spokes: J = {long:.1f}", f"Short spokes: J = {short:.1f}"]


def test_the_picture_of_the_stones_agrees_with_the_table(lesson):
    titles = [panel.axes.get_title() for panel in lesson.stones_figure.canvas.panels]
    assert titles == ["Assign: J = 40", "Move: J = 11.2", "Assign: J = 4.8", "Move: J = 2"]


def drawn(lab, label):
    (line,) = [line for line in lab.canvas.panels[0].axes.lines if line.get_label() == label]
    return line


def drag(lab, name, to):
    place = lab.hand.grips[name][1]
    send(lab, do="drag", name=name, at=place.spots(place.to_pixels.transform(to)), first=True)
    lab.set()


def test_the_star_lab_opens_on_a_good_run(lesson):
    end = lesson.kmeans_lab.values["run"][-1]
    assert (end.status, end.cost) == ("converged", approx(GOOD_COST, abs=0.005))


@preset("kmeans_lab", "one near each group")
def test_a_start_by_eye_is_quick(lab):
    end = lab.values["run"][-1]
    assert (end.status, end.iteration) == ("converged", 2)
    assert end.cost == approx(GOOD_COST, abs=0.005)


@preset("kmeans_lab", "all in one group")
def test_a_crowded_start_recovers_at_the_end_of_the_timeline(lab, lesson):
    run = lab.values["run"]
    assert set(lloyd.assign(run[0].centroids, np.array(lesson.corners))) == {3}
    assert (len(run) - 1, run[-1].status) == (lab.timeline.steps, "converged")
    assert run[13].cost > 0.9 * run[3].cost
    assert run[-1].cost == approx(GOOD_COST, abs=0.005)


@preset("kmeans_lab", "one left, three right")
def test_two_centroids_share_a_group_and_one_covers_two(lab, lesson):
    end = lab.values["run"][-1]
    assert end.status == "converged"
    assert 3.7 < end.cost / GOOD_COST < 4
    smallest, small, whole, double = sorted(sizes_of(end, lesson))
    assert (smallest + small, whole, double) == (15, 15, 30)


@preset("kmeans_lab", "one in a far corner")
def test_an_empty_cluster_keeps_its_centroid(lab, lesson):
    run = lab.values["run"]
    assert sizes_of(run[0], lesson)[3] == 0
    assert never_rises(run)
    assert run[-1].centroids[3].tolist() == run[0].centroids[3].tolist()
    assert sizes_of(run[-1], lesson).tolist() == [30, 15, 15, 0]
    model = KMeans(4, init=run[0].centroids).fit(lesson.X_four)
    assert model.history_[-1] == approx(GOOD_COST, abs=0.005)


def test_j_never_rises_and_there_are_always_k_clusters(lesson):
    placed, examples = (lesson.kmeans_lab.defaults[name] for name in ("placed", "examples"))
    for K, seed in product(range(1, 9), range(21)):
        run = list(lesson.run_lloyd(K, seed, placed, examples, lloyd))
        assert never_rises(run)
        assert np.count_nonzero(sizes_of(run[-1], lesson)) == K
        assert run[-1].cost > 0.03  # the bottom of the picture


def test_one_cost_axis_holds_any_start_and_any_k(lesson):
    lab = lesson.kmeans_lab
    for K, corner in product([1, 4, 8], product([-2.7, 2.7], [-2, 2])):
        lab.set(K=K, placed=[corner] * K, examples=[np.negative(corner)] * 4)
        axes = lab.canvas.panels[1].axes
        assert (axes.get_yscale(), axes.get_ylim()) == ("log", (0.03, 50))
        assert all(0.03 < step.cost < 50 for step in lab.values["run"])


@pytest.mark.parametrize("step", [0, 1, 2, 20])
def test_j_is_the_mean_squared_spoke_and_the_crosses_are_on_top(lesson, step):
    lab = lesson.kmeans_lab
    lab.set(run=step)
    run, spokes = lab.values["run"], drawn(lab, "spoke").get_xydata()
    assert np.sum((spokes[::3] - spokes[1::3]) ** 2, axis=1).mean() == approx(run[-1].cost)
    crosses = drawn(lab, "start")
    assert crosses.get_xydata() == approx(run[0].centroids)
    others = set(lab.canvas.panels[0].axes.lines) - {crosses}
    assert crosses.zorder > max(line.zorder for line in others)


def test_an_example_pulls_only_its_own_centroid_by_a_fifteenth(lesson):
    lab = lesson.kmeans_lab
    before, example = lab.values["run"][-1].centroids, lab.values["examples"].X[:1]
    drag(lab, "examples 1", example[0] + (1.2, 0))
    expected = np.zeros((4, 2))
    expected[lloyd.assign(example, before), 0] = 1.2 / 15
    assert lab.values["run"][-1].centroids - before == approx(expected, abs=0.001)


def test_a_dragged_cross_moves_the_run_and_a_dragged_centroid_starts_a_new_one(lesson):
    lab = lesson.kmeans_lab
    drag(lab, "start 0", (-2, 0))
    run = lab.values["run"]
    assert (run[0].centroids[0], run[-1].status) == (approx([-2, 0], abs=0.01), "converged")
    drag(lab, "centroid 0", (0, 0))
    (waiting,) = lab.values["run"]
    assert waiting.centroids == approx(np.vstack([(0, 0), run[-1].centroids[1:]]), abs=0.01)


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


def test_the_readout_names_a_centroid_by_its_marker(lesson):
    lab, markers = lesson.kmeans_lab, dict(zip("o^sDvP<>", "●▲■◆▼✚◄►", strict=True))
    for seed in range(8):
        lab.set(K=8, seed=seed, run=1)
        before, after = (step.centroids for step in lab.values["run"])
        farthest = after[np.linalg.norm(after - before, axis=1).argmax()]
        (marker,) = [m for m, place in large_markers(lab, 0) if place == approx(farthest)]
        assert f"{markers[marker]} went farthest" in lab.frame.readout


def large_markers(lab, panel):
    lines = lab.canvas.panels[panel].axes.lines
    return [(line.get_marker(), line.get_xydata()[0]) for line in lines if line.get_ms() == 13]


def successes(lab, lesson):
    """For each run on show, whether every one of the nine groups got its own centroid."""
    places = np.array(lesson.nine_places)
    runs = [lesson.one_run(lab.values["start"], seed) for seed in range(lab.values["runs"])]
    assert max(run.cost for run in runs) < 0.55  # the top of the picture
    found = [len(set(lloyd.assign(run.centroids, places))) == 9 for run in runs]
    assert f"found all nine: {sum(found)} of" in lab.frame.readout
    return found


@preset("restarts_lab", "5 random starts")
def test_five_random_starts_are_all_stuck(lab, lesson):
    assert successes(lab, lesson) == [False] * 5


@preset("restarts_lab", "30 random starts")
def test_most_random_starts_fail_but_not_the_best(lab, lesson):
    found = successes(lab, lesson)
    assert (sum(found), found.index(True) + 1) == (2, 10)
    assert found[np.argmin([lesson.one_run("random", seed).cost for seed in range(30)])]


@preset("restarts_lab", "30 k-means++ starts")
def test_plus_plus_nearly_always_succeeds(lab, lesson):
    assert sum(successes(lab, lesson)) == 29


def groups_held(step, lesson):
    """For each centroid, the nearest of the nine groups."""
    return lloyd.assign(step.centroids, np.array(lesson.nine_places))


def shown_swap(lab, lesson):
    return lesson.try_swap(lab.values["run"], lab.values["swap"])


@preset("swap_lab", "run 1, swap 1")
def test_a_centroid_that_shares_a_group_jumps(lab, lesson):
    best, jumped, trial = shown_swap(lab, lesson)
    (spare,) = np.flatnonzero((jumped != best.centroids).any(axis=1))
    held = groups_held(best, lesson)
    assert np.sum(held == held[spare]) == 2
    assert len(set(groups_held(trial, lesson))) == 9
    assert "keep it" in lab.frame.readout


@preset("swap_lab", "run 4, swap 1")
def test_a_badly_stuck_run_needs_three_swaps(lab, lesson):
    tries = [lesson.try_swap(lab.values["run"], number) for number in range(1, 6)]
    right = [len(set(groups_held(trial, lesson))) == 9 for _, _, trial in tries]
    assert right[:3] == [False, False, True]
    assert sorted(np.bincount(groups_held(tries[0][0], lesson)))[-3:] == [1, 2, 3]


@preset("swap_lab", "run 1, swap 2")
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
    costs = np.array([model.inertia_ for model in lesson.fits[lab.values["data"]]])
    return dict(zip(lesson.Ks[1:], 1 - costs[1:] / costs[:-1], strict=True))


def test_j_falls_with_k_down_to_zero(lesson):
    for models in lesson.fits.values():
        assert (np.diff([model.inertia_ for model in models]) < 0).all()
    assert KMeans(5).fit(STONES).inertia_ == approx(0)


@preset("elbow_lab", "four groups, K = 4")
def test_one_elbow(lab, lesson):
    gain = gains(lab, lesson)
    assert 0.7 < gain[4] < 0.75
    assert max(gain[K] for K in range(5, 11)) < 0.2
    assert "bend is at K = 4" in lab.frame.readout


@preset("elbow_lab", "three pairs, K = 6")
def test_two_elbows(lab, lesson):
    gain = gains(lab, lesson)
    assert [K for K in range(2, 10) if gain[K] - gain[K + 1] > 0.3] == [3, 6]


@preset("elbow_lab", "no groups, K = 5")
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


@preset("distance_lab", "x₂ × 10")
def test_a_large_scale_makes_stripes(lab, lesson):
    X, centroids, units = lesson.X_three, centroids_of(lab), [1, lab.values["scale"]]
    by_height = lloyd.assign(X[:, 1:], centroids[:, 1:])
    assert np.mean(lloyd.assign(X * units, centroids * units) == by_height) > 0.9
    assert drift(lab, lesson).max() > 0.4


@preset("distance_lab", "2 outliers")
def test_outliers_drag_a_mean(lab, lesson):
    assert 0.3 < centroids_of(lab)[2, 0] - lesson.true_means[2, 0] < 0.5


@preset("distance_lab", "2 outliers, Manhattan")
def test_outliers_barely_move_a_median(lab, lesson):
    with_outliers = centroids_of(lab)
    assert drift(lab, lesson)[2] < 0.1
    lab.set(outliers=[])
    assert centroids_of(lab) == approx(with_outliers, abs=0.1)


@preset("distance_lab", "6 outliers")
def test_six_outliers_take_a_centroid(lab, lesson):
    assert len(lab.values["outliers"]) == 6
    assert centroids_of(lab)[2] == approx(np.mean(lesson.far_points, axis=0), abs=0.01)
    assert sorted(np.bincount(lloyd.assign(lesson.true_means, centroids_of(lab)))) == [1, 2]


@preset("distance_lab", "6 outliers, Manhattan")
def test_six_outliers_take_no_median_but_three_take_a_mean(lab, lesson):
    assert drift(lab, lesson).max() < 0.2
    lab.set(outliers=lesson.far_points[:3], distance="euclidean")
    assert centroids_of(lab)[2, 0] > 4


def test_the_cost_itself_prefers_the_wrong_shapes(lesson):
    truths = [datasets.moons()[1], datasets.circles()[1], np.repeat([0, 1], [170, 30])]
    for X, truth in zip(lesson.shapes.values(), truths, strict=True):
        model = KMeans(2).fit(X)
        means = np.array([X[truth == k].mean(axis=0) for k in (0, 1)])
        assert model.inertia_ / len(X) < lloyd.cost(X, truth, means)
        assert 0.05 < np.mean(model.labels_ == truth) < 0.95


@preset("penguin_lab", "raw units")
def test_raw_clusters_are_light_medium_and_heavy(lab, lesson):
    labels, mass = lesson.penguin_clusters(lab.values["standardize"]), lesson.X_penguins[:, 3]
    assert len(labels) == 342
    assert all(mass[labels == k].max() <= mass[labels == k + 1].min() for k in (0, 1))


@preset("penguin_lab", "standardized")
def test_standardized_clusters_are_close_to_the_species(lab, lesson):
    labels = lesson.penguin_clusters(lab.values["standardize"])
    counts = np.array([lesson.count_species(labels == k) for k in range(3)])
    assert counts.max(axis=1).sum() / len(labels) == approx(0.9, abs=0.03)
    assert counts[2].tolist() == [0, 0, np.sum(lesson.species == "Gentoo")]
    assert counts[:2, :2].all()


def colours_of(lab):
    """Those of the painted copy, which is the second panel."""
    (picture,) = [a for a in lab.canvas.panels[1].axes.artists if hasattr(a, "colours")]
    return np.unique(picture.colours[:300].reshape(-1, 3)[::7], axis=0) / 255


def cost_in(lab):
    return float(re.search(r"J = (\d+\.\d+)", lab.frame.readout)[1])


def test_one_colour_is_the_mean(lesson):
    assert (len(lesson.sample), len(lesson.pixels)) == (1000, 135_000)
    (colour,) = colours_of(lesson.photograph_lab)
    assert colour == approx(lesson.pixels.mean(axis=0), abs=0.02)


@preset("photograph_lab", "K = 2")
def test_two_colours_are_light_and_dark(lab):
    dark, light = sorted(colours_of(lab).mean(axis=1))
    assert light - dark > 0.25


@preset("photograph_lab", "K = 4")
def test_four_colours_need_two_bits(lab):
    assert len(colours_of(lab)) == 4
    assert "pixel: 2 instead" in lab.frame.readout


@preset("photograph_lab", "K = 16")
def test_sixteen_colours_are_close(lab, lesson):
    assert len(colours_of(lab)) == 16
    assert cost_in(lab) < 0.03 * lesson.sample.var(axis=0).sum()
    assert "pixel: 4 instead of 24" in lab.frame.readout


def test_the_capstone_on_the_stones():
    run = solution("train_kmeans")(STONES, STONES[:2])
    assert [J for _, J in run] == approx([40, 4.8, 2])


@preset("painting_lab", "K = 4, last round")
def test_a_black_start_shows_the_cup_at_once_and_reaches_its_colour(lab, lesson):
    assert "changed cluster: 0." in lab.frame.readout
    assert colours_of(lab).mean(axis=1).max() > 0.8
    end = lab.values["run"][-1][0]
    assert np.mean(lesson.assign_all_pixels(end) == lloyd.assign(lesson.pixels, end)) > 0.999
    lab.set(run=0)
    assert colours_of(lab).max() < 0.1
    lab.set(run=1)
    assert np.ptp(colours_of(lab).mean(axis=1)) > 0.5


def test_each_clusters_marker_is_under_its_colour(lesson):
    lab = lesson.painting_lab
    lab.set(run=5)
    (picture,) = [a for a in lab.canvas.panels[1].axes.artists if hasattr(a, "colours")]
    key, centroids = large_markers(lab, 1), lab.values["run"][-1][0]
    assert [marker for marker, _ in key] == [marker for marker, _ in large_markers(lab, 0)]
    above = np.array([picture.colours[-1, int(x), :3] for _, (x, _) in key])
    assert above / 255 == approx(centroids, abs=0.01)


@preset("painting_lab", "K = 8, last round")
def test_the_dark_start_needs_fifty_rounds(lab):
    assert lab.frame.readout.startswith("Round 50:")
    assert "changed cluster: 0." in lab.frame.readout


@preset("painting_lab", "K = 8, random, last round")
def test_the_random_start_needs_half_as_many_for_the_same_cost(lab):
    assert lab.frame.readout.startswith("Round 25:")
    J = cost_in(lab)
    lab.choose("K = 8, last round")
    assert cost_in(lab) == approx(J, rel=0.02)


def test_every_painting_ends_inside_the_axes_with_no_empty_cluster(lesson):
    code = lesson.painting_lab.values["code"]
    for K, start in product(range(2, 9), lesson.first_colours):
        run = list(lesson.paint(K, start, code))
        assert len(run) <= lesson.ROUNDS + 1
        assert all(0.005 < J < 1 for _, J in run)
        assert all(len(set(lloyd.assign(lesson.sample, mu))) == K for mu, _ in run)


def test_scikit_learn_finds_the_same_clusters(snippet):
    theirs, ours = snippet.theirs, snippet.ours
    assert ours.inertia_ == approx(theirs.inertia_)
    assert ours.inertia_ / len(snippet.X_scaled) == approx(1.11, abs=0.005)
    assert len(set(zip(theirs.labels_, ours.labels_, strict=True))) == 3
    usual = snippet.cluster.KMeans().fit(snippet.X_scaled)
    assert (usual.n_clusters, usual.init, usual._n_init) == (8, "k-means++", 1)
