"""Notebook 08 in real JupyterLab: files come in, and predictions go out."""

import pytest
from playwright.sync_api import expect

from mlcourse import read_table
from tests.browser.jupyter import each_output
from tests.browser.test_lessons import run_edited
from tests.notebooks import LESSONS


def send(page, source, file):
    with page.expect_file_chooser() as chooser:
        source.get_by_role("button", name="Upload").click()
    chooser.value.set_files(file)


def test_a_large_upload_a_small_one_and_a_path_entered_again(jupyterlab, tmp_path):
    (large := tmp_path / "large.csv").write_text("a,b\n" + "123.5,678.5\n" * 1_000_000)
    (small := tmp_path / "small.csv").write_text("a,b\n1,2\n")
    cell = "from mlcourse.own_data import choose_table\nsource = choose_table()"
    with jupyterlab.open([cell]) as page:
        source = next(each_output(page, ".mlcourse-source"))
        send(page, source, large)
        expect(source).to_contain_text("large.csv: 1,000,000 rows")
        send(page, source, small)
        expect(source).to_contain_text("small.csv: 1 row ")
        source.get_by_label("Path").fill("later.csv")
        page.keyboard.press("Enter")
        expect(source).to_contain_text("There is no file")
        for rows in (2, 3):
            (jupyterlab.folder / "later.csv").write_text("a,b\n" + "1,2\n" * rows)
            page.keyboard.press("Enter")
            expect(source).to_contain_text(f"later.csv: {rows} rows")


def test_upload_settle_an_ambiguity_and_save(jupyterlab, tmp_path):
    rows = "".join(f"{i};{i + 1}.250\n" for i in range(20))
    (upload := tmp_path / "año.csv").write_text(f"<i>día</i>;€\n{rows}", encoding="cp1252")
    with jupyterlab.open(LESSONS[8]) as page:
        source = next(each_output(page, ".mlcourse-source"))
        send(page, source, upload)
        source.get_by_role("button", name="1.250 is 1250").click()
        expect(source).to_contain_text("año.csv: 20 rows and 2 columns.")
        expect(source).to_contain_text("<i>día</i>")
        results = next(each_output(page, ".mlcourse-takeaway"))
        expect(results).to_contain_text("read_table('año.csv', decimal=',')")
        results.get_by_role("button").click()
        expect(results).to_contain_text("Saved año_predictions.csv")
        run_edited(page, "source = ", "()", '("año_predictions.csv")')
        results = next(each_output(page, ".mlcourse-takeaway"))
        expect(results).to_contain_text("read_table('año_predictions.csv')")
    saved = read_table(jupyterlab.folder / "año_predictions.csv")
    assert saved["predicted €"].tolist() == pytest.approx(range(1250, 21250, 1000))
