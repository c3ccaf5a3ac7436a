from itertools import islice, pairwise, product

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn import linear_model

from mlcourse import Perceptron, datasets
from mlcourse.algorithms import perceptron
from tests.sweep import send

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


def drawn(lab, panel, label):
    """The places of the line, arrow or markers that the legend names so."""
    (line,) = [it for it in lab.canvas.panels[panel].axes.lines if it.get_label() == label]
    return line.get_xydata()


def drag(lab, name, to):
    place = lab.hand.grips[name][1]
    send(lab, do="drag", name=name, at=place.spots(place.to_pixels.transform(to)), first=True)
    lab.set()


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def is_separable(X, y):
    return linprog(np.zeros(3), -y[:, None] * X, -np.ones(len(y)), bounds=(None, None)).success


def run_with_margin(lesson, margin):
    X, y = lesson.two_classes(margin)
    steps = list(islice(lesson.steps_with_margin(margin), lesson.LIMIT + 1))
    return X, y, steps, [perceptron.count_errors(step.weights, X, y) for step in steps]


def test_the_arrow_lab_opens_on_a_mistake_and_no_change(lesson):
    before, after = lesson.arrow_lab.frame.readout.splitlines()
    assert before.endswith("z = -1.00, so ŷ = -1: wrong")
    assert after.removeprefix("After") == before.removeprefix("Before")


@preset("arrow_lab", "add 0.8 x")
def test_adding_x_head_to_tail_turns_w_towards_it(lab):
    (w, x), new = lab.values["arrows"].X, drawn(lab, 1, "new w")[1]
    assert drawn(lab, 1, "amount × x")[:2] == approx(np.array([w, w + 0.8 * x]))
    assert new == approx(w + 0.8 * x)
    assert cosine(w, x) < 0 < cosine(new, x)
    assert lab.frame.readout.endswith("right")
    lab.set(amount=0.2)
    assert lab.frame.readout.endswith("z = -0.60, so ŷ = -1: wrong")


@preset("arrow_lab", "subtract 0.8 x")
def test_subtracting_x_turns_w_away(lab):
    w, x = lab.values["arrows"].X
    assert cosine(drawn(lab, 1, "new w")[1], x) < cosine(w, x)
    assert lab.frame.readout.endswith("wrong")


@preset("arrow_lab", "y = −1, another x")
def test_a_mistake_of_the_other_class_needs_subtraction(lab):
    assert lab.frame.readout.endswith("wrong")
    for amount, outcome in [(0.8, "wrong"), (-0.8, "right")]:
        lab.set(amount=amount)
        assert lab.frame.readout.endswith(outcome)


def test_wherever_x_is_dragged_adding_it_raises_z(lesson):
    lab = lesson.arrow_lab
    lab.choose("add 0.8 x")
    for to in product([-2, 0.3, 2], [-1.5, 2]):
        drag(lab, "arrows 2", to)
        w, x = lab.values["arrows"].X
        assert x == approx(to, abs=0.01)
        assert drawn(lab, 1, "new w")[1] @ x > w @ x


def test_the_three_cases_are_as_their_titles_say(lesson):
    for panel, difference in zip(range(3), [0, 2, -2], strict=True):
        x, old, new = (drawn(lesson.three_cases, panel, n)[1] for n in ["x", "old w", "new w"])
        _, y = lesson.CASES[lesson.three_cases.canvas.panels[panel].axes.get_title()]
        assert y - perceptron.predict(old, x) == difference
        assert new - old == approx(0.4 * difference * x)
        assert perceptron.predict(new, x) == y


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


def test_the_rings_mark_the_examples_that_the_readout_counts(lesson):
    lab = lesson.learning_lab
    X, y = examples_of(lab, lesson)
    for step in lab.values["run"]:
        lab.set(run=step.updates)
        wrong = X[perceptron.predict(step.weights, X) != y, 1:]
        assert drawn(lab, 0, "wrong now").tolist() == wrong.tolist()
        assert f"Wrong now: {len(wrong)} of 6" in lab.frame.readout


