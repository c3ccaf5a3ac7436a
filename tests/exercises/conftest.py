import pytest

from mlcourse.exercises.checker import WORK


@pytest.fixture(autouse=True)
def no_work_left_over():
    yield
    WORK.functions, WORK.verdicts = {}, {}
