import numpy as np
import pytest

from mlcourse import DivergenceWarning, plots
from mlcourse.algorithms import features, linear
from mlcourse.exercises import check
from mlcourse.exercises.checker import WORK
from mlcourse.exercises.lessons.regression import train_regression
from tests.sweep import send

approx, preset = pytest.approx, pytest.mark.preset
BEST_COST = 0.15
CORNERS = [(-2, -2), (-2, 5), (5, -2), (5, 5)]


def turns(run):
    """How often the last parameter reverses its direction."""
    moves = np.diff([step.theta[-1] for step in run])
    return np.sum(moves[1:] * moves[:-1] < 0)


def explains_divergence(lab):
    return [type(warning) for warning in lab.frame.warnings] == [DivergenceWarning]


def axes_of(lab, panel):
    return lab.canvas.panels[panel].axes


def drawn(axes, **style):
    """The points of each line that has this style."""
    return [
        line.get_xydata()
        for line in axes.lines
        if all(getattr(line, f"get_{name}")() == value for name, value in style.items())
    ]


def drag(lab, name, to):
    place = lab.hand.grips[name][1]
    send(lab, do="drag", name=name, at=place.spots(place.to_pixels.transform(to)), first=True)


def theta_of(lab):
    return [lab.values["theta_0"], lab.values["theta_1"]]


def limit_of(X):
    """The learning rate above which descent diverges."""
    return 2 / np.linalg.eigvalsh(X.T @ X / len(X))[-1]


@preset("fit_by_hand", "h = 5")
def test_residuals_cancel_in_a_bad_fit_whose_squares_are_square(lab):
    assert lab.frame.readout.endswith("Their sum: 0.0\nTotal area: 24.00")
    sizes = np.array([square.get_window_extent().size for square in axes_of(lab, 0).patches])
    assert sizes[:, 0] == approx(sizes[:, 1], rel=1e-3)
    assert sizes[:, 0] / sizes.min() == approx([3, 2, 1, 1, 3], rel=1e-3)


@preset("fit_by_hand", "h = 1 + 2x")
def test_residuals_cancel_in_a_better_fit_too(lab):
    assert lab.frame.readout.endswith("Their sum: 0.0\nTotal area: 4.00")


@preset("fit_by_hand", "h = 2 + 1.5x")
def test_best_line_and_a_miss_that_doubles(lab, lesson):
    best = linear.normal_equation(lesson.X_week, lesson.height)
    assert theta_of(lab) == approx(best)
    assert lab.frame.readout.endswith("Total area: 1.50")
    assert best @ [1, 5] == approx(9.5)
    assert best @ [1, 520] == approx(780, abs=5)
    for miss, area in [(2, 4), (4, 16)]:
        drag(lab, "examples 1", (0, 2 + miss))
        assert float(lab.frame.readout.split()[-1]) == approx(1.5 + area, abs=0.05)


@pytest.mark.parametrize("name", ["fit_by_hand", "bowl_lab"])
def test_the_line_can_be_lifted_and_turned(lesson, name):
    lab = getattr(lesson, name)
    lab.set(theta_0=1.0, theta_1=1.0)
    drag(lab, "the line", (2, 5))
    assert theta_of(lab) == approx([3, 1])
    drag(lab, "the slope", (4, 5))
    assert theta_of(lab) == approx([3, 0.5])


def test_zeros_cost_what_was_computed_by_hand(lesson):
    assert lesson.seedling_cost(np.zeros(2)) == approx((4 + 9 + 36 + 36 + 64) / 10)


def test_each_contour_is_labelled_with_its_cost(lesson):
    labels = lesson.seedling_map.labels
    assert list(map(float, labels)) == lesson.LEVELS
    assert list(map(lesson.seedling_cost, labels.values())) == approx(lesson.LEVELS, rel=0.02)
    bowl = lesson.ringed_bowl
    assert set(bowl.faces[bowl.is_ring, :, 2].flat) == {0.5, 2, 5}


