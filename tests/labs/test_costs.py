"""The pictures of a cost: its map and its landscape."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from mlcourse.plots import CostMap, Landscape

approx = pytest.approx
LIMITS = (-2, 4), (-3, 3)


def bowl(theta):
    return (theta[..., 0] - 1) ** 2 + 2 * theta[..., 1] ** 2


def heights_of(cost_map):
    return bowl(cost_map.lines[~np.isnan(cost_map.lines[:, 0])])


def test_unlabelled_contours_are_equal_steps_apart():
    cost_map = CostMap(bowl, *LIMITS, levels=5)
    heights = np.sort(heights_of(cost_map))
    levels = heights[np.diff(heights, prepend=0) > 0.5]
    assert np.diff(levels) == approx([levels[0]] * 4, rel=0.01)
    assert cost_map.labels == {}


def test_labels_lie_on_their_contours_and_a_level_out_of_reach_has_none():
    cost_map = CostMap(bowl, *LIMITS, levels=[1, 4, 9, 500])
    assert set(heights_of(cost_map).round(1)) == {1, 4, 9}
    heights = {text: bowl(place) for text, place in cost_map.labels.items()}
    assert heights == approx({"1": 1, "4": 4, "9": 9}, abs=0.01)


def test_a_label_goes_to_the_right_hand_end_of_a_long_valley():
    valley = CostMap(lambda theta: bowl(theta * (1, 3)), *LIMITS, levels=[1, 5])
    assert np.array([*valley.labels.values()]) == approx(np.array([(2, 0), (3.2, 0)]), abs=0.1)


def test_darker_is_higher_with_the_first_row_on_top():
    shades = CostMap(lambda theta: theta[1] + 3, *LIMITS, cells=20).shades
    assert shades.shape == (20, 20, 3)
    assert (np.diff(shades[:, 0, 0].astype(int)) >= 0).all()
    assert shades[0, 0, 0] < shades[-1, 0, 0]


def test_a_map_made_at_once_is_the_same():
    slow, quick = (CostMap(bowl, *LIMITS, at_once=at_once) for at_once in (False, True))
    np.testing.assert_allclose(slow.lines, quick.lines)
    np.testing.assert_array_equal(slow.shades, quick.shades)


def test_a_landscape_and_its_rings_follow_the_cost_up_to_the_top():
    landscape = Landscape(bowl, *LIMITS, top=6, levels=[1, 4, 9])
    heights = landscape.faces[..., 2]
    assert heights == approx(bowl(landscape.faces), abs=0.05)
    assert heights.max() == approx(6)
    assert set(heights[landscape.is_ring].flat) == {1, 4}


def test_from_above_a_landscape_lies_as_a_map_does():
    places = [(0, 0, 0), (0, 0, 6), (1, 0, 0), (0, 1, 0)]
    seen = Landscape(bowl, *LIMITS, top=6).seen(places, turn=0, tilt=90)
    assert np.sign((seen[1:] - seen[0]).round(9)).tolist() == [[0, 0, 1], [1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize("tilt", [30, 45, 60, 90])
@pytest.mark.parametrize("turn", [-45, 0, 30, 135])
def test_a_landscape_stays_in_its_panel(turn, tilt):
    landscape, axes = Landscape(bowl, *LIMITS, top=27, tiles=4), Figure().add_subplot()
    landscape.draw(axes, turn, tilt=tilt)
    seen = landscape.seen(landscape.faces, turn, tilt).reshape(-1, 3)
    assert all(axes.viewLim.contains(x, y) for x, y, _ in seen)
