import pytest

from mlcourse.labs import registry


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_made_by", {})
    monkeypatch.setattr(registry, "_left_over", [])
