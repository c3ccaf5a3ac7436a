import contextlib
import csv
import io
import itertools
import re
from unittest import mock

import ipywidgets
import numpy as np
import openpyxl
import pytest

from mlcourse import InputError, LinearRegression
from mlcourse.algorithms.features import with_intercept
from mlcourse.labs import registry
from mlcourse.own_data import prepare, take_away
from mlcourse.own_data.numbers import side_by_side
from mlcourse.own_data.source import EXAMPLE
from mlcourse.plots.artists import Words
from tests.notebooks import ROOT, run_lesson
from tests.sweep import faults_of_frame, sweep

approx, preset = pytest.approx, pytest.mark.preset


def results(lab):
    """The model's result and the baseline's, as the readout gives them."""
    line = lab.frame.readout.splitlines()[0].partition("rows")[2].replace(",", "")
    return [float(number) for number in re.findall(r"\d+\.?\d*(?:e\+\d+)?", line)]


@preset("regress", "degree 1")
def test_straight_beats_the_baseline_and_a_curve_gains_little(lab):
    error, baseline = results(lab)
    assert (error, error < baseline / 2) == (approx(380, abs=5), True)
    for degree in range(2, 9):
        lab.set(degree=degree)
        assert results(lab)[0] > 0.8 * error


@preset("regress", "degree 8")
def test_overfits(lab):
    assert results(lab)[0] > 2 * results(lab)[1]
    sizes = coefficients(lab).values()
    assert min(sizes) < -1e5 < 1e5 < max(sizes)


def coefficients(lab):
    labels = [a.text for a in lab.canvas.panels[0].axes.artists if isinstance(a, Words)]
    return {
        name: float(size.replace(",", "")) for name, size in (t.split(": ") for t in labels)
    }


def test_a_coefficient_is_the_change_for_one_deviation_of_its_feature(lesson):
    problem = lesson.regress.values["problem"]
    slopes = np.linalg.lstsq(with_intercept(problem.X_train), problem.y_train)[0][1:]
    right = dict(zip(problem.names, slopes * problem.X_train.std(axis=0), strict=True))
    assert coefficients(lesson.regress) == approx(right, rel=0.005)
    assert right.pop("flipper_length_mm") > 10 * max(right.values())
    assert lesson.name_of((0, 0, 1), ["age", "income"]) == "age² × income"


def trained_errors(lab):
    """On the training rows and on the held-out ones."""
    return lab.values["run"][-1][2]


@preset("training", "linear")
def test_descent_reaches_the_exact_solution(lab, lesson):
    problem = lab.values["problem"]
    misses = LinearRegression().fit(problem.X_train, problem.y_train).predict(problem.X_train)
    exact = np.sqrt(np.mean((misses - problem.y_train) ** 2)), results(lesson.regress)[0]
    assert trained_errors(lab) == approx(exact, rel=0.005)


@preset("training", "8 neurons, α = 0.5")
def test_a_network_gains_about_as_much_as_a_gentle_curve(lab, lesson):
    lesson.regress.set(degree=2)
    assert trained_errors(lab)[1] == approx(results(lesson.regress)[0], rel=0.06)
    assert trained_errors(lab)[1] < 350


@preset("training", "α = 0.01")
def test_a_small_rate_has_not_arrived(lab):
    assert trained_errors(lab)[1] > 410


@preset("training", "α = 1.6")
def test_a_large_rate_diverges(lab):
    assert "diverged" in lab.frame.message


@preset("regress", "a huge λ")
@preset("classify", "a huge λ")
@preset("cluster", "K = 1")
def test_ties_with_the_baseline(request, lesson):
    for name, chosen in (mark.args for mark in request.node.iter_markers("preset")):
        getattr(lesson, name).choose(chosen)
        assert results(getattr(lesson, name))[0] == approx(
            results(getattr(lesson, name))[1], 0.01
        )
    assert "Adelie" in lesson.classify.frame.readout


@preset("classify", "degree 1")
def test_straight_borders(lab):
    assert (lab.values["degree"], results(lab)[0] > 90) == (1, True)


@preset("classify", "degree 3")
def test_curved_borders(lab):
    assert (lab.values["degree"] > 1, results(lab)[0] > 90) == (True, True)


