import inspect
import time
from dataclasses import replace
from itertools import compress, islice

import numpy as np
import pytest
from matplotlib.colors import to_hex

from mlcourse import DivergenceWarning, InputError, datasets
from mlcourse.algorithms import backpropagation as backprop
from mlcourse.algorithms import logistic
from mlcourse.algorithms.activations import sigmoid_derivative, tanh_derivative
from mlcourse.algorithms.gradient_check import check_gradient
from mlcourse.plots import style
from tests.sweep import send

approx, preset = pytest.approx, pytest.mark.preset
SEEDS = range(20)


def gate_outputs(lesson, gate, run):
    return lesson.outputs(run[-1].layers, lesson.truth_table(gate)[0])


def learnt(lesson, gate, run):
    return np.abs(gate_outputs(lesson, gate, run) - lesson.truth_table(gate)[1]).max() < 0.4


@preset("adder_lab", "XOR, no hidden layer")
def test_one_neuron_answers_a_half_but_learns_the_carry(lab, lesson):
    assert gate_outputs(lesson, "XOR", lab.values["run"]) == approx(0.5, abs=0.005)
    assert "0 of 4" in lab.frame.readout
    total, carry = gate_outputs(lesson, "half adder", lesson.learn_gate("half adder", 0)).T
    assert total == approx(0.5, abs=0.005)
    assert carry == approx([0, 0, 0, 1], abs=0.15)


@preset("adder_lab", "XOR, 4 hidden")
@pytest.mark.parametrize("gate", ["XOR", "half adder"])
def test_at_least_19_of_20_seeds_learn(lab, lesson, gate):
    assert "4 of 4" in lab.frame.readout
    runs = [lesson.learn_gate(gate, lab.values["hidden"], 1, seed) for seed in SEEDS]
    assert sum(learnt(lesson, gate, run) for run in runs) >= 19


@preset("adder_lab", "half adder, 4 hidden")
def test_half_adder(lab, lesson):
    outputs = gate_outputs(lesson, "half adder", lab.values["run"])
    assert outputs == approx(np.array([[0, 0], [1, 0], [1, 0], [0, 1]]), abs=0.1)


def test_equal_seeds_give_equal_weights(lesson):
    one, other = (lesson.learn_gate.__wrapped__("XOR", 4, seed=3)[-1] for _ in range(2))
    for a, b in zip(one.layers, other.layers, strict=True):
        assert np.array_equal(a.weights, b.weights)


def bend_of_the_grid(lesson, lab):
    """How far a grid line strays from a straight line, in the plane of the hidden signals."""
    lines = lesson.outputs(lab.values["run"][-1].layers[:1], lesson.WARP_GRID)
    lines = lines.reshape(np.isnan(lines[:, 0]).sum(), -1, 2)[:, :-1]
    return np.linalg.svdvals(lines - lines.mean(axis=1, keepdims=True))[:, 1].max()


@preset("warp_lab", "tanh, 300 epochs")
def test_the_plane_bends_until_a_line_separates_the_classes(lab, lesson):
    assert "48 of 48" in lab.frame.readout
    assert bend_of_the_grid(lesson, lab) > 1
    lab.reset()
    assert "48 of 48" not in lab.frame.readout
    assert bend_of_the_grid(lesson, lab) == approx(0, abs=1e-9)


@preset("warp_lab", "linear, 300 epochs")
def test_linear_neurons_keep_the_grid_straight(lab, lesson):
    assert "48 of 48" not in lab.frame.readout
    assert bend_of_the_grid(lesson, lab) == approx(0, abs=1e-9)


@preset("warp_lab", "rings, 300 epochs")
def test_the_rings_need_a_third_neuron(lab, lesson):
    assert "60 of 60" not in lab.frame.readout
    X, y = lesson.WARP_SHAPES["rings"]
    *_, last = backprop.train(lesson.new_network([2, 3, 1], "tanh"), X, y[:, None], 1.0)
    assert np.array_equal(lesson.outputs(last.layers, X)[:, 0] > 0.5, y)


def gap(lab, **changes):
    lab.set(**changes)
    return float(lab.frame.readout.split()[-1].rstrip("."))


@preset("bumps_lab", "12 bumps")
@preset("bumps_lab", "24 bumps")
def test_twice_the_bumps_leave_half_the_gap(lab):
    bumps = lab.values["bumps"]
    assert lab.frame.readout.startswith(f"{2 * bumps} hidden neurons")
    gaps = np.array([gap(lab, bumps=n) for n in (6, 12, 24)])
    assert gaps[1:] / gaps[:-1] == approx(0.5, abs=0.06)


