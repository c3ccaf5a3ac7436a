import re

import numpy as np
import pytest
from matplotlib.colors import to_hex
from sklearn.model_selection import cross_val_score

from mlcourse import LinearRegression, datasets
from mlcourse.algorithms import features, linear, penalty
from mlcourse.algorithms.validation import k_folds
from mlcourse.plots import HELD_OUT, TRAIN
from mlcourse.plots.artists import Words
from mlcourse.plots.style import CLASS_COLOURS
from tests.notebooks import LESSONS, cells_of
from tests.sweep import send

approx, preset = pytest.approx, pytest.mark.preset
NOISE = 0.25


def fit(lesson, **options):
    return LinearRegression(**options).fit(lesson.x_wave, lesson.y_wave)


def errors_of(lab):
    """The training and the validation error, as the readout gives them."""
    numbers = re.findall(r"error (\d[\d,]*(?:\.\d+)?)", lab.frame.readout)
    return tuple(float(number.replace(",", "")) for number in numbers)


def panel(lab, number):
    return lab.canvas.panels[number].axes


def words_on(axes):
    return [artist for artist in axes.artists if isinstance(artist, Words)]


def drawn(axes, label):
    (line,) = [line for line in axes.lines if line.get_label() == label]
    return np.array(line.get_data())


def drag(lab, name, to):
    place = lab.hand.grips[name][1]
    send(lab, do="drag", name=name, at=place.spots(place.to_pixels.transform(to)), first=True)


def largest_theta(lab):
    return float(lab.frame.readout.split(": ")[-1].replace(",", ""))


def test_the_seedling_fits_done_by_hand(lesson):
    line, parabola = (LinearRegression(degree=d).fit(*lesson.seen) for d in (1, 2))
    weeks, heights = lesson.hidden
    assert parabola.predict(weeks) - heights == approx([1.25, 1.25])
    assert line.predict(weeks) - heights == approx([0.83, 0.83], abs=0.005)
    written = [words.text for words in words_on(panel(lesson.three_fits, 2))]
    assert written == ["error 0.00", "error 1.25"]


def test_the_wild_curve_has_huge_parameters(lesson):
    calm, wild = (np.abs(fit(lesson, degree=d).theta_).max() for d in (3, 15))
    assert calm < 2
    assert wild > 2000


@preset("overfitting", "degree 1")
def test_a_line_has_two_high_errors(lab):
    assert min(errors_of(lab)) > 1.5 * NOISE


@preset("overfitting", "degree 3")
def test_a_cubic_is_near_the_noise(lab, lesson):
    assert errors_of(lab) == approx((NOISE, NOISE), abs=0.03)
    assert errors_of(lab) == approx(lesson.errors_at(3, 0), abs=0.005)  # the same sample


@preset("overfitting", "degree 15")
def test_degree_15_memorizes_the_noise(lab):
    training, validation = errors_of(lab)
    assert training < NOISE / 2
    assert validation > 1
    assert largest_theta(lab) > 2000
    lab.set(noise=0.0)
    assert errors_of(lab)[1] < 0.3
    lab.set(added=[(0.56, datasets.true_wave(0.56))])  # the ringed point had kept its noise
    assert errors_of(lab) == (0, 0)


@preset("overfitting", "degree 15, λ = 0.02")
def test_a_little_penalty_rescues_degree_15(lab):
    assert lab.values["degree"] == 15
    assert errors_of(lab)[1] < 0.3
    assert largest_theta(lab) < 2


@preset("overfitting", "degree 15, m = 100")
def test_more_data_rescues_degree_15(lab):
    assert (lab.values["degree"], lab.values["l2"]) == (15, 0)
    assert errors_of(lab)[1] < 0.3
    assert largest_theta(lab) > 500


@preset("overfitting", "degree 15, λ = 100")
def test_a_large_penalty_underfits(lab):
    assert min(errors_of(lab)) > 2 * NOISE


def test_the_headline_lab_starts_with_degree_and_no_penalty(lesson):
    assert list(lesson.overfitting.controls)[:2] == ["degree", "l2"]
    assert lesson.overfitting.values["l2"] == 0