@preset("bowl_lab", "θ = (2, 1.5)")
def test_the_bottom_of_the_bowl_and_a_walk_around_a_contour(lab):
    assert lab.frame.readout == f"J = {BEST_COST}"
    for on_contour in [(2, 2.3), (-1.3, 2.6), (2, 0.7), (5.3, 0.4)]:
        drag(lab, "the dot", on_contour)
        assert theta_of(lab) == approx(on_contour)
        assert float(lab.frame.readout.split()[-1]) == approx(2, abs=0.1)


@preset("bowl_lab", "θ = (3, 1.5)")
def test_a_lower_slope_partly_repairs_the_intercept(lab):
    assert lab.frame.readout == "J = 0.65"
    lab.set(theta_1=1.2)
    assert lab.frame.readout == "J = 0.32"


@preset("bowl_lab", "from above")
def test_from_above_the_ball_is_where_the_dot_is(lab, lesson):
    lab.set(theta_0=5.0, theta_1=0.5)
    ((ball,),), ((dot,),) = (drawn(axes_of(lab, k), marker="o") for k in (1, 2))
    low, high = np.transpose(lesson.FLOOR)
    corners = lesson.ringed_bowl.seen([(*low, 0), (*high, 0)], turn=0, tilt=90)[:, :2]
    assert (ball - corners[0]) / np.ptp(corners, axis=0) == approx((dot - low) / (high - low))


def test_arrows_cross_the_contours_downhill_and_grow_with_the_slope(lesson):
    axes = axes_of(lesson.downhill, 1)
    (strokes,) = drawn(axes, color=lesson.GRADIENT)
    assert axes.get_aspect() == 1
    for start, tip, _ in strokes.reshape(3, -1, 3, 2)[0]:
        step = tip - start
        along, across = (
            (lesson.seedling_cost(start + way) - lesson.seedling_cost(start - way)) / 2
            for way in (step, step[::-1] * (1, -1))
        )
        assert (along, across) == approx((-step @ step / 0.1, 0), abs=1e-9)


def test_the_first_step_is_the_one_done_by_hand(lesson):
    lab = lesson.learning_rate_lab
    lab.set(run=1)
    assert "θ₀ ← 0 − 0.1 × (-5) = 0.5" in lab.frame.readout
    assert "θ₁ ← 0 − 0.1 × (-13) = 1.3" in lab.frame.readout
    (strokes,) = drawn(axes_of(lab, 1), color=lesson.GRADIENT)
    lab.set(run=2)
    thetas = np.array([step.theta for step in lab.values["run"]])
    assert strokes[[0, 1, 3, 4]] == approx(thetas[[0, 1, 1, 2]])


def test_the_sums_of_that_step_and_the_capstones_example(lesson):
    residuals = lesson.X_week @ np.zeros(2) - lesson.height
    assert residuals.tolist() == [-2, -3, -6, -6, -8]
    assert (residuals * lesson.week).tolist() == [0, -3, -12, -18, -32]
    run = train_regression(lesson.X_week, lesson.height, 0.1, 1)
    assert np.array([*run]) == approx(np.array([(0, 0), (0.5, 1.3)]))


def test_the_star_is_the_minimum_on_equal_scales_beside_a_log_scale(lesson):
    lab = lesson.learning_rate_lab
    assert drawn(axes_of(lab, 1), marker="*")[0][0] == approx([2, 1.5])
    assert (axes_of(lab, 1).get_aspect(), axes_of(lab, 2).get_yscale()) == (1, "log")
    assert list(axes_of(lab, 2).get_yticks()) == approx([0.1, 1, 10, 100])


@preset("learning_rate_lab", "α = 0.002")
def test_crawls(lab):
    run = lab.values["run"]
    assert 10 * BEST_COST < run[-1].cost < run[0].cost


@preset("learning_rate_lab", "α = 0.16")
def test_good_rate_arrives_from_every_corner(lab):
    assert turns(lab.values["run"]) <= 2
    for corner in CORNERS:
        lab.set(start=[corner])
        assert lab.values["run"][-1].cost == approx(BEST_COST, abs=0.02)


