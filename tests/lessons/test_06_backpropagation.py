import inspect
import time
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from mlcourse import DivergenceWarning
from mlcourse.algorithms import backpropagation as backprop
from mlcourse.algorithms.activations import sigmoid_derivative, tanh_derivative
from mlcourse.algorithms.gradient_check import check_gradient

approx, preset = pytest.approx, pytest.mark.preset
SEEDS = range(20)


def gate_outputs(lesson, gate, run):
    return lesson.outputs(run[-1].layers, lesson.truth_table(gate)[0])


def learnt(lesson, gate, run):
    return np.abs(gate_outputs(lesson, gate, run) - lesson.truth_table(gate)[1]).max() < 0.4


def played(lesson, epochs, **changes):
    """The playground's run with its present controls, apart from these, without drawing."""
    values = lesson.playground.values | changes
    run = lesson.play(**{n: values[n] for n in inspect.signature(lesson.play).parameters})
    return list(islice(run, epochs + 1))


def accuracy(lesson, moment):
    """On the test points of the playground's present data."""
    values = lesson.playground.values
    X, y = lesson.sample(values["dataset"], values["noise"], True)
    inputs = lesson.inputs_of(X, values["features"])
    return np.mean((lesson.outputs(moment.layers, inputs)[:, 0] > 0.5) == y)


@preset("adder_lab", "no hidden layer: XOR fails")
def test_one_neuron_answers_a_half_but_learns_the_carry(lab, lesson):
    assert gate_outputs(lesson, "XOR", lab.values["run"]) == approx(0.5, abs=0.005)
    assert "0 of 4" in lab.frame.readout
    total, carry = gate_outputs(lesson, "half adder", lesson.learn_gate("half adder", 0)).T
    assert total == approx(0.5, abs=0.005)
    assert carry == approx([0, 0, 0, 1], abs=0.15)


@preset("adder_lab", "XOR learnt")
@pytest.mark.parametrize("gate", ["XOR", "half adder"])
def test_at_least_19_of_20_seeds_learn(lab, lesson, gate):
    assert "4 of 4" in lab.frame.readout
    runs = [lesson.learn_gate(gate, lab.values["hidden"], 1, seed) for seed in SEEDS]
    assert sum(learnt(lesson, gate, run) for run in runs) >= 19


@preset("adder_lab", "half adder learnt")
def test_half_adder(lab, lesson):
    outputs = gate_outputs(lesson, "half adder", lab.values["run"])
    assert outputs == approx(np.array([[0, 0], [1, 0], [1, 0], [0, 1]]), abs=0.1)


def test_equal_seeds_give_equal_weights(lesson):
    one, other = (lesson.learn_gate.__wrapped__("XOR", 4, seed=3)[-1] for _ in range(2))
    for a, b in zip(one.layers, other.layers, strict=True):
        assert np.array_equal(a.weights, b.weights)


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


@preset("stepper_lab", "only the inputs")
def test_only_the_inputs_are_known(lab):
    now = lab.values["run"][-1]
    assert (now.signals, now.deltas) == ({1: 0.05, 2: 0.10}, {})


@preset("stepper_lab", "forward pass done")
def test_forward_pass(lab, lesson):
    now = lab.values["run"][-1]
    assert [now.signals[5], now.signals[6]] == approx([0.75136507, 0.77292847], abs=1e-8)
    J = backprop.cost(now.layers, lesson.x_small, np.array([[0.01, 0.99]]), "squared_error")
    assert round(J, 8) == 0.29837111
    assert lab.frame.readout.endswith("= 0.2984")
    assert not now.deltas


@preset("stepper_lab", "a delta reaches a hidden neuron")
def test_first_hidden_delta(lab):
    now = lab.values["run"][-1]
    assert now.neuron == 3
    assert now.deltas == approx({5: -0.1385, 6: 0.0381, 3: -0.0088}, abs=5e-5)
    assert "(0.40 × (-0.1385) + 0.50 × (0.0381)) = -0.0088" in lab.frame.readout


