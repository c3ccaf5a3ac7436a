import numpy as np
import pytest

from mlcourse import DivergenceWarning, LinearRegression, LogisticRegression
from mlcourse.algorithms import features, logistic, metrics
from mlcourse.algorithms.activations import sigmoid
from mlcourse.plots.artists import Words
from tests.sweep import send

approx, preset = pytest.approx, pytest.mark.preset
LOWEST_ENTROPY, LOWEST_SQUARED = 0.312, 0.053


def drag(lab, name, x, y):
    """Drag a ring to this place in its panel's data."""
    place = lab.hand.grips[name][1]
    send(
        lab, do="drag", name=name, at=place.spots(place.to_pixels.transform((x, y))), first=True
    )
    lab.set()


def words_in(lab, panel):
    return {a.text: a.at for a in lab.canvas.panels[panel].axes.artists if isinstance(a, Words)}


def line_of(lab, lesson):
    x, y = np.append(lesson.hours, lab.values["ninth"]), np.append(lesson.passed, 1)
    return LinearRegression().fit(x, y)


@preset("far_point_lab", "line, 9 hours")
def test_the_line_cuts_well_but_is_unbounded(lab, lesson):
    assert "from 5.4 hours" in lab.frame.readout
    low, high = line_of(lab, lesson).predict([1, 9])
    assert low < 0 < 1 < high


@preset("far_point_lab", "line, 30 hours")
def test_a_far_point_moves_the_line(lab, lesson):
    assert "from 9.0 hours" in lab.frame.readout
    assert (line_of(lab, lesson).predict(lesson.hours) < 0.5).all()


@preset("far_point_lab", "sigmoid, 30 hours")
def test_a_far_point_leaves_the_sigmoid(lab):
    assert "from 5.5 hours" in lab.frame.readout
    lab.set(ninth=9)
    assert "from 5.5 hours" in lab.frame.readout


def test_the_ninth_student_can_be_dragged(lesson):
    drag(lesson.far_point_lab, "the ninth student", 30, 1)
    assert "from 9.0 hours" in lesson.far_point_lab.frame.readout


def test_three_scores_lie_on_their_lines_and_give_three_probabilities(lesson):
    model = lesson.clinics[False][2]
    labels = words_in(lesson.scores_and_probabilities, 0)
    places = [labels[text] for text in ["z = −2", "z = 0", "z = 2"]]
    assert model.decision_function(places) == approx([-2, 0, 2])
    assert list(words_in(lesson.scores_and_probabilities, 1)) == ["0.12", "0.50", "0.88"]


def test_the_two_logs_mirror_each_other(lesson):
    assert list(words_in(lesson.cost_of_one_example, 0)) == ["2.30", "0.69", "0.11"]
    assert list(words_in(lesson.cost_of_one_example, 1)) == ["0.11", "0.69", "2.30"]


def test_the_cost_is_minus_the_log_of_the_labels_probability(lesson):
    theta, X, y = np.array([0.3, 0.7]), lesson.X_hours, lesson.passed
    h = logistic.hypothesis(theta, X)
    assert logistic.cost(theta, X, y) == approx(-np.log(np.where(y, h, 1 - h).prod()) / 8)


def test_a_very_wrong_score_costs_about_its_size():
    assert logistic.cross_entropy(np.array([-5.0, -10]), 1) == approx([5.01, 10], abs=0.005)


def test_the_stable_cost_is_the_textbook_one():
    z, y = np.array([-3.0, -1, 0.5, 2]), np.array([0, 1, 0, 1])
    assert logistic.cross_entropy(z, y) == approx(np.log(1 + np.exp(z)) - y * z)
    assert sigmoid(np.array(40.0)) == 1
    assert logistic.cross_entropy(np.array(40.0), 0) == approx(40)


def diagnose(lesson, threshold, rare):
    X, y, model = lesson.clinics[rare]
    return y, (model.predict_proba(X)[:, 1] >= threshold).astype(int)