@preset("bumps_lab", "24 bumps, steepness 4")
def test_gentle_sides_follow_a_smooth_curve_better(lab):
    assert gap(lab) < 0.6 * gap(lab, steepness=30)


def test_a_later_stroke_replaces_the_curve_under_it_in_either_direction(lesson):
    strokes = [[(0, 1), (0.8, 1)], [(0.6, -1), (0.4, 0)]]
    assert lesson.curve_through(strokes, np.array([0.2, 0.5, 0.7, 0.9])) == approx(
        [1, -0.5, 1, 0]
    )


def test_a_sigmoid_neuron_with_cross_entropy_is_logistic_regression(lesson):
    X, y, (neuron,) = lesson.X_moons, lesson.y_moons, lesson.new_network([2, 1], "tanh")
    ((weights, bias),) = backprop.gradient([neuron], X, y[:, None], "cross_entropy")
    theta, design = np.append(neuron.biases, neuron.weights), np.insert(X, 0, 1, axis=1)
    assert np.append(bias, weights) == approx(logistic.gradient(theta, design, y))
    J = backprop.cost([neuron], X, y[:, None], "cross_entropy")
    assert logistic.cost(theta, design, y) == approx(J)


def test_the_linear_neuron_done_by_hand():
    neuron = [backprop.Layer(np.array([[0.5]]), np.zeros(1), "linear")]
    (new,) = backprop.update(neuron, np.array([[2.0]]), np.array([[3.0]]), "squared_error", 0.1)
    assert new.weights.item() == approx(0.9)


def test_cross_entropy_keeps_a_large_delta():
    z, y_hat, y = np.log([1 / 99]), np.array([0.01]), np.ones(1)
    squared = backprop.output_delta(z, y_hat, y, "sigmoid", "squared_error")
    assert squared == approx(0.01 * 0.99 * 0.99)
    assert backprop.output_delta(z, y_hat, y, "sigmoid", "cross_entropy") == approx(0.99)
    assert sigmoid_derivative(np.linspace(-5, 5, 101)).max() == approx(0.25)


def written_on(lab):
    return [getattr(artist, "text", "") for artist in lab.canvas.panels[0].axes.artists]


def lit(lab, lesson, colour):
    """The arrows of one colour, each as the neurons that it leads from and to."""
    neuron_at = {place: n for n, place in lesson.SPOTS.items()}
    return {
        tuple(neuron_at[tuple(end)] for end in arrow._posA_posB)
        for arrow in lab.canvas.panels[0].axes.patches
        if to_hex(arrow.get_edgecolor()) == colour.lower()
    }


def test_the_stepper_opens_with_only_the_inputs_known(lesson):
    lab = lesson.stepper_lab
    assert len(lab.values["run"]) == 1
    assert written_on(lab).count("?") == 4
    assert not any("Δ" in text or "→" in text for text in written_on(lab))


@preset("stepper_lab", "step 3: an output")
def test_forward_pass(lab, lesson):
    assert lit(lab, lesson, style.BLUE) == {(3, 5), (4, 5)}
    assert written_on(lab).count("?") == 1
    now = lesson.numbers_of(lesson.small, np.array([[0.01, 0.99]]))
    assert [now.x[5], now.x[6], now.J] == approx([0.75136507, 0.77292847, 0.29837111], abs=1e-8)
    lab.set(run=5)
    assert lab.frame.readout.endswith("= 0.2984")


@preset("stepper_lab", "step 8: a hidden delta")
def test_first_hidden_delta(lab, lesson):
    assert lit(lab, lesson, style.RED) == {(5, 3), (6, 3)}
    deltas = {text for text in written_on(lab) if "Δ" in text}
    assert deltas == {"Δ₅ = -0.1385", "Δ₆ = 0.0381", "Δ₃ = -0.0088"}
    assert "(0.40 × (-0.1385) + 0.50 × (0.0381)) = -0.0088" in lab.frame.readout


@preset("stepper_lab", "step 10: the update")
def test_the_update(lab, lesson):
    Y = np.array([[0.01, 0.99]])
    hidden, output = backprop.update(lesson.small, lesson.x_small, Y, "squared_error", 0.5)
    assert hidden.weights[0, 0] == approx(0.14978072, abs=1e-8)
    assert output.weights[0, 0] == approx(0.35891648, abs=1e-8)
    assert output.biases == approx(0.6 + 0.5 * np.array([-0.1385, 0.0381]), abs=1e-4)
    assert "J: 0.2984 → 0.2805" in lab.frame.readout
    first = np.abs(hidden.weights - lesson.small[0].weights)
    assert 10 * first.max() < np.abs(output.weights - lesson.small[1].weights).min()
    for change in ["0.15 →0.1498", "0.40 →0.3589", "0.7514 →0.7284", "b₅ = 0.60 → 0.531"]:
        assert change in " ".join(written_on(lab))


