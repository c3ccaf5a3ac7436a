"""The docs' examples run, and what they point to exists."""

import re

import pytest

from tests.notebooks import LESSONS, ROOT, run_alone, run_lesson

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXT = {path: path.read_text() for path in PAGES}


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```python" in TEXT[p]], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run_alone(re.findall(r"```python\n(.*?)```", TEXT[page], re.S))
    assert [lab.frame.message for lab in done.labs] == [""] * TEXT[page].count("\n@lab(")


def test_links_lead_somewhere():
    links = [(p, link) for p in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", TEXT[p])]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_plans_take_50_minutes_and_name_real_presets(path):
    guide = TEXT[ROOT / "docs" / "teaching.md"]
    plan = re.search(rf"### {path.stem[:2]} .*?\nExpect", guide, re.S)[0]
    assert sum(map(int, re.findall(r"^\| (\d+) ", plan, re.M))) == 50 * plan.count("| minutes")
    named = set(re.findall(r"\*(.+?)\*", plan))
    assert named
    assert named <= {preset for lab in run_lesson(path).labs for preset in lab.presets}