@preset("threshold_lab", "threshold 0.9")
def test_a_higher_threshold_trades_recall_for_precision(lab, lesson):
    results = [diagnose(lesson, 0.1, False), diagnose(lesson, 0.5, False)]
    results.append(diagnose(lesson, **lab.values))
    assert (np.diff([metrics.precision(*result) for result in results]) > 0).all()
    assert (np.diff([metrics.recall(*result) for result in results]) < 0).all()
    assert metrics.confusion_matrix(*results[-1])[0, 1] <= 3


def test_dragging_the_threshold_regroups_the_patients(lesson):
    lab = lesson.threshold_lab
    drag(lab, "the threshold", 0.3, 1)
    assert lab.values["threshold"] == approx(0.3)
    y, y_hat = diagnose(lesson, 0.3, False)
    labels = words_in(lab, 0)
    for letters, true, predicted in [("TN", 0, 0), ("FP", 0, 1), ("FN", 1, 0), ("TP", 1, 1)]:
        across, up = labels[f"{letters} {np.sum((y == true) & (y_hat == predicted))}"]
        assert (up < 1, across > 0.3) == (true, predicted)


@preset("threshold_lab", "rare, threshold 0.5")
def test_high_accuracy_hides_the_misses(lab, lesson):
    assert "Recall = 6/10" in lab.frame.readout
    assert metrics.accuracy(*diagnose(lesson, **lab.values)) > 0.95


@preset("threshold_lab", "rare, threshold 0.02")
def test_finding_everyone_costs_accuracy(lab, lesson):
    assert "Recall = 10/10" in lab.frame.readout
    results = [diagnose(lesson, threshold, True) for threshold in np.arange(101) / 100]
    assert max(metrics.accuracy(*r) for r in results if metrics.recall(*r) == 1) < 0.95


@preset("threshold_lab", "rare, threshold 1")
def test_finding_nobody_is_accurate(lab):
    for text in ["190/200 = 95.0%", "no alarms", "Recall = 0/10"]:
        assert text in lab.frame.readout


def test_only_cross_entropy_is_convex(lesson):
    def least_curvature(cost):
        thetas = [np.array([0, slope]) for slope in np.linspace(-5, 5, 41)]
        return np.diff([cost(t, lesson.X_hours, lesson.passed) for t in thetas], n=2).min()

    assert least_curvature(logistic.squared_cost) < 0 < least_curvature(logistic.cost)


def test_the_surfaces_are_whole_and_starred_at_their_lowest(lesson):
    thetas = np.mgrid[-5:5:21j, -5:5:21j].reshape(2, -1).T
    for name, top in [("Squared error", 0.5), ("Cross-entropy", 12)]:
        J = lesson.surfaces[name]
        heights = [J(theta) for theta in thetas]
        assert J(lesson.lowest[name]) <= min(heights)
        assert max(heights) < top


def test_squared_error_has_a_cliff_under_a_shelf(lesson):
    J = [lesson.surfaces["Squared error"](np.array([0, slope])) for slope in range(-5, 2, 2)]
    shelf, _, cliff = -np.diff(J)
    assert 0 < shelf < 0.15 * cliff


def test_every_contour_is_labelled(lesson):
    for name, levels in lesson.contours.items():
        assert list(lesson.cost_maps[name].labels) == [f"{level:g}" for level in levels]


def test_one_step_lowers_the_cost(lesson):
    assert "from 0.69 to 0.38" in lesson.one_step.frame.readout


@pytest.mark.parametrize("ring", ["the start", "start 1"])
def test_the_start_can_be_dragged_on_either_map(lesson, ring):
    drag(lesson.descent_lab, ring, 2, -3)
    for first in lesson.descent_lab.values["run"][0]:
        assert first.theta == approx([2, -3], abs=0.05)


def test_the_first_step_is_the_one_done_by_hand(lesson):
    lesson.descent_lab.set(run=1)
    _, entropy = lesson.descent_lab.values["run"][-1]
    assert entropy.theta == approx([-1 / 8, 6.5 / 8])
    assert "θ ← (0.000, 0.000) − 1 × (0.125, -0.812) = (-0.125, 0.812)" in (
        lesson.descent_lab.frame.readout
    )