def test_deltas_vanish_when_the_outputs_are_right(lesson):
    lab = lesson.stepper_lab
    lab.set(run=9)
    lab.set(y_5=0.75, y_6=0.77)
    deltas = [float(text.split()[-1]) for text in written_on(lab) if "Δ" in text]
    assert deltas == approx([0] * 4, abs=1e-3)


def test_the_check_catches_the_bug(lesson):
    assert check_gradient(*lesson.problem, l2=0.1) < 1e-6
    assert check_gradient(*lesson.problem, l2=0.1, gradient=lesson.forgets_the_penalty) > 0.01


@preset("start_lab", "all zeros")
def test_zeros_stay(lab):
    assert not any(layer.weights.any() for layer in lab.values["run"][-1].layers)


@preset("start_lab", "seed 1")
def test_about_8_of_20_small_networks_get_stuck(lab, lesson):
    assert "2 of 4" in lab.frame.readout
    runs = [lesson.learn_xor(2, 1, seed) for seed in SEEDS]
    stuck = [run[-1].cost for run in runs if not learnt(lesson, "XOR", run)]
    assert 7 <= len(stuck) <= 9
    assert stuck == approx([0.35] * len(stuck), abs=0.02)


@preset("start_lab", "seed 1, 4 hidden")
def test_four_neurons_always_succeed(lab, lesson):
    assert "4 of 4" in lab.frame.readout
    assert all(learnt(lesson, "XOR", lesson.learn_xor(4, 1, seed)) for seed in SEEDS)


@preset("start_lab", "scale 20, 4 hidden")
def test_huge_weights_saturate(lab, lesson):
    run = lab.values["run"]
    sums, _ = backprop.forward(run[0].layers, lesson.truth_table("XOR")[0])
    assert np.median(tanh_derivative(sums[0])) < 0.05
    assert not learnt(lesson, "XOR", run)


def played(lesson, epochs, **changes):
    """The playground's run with its present controls, apart from these, without drawing."""
    values = lesson.playground.values | changes
    run = lesson.play(**{n: values[n] for n in inspect.signature(lesson.play).parameters})
    return list(islice(run, epochs + 1))


def on_diagram(lab, do, point, panel=0):
    """Click or point as the page would, at a place in the units of a panel."""
    place = lab.canvas.places[panel]
    send(lab, do=do, at=place.spots(place.to_pixels.transform(point)))
    assert lab.frame.error is None


def drag_weight_to(lab, value):
    place = lab.canvas.places[2]
    at = place.spots(place.to_pixels.transform((1, value)))
    send(lab, do="drag", name="the chosen weight", at=at, first=True)
    lab.set()


def diagram_of(lab):
    return lab.values["run"][-1].diagram()


@preset("playground", "no hidden layer")
def test_what_it_takes_to_enclose_the_circle(lab, lesson):
    assert played(lesson, 100)[-1].test_right < 0.75
    assert played(lesson, 100, hidden=(4,) * 6, activation="linear")[-1].test_right < 0.75
    assert played(lesson, 300, hidden=(2,))[-1].test_right < 0.95
    assert played(lesson, 300, hidden=(3,))[-1].test_right > 0.98


@preset("playground", "four inputs")
def test_squares_need_no_hidden_layer(lab, lesson):
    last = played(lesson, 50)[-1]
    assert len(last.layers) == 1
    assert last.test_right > 0.98


@preset("playground", "spiral, 8-8-8")
def test_the_spiral_is_solved_quickly_from_any_seed(lab, lesson):
    needed = []
    for seed in range(6):
        run = played(lesson, 450, seed=seed)
        scores = np.array([moment.test_right for moment in run])
        assert np.median(scores[-25:]) >= 0.95
        assert all(moment.status == "running" for moment in run)
        needed.append(np.argmax(scores >= 0.95))
    assert 150 <= needed[0] <= 250
    assert 100 <= np.median(needed) <= 220


@preset("playground", "spiral, 8-8-8")
def test_it_trains_as_it_plays_and_rewinds(lab):
    assert len(lab.values["run"]) == 1
    lab.set(run=6)
    earlier, picture = lab.values["run"], lab.frame.image
    lab.set(run=30)
    lab.set(run=6)
    assert lab.values["run"][-1] is earlier[-1]
    assert lab.frame.image == picture
    lab.set(test=True, discrete=True, pointed=(150, 150), chosen=[(200, 100)])
    assert len(lab.values["run"]) == 7
    lab.set(hidden=(8, 7, 8))
    assert len(lab.values["run"]) == 1


