import numpy as np
import pytest

from mlcourse import DivergenceWarning, LinearRegression, LogisticRegression
from mlcourse.algorithms import features, logistic, metrics
from mlcourse.algorithms.activations import sigmoid

approx, preset = pytest.approx, pytest.mark.preset
LOWEST_ENTROPY, LOWEST_SQUARED = 0.312, 0.053


def line_of(lab, lesson):
    x, y = np.append(lesson.hours, lab.values["ninth"]), np.append(lesson.passed, 1)
    return LinearRegression().fit(x, y)


@preset("far_point_lab", "the line seems fine")
def test_the_line_cuts_well_but_is_unbounded(lab, lesson):
    assert "from 5.4 hours" in lab.frame.readout
    low, high = line_of(lab, lesson).predict([1, 9])
    assert low < 0 < 1 < high


@preset("far_point_lab", "one far point: all eight fail")
def test_a_far_point_moves_the_line(lab, lesson):
    assert "from 9.0 hours" in lab.frame.readout
    assert (line_of(lab, lesson).predict(lesson.hours) < 0.5).all()


@preset("far_point_lab", "the sigmoid does not move")
def test_a_far_point_leaves_the_sigmoid(lab):
    assert "from 5.5 hours" in lab.frame.readout
    lab.set(ninth=9)
    assert "from 5.5 hours" in lab.frame.readout


def test_the_tables_of_probabilities_and_costs():
    assert sigmoid(np.array([-2, 0, 2])) == approx([0.12, 0.5, 0.88], abs=0.005)
    z = np.array([2.0, 0, -2, -5, -10])
    assert (sigmoid(z) - 1) ** 2 / 2 == approx([0.01, 0.125, 0.39, 0.49, 0.5], abs=0.005)
    assert logistic.cross_entropy(z, 1) == approx([0.13, 0.69, 2.13, 5.01, 10], abs=0.005)


def test_the_stable_cost_is_the_textbook_one():
    z, y = np.array([-3.0, -1, 0.5, 2]), np.array([0, 1, 0, 1])
    assert logistic.cross_entropy(z, y) == approx(np.log(1 + np.exp(z)) - y * z)
    assert sigmoid(np.array(40.0)) == 1
    assert logistic.cross_entropy(np.array(40.0), 0) == approx(40)


def diagnose(lesson, threshold, rare):
    X, y, model = lesson.clinics[rare]
    return y, (model.predict_proba(X)[:, 1] >= threshold).astype(int)


@preset("threshold_lab", "strict: few false alarms")
def test_a_higher_threshold_trades_recall_for_precision(lab, lesson):
    results = [diagnose(lesson, 0.1, False), diagnose(lesson, 0.5, False)]
    results.append(diagnose(lesson, **lab.values))
    assert (np.diff([metrics.precision(*result) for result in results]) > 0).all()
    assert (np.diff([metrics.recall(*result) for result in results]) < 0).all()
    assert metrics.confusion_matrix(*results[-1])[0, 1] <= 3


@preset("threshold_lab", "rare: 4 of 10 missed")
def test_high_accuracy_hides_the_misses(lab, lesson):
    assert "Recall = 6/10" in lab.frame.readout
    assert metrics.accuracy(*diagnose(lesson, **lab.values)) > 0.95


@preset("threshold_lab", "rare: all found")
def test_finding_everyone_costs_accuracy(lab, lesson):
    assert "Recall = 10/10" in lab.frame.readout
    results = [diagnose(lesson, threshold, True) for threshold in np.arange(101) / 100]
    assert max(metrics.accuracy(*r) for r in results if metrics.recall(*r) == 1) < 0.95


@preset("threshold_lab", "always healthy: 95%")
def test_finding_nobody_is_accurate(lab):
    for text in ["190/200 = 95.0%", "no alarms", "Recall = 0/10"]:
        assert text in lab.frame.readout


def test_only_cross_entropy_is_convex(lesson):
    def least_curvature(cost):
        thetas = [np.array([0, slope]) for slope in np.linspace(-5, 5, 41)]
        return np.diff([cost(t, lesson.X_hours, lesson.passed) for t in thetas], n=2).min()

    assert least_curvature(logistic.squared_cost) < 0 < least_curvature(logistic.cost)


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


@preset("descent_lab", "too slow: crawls")
def test_crawls(lab):
    squared, entropy = costs_of(lab)
    assert 1.5 * LOWEST_SQUARED < squared[-1] < squared[0]
    assert 1.5 * LOWEST_ENTROPY < entropy[-1] < entropy[0]


