import pytest

collect_ignore = ["first_edition"]  # samples of students' stored work, not lessons to run


@pytest.fixture(autouse=True)
def no_other_jupyter(tmp_path_factory, monkeypatch):
    """The user's own servers and kernels are none of a test's business."""
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path_factory.mktemp("runtime")))
