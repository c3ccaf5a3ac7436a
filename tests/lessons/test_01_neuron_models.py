from itertools import permutations, product

import numpy as np
import pytest
from matplotlib.colors import to_hex

from mlcourse import datasets
from mlcourse.algorithms.activations import ACTIVATIONS
from mlcourse.plots.style import BLUE, OLIVE, ORANGE, SKY
from tests.notebooks import cells_of
from tests.sweep import send

approx, preset = pytest.approx, pytest.mark.preset


def voltages_of(lab):
    return lab.canvas.panels[0].axes.lines[2].get_ydata()


def labels_of(lab):
    artists = lab.canvas.panels[0].axes.artists
    return [artist.text for artist in artists if hasattr(artist, "text")]


def spikes(lab, **values):
    lab.set(**values)
    return int(lab.frame.readout.removeprefix("Spikes: ")[0])


def drag(lab, name, to):
    place = lab.hand.grips[name][1]
    send(lab, do="drag", name=name, at=place.spots(place.to_pixels.transform(to)), first=True)


def line_of(lab):
    return [lab.values[name] for name in ("b", "w1", "w2")]


def most_rows_of_xor(lab, X):
    """The most that any setting of the three sliders gets right."""
    _, y = datasets.logic_gate("XOR")
    sliders = [lab.controls[name] for name in ("b", "w1", "w2")]
    stops = [np.arange(s.min, s.max + s.step / 2, s.step) for s in sliders]
    w = np.array(list(product(*stops)))
    return np.sum(((w[:, :1] + w[:, 1:] @ X.T).round(9) >= 0) == y, axis=1).max()


def test_the_cell_the_neuron_and_the_formula_share_their_colours(lesson, path):
    (formula,) = [cell.source for cell in cells_of(path) if "In 1943" in cell.source]
    for colour in (ORANGE, BLUE, OLIVE, SKY):
        assert colour in formula
        for panel in lesson.cell_and_neuron.canvas.panels:
            assert colour.lower() in {to_hex(p.get_edgecolor()) for p in panel.axes.patches}
    assert {"synapse", "dendrites", "soma", "axon"} <= {*labels_of(lesson.cell_and_neuron)}


@preset("membrane_lab", "10 mV")
def test_a_weak_stimulus_fades(lab, lesson):
    voltages = voltages_of(lab)
    assert lesson.REST + 5 < voltages.max() < lesson.THRESHOLD
    assert voltages[-1] == approx(lesson.REST, abs=0.5)
    assert labels_of(lab) == ["1 rest", "2 threshold"]


@preset("membrane_lab", "18 mV")
def test_a_spike_goes_through_the_five_phases(lab):
    voltages = voltages_of(lab)
    assert (voltages[0], voltages.max()) == (-70, 30)
    assert voltages.argmin() > voltages.argmax()
    assert voltages.min() < -78
    assert voltages[-1] == approx(-70, abs=1)
    assert [label[0] for label in labels_of(lab)] == list("12345")