@preset("stepper_lab", "weights move")
def test_the_update(lab, lesson):
    hidden, output = lab.values["run"][-1].layers
    assert hidden.weights[0, 0] == approx(0.14978072, abs=1e-8)
    assert output.weights[0, 0] == approx(0.35891648, abs=1e-8)
    assert output.biases == approx(0.6 + 0.5 * np.array([-0.1385, 0.0381]), abs=1e-4)
    assert "J becomes 0.2805" in lab.frame.readout
    first = np.abs(hidden.weights - lesson.small[0].weights)
    assert 10 * first.max() < np.abs(output.weights - lesson.small[1].weights).min()


def test_deltas_vanish_when_the_outputs_are_right(lesson):
    lesson.stepper_lab.set(y_5=0.75, y_6=0.77, run=9)
    deltas = lesson.stepper_lab.values["run"][-1].deltas
    assert list(deltas.values()) == approx([0] * 4, abs=1e-3)


def test_the_check_catches_the_bug(lesson):
    assert check_gradient(*lesson.problem, l2=0.1) < 1e-6
    assert check_gradient(*lesson.problem, l2=0.1, gradient=lesson.forgets_the_penalty) > 0.01


@preset("start_lab", "zeros: nothing moves")
def test_zeros_stay(lab):
    assert not any(layer.weights.any() for layer in lab.values["run"][-1].layers)


@preset("start_lab", "unlucky seed: stuck")
def test_about_8_of_20_small_networks_get_stuck(lab, lesson):
    assert "2 of 4" in lab.frame.readout
    runs = [lesson.learn_xor(2, 1, seed) for seed in SEEDS]
    stuck = [run[-1].cost for run in runs if not learnt(lesson, "XOR", run)]
    assert 7 <= len(stuck) <= 9
    assert stuck == approx([0.35] * len(stuck), abs=0.02)


@preset("start_lab", "more neurons: solved")
def test_four_neurons_always_succeed(lab, lesson):
    assert "4 of 4" in lab.frame.readout
    assert all(learnt(lesson, "XOR", lesson.learn_xor(4, 1, seed)) for seed in SEEDS)


@preset("start_lab", "huge weights: saturated")
def test_huge_weights_saturate(lab, lesson):
    run = lab.values["run"]
    sums, _ = backprop.forward(run[0].layers, lesson.truth_table("XOR")[0])
    assert np.median(tanh_derivative(sums[0])) < 0.05
    assert not learnt(lesson, "XOR", run)


@preset("playground", "one neuron fails")
def test_what_it_takes_to_enclose_the_circle(lab, lesson):
    assert accuracy(lesson, played(lesson, 100)[-1]) < 0.75
    assert accuracy(lesson, played(lesson, 100, depth=4, activation="linear")[-1]) < 0.75
    assert accuracy(lesson, played(lesson, 300, depth=1, width=2)[-1]) < 0.95
    assert accuracy(lesson, played(lesson, 300, depth=1, width=3)[-1]) > 0.98


@preset("playground", "squares rescue it")
def test_squares_need_no_hidden_layer(lab, lesson):
    last = played(lesson, 50)[-1]
    assert len(last.layers) == 1
    assert accuracy(lesson, last) > 0.98


@preset("playground", "depth solves the spiral")
def test_the_spiral_is_solved_quickly_from_any_seed(lab, lesson):
    # 15 seconds at 25 frames a second are 1,125 epochs.
    needed = []
    for seed in range(6):
        run = played(lesson, 350, seed=seed)
        scores = [accuracy(lesson, moment) for moment in run[::5]]
        assert np.median(scores[-5:]) >= 0.95
        assert all(moment.status == "running" for moment in run)
        needed.append(5 * np.argmax(np.array(scores) >= 0.95))
    assert 100 <= np.median(needed) <= 220