def test_the_headline_lab_draws_both_sets_and_writes_nothing_over_them(lesson):
    lab = lesson.overfitting
    fit_axes, error_axes, size_axes = (panel(lab, number) for number in range(3))
    assert drawn(fit_axes, "validation") == approx(np.array(lesson.validation_rows()))
    assert drawn(fit_axes, "validation").shape == (2, 200)
    assert words_on(fit_axes) == []
    assert {f"{e:.2f}" for e in errors_of(lab)} < {w.text for w in words_on(error_axes)}
    labels = [label.get_text() for label in size_axes.get_yticklabels()]
    assert [float(text) for text in labels[:3]] == approx(10.0 ** size_axes.get_yticks()[:3])


@pytest.mark.parametrize("m", range(5, 105, 5))
def test_a_sample_has_one_x_in_each_part_with_the_ringed_point(lesson, m):
    x, _ = lesson.training_rows(m, NOISE, 7, lesson.overfitting.defaults["added"])
    assert sorted(np.floor(x * m)) == list(range(m))


def test_fully_random_places_make_some_fits_far_worse(lesson):
    rng, fits = np.random.default_rng(0), []
    for x in rng.random((20, 20)):
        y = datasets.true_wave(x) + NOISE * rng.normal(size=20)
        fits.append(LinearRegression(degree=10).fit(x, y).predict(lesson.x_grid))
    assert np.var(fits, axis=0).mean() > 100 * lesson.refits(10, 0).var(axis=0).mean()


def test_a_new_sample_moves_every_point_but_the_ringed_one(lesson):
    lab = lesson.overfitting
    before = drawn(panel(lab, 0), "training")
    lab.set(sample=3)
    stayed = (drawn(panel(lab, 0), "training") == before).any(axis=0)
    assert before.T[stayed].tolist() == [list(lesson.ringed)]


def test_a_clicked_point_joins_the_training_rows(lesson):
    lab = lesson.overfitting
    lab.set(degree=3)
    before = errors_of(lab)
    lab.set(added=[lesson.ringed, (0.7, 1.5)])
    assert drawn(panel(lab, 0), "training").shape == (2, 21)
    assert errors_of(lab)[0] > 2 * before[0]


def test_a_high_degree_chases_each_sample_and_the_dragged_point(lesson):
    assert lesson.refits(15, 0).std(axis=0).mean() > 10 * lesson.refits(3, 0).std(axis=0).mean()
    lab, near, distant = lesson.overfitting, {}, {}
    for degree in (3, 15):
        lab.choose(f"degree {degree}")
        x, before = drawn(panel(lab, 0), "model")
        drag(lab, "added 1", to=(0.58, 1.5))
        assert drawn(panel(lab, 0), "training")[:, -1] == approx([0.58, 1.5], abs=0.01)
        change = np.abs(drawn(panel(lab, 0), "model")[1] - before)
        near[degree], distant[degree] = np.interp(0.58, x, change), change[x < 0.2].max()
    assert near[15] > 3 * near[3]
    assert distant[3] < 0.3 < 1 < distant[15]


def test_undertrained_is_not_underfit(lesson):
    def descend(degree, steps):
        return fit(lesson, degree=degree, solver="descent", max_iter=steps)

    def errors(model):
        return lesson.both_errors(model, lesson.x_wave, lesson.y_wave)

    for degree, steps in [(1, 10), (3, 10), (1, 5000)]:
        assert min(errors(descend(degree, steps))) > 1.5 * NOISE
    assert max(errors(descend(3, 5000))) < 0.3
    stopped_early = descend(15, 5000)
    assert max(errors(stopped_early)) < 0.3
    assert np.abs(stopped_early.theta_).max() < 2


@pytest.mark.parametrize(("l2", "slope"), [(0, 1.5), (4, 1), (112, 0.1)])
def test_the_closed_form_done_by_hand(l2, slope):
    X, y = features.with_intercept(np.array([-2.0, 0, 2])), np.array([2.0, 6, 8])
    assert linear.normal_equation(X, y, l2) == approx([16 / 3, slope])