def test_the_red_arrow_joins_the_heads_and_is_parallel_to_x(lesson):
    lab = lesson.learning_lab
    _, y = examples_of(lab, lesson)
    for old, new in pairwise(lab.values["run"]):
        lab.set(run=new.updates)
        tail, head = drawn(lab, 1, "η (y − ŷ) x")[:2]
        assert tail == approx(drawn(lab, 1, "old w")[1])
        assert head == approx(drawn(lab, 1, "new w")[1])
        assert cosine(head - tail, drawn(lab, 0, "x")[1]) == approx(y[old.mistake])


def test_dragging_the_blue_point_towards_the_orange_ones(lesson):
    lab, updates = lesson.learning_lab, []
    for x1 in [-1, 0.3, 1]:
        drag(lab, "points 4", (x1, -0.5))
        updates.append(lab.values["run"][-1].updates)
    assert 5 * updates[0] < updates[1] < updates[2]
    assert "Stopped at the limit" in lab.frame.readout
    assert not is_separable(*examples_of(lab, lesson))


@preset("learning_lab", "η = 0.01")
def test_a_tiny_rate_is_slow_and_may_not_correct_its_own_point(lab, lesson):
    run, (X, y) = lab.values["run"], examples_of(lab, lesson)
    assert run[-1].status == "converged"
    assert run[-1].updates > 50
    assert perceptron.predict(run[1].weights, X[run[0].mistake]) != y[run[0].mistake]


@preset("learning_lab", "η = 10")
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


@preset("learning_lab", "two more points")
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


def test_a_wide_margin_is_quick_and_ends_off_centre(lesson):
    lab = lesson.margin_lab
    assert drawn(lab, 1, "converged").tolist() == [[0.5, 3]]  # the curve is still to be found
    X, y, steps, _ = run_with_margin(lesson, lab.values["margin"])
    assert (steps[-1].updates, steps[-1].status) == (3, "converged")
    scores = X @ steps[-1].weights
    assert -scores[y < 0].max() > 2 * scores[y > 0].min()


@preset("margin_lab", "margin 0.1")
def test_the_band_is_empty_and_reaches_the_nearest_examples(lab, lesson):
    assert "update 15. Wrong now: 0 of 40. Converged." in lab.frame.readout
    (band,) = lab.canvas.panels[0].axes.patches
    edges = lesson.HIDDEN_LINE[0] + band.get_xy() @ lesson.HIDDEN_LINE[1:]
    X, y = lesson.two_classes(0.1)
    assert abs(edges) == approx(0.1)
    assert 0.1 <= np.min(y * (X @ lesson.HIDDEN_LINE)) < 0.101


@preset("margin_lab", "margin 0.01")
def test_the_curve_rises_steeply_near_zero(lab):
    assert "update 166. Wrong now: 0 of 40. Converged." in lab.frame.readout
    curve = dict(drawn(lab, 1, "converged").tolist())
    assert len(curve) == 50
    assert [curve[margin] for margin in (0.5, 0.1, 0.01)] == [3, 15, 166]


def test_the_margin_can_be_dragged(lesson):
    drag(lesson.margin_lab, "the margin", (0.2, 100))
    assert lesson.margin_lab.values["margin"] == approx(0.2)


def test_updates_are_not_monotonic_and_far_below_the_bound(lesson):
    hidden_line, counts = np.array([-0.2, 0.6, 0.8]), []
    for margin in np.arange(1, 51) / 100:
        X, y, steps, _ = run_with_margin(lesson, margin)
        counts.append(steps[-1].updates)
        gamma = np.min(y * (X @ hidden_line)) / np.linalg.norm(hidden_line)
        assert counts[-1] < (np.linalg.norm(X, axis=1).max() / gamma) ** 2 / 3
    assert np.diff(counts).max() > 0