@preset("descent_lab", "unsure start: both learn")
def test_both_costs_learn_from_zero(lab):
    assert costs_of(lab)[:, -1] == approx([LOWEST_SQUARED, LOWEST_ENTROPY], abs=0.001)
    _, entropy = lab.values["run"][-1]
    assert sigmoid(entropy.theta @ [1, 6 - 4.5]) == approx(0.65, abs=0.005)


@preset("descent_lab", "sure and wrong: one is stuck")
def test_squared_error_is_stuck_on_its_shelf(lab):
    run = lab.values["run"]
    flat, steep = (np.linalg.norm(step.gradient) for step in run[0])
    assert steep > 50 * flat
    assert run[20][1].cost == approx(LOWEST_ENTROPY, abs=0.03)
    assert len(run) == 61
    assert run[-1][0].theta[1] < -4


@preset("descent_lab", "too fast: bounces")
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


def fit(lesson, dataset, degree, l2, **_):
    """The model, its training accuracy and its held-out accuracy."""
    model = LogisticRegression(degree=degree, l2=l2).fit(*lesson.training[dataset])
    return model, model.score(*lesson.training[dataset]), model.score(*lesson.held_out[dataset])


@preset("boundary_lab", "a line fails")
def test_circles_need_degree_two(lab, lesson):
    assert max(fit(lesson, **lab.values)[1:]) < 0.65
    assert min(fit(lesson, "circles", 2, 0.1)[1:]) > 0.9


def test_degree_eight_helps_only_the_training_circles(lesson):
    _, training, held_out = fit(lesson, "circles", 2, 0.1)
    _, more_training, more_held_out = fit(lesson, "circles", 8, 0.1)
    assert more_training > training
    assert more_held_out <= held_out


@preset("boundary_lab", "degree 2 solves XOR")
def test_xor_needs_the_product(lab, lesson):
    model, _, held_out = fit(lesson, **lab.values)
    assert held_out > 0.9
    assert features.factors(2, 2)[np.abs(model.theta_).argmax()] == (0, 1)
    assert fit(lesson, "XOR", 1, 0.1)[2] < 0.65


def test_moons_need_degree_three(lesson):
    one, two, three = (fit(lesson, "moons", degree, 0.1)[2] for degree in (1, 2, 3))
    assert three > max(one, two) + 0.03


@preset("boundary_lab", "overfit")
def test_overfits(lab, lesson):
    model, training, held_out = fit(lesson, **lab.values)
    assert training == 1
    assert held_out < 0.9
    assert np.abs(model.theta_).max() > 100


@preset("boundary_lab", "λ calms it")
def test_a_little_penalty_generalizes(lab, lesson):
    assert fit(lesson, **lab.values)[2] > 0.94


@preset("boundary_lab", "λ too large")
def test_too_much_penalty_leaves_the_model_unsure(lab, lesson):
    model, _, held_out = fit(lesson, **lab.values)
    sureness = model.predict_proba(lesson.training["moons"][0]).max(axis=1)
    assert sureness.mean() < 0.56
    assert held_out < 0.94


@preset("boundary_lab", "start from nothing")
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


@preset("one_vs_rest_lab", "one classifier alone")
def test_chinstraps_are_the_hardest(lab, lesson):
    regions = lesson.region_of(lesson.bills, lab.values["view"])
    assert set(regions) == {lesson.NOBODY, lesson.kinds.index("Chinstrap")}
    claims = lesson.judges.decision_function(lesson.bills) > 0
    mistakes = np.sum(claims != (lesson.species[:, None] == lesson.judges.classes_), axis=0)
    assert lesson.kinds[mistakes.argmax()] == "Chinstrap"


@preset("one_vs_rest_lab", "claimed by none")
def test_claimed_by_none(lab, lesson):
    assert "Claimed by nobody" in lab.frame.readout
    assert region_under_the_star(lab, lesson) == lesson.NOBODY


@preset("one_vs_rest_lab", "claimed by two")
def test_claimed_by_two(lab, lesson):
    assert "Claimed by Chinstrap and Gentoo" in lab.frame.readout
    assert region_under_the_star(lab, lesson) == lesson.SEVERAL


@preset("one_vs_rest_lab", "the largest wins")
def test_the_largest_settles_a_dispute(lab, lesson):
    assert "Claimed by Chinstrap and Gentoo" in lab.frame.readout
    assert "The largest wins: Gentoo" in lab.frame.readout
    assert lesson.kinds[region_under_the_star(lab, lesson)] == "Gentoo"


def test_digits_are_read_as_the_text_says(lesson):
    assert metrics.accuracy(lesson.y_test, lesson.guesses) > 0.95
    assert len(features.factors(64, 2)) == 2145