@preset("playground", "spiral, 8-8-8")
def test_a_whole_batch_is_slow_and_a_huge_rate_is_explained(lab, lesson):
    costs = [moment.cost for moment in played(lesson, 300, batch=200)]
    assert costs[-1] > 0.4
    assert (np.diff(costs) < 0).all()
    lab.set(learning_rate=10, run=50)
    assert lab.values["run"][-1].cost > 1
    assert [type(warning) for warning in lab.frame.warnings] == [DivergenceWarning]


@preset("playground", "spiral, 8-8-8")
def test_the_still_picture_is_this_preset_trained(lab, lesson):
    assert lesson.spiral_run[5].cost == played(lesson, 5)[-1].cost
    assert lesson.trained_spiral.frame.readout.startswith("Epoch 300.")
    assert lesson.spiral_run[-1].test_right >= 0.95


@preset("playground", "noisy moons")
def test_noise_is_overfitted(lab, lesson):
    run = played(lesson, 1000)
    costs = np.array([(moment.cost, moment.test_cost) for moment in run])
    early, late = np.median(costs[50:200], axis=0), np.median(costs[-100:], axis=0)
    assert (run[0].task.m, len(run[0].task.X)) == (80, 400)
    assert late[0] < early[0] - 0.1
    assert late[1] > early[1] + 0.1
    assert costs[:, 1].argmin() < 500


@preset("playground", "moons, λ = 1")
def test_the_penalty_keeps_the_test_cost_down(lab, lesson):
    costs = [moment.test_cost for moment in played(lesson, 1000)]
    assert np.median(costs[-100:]) < np.median(costs[50:200])
    assert played(lesson, 3, penalty="none")[-1].cost == played(lesson, 3, strength=0)[-1].cost


@preset("playground", "XOR, L1")
def test_l1_keeps_only_the_product(lab, lesson):
    sparse, small = (played(lesson, 300, penalty=penalty)[-1] for penalty in ("L1", "L2"))
    assert list(compress(lesson.NAMES, sparse.layers[0].weights.any(axis=1))) == ["x₁x₂"]
    assert sparse.test_right > 0.98
    assert small.layers[0].weights.all()
    assert np.abs(np.delete(small.layers[0].weights, 4, axis=0)).max() < 0.15


def test_an_l1_update_descends_its_cost_and_stops_at_zero():
    X, y = datasets.ramp(20)
    problem = X, y[:, None], "squared_error", 0.1
    start = [backprop.Layer(np.array([[2.0], [-3.0]]), np.ones(1), "linear")]
    (plain,), (pulled,) = (
        backprop.update(start, *problem),
        backprop.update_l1(start, *problem, 2),
    )
    assert pulled.weights - plain.weights == approx(-0.1 * 2 * np.sign(start[0].weights))
    assert pulled.biases == plain.biases
    assert not backprop.update_l1(start, *problem, 100)[0].weights.any()


@preset("playground", "hills")
def test_regression_and_the_input_that_helps(lab, lesson):
    run = played(lesson, 300)
    assert run[-1].layers[-1].activation == "linear"
    assert run[-1].test_cost < run[0].test_cost / 3
    with_square = played(lesson, 300, features=lesson.NAMES[:3])[-1]
    assert with_square.test_cost < 0.75 * run[-1].test_cost
    assert "right" not in lab.frame.readout
    (flat,) = played(lesson, 20, dataset="ramp", hidden=())[-1].layers
    assert flat.weights == approx(0.25, abs=0.02)


@preset("playground", "hills")
def test_after_an_overflow_the_readout_says_what_is_shown(lab):
    lab.set(activation="linear", learning_rate=10, run=20)
    start, last = lab.values["run"]
    assert last.layers is start.layers
    assert lab.frame.readout == (
        f"Epoch 1 overflowed, so this shows epoch 0.   Training: cost {start.cost:.3g}."
    )
    assert [type(warning) for warning in lab.frame.warnings] == [DivergenceWarning]


def test_the_first_slider_changes_the_untrained_picture(lesson):
    lab, pictures = lesson.playground, set()
    assert next(n for n, control in lab.controls.items() if hasattr(control, "min")) == "noise"
    for step in range(11):
        lab.set(noise=step / 20)
        pictures.add(lab.frame.image)
    assert len(pictures) == 11


