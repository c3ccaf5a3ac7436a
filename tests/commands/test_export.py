from bs4 import BeautifulSoup

from mlcourse.classroom import lessons, pages
from tests.notebooks import LESSONS, tags_of


def test_scenery_is_folded_and_its_picture_is_not():
    lesson = lessons.read(LESSONS[0])
    scenery = [cell.source for cell in lesson.cells if "scenery" in tags_of(cell)]
    page = BeautifulSoup(pages.page_for(lesson, "Start"), "html.parser")
    folds = [fold.extract() for fold in page.select("details:has(pre)")]
    assert [fold.get_text().split() for fold in folds] == [code.split() for code in scenery]
    assert "def draw_rule" not in page.get_text()
    assert "def rule_lab" in page.get_text()
    assert page.select("img[alt*=handwritten]")