@preset("membrane_lab", "36 mV")
def test_a_double_stimulus_fires_earlier_but_no_higher(lab):
    double = voltages_of(lab)
    lab.set(size=lab.values["size"] // 2)
    assert double.max() == voltages_of(lab).max()
    assert double.argmax() < voltages_of(lab).argmax()


@preset("membrane_lab", "10 mV twice, 2 ms apart")
def test_close_stimuli_add_up(lab):
    assert (spikes(lab), spikes(lab, count=1)) == (1, 0)
    lab.set(count=2)
    drag(lab, "the stimulus", to=(15.5, -59))
    assert (lab.values["gap"], lab.values["size"]) == (9, 11)


@preset("membrane_lab", "10 mV twice, 10 ms apart")
def test_distant_stimuli_do_not(lab):
    assert (spikes(lab), spikes(lab, gap=2)) == (0, 1)


def test_the_threshold_is_sharp(lesson):
    assert [spikes(lesson.membrane_lab, size=size) for size in (15, 16)] == [0, 1]


def test_firing_again_is_harder(lesson):
    lab = lesson.membrane_lab
    assert spikes(lab, size=18, count=2, gap=8) == 1
    assert spikes(lab, size=40) == 2
    assert spikes(lab, gap=4) == 1
    assert voltages_of(lab)[lesson.times > 10].max() > lesson.THRESHOLD


@preset("gate_lab", "An AND neuron")
def test_and_becomes_or_by_its_bias_and_nand_by_its_signs(lab):
    assert "4 of 4" in lab.frame.readout
    lab.set(gate="OR", b=-0.5)
    assert "4 of 4" in lab.frame.readout
    lab.set(gate="NAND", w1=-1, w2=-1, b=1.5)
    assert "4 of 4" in lab.frame.readout


@preset("gate_lab", "An OR neuron")
def test_or(lab):
    assert lab.values["gate"] == "OR"
    assert "4 of 4" in lab.frame.readout


@preset("gate_lab", "A NAND neuron")
def test_nand(lab):
    assert lab.values["gate"] == "NAND"
    assert "4 of 4" in lab.frame.readout


@preset("gate_lab", "A NOT neuron")
def test_not(lab):
    assert lab.values["w1"] < 0
    assert "4 of 4" in lab.frame.readout


@preset("gate_lab", "XOR, with the OR neuron")
def test_no_setting_of_the_sliders_builds_xor(lab):
    assert "3 of 4" in lab.frame.readout
    assert most_rows_of_xor(lab, datasets.logic_gate("XOR")[0]) == 3


def test_sliding_the_line_changes_only_the_bias_and_builds_and(lesson):
    drag(lesson.gate_lab, "the line", to=(1, 0.6))
    assert line_of(lesson.gate_lab) == [-1.8, 1.5, 0.5]
    assert "4 of 4" in lesson.gate_lab.frame.readout


@pytest.mark.parametrize("ends", [*permutations(["one end", "the other end"])])
def test_a_ring_turns_the_line_around_the_other(lesson, ends):
    lab, (held, other) = lesson.gate_lab, ends
    pivot, _ = lab.hand.grips[other]
    drag(lab, held, to=(1.3, 0.5))
    b, *w = line_of(lab)
    assert b + np.dot([(1.3, 0.5), (pivot.x, pivot.y)], w) == approx([0, 0], abs=0.15)


def test_turning_a_ring_a_little_keeps_the_side_that_fires(lesson):
    lab = lesson.gate_lab
    for name in ["one end", "the other end"]:
        grip, _ = lab.hand.grips[name]
        drag(lab, name, to=(grip.x + 0.02, grip.y))
        assert line_of(lab) == approx([-1, 1.5, 0.5], abs=0.15)


def test_without_weights_there_is_no_line_to_drag(lesson):
    lesson.gate_lab.set(w1=0, w2=0)
    assert lesson.gate_lab.frame.error is None
    assert not lesson.gate_lab.hand.grips


def test_a_sum_that_shows_as_zero_fires(lesson):
    lesson.gate_lab.set(gate="NAND", w1=-0.1, w2=-0.2, b=0.3)
    assert "3 of 4" in lesson.gate_lab.frame.readout


def test_the_diagonals_of_xor_cross_in_the_middle(lesson):
    *_, blue, orange, middle = lesson.xor_diagonals.canvas.panels[0].axes.lines
    assert (blue.get_color(), orange.get_color()) == (BLUE, ORANGE)
    for diagonal in (blue, orange):
        assert diagonal.get_xydata().mean(axis=0) == approx(middle.get_xydata()[0])


def test_the_gate_lab_opens_unsolved_and_fires_on_the_line(lesson):
    assert "3 of 4" in lesson.gate_lab.frame.readout
    lesson.gate_lab.set(w1=1, w2=1, b=-2)
    assert "4 of 4" in lesson.gate_lab.frame.readout


def test_the_gate_in_the_question_is_or(lesson):
    lesson.gate_lab.set(gate="OR", w1=2, w2=2, b=-2)
    assert "4 of 4" in lesson.gate_lab.frame.readout
    lesson.gate_lab.set(gate="AND", b=-3)
    assert "4 of 4" in lesson.gate_lab.frame.readout


def test_still_pictures_show_every_activation_with_its_slope(lesson):
    panels = lesson.constant_slopes.canvas.panels + lesson.changing_slopes.canvas.panels
    assert [panel.axes.get_title() for panel in panels] == list(ACTIVATIONS)
    for panel in panels:
        (z, output), (_, slope) = (line.get_data() for line in panel.axes.lines)
        for half in (z < 0, z > 0):
            assert slope[half] == approx(np.gradient(output[half], z[half]), abs=0.005)


def slope_of(lab):
    return ACTIVATIONS[lab.values["activation"]].derivative(lab.values["z"])


@preset("activation_lab", "step, z = −1")
def test_the_step_has_no_slope(lab):
    assert lab.frame.readout.endswith("by 0.00000")
    lab.set(z=0)
    assert "no derivative" in lab.frame.readout


@preset("activation_lab", "sigmoid, z = 0")
def test_the_steepest_slopes(lab):
    z = np.linspace(-6, 6, 49)
    assert slope_of(lab) == ACTIVATIONS["sigmoid"].derivative(z).max() == 0.25
    assert ACTIVATIONS["tanh"].derivative(z).max() == 1


@preset("activation_lab", "sigmoid, z = 6")
def test_saturation(lab):
    assert 0.25 / slope_of(lab) == approx(100, rel=0.05)
    lab.set(activation="tanh")
    assert slope_of(lab) < 0.001


@preset("activation_lab", "ReLU, z = 2")
def test_relu_on(lab):
    assert slope_of(lab) == 1


@preset("activation_lab", "ReLU, z = −2")
def test_relu_off(lab):
    assert slope_of(lab) == 0


def test_the_activation_lab_opens_without_the_sigmoid(lesson):
    assert lesson.activation_lab.values["activation"] == "step"


@pytest.mark.parametrize("dot", ["z on the function", "z on the derivative"])
def test_either_dot_moves_z(lesson, dot):
    drag(lesson.activation_lab, dot, to=(-3.5, 0.5))
    assert lesson.activation_lab.values["z"] == -3.5


def output_of(lab, **values):
    lab.set(**values)
    return float(lab.frame.readout.split()[-1])


@preset("neuron_lab", "x = (1, −2)")
def test_a_negative_input_on_a_negative_weight_raises_the_output(lab):
    assert lab.values["w2"] < 0
    assert lab.frame.readout.endswith("sigmoid(3) = 0.95")
    lab.reset()
    assert lab.values["x2"] == 2
    assert lab.frame.readout.endswith("sigmoid(1) = 0.73")


@preset("neuron_lab", "x = (1, 0)")
def test_a_weight_without_input_does_nothing(lab):
    assert output_of(lab) == output_of(lab, w2=1.5) > output_of(lab, x1=0)


@preset("neuron_lab", "x = (0, 0)")
def test_only_the_bias(lab):
    assert output_of(lab, activation="linear") == lab.values["b"]


def test_the_activation_leaves_z_as_it_is(lesson):
    for activation in ACTIVATIONS:
        lesson.neuron_lab.set(activation=activation)
        assert lesson.neuron_lab.frame.readout.splitlines()[0].endswith("= 1")


def hidden_places(lab):
    artists = lab.canvas.panels[2].axes.artists
    return {artist.text: artist.at for artist in artists if hasattr(artist, "text")}


@preset("xor_lab", "x = (0, 0)")
def test_neither(lab):
    assert "(1)(0) + (1)(1)) = 0\n4 of 4" in lab.frame.readout


@preset("xor_lab", "x = (0, 1)")
def test_both_mixed_inputs_go_to_the_same_hidden_place(lab):
    assert hidden_places(lab) == {"A": (0, 1), "B, C": (1, 1), "D": (1, 0)}
    assert "(1)(1) + (1)(1)) = 1" in lab.frame.readout
    drag(lab, "the input", to=(0.9, 0.2))
    assert (lab.values["x1"], lab.values["x2"]) == (1, 0)
    assert "(1)(1) + (1)(1)) = 1" in lab.frame.readout


@preset("xor_lab", "x = (1, 1)")
def test_both(lab):
    assert "(1)(1) + (1)(0)) = 0" in lab.frame.readout


def test_one_hidden_line_is_a_band_among_the_inputs(lesson):
    X = np.random.default_rng(0).uniform(-0.5, 1.5, (200, 2))
    assert (lesson.xor_network(X)[-1] == (abs(X.sum(axis=1) - 1) < 0.5)).all()


def test_the_hidden_line_can_be_dragged_off_its_solution(lesson):
    drag(lesson.xor_lab, "the line", to=(0.25, 0.25))
    assert lesson.xor_lab.values["b"] == -0.5
    assert "2 of 4" in lesson.xor_lab.frame.readout


@preset("xor_lab", "Linear hidden neurons")
def test_linear_hidden_neurons_lose_xor(lab, lesson):
    assert "2 of 4" in lab.frame.readout
    places = hidden_places(lab)
    assert places["B, C"] == approx(np.mean([places["A"], places["D"]], axis=0))
    H = np.column_stack(lesson.xor_network(lesson.bits, "linear")[:2])
    assert most_rows_of_xor(lab, H) == 3


def penguins_right(lab, **values):
    lab.set(**values)
    return int(lab.frame.readout.split()[0])


@preset("penguin_neuron", "w₂ = 0, b = −9")
def test_the_flipper_alone_is_not_enough(lab, lesson):
    assert lab.values["w2"] == lab.defaults["w2"] == 0
    assert penguins_right(lab) < 274
    gentoos, adelies = lesson.sizes[lesson.is_gentoo], lesson.sizes[~lesson.is_gentoo]
    assert adelies[:, 0].max() > gentoos[:, 0].min()
    assert np.sign(gentoos.mean(axis=0) - adelies.mean(axis=0)).tolist() == [1, -1]
    assert np.median(lesson.sizes, axis=0) == approx([200, 17], rel=0.02)


@preset("penguin_neuron", "w₂ = 7, b = −9")
def test_a_bill_that_excites_makes_it_worse(lab):
    assert penguins_right(lab) < penguins_right(lab, w2=0) - 50


@preset("penguin_neuron", "w₂ = −7, b = −9")
def test_three_numbers_separate_the_penguins(lab):
    assert lab.values == dict(w1=1, w2=-7, b=-9)
    assert lab.frame.readout.startswith("274 of 274")


def test_dragging_alone_separates_the_penguins(lesson):
    lab = lesson.penguin_neuron
    drag(lab, "one end", to=(-30, -1.3))
    drag(lab, "the line", to=(9, 0))
    assert lab.frame.readout.startswith("274 of 274")
    assert lab.values["w2"] < 0