def test_the_diagrams_buttons_change_the_layers_within_their_limits(lesson):
    lab = lesson.playground

    def press(number, times=1):
        for _ in range(times):
            on_diagram(lab, "click", diagram_of(lab).buttons[number][0])
        return lab.values["hidden"]

    assert press(1) == (4, 4)
    assert press(3, times=5) == (8, 4)
    assert press(4, times=4) == (8, 1)
    assert press(1, times=5) == (8, 1, 1, 1, 1, 1)
    assert [menu.value for menu in lab.controls["hidden"].parts] == [8, 1, 1, 1, 1, 1]
    assert press(0, times=7) == ()
    assert lab.values["chosen"] == ()


def test_a_new_layer_does_not_leave_the_choice_on_whatever_moves_under_it(lesson):
    lab = lesson.playground
    on_diagram(lab, "click", diagram_of(lab).neurons[1, 2])
    on_diagram(lab, "click", diagram_of(lab).buttons[1][0])
    assert "weight from layer 2, neuron 1 to the output" in lab.frame.readout


def test_in_the_deepest_network_each_minus_is_beside_its_own_plus(lesson):
    buttons = lesson.scene.diagram(lesson.NAMES, (), (4,) * 6).buttons[2:]
    gaps = np.diff([x for (x, _), _, _ in buttons])
    assert 1.5 * gaps[::2].max() < gaps[1::2].min()


def test_an_edit_happens_again_in_a_new_run_until_reset(lesson):
    lab = lesson.playground
    lab.set(run=5)
    drag_weight_to(lab, 4)
    lab.set(dataset="moons", run=5)
    assert "is 4.0000" in lab.frame.readout
    lab.reset()
    assert not lab.values["edits"]


def test_the_menus_close_a_gap_and_wrong_settings_are_refused(lesson):
    lab = lesson.playground
    menus = lab.controls["hidden"].parts
    menus[4].value = 3
    assert [menu.value for menu in menus] == [4, 3, 0, 0, 0, 0]
    menus[0].value = 0
    assert lab.values["hidden"] == (3,)
    for wrong in (dict(hidden=(9,)), dict(hidden=(1,) * 7), dict(features=("x₃",))):
        with pytest.raises(InputError):
            lab.set(**wrong)


def test_a_click_switches_an_input(lesson):
    lab = lesson.playground
    for number, left in [(5, ("x₁", "x₂", "x₁x₂")), (1, ("x₂", "x₁x₂")), (5, ("x₂",)), (2, ())]:
        on_diagram(lab, "click", diagram_of(lab).neurons[0, number])
        assert lab.values["run"][-1].task.features == left
        assert lab.controls["features"].read() == left


def test_pointing_enlarges_a_neuron_and_reads_a_weight(lesson):
    lab = lesson.playground
    lab.set(features=("x₂", "x₁x₂"), run=5)
    diagram, (hidden, _) = diagram_of(lab), lab.values["run"][-1].layers
    on_diagram(lab, "point", diagram.neurons[1, 3])
    assert lab.canvas.panels[1].axes.get_title() == "Layer 1, neuron 3"
    assert f"bias of layer 1, neuron 3 is {hidden.biases[2]:z.4f}" in lab.frame.readout
    on_diagram(lab, "point", np.add(diagram.neurons[0, 5], diagram.neurons[1, 4]) / 2)
    assert lab.canvas.panels[1].axes.get_title() == "Output: P(orange)"
    assert f"x₁x₂ to layer 1, neuron 4 is {hidden.weights[1, 3]:z.4f}" in lab.frame.readout


def test_the_enlarged_map_has_the_colours_of_that_neurons_outputs(lesson):
    lab = lesson.playground
    lab.set(run=100, discrete=True)
    corners = np.array([(-2, -2), (-2, 2), (2, -2), (2, 2)])
    outputs = backprop.forward(lab.values["run"][-1].layers, corners)[1][1]
    for number, signs in enumerate(outputs.T > 0, 1):
        on_diagram(lab, "point", diagram_of(lab).neurons[1, number])
        x, y = lab.canvas.places[1].to_pixels.transform(corners).astype(int).T
        red, _, blue, _ = lab.canvas.pixels[::-1][y, x].T
        assert list(red > blue) == list(signs)


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_an_edited_weight_is_repaired_and_the_past_is_kept(lesson, number):
    lab = lesson.playground
    lab.set(run=150)
    before, neurons = lab.values["run"], diagram_of(lab).neurons
    on_diagram(lab, "click", np.add(neurons[1, number], neurons[2, 1]) / 2)
    weights = before[-1].layers[1].weights.copy()
    weights[number - 1] = -weights[number - 1].round(1).clip(-5, 5)
    drag_weight_to(lab, weights[number - 1, 0])
    *past, now = lab.values["run"]
    assert now.layers[1].weights == approx(weights)
    assert past[-1] is before[-2]  # not trained again
    assert now.cost > 2 * before[-1].cost
    lab.set(run=300)
    assert lab.values["run"][-1].test_right > 0.98
    assert lab.frame.warnings == ()
    lab.controls["edits"].undo()
    assert len(lab.values["run"]) == 301
    lab.set(run=150)
    assert lab.values["run"][-1].cost == before[-1].cost


