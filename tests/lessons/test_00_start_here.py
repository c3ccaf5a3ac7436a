import re
from itertools import pairwise

import nbformat
import numpy as np
import pytest

from mlcourse import LinearRegression
from mlcourse.exercises.catalogue import find
from mlcourse.exercises.checker import judge
from tests.notebooks import LESSONS

approx, preset = pytest.approx, pytest.mark.preset


def wrongly_judged(lab, lesson):
    """For each penguin that the rule gets wrong, whether it is a Gentoo."""
    return lesson.is_gentoo[(lesson.flipper >= lab.values["limit"]) != lesson.is_gentoo]


@preset("rule_lab", "200 mm")
def test_a_low_limit_takes_others_for_gentoos(lab, lesson):
    assert len(wrongly_judged(lab, lesson)) > 20
    assert not wrongly_judged(lab, lesson).any()


@preset("rule_lab", "207 mm")
def test_the_best_limit(lab, lesson):
    assert lab.frame.readout.startswith("8 mistakes in 342")
    assert min(lesson.mistakes) == 8
    assert lab.canvas.panels[1].axes.lines[0].get_ydata().tolist() == lesson.mistakes
    assert np.array(lesson.limits)[np.array(lesson.mistakes) == 8].tolist() == [207, 208]


@preset("rule_lab", "215 mm")
def test_a_high_limit_misses_gentoos(lab, lesson):
    assert len(wrongly_judged(lab, lesson)) > 20
    assert wrongly_judged(lab, lesson).all()


def test_a_slanted_line_does_better(lesson):
    assert np.sum((lesson.flipper - 7 * lesson.bill >= 90) != lesson.is_gentoo) < 8


def test_the_six_penguins_are_real(lesson):
    for bird, label in zip(lesson.few, lesson.few_labels, strict=True):
        assert label.replace("é", "e") in lesson.species[(lesson.penguins == bird).all(axis=1)]


@preset("nearest_lab", "188 mm")
def test_adelie_up_to_halfway(lab):
    assert lab.frame.readout.endswith("Adélie")
    lab.set(new=[(202.9, 13)])
    assert lab.frame.readout.endswith("Adélie")


@preset("nearest_lab", "221 mm")
def test_gentoo_from_halfway(lab):
    assert lab.frame.readout.endswith("Gentoo")
    lab.set(new=[(203.1, 20)])
    assert lab.frame.readout.endswith("Gentoo")


@preset("nearest_lab", "225 mm, and a very deep bill")
def test_answers_far_from_every_example(lab, lesson):
    assert np.linalg.norm(lesson.penguins - lab.values["new"].X, axis=1).min() > 4
    assert lab.frame.readout.endswith("Gentoo")


def test_the_clusters_match_the_species(lesson):
    assert ((lesson.groups != lesson.groups[0]) == (lesson.few_labels == "Gentoo")).all()


def favourites(lab, lesson):
    """The lever that the learner prefers in the end, for each seed."""
    runs = [list(lesson.bandit(lab.values["learning_rate"], seed)) for seed in range(10)]
    return "".join("ABC"[run[-1][0].argmax()] for run in runs)


@preset("bandit_lab", "η = 0")
def test_never_learns(lab):
    assert lab.frame.readout.endswith("33%, 33%, 33%")


@preset("bandit_lab", "η = 0.05")
def test_patience_finds_the_best_lever(lab, lesson):
    assert lab.values["run"][-1][0][2] > 0.95
    assert favourites(lab, lesson) == "C" * 10


@preset("bandit_lab", "η = 0.5")
def test_haste_settles_for_less(lab, lesson):
    assert lab.values["run"][-1][0][1] > 0.95
    assert sorted(favourites(lab, lesson)) == list("BBBCCCCCCC")


def test_only_a_reward_changes_the_probabilities(lesson):
    run = lesson.bandit_lab.values["run"]
    for (before, _, _), (after, lever, reward) in pairwise(run):
        assert after.sum() == approx(1)
        grown = np.where(np.arange(3) == lever, 1, -1)
        assert (np.sign(after - before) == reward * grown).all()


def errors(lab, **values):
    """The error on the sample, and on the population."""
    lab.set(**values)
    return [float(number) for number in re.findall(r"([\d.]+) mm", lab.frame.readout)]


def model_of(lab):
    sample = lab.canvas.panels[0].axes.lines[1]
    return LinearRegression().fit(*sample.get_data())


@preset("sample_lab", "30 from all islands")
def test_a_fair_sample(lab):
    on_sample, on_population = errors(lab)
    assert on_sample == approx(on_population, abs=0.15)
    assert model_of(lab).coef_[0] < 0


@preset("sample_lab", "30 from Dream")
def test_one_island_looks_better_and_is_worse(lab, lesson):
    assert not lesson.is_gentoo[lesson.island == "Dream"].any()
    model = model_of(lab)
    assert model.coef_[0] > 0
    misses = model.predict(lesson.flipper) - lesson.bill
    assert misses[lesson.is_gentoo].mean() == approx(5, abs=0.3)
    dream, fair = errors(lab), errors(lab, place="all three islands")
    assert dream[0] < fair[0]
    assert dream[1] > 1.5 * fair[1]
    assert dream[1] > errors(lab, place="Biscoe only")[1] + 0.5


@preset("sample_lab", "120 from Dream")
def test_more_data_does_not_cure_bias(lab):
    assert model_of(lab).coef_[0] > 0
    assert errors(lab)[1] >= errors(lab, m=30)[1] - 0.1


@preset("sample_lab", "5 from all islands")
def test_more_data_cures_bad_luck(lab):
    assert errors(lab)[1] > 2.5
    assert all(errors(lab, m=120, seed=seed)[1] < 1.45 for seed in range(10))


@preset("sample_lab", "a short ruler")
def test_a_short_ruler_loses_the_gentoos_on_any_island(lab, lesson):
    for place in lesson.places:
        assert not lesson.is_gentoo[
            lesson.birds_caught(120, place, lab.values["ruler"], 0)
        ].any()
    short, whole = errors(lab), errors(lab, ruler=232)
    assert short[0] < whole[0]
    assert short[1] > 1.5 * whole[1]


def test_the_first_try_is_diagnosed_and_one_character_mends_it(lesson):
    exercise = find("weighted_sum")
    assert "never adds the products up" in judge(exercise, lesson.first_try).message
    assert judge(exercise, lambda X, weights, bias: X @ weights + bias).passed


@pytest.mark.parametrize("path", LESSONS[1:], ids=lambda path: path.stem)
def test_the_course_map_gives_the_time_that_the_lesson_does(path):
    start = "\n".join(cell.source for cell in nbformat.read(LESSONS[0], as_version=4).cells)
    (row,) = [line for line in start.splitlines() if line[:1] == "|" and path.name in line]
    opening = nbformat.read(path, as_version=4).cells[0].source
    assert re.findall(r"\d+", row.split("|")[3]) == re.findall(r"(\d+)\s+minutes", opening)


def test_the_trend_rises_within_each_species_and_falls_over_all(lesson):
    def slope(rows):
        return np.polyfit(lesson.flipper[rows], lesson.bill[rows], 1)[0]

    assert all(slope(lesson.species == name) > 0 for name in set(lesson.species))
    assert slope(slice(None)) < 0