def costs_of(lab):
    """The squared errors and the cross-entropies of the run."""
    return np.array([[step.cost for step in pair] for pair in lab.values["run"]]).T


@preset("descent_lab", "α = 0.01")
def test_crawls(lab):
    squared, entropy = costs_of(lab)
    assert 1.5 * LOWEST_SQUARED < squared[-1] < squared[0]
    assert 1.5 * LOWEST_ENTROPY < entropy[-1] < entropy[0]


@preset("descent_lab", "α = 2")
def test_both_costs_learn_from_zero(lab):
    assert costs_of(lab)[:, -1] == approx([LOWEST_SQUARED, LOWEST_ENTROPY], abs=0.001)
    _, entropy = lab.values["run"][-1]
    assert sigmoid(entropy.theta @ [1, 6 - 4.5]) == approx(0.65, abs=0.005)


@preset("descent_lab", "start at (3, −4.5)")
def test_squared_error_is_stuck_on_its_shelf(lab):
    run = lab.values["run"]
    flat, steep = (np.linalg.norm(step.gradient) for step in run[0])
    assert steep > 50 * flat
    assert run[20][1].cost == approx(LOWEST_ENTROPY, abs=0.03)
    assert len(run) == 61
    assert run[-1][0].theta[1] < -4


@preset("descent_lab", "α = 10")
def test_bounces_without_exploding(lab):
    _, entropy = costs_of(lab)
    assert np.sum(np.diff(entropy) > 0) > 10
    assert entropy.max() < 10
    lab.set(start=[(-1.3, 1.3)])  # from beside the minimum, any bouncing ends higher
    assert [type(warning) for warning in lab.frame.warnings] == [DivergenceWarning]


def test_newton_needs_fewer_than_ten_steps(lesson):
    last = list(logistic.newton(lesson.X_hours, lesson.passed))[-1]
    assert last.status == "converged"
    assert last.iteration < 10


def test_the_circle_is_the_boundary(lesson):
    assert lesson.circle_score(lesson.places) == approx([-1, 0, 1])
    angles = np.linspace(0, 6, 7)
    assert lesson.circle_score(np.column_stack([np.cos(angles), np.sin(angles)])) == approx(0)
    assert list(words_in(lesson.circle_boundary, 0)) == ["h = 0.27", "h = 0.50", "h = 0.73"]


def fit(lesson, dataset, degree, l2, **_):
    """The model, and its training and held-out accuracy, with the lab's ringed points."""
    X, y = lesson.boundary_lab.values["added"].added_to(*lesson.training[dataset])
    model = LogisticRegression(degree=degree, l2=l2).fit(X, y)
    return model, model.score(X, y), model.score(*lesson.held_out[dataset])


@pytest.mark.parametrize("dataset", ["circles", "moons", "XOR"])
def test_the_ringed_points_start_among_their_own_class(lesson, dataset):
    added = lesson.boundary_lab.values["added"]
    model = LogisticRegression(degree=3, l2=0.1).fit(*lesson.training[dataset])
    assert model.score(added.X, added.y) == 1


@pytest.mark.parametrize("place", [(-1.2, 0.7), (-1.1, 0.6), (-1.3, 0.8)])
def test_only_the_unpenalized_boundary_follows_a_dragged_point(lesson, place):
    lab = lesson.boundary_lab
    lab.choose("moons, degree 8, λ = 0")
    drag(lab, "added 2", *place)
    assert lab.values["added"].X[1] == approx(place, abs=0.02)
    assert "100% of 82 right" in lab.frame.readout
    assert [fit(lesson, "moons", 8, l2)[0].predict([place])[0] for l2 in (0, 0.1)] == [1, 0]


@preset("boundary_lab", "circles, degree 1")
def test_circles_need_degree_two(lab, lesson):
    assert max(fit(lesson, **lab.values)[1:]) < 0.65
    assert min(fit(lesson, "circles", 2, 0.1)[1:]) > 0.9