def test_a_bias_can_be_edited_and_an_earlier_edit_drops_a_later_one(lesson):
    lab = lesson.playground
    on_diagram(lab, "click", diagram_of(lab).neurons[2, 1])
    for epoch, value in [(9, 3), (4, -2), (4, -1)]:
        lab.set(run=epoch)
        drag_weight_to(lab, value)
        assert lab.values["run"][-1].layers[1].biases == [value]
    assert len(lab.values["edits"]) == 1
    lab.set(hidden=(), run=5)  # which has no such bias
    assert lab.frame.error is None


@pytest.mark.parametrize(("dataset", "target"), [("circles", 0), ("ramp", -1)])
def test_your_own_points_are_training_points(lesson, dataset, target):
    lab = lesson.playground
    lab.set(dataset=dataset)
    on_diagram(lab, "click", (2, -1), panel=1)
    task = lab.values["run"][-1].task
    assert (task.m, len(task.X), task.y[0]) == (201, 401, target)
    assert task.X[0] == approx([2, -1], abs=0.01)
    assert [len(task.whole_batches(batch, 0)[0]) for batch in (1, 20, 400)] == [201, 200, 201]


def sizes_in(lab, **changes):
    """The heights of the bars."""
    lab.set(**changes)
    return 10 ** lab.canvas.panels[0].axes.lines[0].get_ydata()[1::3]


@preset("vanishing_lab", "10 sigmoid layers")
def test_vanishes(lab):
    sizes = sizes_in(lab)
    assert sizes[-1] > 100_000 * sizes[0]


@preset("vanishing_lab", "10 tanh layers")
@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_stays_roughly_level(lab, activation):
    sizes = sizes_in(lab, activation=activation)
    assert sizes.max() < 20 * sizes.min()


@preset("vanishing_lab", "10 ReLU layers")
def test_relus_bars_are_low_until_the_weights_are_root_two_times_as_large(lab):
    low, mended = sizes_in(lab), sizes_in(lab, scale=1.4)
    level = np.median(sizes_in(lab, activation="tanh", scale=1))
    assert np.median(low) < level / 5
    assert level < np.median(mended) < 5 * level


@preset("vanishing_lab", "10 ReLU layers, scale 5")
def test_explodes(lab):
    assert sizes_in(lab).min() > 1000


@pytest.mark.parametrize("seed", [0, 1])
def test_digits_are_read_well_and_quickly(lesson, seed):
    start = time.thread_time()
    model = replace(lesson.reader, random_state=seed).fit(lesson.X_train, lesson.y_train)
    assert time.thread_time() - start < 2
    assert model.score(lesson.X_test, lesson.y_test) >= 0.96


def test_the_mistakes_are_counted(lesson):
    mistakes = np.sum(lesson.reader.predict(lesson.X_test) != lesson.y_test)
    assert (
        f"{1 - mistakes / 449:.1%}, with {mistakes} mistakes in 449"
        in lesson.digit_mistakes.frame.readout
    )