@preset("margin_lab", "margin −0.1")
def test_overlap_never_settles(lab, lesson):
    *_, errors = run_with_margin(lesson, lab.values["margin"])
    assert "Stopped at the limit" in lab.frame.readout
    assert drawn(lab, 1, "gave up")[:, 0] == approx(np.arange(-10, 1) / 100)
    assert not any(is_separable(*lesson.two_classes(-k / 100)) for k in range(1, 21))
    assert np.ptp(errors[-50:]) >= 4
    assert errors[-1] > min(errors) > 0


def test_and_is_learnt_and_xor_is_not():
    assert Perceptron().fit(*datasets.logic_gate("AND")).status_ == "converged"
    assert Perceptron().fit(*datasets.logic_gate("XOR")).status_ == "max_iter"


def pocket_weights(lab, lesson):
    X, y = lesson.two_classes(lab.values["margin"])
    return [step.weights for step in perceptron.pocket(lab.values["run"], X, y)]


def latest_and_pocket_errors(lab, lesson):
    (X, y), now = lesson.two_classes(lab.values["margin"]), lab.values["run"][-1]
    kept = perceptron.count_errors(pocket_weights(lab, lesson)[-1], X, y)
    assert drawn(lab, 1, "pocket")[-1, 1] == kept
    assert f"The pocket: {kept} wrong" in lab.frame.readout
    return perceptron.count_errors(now.weights, X, y), kept


@preset("pocket_lab", "margin −0.1")
def test_the_pocket_wins_and_seldom_moves(lab, lesson):
    latest, kept = latest_and_pocket_errors(lab, lesson)
    assert latest >= kept + 4
    moves = np.diff(pocket_weights(lab, lesson), axis=0).any(axis=1)
    assert moves.sum() < 15


@preset("pocket_lab", "margin −0.1, update 107")
def test_a_bad_moment_doubles_the_errors(lab, lesson):
    assert latest_and_pocket_errors(lab, lesson) == (16, 8)


def test_the_pocket_changes_nothing_on_separable_data(lesson):
    lab = lesson.pocket_lab
    assert latest_and_pocket_errors(lab, lesson) == (0, 0)
    kept = pocket_weights(lab, lesson)[-1]
    assert kept == approx(lab.values["run"][-1].weights)


def study(lesson, only_medium, sample):
    """The model, and which of the test birds it gets wrong."""
    model = Perceptron(shuffle=False).fit(*lesson.catch(only_medium, sample))
    return model, model.predict(lesson.X_test) != lesson.y_test


def slope_of(lab, lesson):
    model, _ = study(lesson, **lab.values)
    return -model.coef_[0] / model.coef_[1]


@preset("penguin_lab", "all birds, sample 9")
def test_representative_samples_give_good_lines(lab, lesson):
    assert "Test set: 8 of 110 wrong" in lab.frame.readout
    assert max(lesson.errors_by_sample(False)) == 8
    lab.reset()
    assert "Test set: 0 of 110 wrong" in lab.frame.readout
    assert slope_of(lab, lesson) > 0


@preset("penguin_lab", "medium birds, sample 1")
def test_medium_birds_often_give_bad_lines(lab, lesson):
    assert "Test set: 44 of 110 wrong" in lab.frame.readout
    assert len(drawn(lab, 0, "wrong")) == 44
    assert slope_of(lab, lesson) < 0
    assert sum(errors >= 20 for errors in lesson.errors_by_sample(True)) == 5


@preset("penguin_lab", "medium birds, sample 4")
def test_medium_birds_can_be_lucky(lab):
    assert lab.values["only_medium"]
    assert "Test set: 0 of 110 wrong" in lab.frame.readout


def test_every_sample_is_learnt_and_the_mistakes_are_birds_of_an_unseen_kind(lesson):
    X_test, y_test = lesson.training_set(lesson.X_test, lesson.y_test == "Gentoo")
    masses = []
    for only_medium, sample in product((False, True), SAMPLES):
        model, wrong = study(lesson, only_medium, sample)
        X, y = lesson.catch(only_medium, sample)
        assert (len(y), model.score(X, y)) == (30, 1)
        line = np.array([model.intercept_, *model.coef_])  # as it is drawn
        on_screen = lesson.errors_by_sample(only_medium)[sample - 1]
        assert perceptron.count_errors(line, X_test, y_test) == wrong.sum() == on_screen
        if only_medium:
            masses.extend(lesson.X_test[wrong, 0])
    assert np.mean([not 4 <= mass <= 4.8 for mass in masses]) > 0.95