@preset("boundary_lab", "circles, degree 8")
def test_degree_eight_helps_only_the_training_circles(lab, lesson):
    _, training, held_out = fit(lesson, "circles", 2, 0.1)
    _, more_training, more_held_out = fit(lesson, **lab.values)
    assert (training, held_out) == approx((0.95, 0.95), abs=0.015)
    assert more_training > training
    assert more_held_out <= held_out


@preset("boundary_lab", "XOR, degree 2")
def test_xor_needs_the_product(lab, lesson):
    model, _, held_out = fit(lesson, **lab.values)
    assert held_out > 0.9
    assert features.factors(2, 2)[np.abs(model.theta_).argmax()] == (0, 1)
    assert fit(lesson, "XOR", 1, 0.1)[2] < 0.65


def test_moons_need_degree_three(lesson):
    one, two, three = (fit(lesson, "moons", degree, 0.1)[2] for degree in (1, 2, 3))
    assert three > max(one, two) + 0.03


@preset("boundary_lab", "moons, degree 8, λ = 0")
def test_overfits(lab, lesson):
    model, training, held_out = fit(lesson, **lab.values)
    assert training == 1
    assert held_out < 0.9
    assert np.abs(model.theta_).max() > 100


@preset("boundary_lab", "moons, degree 8, λ = 0.1")
def test_a_little_penalty_generalizes(lab, lesson):
    assert fit(lesson, **lab.values)[2] > 0.94


@preset("boundary_lab", "moons, degree 8, λ = 1000")
def test_too_much_penalty_leaves_the_model_unsure(lab, lesson):
    model, _, held_out = fit(lesson, **lab.values)
    sureness = model.predict_proba(lesson.training["moons"][0]).max(axis=1)
    assert sureness.mean() < 0.56
    assert held_out < 0.94


@pytest.mark.parametrize(("stripes", "separated"), [(3, True), (4, False)])
def test_degree_two_separates_three_stripes_but_not_four(lesson, stripes, separated):
    added = [(k - 1.5, height, k % 2) for k in range(stripes) for height in (-1, 0, 1)]
    lesson.boundary_lab.set(dataset="only my clicks", added=added, degree=2, l2=0)
    assert ("100%" in lesson.boundary_lab.frame.readout) == separated


@preset("boundary_lab", "no points")
def test_hints_until_there_are_two_classes(lab):
    assert lab.frame.readout.endswith("click to add class 0 and class 1.")
    for present, missing in [(0, 1), (1, 0)]:
        lab.set(added=[(-1, 0, present), (0, 1, present)])
        assert lab.frame.readout.endswith(f"click to add class {missing}.")
    lab.set(added=[(-1, 0, 0), (1, 0, 1)])
    assert "100% of 2 right" in lab.frame.readout
    assert "click" not in lab.frame.readout


@pytest.mark.parametrize(
    "added",
    [
        [(-1, 0, 0), (1, 0, 1)],
        [(0.5, 0.5, 0), (0.5, 0.5, 1)],
        [(0, 0, 0), (0.01, 0.01, 1), (0.02, 0.02, 0)],
    ],
    ids=["two points", "both classes in one place", "three nearly in one place"],
)
@pytest.mark.parametrize("degree", [1, 8])
def test_a_few_awkward_clicks_are_fitted(lesson, added, degree):
    lesson.boundary_lab.set(dataset="only my clicks", added=added, degree=degree, l2=0)
    assert lesson.boundary_lab.frame.message == ""
    assert f"of {len(added)} right" in lesson.boundary_lab.frame.readout


def test_missing_features_underfit_and_irrelevant_ones_overfit(lesson):
    both, missing, irrelevant = (
        np.array(lesson.accuracies(X, lesson.ring_class)) for X in lesson.feature_sets.values()
    )
    assert (missing < both - 0.1).all()
    assert irrelevant[0] == 1
    assert irrelevant[1] < both[1] - 0.1


def region_under_the_star(lab, lesson):
    return lesson.region_of(lab.values["penguin"].X, lab.values["view"])[0]