@preset("cluster", "K = 2")
def test_two_clusters_set_gentoo_apart(lab, lesson):
    models, costs = lesson.fits_for(lab.values["problem"])
    gentoo = lesson.source.table["species"].to_numpy()[lab.values["problem"].train] == "Gentoo"
    assert abs(np.corrcoef(gentoo, models[lab.values["K"] - 1].labels_)[0, 1]) > 0.98
    assert np.diff(costs[0])[0] < 3 * np.diff(costs[0])[1:].min()
    assert costs[1, -1] < costs[1, 2]


@preset("cluster", "K = 8")
def test_eight_gain_little(lab, lesson):
    costs = lesson.fits_for(lab.values["problem"])[1][0]
    assert costs[lab.values["K"] - 2] - costs[lab.values["K"] - 1] < 0.02 * costs[0]


@pytest.fixture(scope="module")
def own():
    """A second run of the notebook, whose table these tests are free to change."""
    return run_lesson.__wrapped__(ROOT / "notebooks" / "08_your_own_data.ipynb")


@pytest.fixture
def load(own, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text):
        (tmp_path / "mine.csv").write_text(text)
        own.source.box.receive({"path": ' "mine.csv"'})
        for lab in own.labs:
            lab.reset()

    return load


def upload(own, name, content):
    for start in range(0, len(content), 1000):
        message = {"name": name, "size": len(content), "start": start}
        own.source.box.receive(message, memoryview(content)[start : start + 1000])


def press(own, text):
    (chosen,) = [one for one in own.source.choices.children if one.description == text]
    chosen.click()


def pick(lab, features, target=None):
    lab.controls["problem"].features.value = features
    if target:
        lab.controls["problem"].target.value = target
    return results(lab) if lab.frame.error is None else lab.frame.message


def test_the_things_to_try(own):
    own.source.load(EXAMPLE)
    assert pick(own.regress, [*own.lengths, "species", "sex"], "body_mass_g")[0] == approx(
        300, abs=20
    )
    assert "11 of 344 rows dropped" in own.regress.controls["problem"].notes.value
    error, baseline = pick(own.regress, ["year"])
    assert error == approx(baseline, 0.02)
    by_bill = pick(own.classify, own.bill, "sex")[0]
    assert by_bill < min(90, pick(own.classify, [*own.bill, "body_mass_g"])[0])


def awkward(rows):
    rng = np.random.default_rng(0)
    lines = ["<b>cost</b> $a_$;_n;=kind;id;y $^$"]
    for i in range(rows):
        a, n = rng.normal(size=2).round(2)
        kind = rng.choice(["_low", "_Low "]) if a < 0 else "=$high$"
        target = "" if i == 3 else f"{3 * a - n:.2f}"
        lines.append(f"{a};{'?' if i == 5 else n};{kind};p{i};{target}".replace(".", ","))
    return "\n".join(lines)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_awkward_names_stay_literal_in_every_lab(own, load, count):
    load(awkward(60))
    assert "&lt;b&gt;cost" in own.source.report.value
    features = ["<b>cost</b> $a_$", "_n", "y $^$"][:count]
    for lab, target in zip(own.labs, ["y $^$", "y $^$", "=kind", None], strict=True):
        pick(lab, features, target)
        assert faults_of_frame(lab) == []
    assert own.classify.values["problem"].classes in (["=$high$", "_low"], ["=$high$", "_Low"])
    axes = own.classify.canvas.panels[0].axes
    assert axes.get_xlabel() == r"<b>cost</b> \$a_\$"
    assert [line.get_label().lower() for line in axes.lines[:2]] == ["=$high$", " _low"]
    if count == 2:
        assert sweep(own.classify, own.classify.frame) == []


@pytest.mark.parametrize("rows", [60, 3000])
@pytest.mark.parametrize("name", ["regress", "classify", "cluster"])
def test_the_code_shown_repeats_the_result(own, load, name, rows):
    load(awkward(rows))
    lab = getattr(own, name)
    lab.set(**{"K": 4} if name == "cluster" else {"degree": 2, "l2": 1})
    assert ("sample of 2,000" in lab.controls["problem"].notes.value) == (rows > 2000)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(getattr(own, f"{name}_results").text, {})
    assert printed.getvalue().strip() == lab.frame.readout.splitlines()[0]