@preset("learning_rate_lab", "α = 0.28")
def test_zigzags(lab):
    assert turns(lab.values["run"]) > 20
    assert (np.diff([step.cost for step in lab.values["run"]]) < 0).all()
    drag(lab, "examples 5", (5, 8))
    assert explains_divergence(lab)


@preset("learning_rate_lab", "α = 0.32")
def test_diverges_and_recovers(lab, lesson):
    assert explains_divergence(lab)
    assert limit_of(lesson.X_week) == approx(0.3, 0.01)
    (path,) = drawn(axes_of(lab, 1), color=plots.MODEL)
    assert len(path) < 8 < len(lab.values["run"])
    assert "off the map" in lab.frame.readout
    lab.set(learning_rate=0.1)
    assert lab.frame.message == ""


def best_slopes(lesson, *columns):
    return linear.normal_equation(lesson.centred[:, columns], lesson.flipper)


@preset("plane_lab", "bill only")
def test_the_bill_alone(lab, lesson):
    assert [lab.values["theta_2"]] == approx(best_slopes(lesson, 1), abs=0.025)
    assert "J = 56.1" in lab.frame.readout


@preset("plane_lab", "mass only")
def test_the_mass_alone(lab, lesson):
    assert [lab.values["theta_1"]] == approx(best_slopes(lesson, 0), abs=0.05)
    assert "J = 23.8" in lab.frame.readout


@preset("plane_lab", "both of those slopes")
def test_related_features_share_their_slopes(lab, lesson):
    assert "J = 48.9" in lab.frame.readout
    assert np.corrcoef(lesson.sizes.T)[0, 1] > 0.5
    best = linear.normal_equation(features.with_intercept(lesson.centred), lesson.flipper)
    assert best == approx([0, 13, 0.55], rel=0.01, abs=1e-9)
    lab.set(theta_1=13.0, theta_2=0.55)
    assert "J = 20.9" in lab.frame.readout


@preset("scaling_lab", "raw, α = 0.063")
def test_raw_units_zigzag_and_crawl(lab, lesson):
    assert turns(lab.values["run"]) > 20
    best = np.linalg.lstsq(lesson.versions[False], lesson.flipper)[0]
    assert lab.values["run"][-1].theta[0] < 0.7 * best[0]
    assert lesson.sizes.std(axis=0) == approx([0.8, 5], rel=0.1)


@preset("scaling_lab", "raw, α = 0.08")
def test_raw_units_diverge(lab):
    assert explains_divergence(lab)


@preset("scaling_lab", "standardized, α = 0.8")
def test_standardized_arrives_at_the_same_cost(lab, lesson):
    raw = lesson.versions[False]
    lowest = linear.cost(np.linalg.lstsq(raw, lesson.flipper)[0], raw, lesson.flipper)
    assert lab.values["run"][10].cost == approx(lowest, rel=1e-3)
    assert lab.frame.readout.count("20.9") == 2
    assert limit_of(raw) == approx(0.065, abs=0.005)
    assert limit_of(lesson.versions[True]) == approx(1.25, abs=0.01)
    assert lesson.penguin_maps[True][1] != approx(lesson.penguin_maps[False][1], rel=0.1)
    lab.set(learning_rate=1.25)
    assert 2 * lowest < lab.values["run"][-1].cost < lab.values["run"][0].cost
    assert turns(lab.values["run"]) > 20


def fit_of(lab, lesson):
    return lesson.LinearRegression(degree=lab.values["degree"]).fit(
        lesson.x_wave, lesson.y_wave
    )


def miss_outside(lab, lesson):
    return abs(fit_of(lab, lesson).predict([1.3])[0] - lesson.datasets.true_wave(1.3))


@preset("degree_lab", "degree 1")
def test_line_misses(lab, lesson):
    assert fit_of(lab, lesson).score(lesson.x_wave, lesson.y_wave) < 0.7
    assert miss_outside(lab, lesson) == approx(2, abs=0.5)


@preset("degree_lab", "degree 3")
def test_cubic_fits(lab, lesson):
    assert fit_of(lab, lesson).score(lesson.x_wave, lesson.y_wave) > 0.95
    assert miss_outside(lab, lesson) == approx(6, abs=0.5)