def cost_curves(lab):
    """The slopes, then the misses, the penalty and their sum at each."""
    curves = [drawn(panel(lab, 1), name) for name in ("misses", "penalty", "sum J")]
    return curves[0][0], *(heights for _, heights in curves)


@preset("penalty_lab", "λ = 0")
def test_without_a_penalty_the_misses_choose_the_slope(lab):
    slopes, misses, penalties, total = cost_curves(lab)
    assert not penalties.any()
    assert slopes[misses.argmin()] == slopes[total.argmin()] == approx(1.5)
    assert lab.frame.readout == "Intercept θ₀ = 5.33, slope θ₁ = 1.5"


@preset("penalty_lab", "λ = 4")
def test_the_sum_is_lowest_between_its_two_parts(lab):
    slopes, *curves = cost_curves(lab)
    assert [slopes[curve.argmin()] for curve in curves] == approx([1.5, 0, 1])
    assert curves[1] == approx(4 * slopes**2 / 6)
    assert lab.frame.readout == "Intercept θ₀ = 5.33, slope θ₁ = 1"
    lab.set(l2=1000)
    assert cost_curves(lab)[1] == approx(curves[0])


@preset("penalty_lab", "λ = 112")
def test_the_slope_nears_zero_and_the_intercept_stays(lab):
    slopes, *_, total = cost_curves(lab)
    assert slopes[total.argmin()] == approx(0.1)
    lab.set(l2=1000)
    assert lab.frame.readout == "Intercept θ₀ = 5.33, slope θ₁ = 0.0119"


def test_the_penalty_has_one_colour_of_its_own(lesson):
    text = " ".join(cell.source for cell in cells_of(LESSONS[4]))
    assert set(re.findall(r"color\{(#\w+)\}\{(?:\\t?frac\{)?\\lambda", text)) == {
        lesson.PENALTY
    }
    assert lesson.PENALTY in CLASS_COLOURS[6:]  # the first six have other meanings


def test_a_step_shrinks_and_then_corrects(lesson):
    theta, X, y = np.array([1.0, 2]), lesson.X_weeks, lesson.heights
    shrunk = theta - 0.1 * 6 / 3 * penalty.penalty_matrix(2) @ theta
    stepped = theta - 0.1 * linear.gradient(theta, X, y, 6)
    assert stepped == approx(shrunk - 0.1 * X.T @ (X @ theta - y) / 3)


def test_dragging_a_grey_line_moves_its_slider(lesson):
    lab = lesson.error_curves
    drag(lab, "the degree", to=(9.2, 0.5))
    drag(lab, "λ", to=(-2, 0.5))
    assert lab.values == {"degree": 9, "l2": 0.01}
    drag(lab, "λ", to=(lesson.NO_PENALTY, 0.5))
    assert lab.values["l2"] == 0
    drag(lesson.path_lab, "λ", to=(1, 0))
    assert lesson.path_lab.values["l2"] == 10


@preset("path_lab", "λ = 0.00001")
def test_the_paths_start_large_and_their_total_always_falls(lab, lesson):
    theta = fit(lesson, degree=7, **lab.values).theta_[1:]
    assert theta == approx(lesson.paths[0])
    assert 2.5 < np.abs(theta).max() < 3.2
    assert (np.diff(np.sum(lesson.paths**2, axis=1)) < 0).all()
    assert (np.diff(np.abs(lesson.paths), axis=0) > 0).any()
    assert (np.diff(np.sign(lesson.paths), axis=0) != 0).any()


@preset("path_lab", "λ = 0.1")
def test_the_parameters_change_more_than_the_curve(lab, lesson):
    free, held = fit(lesson, degree=7, l2=1e-5), fit(lesson, degree=7, **lab.values)
    assert np.sum(held.theta_[1:] ** 2) < np.sum(free.theta_[1:] ** 2) / 5
    assert lesson.error(held, lesson.x_grid, free.predict(lesson.x_grid)) < 0.15
    assert lesson.errors_at(7, lab.values["l2"])[1] < 0.3


@preset("path_lab", "λ = 1000")
def test_a_huge_penalty_leaves_the_mean(lab, lesson):
    model = fit(lesson, degree=7, **lab.values)
    assert model.predict(lesson.x_grid) == approx(lesson.y_wave.mean(), abs=0.1)
    assert np.abs(model.theta_[1:]).min() > 1e-4


