"""Notebook 08 in real JupyterLab: files come in, and predictions go out."""

import pytest
from playwright.sync_api import expect

from mlcourse import read_table
from tests.browser.jupyter import each_output
from tests.browser.test_lessons import run_edited
from tests.notebooks import LESSONS


def test_upload_settle_an_ambiguity_and_save(jupyterlab, tmp_path):
    rows = "".join(f"{i};{i + 1}.250\n" for i in range(20))
    (upload := tmp_path / "año.csv").write_text(f"<i>día</i>;€\n{rows}", encoding="cp1252")
    with jupyterlab.open(LESSONS[8]) as page:
        source = next(each_output(page, ".mlcourse-source"))
        with page.expect_file_chooser() as chooser:
            source.get_by_role("button", name="Upload").click()
        chooser.value.set_files(upload)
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