def test_saving_overwrites_nothing_and_runs_nothing(own, load, tmp_path):
    load(awkward(60))
    pick(own.regress, ["<b>cost</b> $a_$", "_n"], "y $^$")
    (tmp_path / "mine_predictions.csv").write_text("precious")
    for takeaway in (own.regress_results, own.classify_results, own.cluster_results):
        takeaway.button.click()
    assert (tmp_path / "mine_predictions.csv").read_text() == "precious"

    def saved(name):
        return list(
            csv.reader((tmp_path / name).read_text("utf-8-sig").splitlines(), delimiter=";")
        )

    header, *rows = saved("mine_predictions-2.csv")
    assert header[2:] == ["'=kind", "id", "y $^$", "predicted y $^$", "role"]
    assert [row[3] for row in rows] == [f"p{i}" for i in range(60)]
    a, n, guess = (float(rows[3][j].replace(",", ".")) for j in (0, 1, 5))
    assert (guess, rows[3][6], rows[5][5]) == (approx(3 * a - n), "not used", "")
    assert "'=$high$" in {row[5] for row in saved("mine_predictions-3.csv")}
    assert {row[5] for row in saved("mine_clusters.csv")[1:]} == {"", "0", "1", "2"}


def test_an_ambiguous_upload_offers_both_readings_and_loses_nothing(own):
    before = own.source.table
    upload(own, "a.csv", b"a;b\n1;1.250\n2;2.500\n")
    assert own.source.table is before
    assert "could be 1.25 or 1250" in own.source.trouble.value
    own.source.choices.children[1].click()
    assert own.source.table["b"].tolist() == [1250, 2500]
    assert own.source.call == "read_table('a.csv', decimal=',')"


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1,2\n",
        "a,b\nx,p\ny,q\nx,p\ny,p\nx,q\n",
        "a\n1\n2\n3\n4\n5\n",
        "a,b,c\n" + "1,1,\n" * 9,
        "a,b\n1,inf\n2,1\n3,2\n4,1\n5,2\n6,1e300\n",
        "a,b\n" + "1,x\n" * 30 + "2,y\n",
    ],
)
def test_a_hopeless_table_gets_hints_and_no_traceback(own, load, text):
    load(text)
    assert own.source.trouble.value == ""
    for lab in own.labs:
        assert isinstance(lab.frame.error, InputError | None)
        assert lab.frame.warnings == ()


def test_unsuitable_columns_are_explained(own, load):
    load(awkward(60))
    assert "'id' is text with 60 different" in pick(own.regress, ["id"], "_n")
    assert "Classify it" in pick(own.regress, ["_n"], "=kind")
    assert "needs 2 to 10" in pick(own.classify, ["_n"], "id")
    assert own.classify_results.button.disabled


def test_a_stray_word_is_named_and_long_class_names_get_a_key(own, load):
    rows = [
        f"{i};{'about 40' if i == 9 else i};Grado en Ingeniería {i % 10}" for i in range(90)
    ]
    load("\n".join(["x;age;degree", *rows]))
    assert "'about 40'" in pick(own.regress, ["age"], "x")
    assert "'about 40'" in pick(own.regress, ["x"], "age")
    pick(own.classify, ["x"], "degree")
    assert "9 = Grado en Ingeniería 9" in own.classify.frame.readout
    assert faults_of_frame(own.classify) == []


def test_scaling_is_learnt_on_the_training_rows_only(own):
    own.source.load(EXAMPLE)
    problem = prepare(own.source.table, "cluster", ["body_mass_g"])
    assert set(problem.train).isdisjoint(problem.test)
    assert problem.scaler.mean == approx(problem.X_train.mean())
    assert problem.scaler.mean != approx(np.nanmean(problem.X))


def test_a_failed_upload_says_why_and_blocks_nothing(own):
    for message, reason in [
        ({"size": 600 * 10**6, "start": 0}, "600 MB is over the limit"),
        ({"size": 99, "start": 50}, "Upload it again"),
        ({"error": "it was moved"}, "it was moved"),
    ]:
        own.source.box.receive({"name": "big.csv", **message}, b"a,b")
        assert reason in own.source.trouble.value
    own.source.box.receive({"name": "abandoned.csv", "size": 99, "start": 0}, b"x,y\n")
    upload(own, "small.csv", b"a,b\n" + b"1,2\n" * 600)
    assert (own.source.trouble.value, own.source.table.shape) == ("", (600, 2))