def by_degree(lab, lesson):
    return np.transpose([lesson.errors_at(d, lab.values["l2"]) for d in lesson.degrees])


def by_l2(lab, lesson):
    degree = lab.values["degree"]
    return np.transpose([lesson.errors_at(degree, 10**p) for p in lesson.log_strengths])


@preset("error_curves", "degree 15")
def test_both_validation_curves_have_a_minimum_inside(lab, lesson):
    training, validation = by_degree(lab, lesson)
    assert (np.diff(training) <= 1e-9).all()
    assert validation[2:7].max() < 0.3 < validation[0]
    assert validation[-4:].min() > 1
    training, validation = by_l2(lab, lesson)
    assert (np.diff(training) > 0).all()
    assert -2 < lesson.log_strengths[validation.argmin()] < -1
    assert min(validation[0], validation[-1]) > 2 * validation.min()


@preset("error_curves", "degree 15, λ = 0.02")
def test_a_little_penalty_suits_every_degree_from_3(lab, lesson):
    for l2 in (lab.values["l2"], 0.01, 0.032, 0.1):
        lab.set(l2=l2)
        assert by_degree(lab, lesson)[1][2:].max() < 0.3


@preset("error_curves", "degree 1")
def test_no_penalty_helps_a_line(lab, lesson):
    assert by_l2(lab, lesson)[1].min() > errors_of(lab)[1] - 0.01


def test_more_data_closes_a_gap_but_cannot_bend_a_line(lesson):
    for m in (15, 100):
        assert lesson.typical_errors(1, m) == approx([0.5, 0.5], abs=0.04)
    few, many = lesson.typical_errors(12, 20), lesson.typical_errors(12, 100)
    assert few[1] - few[0] > 0.5
    assert many == approx([NOISE, NOISE], abs=0.03)
    assert many[0] > few[0]


def parts_of(lab, lesson):
    return lesson.bias_and_variance(lesson.refits(**lab.values))


@preset("bias_variance_lab", "degree 1")
def test_lines_agree_and_are_wrong(lab, lesson):
    bias_squared, variance = parts_of(lab, lesson)
    assert bias_squared > 20 * variance


@preset("bias_variance_lab", "degree 3")
def test_cubics_agree_and_are_right(lab, lesson):
    assert max(parts_of(lab, lesson)) < 0.02


@preset("bias_variance_lab", "degree 10")
def test_flexible_fits_disagree_most_at_the_ends(lab, lesson):
    bias_squared, variance = parts_of(lab, lesson)
    assert variance > 20 * bias_squared
    spread = lesson.refits(**lab.values).std(axis=0)
    assert min(spread[0], spread[-1]) > 3 * spread[10:-10].max()


@preset("bias_variance_lab", "degree 10, λ = 3.2")
def test_the_penalty_trades_variance_for_bias(lab, lesson):
    bias_squared, variance = parts_of(lab, lesson)
    lab.set(l2=0)
    assert bias_squared > 10 * parts_of(lab, lesson)[0]
    assert variance < parts_of(lab, lesson)[1] / 10


def test_bias_and_variance_add_up_to_the_squared_error(lesson):
    fits = lesson.refits(7, 0)
    squared_error = np.mean((fits - datasets.true_wave(lesson.x_grid)) ** 2)
    assert sum(lesson.bias_and_variance(fits)) == approx(squared_error)


def test_the_diagram_validates_on_each_fold_once_and_tests_last(lesson):
    axes = panel(lesson.folds_diagram, 0)
    places = {text: [] for text in ("train", "validate", "test once")}
    for words in words_on(axes):
        places.get(words.text, []).append(words.at)
    assert places["validate"] == [(k + 0.5, k) for k in range(len(k_folds(86)))]
    assert len(places["train"]) == 20
    ((across, down),) = places["test once"]
    assert all(across > x + 1.5 and down > y for x, y in places["train"])
    colours = [to_hex(block.get_facecolor()).upper() for block in axes.patches]
    assert (colours.count(TRAIN), colours.count(HELD_OUT)) == (21, 6)