@preset("one_vs_rest_lab", "Chinstrap or not")
def test_chinstraps_are_the_hardest(lab, lesson):
    regions = lesson.region_of(lesson.bills, lab.values["view"])
    assert set(regions) == {lesson.NOBODY, lesson.kinds.index("Chinstrap")}
    claims = lesson.judges.decision_function(lesson.bills) > 0
    mistakes = np.sum(claims != (lesson.species[:, None] == lesson.judges.classes_), axis=0)
    assert lesson.kinds[mistakes.argmax()] == "Chinstrap"


@preset("one_vs_rest_lab", "all claims, 44 mm bill")
def test_claimed_by_none(lab, lesson):
    assert "Claimed by nobody" in lab.frame.readout
    assert region_under_the_star(lab, lesson) == lesson.NOBODY


@preset("one_vs_rest_lab", "all claims, 57 mm bill")
def test_claimed_by_two(lab, lesson):
    assert "Claimed by Chinstrap and Gentoo" in lab.frame.readout
    assert region_under_the_star(lab, lesson) == lesson.SEVERAL


@preset("one_vs_rest_lab", "the winner, 57 mm bill")
def test_the_largest_settles_a_dispute(lab, lesson):
    assert "Claimed by Chinstrap and Gentoo" in lab.frame.readout
    assert "The largest wins: Gentoo" in lab.frame.readout
    assert lesson.kinds[region_under_the_star(lab, lesson)] == "Gentoo"


def test_digits_are_read_as_the_text_says(lesson):
    assert metrics.accuracy(lesson.y_test, lesson.guesses) > 0.95
    assert len(features.factors(64, 2)) == 2145


def accuracy_of(lab, lesson):
    return np.mean(lab.values["run"][-1][1] == lesson.y_penguins)


def test_the_capstone_opens_untrained(lesson):
    assert lesson.capstone_lab.frame.readout.startswith("Round 0")
    assert accuracy_of(lesson.capstone_lab, lesson) < 0.4


@preset("capstone_lab", "α = 0.01")
def test_small_steps_have_not_arrived(lab, lesson):
    assert 0.4 < accuracy_of(lab, lesson) < 0.7


@preset("capstone_lab", "α = 0.4")
def test_the_loop_learns_the_penguins(lab, lesson):
    assert lab.frame.readout == "Round 100: 327 of 342 training penguins right (96%)."
    costs = lesson.costs_by_class(lab.values["run"])
    assert (np.diff(costs) < 0).all()
    assert lesson.kinds[costs[:, -1].argmax()] == "Chinstrap"
    for k, theta in enumerate(lab.values["run"][-1][0]):
        labels = lesson.y_penguins == k
        assert costs[k, -1] == approx(logistic.cost(theta, lesson.X_penguins, labels))


@preset("capstone_lab", "α = 2, seed 0")
@preset("capstone_lab", "α = 2, seed 1")
def test_two_starts_end_with_nearly_the_same_regions(lesson):
    places, maps = np.mgrid[30:61:40j, 168:235:40j].reshape(2, -1).T, []
    for name in ["α = 2, seed 0", "α = 2, seed 1"]:
        lesson.capstone_lab.choose(name)
        run = lesson.capstone_lab.values["run"]
        maps.append([lesson.winners(thetas, places) for thetas, _ in (run[0], run[-1])])
    at_first, at_last = np.equal(*maps).mean(axis=1)
    assert at_first < 0.5
    assert at_last > 0.99


def test_scikit_learn_gives_the_same_classifiers(snippet):
    ours, theirs, bills = snippet.judges, snippet.theirs, snippet.bills
    assert theirs.decision_function(bills) == approx(ours.decision_function(bills), abs=0.02)
    assert (theirs.predict(bills) == ours.predict(bills)).all()


def test_alpha_is_lambda_and_the_defaults_differ(snippet):
    theirs = snippet.theirs.set_params(onevsrestclassifier__estimator__alpha=20)
    ours = snippet.OneVsRest(LogisticRegression(l2=20)).fit(snippet.bills, snippet.species)
    scores = theirs.fit(snippet.bills, snippet.species).decision_function(snippet.bills)
    assert scores == approx(ours.decision_function(snippet.bills), abs=0.02)
    assert (snippet.linear_model.LogisticRegression().alpha, LogisticRegression().l2) == (1, 0)