def test_the_saved_file_has_the_columns_as_they_were(own, load, tmp_path):
    rows = [
        f"{1005 + i:05},+346000000{i:02},{10**18 + i},{i or ''},{i / 4:g},{i % 7}"
        for i in range(20)
    ]
    load("\n".join(["zip,phone,id,n,x,y", *rows]))
    assert own.regress.values["problem"].features == ["n", "x"]
    own.regress_results.button.click()
    saved = (tmp_path / "mine_predictions.csv").read_text().splitlines()[1:]
    assert [line.rsplit(",", 2)[0] for line in saved] == rows
    assert prepare(own.source.table, "regress", ["zip"], "y").X[0, 0] == 1005


def test_a_mostly_empty_column_is_no_default_and_is_named_if_chosen(own, load):
    rows = [f"{i},{'' if i % 8 else i},{i % 3},{'' if i % 9 else i % 2}" for i in range(40)]
    load("\n".join(["age,locker,won,remark", *rows]))
    assert [len(lab.values["problem"].train) for lab in own.labs] == [30] * 4
    pick(own.regress, ["age", "locker"])
    assert own.regress.values["problem"].notes[0].endswith("missing values: 35 in 'locker'.")


def test_one_column_is_explained_and_can_be_clustered(own, load):
    load("mark\n" + "\n".join(map(str, range(9))))
    assert all("only one column" in lab.frame.message for lab in (own.regress, own.classify))
    assert own.cluster.frame.error is None


def test_a_sheet_with_no_data_leaves_a_way_to_the_others(own):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["a", "b"], [1, 2], [3, 4]]:
        book.active.append(row)
    book.create_sheet("Empty")
    book.save(file)
    upload(own, "book.xlsx", file.getvalue())
    press(own, "sheet Empty")
    assert "has no data" in own.source.trouble.value
    press(own, "sheet Sheet")
    assert (own.source.trouble.value, own.source.table.shape) == ("", (2, 2))


def test_nothing_stale_outlasts_a_change(own, load):
    load(awkward(60))
    own.regress_results.button.click()
    assert "Saved" in own.regress_results.outcome.value
    own.regress.set(l2=1)
    assert own.regress_results.outcome.value == ""
    own.source.load(own.source.file)
    assert own.regress.values["l2"] == 1
    own.source.load(EXAMPLE)
    assert own.regress.values["l2"] == 0


@pytest.mark.parametrize("price", [0.0002, 2, 2e5, 2e9])
def test_prices_of_any_size_are_legible(own, load, price):
    noise = np.random.default_rng(0).normal(1, 0.1, (80, 2))
    load("last,price\n" + "".join(f"{price * a:f},{price * b:f}\n" for a, b in noise))
    assert "e+" not in own.regress.frame.readout
    for panel in own.regress.canvas.panels:
        low, high = panel.axes.get_xlim()  # matplotlib also lists ticks beyond these, undrawn
        labels = [t for t in panel.axes.get_xticklabels() if low <= t.get_position()[0] <= high]
        boxes = [label.get_window_extent() for label in labels]
        assert len(labels) > 1 or price > 1e9
        assert boxes[-1].x1 <= panel.strip.x1
        assert all(left.x1 + 5 < right.x0 for left, right in itertools.pairwise(boxes))
        assert float(labels[0].get_text().replace(",", "")) == approx(price, rel=0.4)


def test_results_are_written_in_one_way():
    assert side_by_side(8025.3, 84770.2) == ["8,025", "84,770"]
    assert side_by_side(1e-14, 2.5) == ["0.000", "2.500"]


def test_reloading_and_rerunning_leak_no_widgets(own, monkeypatch):
    cell = {"metadata": {"cellId": "results"}}
    monkeypatch.setattr(registry, "get_ipython", lambda: mock.Mock(parent_header=cell))

    def widgets_after_a_round():
        upload(own, "a.csv", b"a;b\n1;1.250\n2;2.500\n")
        press(own, "1.250 is 1250")
        take_away(own.regress, own.regressor)
        return len(ipywidgets.widgets.widget._instances)

    assert widgets_after_a_round() == widgets_after_a_round()