# Made-up ways to write each digit, as points "xy" on a grid from 0 to 9, with y upwards.
# A comma lifts the pen, and a point that is given twice is a corner.
# The tidying was tuned on STYLES, and never on UNSEEN_STYLES.
STYLES = {
    0: [
        "49 17 13 40 73 77 49",
        "69 38 14 20 51 75 79 58",
        "49 27 23 40 63 67 49 38",
        "59 28 04 11 40 82 86 59",
        "39 16 12 30 62 76 58 29",
        "38 69 86 72 40 12 15 48",
    ],
    1: [
        "49 40",
        "59 30",
        "26 59 59 50",
        "27 49 49 40, 20 60",
        "39 50",
        "38 59 59 40",
        "37 59 59 50, 30 70",
    ],
    2: [
        "17 39 69 76 43 10 10 80",
        "18 49 67 53 20 01 22 50 80",
        "28 59 77 10 10 71",
        "16 29 59 67 54 11 11 40 81",
        "28 49 78 75 31 00 00 70",
        "19 59 67 20 20 80",
    ],
    3: [
        "18 49 78 66 35 35 74 71 40 11",
        "19 79 79 35 35 74 71 40 11",
        "29 69 67 45 45 63 51 20",
        "28 59 77 45 45 83 60 20 02",
        "19 59 67 35 35 64 62 30 00",
        "17 39 68 56 36 36 75 82 50 21",
    ],
    4: [
        "29 14 14 84, 69 60",
        "69 03 03 83, 69 60",
        "19 15 44 75, 79 70",
        "49 13 13 83, 66 50",
        "39 03 03 93, 68 50",
        "19 14 14 74, 79 70",
        "59 13 13 82, 59 50",
    ],
    5: [
        "79 29 29 15 15 56 74 61 30 11",
        "29 25 25 65 72 50 10, 29 89",
        "79 39 26 64 62 40 11",
        "89 29 29 16 16 66 83 60 20 02",
        "39 15 15 55 63 40 01, 39 79",
        "69 19 19 15 15 64 61 10",
    ],
    6: [
        "69 37 13 30 61 73 55 23",
        "59 25 21 50 72 54 22",
        "78 59 27 12 40 72 65 35 13",
        "59 16 11 40 71 74 44 12",
        "79 48 14 20 60 73 45 14",
        "49 24 20 60 63 23",
    ],
    7: [
        "19 89 89 30",
        "19 79 79 40, 24 84",
        "17 19 19 79 79 50",
        "18 79 79 55 40",
        "09 89 89 20",
        "18 89 89 40, 35 75",
        "29 79 79 66 50",
    ],
    8: [
        "78 49 18 36 63 61 40 11 23 66 78",
        "49 27 45 67 49, 45 13 20 60 73 45",
        "69 38 36 53 40 11 34 77 69",
        "59 28 26 64 72 50 21 23 67 59",
        "45 17 39 69 77 45 12 30 60 72 45",
        "49 18 26 73 50 20 13 78 49",
    ],
    9: [
        "78 49 17 35 66 78 78 70",
        "78 49 17 35 76 78 78 73 50 21",
        "68 39 17 35 68 68 40",
        "77 59 28 15 44 77 77 60",
        "68 49 18 26 56 78 75 61 30 11",
        "79 39 16 45 79 79 50",
    ],
}
UNSEEN_STYLES = {
    0: ["49 06 02 40 82 87 49", "58 29 14 30 51 74 68 38", "69 27 11 40 74 79 49"],
    1: ["69 40", "49 45 30", "15 59 59 60"],
    2: ["27 39 79 75 20 20 71", "08 39 68 64 10 10 90", "17 49 77 42 10 02 32 60 81"],
    3: ["29 59 77 35 35 73 50 10", "18 39 69 66 45 45 75 72 40 01", "29 89 89 46 46 74 61 20"],
    4: ["29 04 04 84, 57 50", "69 14 14 94, 69 61", "28 15 34 74, 79 60"],
    5: [
        "79 19 19 15 15 55 73 50 00",
        "29 16 16 56 73 61 30 12, 29 79",
        "89 39 39 25 25 64 61 30 11",
    ],
    6: ["69 26 12 30 71 64 34 12", "58 39 15 11 50 73 45 13", "79 35 21 50 73 54 23"],
    7: ["19 89 89 40", "09 79 79 30, 15 75", "28 89 89 64 50"],
    8: [
        "68 49 17 45 72 40 12 45 78",
        "49 17 45 77 49, 45 02 40 82 45",
        "79 39 27 63 50 10 13 79",
    ],
    9: ["68 49 17 25 55 68 68 60", "78 59 18 15 55 78 78 74 60 20", "79 49 27 35 66 79 79 40"],
}


def rounded(points):
    """Cut each corner a few times, which makes a curve."""
    for _ in range(3):
        a, b = points[:-1], points[1:]
        cuts = np.stack([0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b], axis=1).reshape(-1, 2)
        points = np.vstack([points[0], cuts, points[-1]])
    return points


def drawings(all_styles, copies=10):
    """(digit, strokes) on a pad of side 1: shaky, slanted, of any size and in any place."""
    rng = np.random.default_rng(1)
    for digit, styles in all_styles.items():
        for paths in styles * copies:
            shake = rng.normal(0, 0.25, (10, 10, 2))
            height = rng.uniform(0.2, 0.9)
            width, slant = height * rng.uniform(0.6, 1.1), height * rng.uniform(-0.1, 0.25)
            centre = 0.5 + rng.uniform(-1, 1, 2) * (0.9 - height) / 2
            strokes = []
            for path in paths.split(","):
                x, y = np.array([list(map(int, point)) for point in path.split()]).T
                unit = (np.column_stack([x, y]) + shake[x, y]) / 9 - 0.5
                strokes.append(centre + rounded(unit) @ [(width, 0), (slant, height)])
            yield digit, strokes