@preset("playground", "depth solves the spiral")
def test_it_trains_as_it_plays_and_rewinds(lab):
    assert len(lab.values["run"]) == 1
    lab.set(run=6)
    earlier, picture = lab.values["run"], lab.frame.image
    lab.set(run=30)
    lab.set(run=6)
    assert lab.values["run"][-1] is earlier[-1]
    assert lab.frame.image == picture
    lab.set(test=True)
    assert len(lab.values["run"]) == 7
    lab.set(width=7)
    assert len(lab.values["run"]) == 1


@preset("playground", "depth solves the spiral")
def test_a_whole_batch_is_slow_and_a_huge_rate_is_explained(lab, lesson):
    costs = [moment.cost for moment in played(lesson, 300, batch=200)]
    assert costs[-1] > 0.4
    assert (np.diff(costs) < 0).all()
    lab.set(learning_rate=10, run=50)
    assert [type(warning) for warning in lab.frame.warnings] == [DivergenceWarning]


@preset("playground", "depth solves the spiral")
def test_the_still_picture_is_this_preset_trained(lab, lesson):
    assert lesson.spiral_run[5].cost == played(lesson, 5)[-1].cost
    assert lesson.trained_spiral.frame.readout.startswith("Epoch 300.")
    assert accuracy(lesson, lesson.spiral_run[-1]) >= 0.9


def test_the_first_slider_changes_the_untrained_picture(lesson):
    lab, pictures = lesson.playground, set()
    assert next(iter(lab.controls)) == "width"
    for width in range(1, 9):
        lab.set(width=width)
        pictures.add(lab.frame.image)
    assert len(pictures) == 8


@preset("playground", "noise: overfits")
def test_noise_is_overfitted(lab, lesson):
    costs = np.array([(moment.cost, moment.test_cost) for moment in played(lesson, 1000)])
    early, late = np.median(costs[50:200], axis=0), np.median(costs[-100:], axis=0)
    assert late[0] < early[0] - 0.04
    assert late[1] > early[1] + 0.04
    assert costs[:, 1].argmin() < 500


@preset("playground", "λ calms it")
def test_the_penalty_keeps_the_test_cost_down(lab, lesson):
    costs = [moment.test_cost for moment in played(lesson, 1000)]
    assert np.median(costs[-100:]) < min(np.median(costs[50:200]) + 0.02, 0.33)


def sizes_in(lab, lesson, **changes):
    return lesson.gradient_sizes(**lab.values | changes)


@preset("vanishing_lab", "deep sigmoid: vanishes")
def test_vanishes(lab, lesson):
    sizes = sizes_in(lab, lesson)
    assert sizes[-1] > 100_000 * sizes[0]


@preset("vanishing_lab", "deep tanh: survives")
@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_stays_roughly_level(lab, lesson, activation):
    sizes = sizes_in(lab, lesson, activation=activation)
    assert sizes.max() < 20 * sizes.min()


@preset("vanishing_lab", "large weights: explodes")
def test_explodes(lab, lesson):
    assert sizes_in(lab, lesson).min() > 1000


@pytest.mark.parametrize("seed", [0, 1])
def test_digits_are_read_well_and_quickly(lesson, seed):
    start = time.thread_time()
    model = replace(lesson.reader, random_state=seed).fit(lesson.X_train, lesson.y_train)
    assert time.thread_time() - start < 2
    assert model.score(lesson.X_test, lesson.y_test) >= 0.96


def test_the_mistakes_are_counted(lesson):
    mistakes = np.sum(lesson.reader.predict(lesson.X_test) != lesson.y_test)
    assert f" {mistakes} mistakes in 449" in lesson.digit_mistakes.frame.readout


def test_relus_bars_are_low_until_the_weights_are_root_two_times_as_large(lesson):
    low, mended = (lesson.gradient_sizes(10, "relu", scale) for scale in (1, 1.4))
    level = np.median(lesson.gradient_sizes(10, "tanh", 1))
    assert np.median(low) < level / 5
    assert level < np.median(mended) < 5 * level