def test_heavier_birds_have_deeper_bills(lesson):
    for name in ("Adelie", "Gentoo"):
        assert np.corrcoef(lesson.birds[lesson.species == name].T)[0, 1] > 0.5


def test_standardizing_makes_training_much_quicker(lesson):
    X, y = lesson.catch(False, 1)
    raw, standardized = (Perceptron(standardize=on).fit(X, y) for on in (False, True))
    assert raw.history_.sum() > 3 * standardized.history_.sum()


def test_a_very_narrow_gap_can_use_up_the_limit(lesson):
    X, y, steps, errors = run_with_margin(lesson, 0.0)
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


def wrong_birds(lab, lesson):
    (X, y), _ = lesson.bills(lab.values["pair"])
    return [perceptron.count_errors(weights, X, y) for weights in lab.values["run"]]


def test_the_capstone_opens_before_training_and_shows_every_bird(lesson):
    lab = lesson.capstone_lab
    assert len(lab.values["run"]) == 1
    assert "Training set: 59 of 131 wrong" in lab.frame.readout
    axes = lab.canvas.panels[0].axes
    for pair in lesson.PAIRS:
        (X, _), _ = lesson.bills(pair)
        assert all(axes.viewLim.contains(*bird) for bird in X[:, 1:])


@preset("capstone_lab", "η = 0.005")
def test_the_loop_slows_down_as_it_improves(lab, lesson):
    wrong = wrong_birds(lab, lesson)
    assert (wrong[0] - wrong[1], wrong[4], len(wrong[5:]), wrong[-1]) == (20, 8, 20, 0)
    moves = np.linalg.norm(np.diff(lab.values["run"], axis=0), axis=1)
    assert moves.argmax() == 0
    assert moves[10:].max() < moves[0] / 5
    assert "Test set: 6 of 88 wrong" in lab.frame.readout


@preset("capstone_lab", "η = 0.1")
def test_a_larger_rate_is_quicker_and_no_better(lab, lesson):
    assert wrong_birds(lab, lesson)[1] == 1
    assert "Training set: 0 of 131 wrong. Test set: 6 of 88 wrong." in lab.frame.readout


@preset("capstone_lab", "Chinstrap or Gentoo")
def test_overlapping_species_use_up_the_epochs(lab, lesson):
    assert len(lab.values["run"]) == lesson.EPOCHS + 1
    assert not is_separable(*lesson.bills(lab.values["pair"])[0])


def test_scikit_learn_gets_every_test_bird_right_too(snippet):
    for model in (snippet.ours, snippet.theirs):
        assert model.predict(snippet.X_test).tolist() == snippet.y_test.tolist()


def test_with_twice_the_rate_scikit_learn_ends_at_our_weights(lesson):
    lab = lesson.capstone_lab
    lab.choose("Chinstrap or Gentoo")  # which does not converge, so these are the last weights
    (X, y), _ = lesson.bills(lab.values["pair"])
    options = dict(eta0=2 * lab.values["learning_rate"], max_iter=lesson.EPOCHS, shuffle=False)
    theirs = linear_model.Perceptron(tol=None, **options)
    theirs.fit(X[:, 1:], y, coef_init=lesson.START[1:], intercept_init=lesson.START[0])
    assert [*theirs.intercept_, *theirs.coef_[0]] == approx(lab.values["run"][-1])


def test_scikit_learn_may_stop_early_on_separable_data():
    X, y = datasets.two_sides(40, 0.01, random_state=1)

    def worst_score(**options):
        models = (linear_model.Perceptron(random_state=seed, **options) for seed in range(20))
        return min(model.fit(X, y).score(X, y) for model in models)

    assert worst_score() < worst_score(tol=None) == 1
