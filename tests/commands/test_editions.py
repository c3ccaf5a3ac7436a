import pytest

from mlcourse.classroom import editions, lessons
from tests.notebooks import LESSONS

# The first edition's copies have no mark: without these on record, none could be updated.
FIRST = """1ce57d65f3a2 fbb4ad370a15 fba225cc0635 042d21e9e046 9c83a1e90a31 4b336f4b1322
fa509dde15e2 1cf462d946de a2272da4b17b"""


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_lesson_is_on_record_as_it_stands(path):
    lesson, mend = lessons.read(path), f"run scripts/refresh.py --no-run notebooks/{path.name}"
    name, cells = editions.name_of(lesson), list(map(editions.Trace.of, lesson.cells))
    assert lesson.metadata.get(editions.MARK) == name, mend
    assert editions.origin(lesson, path.name) == (path, name, cells), mend


def test_no_edition_leaves_the_record():
    assert {edition.name for edition in editions.known()} >= set(FIRST.split())
    assert {path.stem for path in editions.RECORD.iterdir()} == {path.stem for path in LESSONS}
