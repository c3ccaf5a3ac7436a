import numpy as np
import pytest

from mlcourse import Perceptron, datasets
from mlcourse.algorithms import perceptron

approx, preset = pytest.approx, pytest.mark.preset
SAMPLES = range(1, 13)


def examples_of(lab, lesson):
    points = lab.values["points"]
    return lesson.training_set(points.X, points.y)


def errors_of(lab, lesson):
    X, y = examples_of(lab, lesson)
    return [perceptron.count_errors(step.weights, X, y) for step in lab.values["run"]]


def rates_of(lab):
    return [rate for _, rate in lab.controls["learning_rate"].options]


def test_guessing_fails_as_features_are_added(lesson):
    assert lesson.lucky_guesses(1) > lesson.lucky_guesses(2) > lesson.lucky_guesses(10) == 0
    titles = [panel.axes.get_title() for panel in lesson.three_guesses.canvas.panels]
    assert "0 of 6 wrong" not in titles


@preset("learning_lab", "first mistake")
def test_the_first_update_is_the_one_done_by_hand(lab):
    assert "x = (1, 1, -1) has y = +1, but z = -0.8 gave ŷ = -1" in lab.frame.readout
    assert "(0.2, 0.5, 1.5) + 0.5 × (+2) × (1, 1, -1) = (1.2, 1.5, 0.5)" in lab.frame.readout
    assert lab.values["run"][-1].weights @ [1, 1, -1] == approx(2.2)


def test_errors_go_up_as_well_as_down(lesson):
    errors = errors_of(lesson.learning_lab, lesson)
    assert np.diff(errors).max() > 0
    assert errors[-1] == 0


@preset("learning_lab", "tiny rate: slow")
def test_a_tiny_rate_is_slow_and_may_not_correct_its_own_point(lab, lesson):
    run, (X, y) = lab.values["run"], examples_of(lab, lesson)
    assert run[-1].status == "converged"
    assert run[-1].updates > 50
    assert perceptron.predict(run[1].weights, X[run[0].mistake]) != y[run[0].mistake]


@preset("learning_lab", "huge rate: still converges")
def test_every_rate_converges(lab, lesson):
    assert lab.values["learning_rate"] == max(rates_of(lab))
    assert "Converged" in lab.frame.readout
    for rate in rates_of(lab):
        *_, last = lesson.train(rate, False, lab.values["points"], perceptron)
        assert last.status == "converged"
        assert last.updates < lesson.LIMIT


def test_from_zero_the_rate_only_rescales_the_weights(lesson):
    lab = lesson.learning_lab
    unit = np.array(
        [step.weights for step in lesson.train(1, True, lab.values["points"], perceptron)]
    )
    for rate in rates_of(lab):
        run = lesson.train(rate, True, lab.values["points"], perceptron)
        assert np.array([step.weights for step in run]) == approx(rate * unit)


@preset("learning_lab", "no line fits: never settles")
def test_no_line_fits(lab, lesson):
    assert "Stopped at the limit" in lab.frame.readout
    # A point inside a triangle of the other class proves that no line separates them.
    X, y = examples_of(lab, lesson)
    inside, corners = 6, [0, 2, 7]
    assert (y[corners] != y[inside]).all()
    assert (np.linalg.solve(X[corners].T, X[inside]) > 0).all()


@pytest.mark.parametrize(
    "points",
    [[(-1, -1, 0), (1, 1, 0), (-1, 1, 1), (1, -1, 1)], [(-1, 0, 0), (0, 0, 1), (1, 0, 0)]],
    ids=["square", "row"],
)
def test_the_smallest_sets_that_never_converge(lesson, points):
    lesson.learning_lab.set(points=points)
    assert "Stopped at the limit" in lesson.learning_lab.frame.readout


@pytest.mark.parametrize("kept", [[], [(0, 0, 0)], [(0, 0, 1), (1, 1, 1)]])
def test_clear_removes_every_point_and_one_class_gets_a_hint(lesson, kept):
    lab = lesson.learning_lab
    lab.controls["points"].children[-1].click()
    assert lab.values["points"] == ()
    lab.set(points=kept)
    assert lab.frame.message == ""
    assert "Nothing to separate yet" in lab.frame.readout
    lab.set(points=[*kept, (-2, 1, 0), (2, 1, 1)])
    assert "Converged" in lab.frame.readout


@preset("margin_lab", "wide margin: quick")
def test_a_wide_margin_is_quick_and_ends_off_centre(lab, lesson):
    X, y, steps, _ = lesson.run_with_margin(lab.values["margin"])
    assert (steps[-1].updates, steps[-1].status) == (3, "converged")
    scores = X @ steps[-1].weights
    assert -scores[y < 0].max() > 2 * scores[y > 0].min()


@preset("margin_lab", "narrow margin: slow")
def test_a_narrow_margin_is_slow(lab):
    assert (lab.values["run"][-1].updates, lab.values["run"][-1].status) == (166, "converged")
    lab.set(margin=0.1)
    assert (lab.values["run"][-1].updates, lab.values["run"][-1].status) == (15, "converged")


def test_updates_are_not_monotonic_and_far_below_the_bound(lesson):
    hidden_line, counts = np.array([-0.2, 0.6, 0.8]), []
    for margin in np.arange(1, 51) / 100:
        X, y, steps, _ = lesson.run_with_margin(margin)
        counts.append(steps[-1].updates)
        gamma = np.min(y * (X @ hidden_line)) / np.linalg.norm(hidden_line)
        assert counts[-1] < (np.linalg.norm(X, axis=1).max() / gamma) ** 2 / 3
    assert np.diff(counts).max() > 0