@preset("degree_lab", "degree 9")
def test_extrapolation_is_wild(lab, lesson):
    assert fit_of(lab, lesson).score(lesson.x_wave, lesson.y_wave) > 0.95
    assert miss_outside(lab, lesson) > 300


def test_penguin_coefficients_read_as_the_text_says(lesson):
    assert lesson.error / lesson.baseline == approx(0.5, abs=0.05)
    assert lesson.weigher.coef_[0] == approx(50, abs=2)
    assert lesson.weigher.theta_[1] > 10 * np.abs(lesson.weigher.theta_[2:]).max()


def test_the_cost_of_every_start_fits_the_axes(lesson):
    lab = lesson.learning_rate_lab
    for corner in CORNERS:
        lab.set(start=[corner])
        assert lab.values["run"][0].cost < axes_of(lab, 2).get_ylim()[1] == 200


def test_the_cost_never_rises_with_the_degree(lesson):
    models = [lesson.LinearRegression(degree=degree) for degree in range(1, 10)]
    costs = [model.fit(lesson.x_wave, lesson.y_wave).history_[-1] for model in models]
    assert (np.diff(costs) <= 0).all()


def test_a_flipped_gradient_climbs_even_at_the_smallest_rate(lesson):
    run = lesson.descent.gradient_descent(
        linear.cost, lambda *a: -linear.gradient(*a), lesson.X_week, lesson.height, 0.001, 60
    )
    assert (np.diff([step.cost for step in run]) > 0).all()


def test_the_two_notations_make_the_same_move():
    w, x, y, rate = np.array([0.5, -1.0]), np.array([1.0, 2.0]), 3.0, 0.1
    slope = linear.gradient(w, x[None], np.array([y]))
    assert w + rate * (y - w @ x) * x == approx(w - rate * slope)


def test_distances_choose_the_median_and_squares_the_mean():
    misses = np.arange(11)[:, None] - [1, 2, 9]
    assert (abs(misses).sum(axis=1).argmin(), (misses**2).sum(axis=1).argmin()) == (2, 4)


@preset("capstone_lab", "α = 0.01")
def test_a_slow_loop_rises_from_nothing_and_does_not_arrive(lab, lesson):
    run = np.array(lab.values["run"])
    assert not run[0].any()
    assert (np.diff(run[:, 0]) > 0).all()
    assert run[-1, 0] < 0.7 * lesson.exact_theta[0]


@preset("capstone_lab", "α = 0.5")
def test_the_loop_finds_what_the_normal_equation_does(lab, lesson):
    assert lab.values["run"][-1] == approx(lesson.weigher.theta_ / 1000, abs=1e-4)
    assert lab.values["run"][-1][0] == approx(4.2, abs=0.05)
    assert lab.frame.readout.count(f"{lesson.error:.0f} g") == 2


@preset("capstone_lab", "α = 1.25")
def test_a_rate_that_suited_two_features_is_too_large_for_these(lab, lesson):
    assert "The cost has grown" in lab.frame.readout
    assert limit_of(lesson.X_birds) == approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("loop", "says"),
    [
        (lambda X, y, rate, steps: train_regression(X, y, rate, 3), "Step 3: "),
        (lambda X, y, rate, steps: train_regression(X, y, 0, steps), "test error 4,"),
        (lambda X, y, rate, steps: train_regression(X, y, -rate, steps), "has grown"),
    ],
    ids=["short", "stuck", "climbing"],
)
def test_the_capstones_lab_shows_a_wrong_loop(lesson, monkeypatch, loop, says):
    monkeypatch.setattr(WORK, "functions", {})
    check("train_regression", loop)
    assert lesson.capstone_lab.frame.error is None
    assert says in lesson.capstone_lab.frame.readout


def test_scikit_learn_fits_the_same_model(snippet):
    ours, theirs = snippet.weigher, snippet.theirs
    assert [theirs.intercept_, *theirs.coef_] == approx([ours.intercept_, *ours.coef_])
    assert theirs.predict(snippet.X_test) == approx(ours.predict(snippet.X_test))