@pytest.mark.parametrize("styles", [STYLES, UNSEEN_STYLES], ids=["tuned on", "unseen"])
def test_the_pad_reads_digits_of_any_size_in_any_place(lesson, styles):
    digits, strokes = zip(*drawings(styles), strict=True)
    X, digits = np.vstack([lesson.pixels_of(one) for one in strokes]), np.array(digits)
    *_, state = lesson.learn_digits(lesson.reading_lab.values["code"], 0.5)
    for answers in (lesson.reader.predict(X), lesson.read_digits(state, X)):
        assert np.mean(answers == digits) >= 0.9
        assert min(np.mean(answers[digits == k] == k) for k in range(10)) >= 0.6


def test_a_one_with_a_foot_can_be_missed(lesson):
    X = np.vstack([lesson.pixels_of(one) for _, one in drawings({1: ["27 49 49 40, 20 60"]})])
    assert (lesson.reader.predict(X) != 1).any()


@pytest.mark.parametrize(
    "strokes",
    [[], [[(0.5, 0.5)]], [[(0.1, 0.5), (0.9, 0.5)]], [[(0, 0)], [(1, 1)]], [[(0.2, 0.2)] * 3]],
)
def test_dots_and_dashes_are_pixels_too(lesson, strokes):
    pixels = lesson.pixels_of(strokes)
    assert ((pixels >= 0) & (pixels <= 1)).all()
    assert pixels.any() == bool(strokes)


@preset("pad_lab", "a small 3")
def test_tidying_makes_size_and_place_unimportant(lab, lesson):
    assert lab.frame.readout.startswith("It reads 3,")
    large = lesson.pixels_of(lesson.drawn_three())
    assert lesson.pixels_of(lab.values["strokes"]) == approx(large, abs=0.07)
    three = lesson.drawn_three()
    lab.set(strokes=[*three, three[0] * (-1, 1) + (1, 0)])
    assert lab.frame.readout.startswith("It reads 8,")


@preset("pad_lab", "a small 3, not tidied")
def test_an_untidied_digit_is_misread(lab):
    assert not lab.frame.readout.startswith("It reads 3,")


@preset("pad_lab", "the letter X")
def test_a_letter_is_read_as_a_digit(lab, lesson):
    x = lesson.pixels_of(lab.values["strokes"])
    assert lesson.outputs(lesson.reader.layers_, x).max() > 0.5


def held_out(lesson, state):
    return np.mean(lesson.read_digits(state, lesson.X_test) == lesson.y_test)


def test_a_new_rate_shows_before_any_training(lesson):
    lesson.reading_lab.set(learning_rate=2)
    assert "η = 2" in written_on(lesson.reading_lab)


@preset("reading_lab", "1 epoch")
def test_one_epoch_reads_three_in_four(lab, lesson):
    start, first = lab.values["run"]
    assert held_out(lesson, start) == approx(0.1, abs=0.04)
    assert held_out(lesson, first) == approx(0.75, abs=0.04)
    assert len(range(0, len(lesson.X_train), 32)) == 43


@preset("reading_lab", "30 epochs")
def test_the_capstone_learns_to_read_the_drawing_too(lab, lesson):
    assert held_out(lesson, lab.values["run"][-1]) > 0.95
    assert lab.frame.readout.endswith("yours as 7.")
    lab.set(run=0)
    assert not lab.frame.readout.endswith("yours as 7.")


@preset("reading_lab", "η = 10, 30 epochs")
def test_a_huge_rate_only_guesses(lab, lesson):
    assert np.median([held_out(lesson, state) for state in lab.values["run"]]) < 0.15


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_scikit_learn_reads_the_same_digits(snippet):
    ours, theirs, X = snippet.reader, snippet.theirs, snippet.X_test
    assert np.mean(theirs.predict(X) == ours.predict(X)) > 0.97
    assert [w.shape for w in theirs.coefs_] == [w.shape for w in ours.weights_]
    assert theirs.out_activation_ == "softmax"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_scikit_learns_alpha_is_our_penalty_for_one_batch(snippet):
    X, Y = snippet.X_train[:64], np.eye(10)[snippet.y_train[:64]]
    options = snippet.theirs.get_params() | dict(alpha=5 * 32 / 64, shuffle=False)
    theirs = snippet.MLPClassifier(**options).partial_fit(X, Y, classes=range(10))
    parts = zip(theirs.coefs_, theirs.intercepts_, ["tanh", "sigmoid"], strict=True)
    layers = [backprop.Layer(w.copy(), b.copy(), name) for w, b, name in parts]
    for rows in (slice(32), slice(32, 64)):
        layers = backprop.update(layers, X[rows], Y[rows], "cross_entropy", 0.3, 5 / 64)
    assert theirs.partial_fit(X, Y).coefs_[0] == approx(layers[0].weights)