@preset("margin_lab", "overlap: never settles")
def test_overlap_never_settles(lab, lesson):
    *_, errors = lesson.run_with_margin(lab.values["margin"])
    assert "Stopped at the limit" in lab.frame.readout
    assert np.ptp(errors[-50:]) >= 4
    assert errors[-1] > min(errors) > 0


def test_and_is_learnt_and_xor_is_not():
    assert Perceptron().fit(*datasets.logic_gate("AND")).status_ == "converged"
    assert Perceptron().fit(*datasets.logic_gate("XOR")).status_ == "max_iter"


def latest_and_pocket_errors(lab, lesson):
    margin, now = lab.values["margin"], lab.values["run"][-1]
    X, y, _, _ = lesson.run_with_margin(margin)
    kept = perceptron.count_errors(lesson.pocket_weights(margin)[now.updates], X, y)
    assert f"The pocket: {kept} wrong" in lab.frame.readout
    return perceptron.count_errors(now.weights, X, y), kept


@preset("pocket_lab", "overlap: the pocket wins")
def test_the_pocket_wins_and_seldom_moves(lab, lesson):
    latest, kept = latest_and_pocket_errors(lab, lesson)
    assert latest >= kept + 4
    moves = np.diff(lesson.pocket_weights(lab.values["margin"]), axis=0).any(axis=1)
    assert moves.sum() < 15


@preset("pocket_lab", "stopped at a bad moment")
def test_a_bad_moment_doubles_the_errors(lab, lesson):
    latest, kept = latest_and_pocket_errors(lab, lesson)
    assert latest >= 2 * kept


@preset("pocket_lab", "separable: both agree")
def test_the_pocket_changes_nothing_on_separable_data(lab, lesson):
    assert latest_and_pocket_errors(lab, lesson) == (0, 0)
    kept = lesson.pocket_weights(lab.values["margin"])[-1]
    assert kept == approx(lab.values["run"][-1].weights)


def slope_of(lab, lesson):
    _, weights, _ = lesson.study(**lab.values)
    return -weights[1] / weights[2]


@preset("penguin_lab", "representative: good line")
def test_representative_samples_give_good_lines(lab, lesson):
    assert "Test set: 0 of 110 wrong" in lab.frame.readout
    assert slope_of(lab, lesson) > 0
    assert max(lesson.study(False, sample)[2] for sample in SAMPLES) == 8


@preset("penguin_lab", "medium birds: bad line")
def test_medium_birds_often_give_bad_lines(lab, lesson):
    assert lesson.study(**lab.values)[2] > 40
    assert slope_of(lab, lesson) < 0
    assert sum(lesson.study(True, sample)[2] >= 20 for sample in SAMPLES) == 5


@preset("penguin_lab", "medium birds: lucky line")
def test_medium_birds_can_be_lucky(lab):
    assert lab.values["only_medium"]
    assert "Test set: 0 of 110 wrong" in lab.frame.readout


def test_every_sample_is_learnt_and_the_mistakes_are_birds_of_an_unseen_kind(lesson):
    X_test, y_test = lesson.training_set(lesson.X_test, lesson.y_test == "Gentoo")
    masses = []
    for only_medium in (False, True):
        for sample in SAMPLES:
            rows, weights, test_errors = lesson.study(only_medium, sample)
            gentoo = lesson.colony_species[rows] == "Gentoo"
            X, y = lesson.training_set(lesson.colony[rows], gentoo)
            assert (len(y), perceptron.count_errors(weights, X, y)) == (30, 0)
            wrong = perceptron.predict(weights, X_test) != y_test
            assert wrong.sum() == test_errors  # the line on screen is the model's own
            if only_medium:
                masses.extend(lesson.X_test[wrong, 0])
    assert np.mean([not 4 <= mass <= 4.8 for mass in masses]) > 0.95


def test_heavier_birds_have_deeper_bills(lesson):
    for name in ("Adelie", "Gentoo"):
        assert np.corrcoef(lesson.birds[lesson.species == name].T)[0, 1] > 0.5


def test_standardizing_makes_training_much_quicker(lesson):
    rows, _, _ = lesson.study(False, 1)
    X, y = lesson.colony[rows], lesson.colony_species[rows]
    raw, standardized = (Perceptron(standardize=on).fit(X, y) for on in (False, True))
    assert raw.history_.sum() > 3 * standardized.history_.sum()


def test_a_very_narrow_gap_can_use_up_the_limit(lesson):
    X, y, steps, errors = lesson.run_with_margin(0.0)
    assert perceptron.count_errors(np.array([-0.2, 0.6, 0.8]), X, y) == 0
    assert steps[-1].updates == lesson.LIMIT == 200
    assert errors[-1] > 0


def test_the_weights_fit_fixed_axes_at_every_rate(lesson):
    lab, limits = lesson.learning_lab, set()
    for rate in rates_of(lab)[::6]:
        for update in (0, 1, lesson.LIMIT):
            lab.set(learning_rate=rate, run=update)
            axes = lab.canvas.panels[1].axes
            limits.add((axes.get_xlim(), axes.get_ylim()))
            arrows = [line for line in axes.lines if line.get_label() in ("old w", "new w")]
            assert max(np.hypot(*line.get_xydata()[1]) for line in arrows) == approx(1)
    assert len(limits) == 1