def test_a_leak_seems_to_predict_pure_noise(lesson):
    assert lesson.leaky < 0.7 * lesson.guessing
    assert lesson.honest > lesson.guessing


def test_the_penguin_table_reads_as_the_text_says(lesson):
    scores = lesson.scores
    assert (len(lesson.y_train), len(scores), len(features.factors(3, 4))) == (86, 24, 35)
    assert (lesson.best_degree, lesson.best_l2) == (2, 10)
    assert scores[4, 0] == max(scores.values())
    assert min(scores[d, 1000] for d in (1, 2, 3, 4)) > 1.5 * scores[2, 10]
    assert min(scores[d, 0] for d in (2, 3, 4)) > scores[1, 0] > scores[2, 10]
    test_error = lesson.error(lesson.winner, lesson.X_test, lesson.y_test)
    assert scores[2, 10] < test_error == approx(380, abs=5)


def whole_run(lab, lesson):
    """The last θ, then the training and the validation error at each step."""
    lab.set(run=lesson.STEPS)
    run = lab.values["run"]
    return run[-1][0], *lesson.errors_of_run(run)


def test_the_capstone_opens_at_its_start_and_leaves_the_test_rows_alone(lesson):
    assert len(lesson.ridge_training.values["run"]) == 1
    assert lesson.X_fit.shape == lesson.X_valid.shape == (43, 35)
    assert sorted([*lesson.y_fit, *lesson.y_valid]) == sorted(lesson.y_train)


def test_the_capstone_shows_its_settings_before_it_is_played(lesson):
    lab = lesson.ridge_training
    lab.choose("λ = 10")
    assert len(lab.values["run"]) == 1
    assert "λ = 10, α = 0.1" in [words.text for words in words_on(panel(lab, 1))]
    assert not (lesson.X_fit @ lab.values["run"][0][0]).any()


@preset("ridge_training", "λ = 0")
def test_without_a_penalty_the_loop_learns_and_then_memorizes(lab, lesson):
    _, training, validation = whole_run(lab, lesson)
    assert (np.diff(training) < 0).all()
    assert validation.argmin() == approx(40, abs=3)
    assert validation.min() == approx(390, abs=5)
    assert training[-1] < 150 < 500 < validation[-1] < lesson.guessing_the_mean
    assert lab.frame.readout.endswith(f"at step {validation.argmin()}")


@preset("ridge_training", "λ = 10")
def test_with_a_penalty_the_loop_settles_at_the_closed_form(lab, lesson):
    theta, training, validation = whole_run(lab, lesson)
    assert validation[50:] == approx(360, abs=5)
    assert theta == approx(linear.normal_equation(lesson.X_fit, lesson.y_fit, 10), abs=0.01)
    lab.set(l2=0)
    assert training[-1] / whole_run(lab, lesson)[1][-1] == approx(2, abs=0.1)


@preset("ridge_training", "λ = 200")
def test_a_large_penalty_keeps_the_predictions_near_the_mean(lab, lesson):
    theta, training, validation = whole_run(lab, lesson)
    assert 400 < validation[-1] < training[-1]
    assert np.std(lesson.X_fit @ theta) < 0.6 * np.std(lesson.y_fit)
    assert lesson.guessing_the_mean < np.std(lesson.y_fit)
    lab.set(learning_rate=lab.controls["learning_rate"].max)
    assert whole_run(lab, lesson)[0] == approx(theta, abs=0.01)


def test_scikit_learns_ridge_is_our_winner(snippet, lesson):
    assert snippet.predictions == approx(lesson.winner.predict(lesson.X_test))
    theirs = snippet.ridge[-1]
    assert [theirs.intercept_, *theirs.coef_] == approx(lesson.winner.theta_)


def test_cross_val_score_gives_r_squared_on_unshuffled_folds(snippet, lesson):
    X, y = lesson.X_train, lesson.y_train
    first = LinearRegression(degree=2, l2=10).fit(X[18:], y[18:]).score(X[:18], y[:18])
    assert cross_val_score(snippet.ridge, X, y)[0] == approx(first)
