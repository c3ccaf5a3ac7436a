"""Imports point one way, and what a student reads stays plain."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from tests.notebooks import ROOT

# Each part may import only those before it.
ORDER = "errors checks source algorithms models datasets tables plots labs exercises".split()  # noqa: SIM905
ORDER += ["own_data", "classroom", "cli"]
ALGORITHMS = sorted((ROOT / "mlcourse" / "algorithms").glob("*.py"))


def parts_imported_by(path):
    package = ".".join(path.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{name.name}".split(".")[1] for name in node.names)


def test_imports_point_one_way():
    for path in (ROOT / "mlcourse").rglob("*.py"):
        part = path.relative_to(ROOT).with_suffix("").parts[1]
        if not part.startswith("__"):
            assert set(parts_imported_by(path)) <= {*ORDER[: ORDER.index(part) + 1]}, path


@pytest.mark.parametrize("path", ALGORITHMS, ids=lambda path: path.stem)
def test_an_algorithm_stands_alone(path):
    # Metrics and splits are documented to check their inputs, and a run can warn.
    allowed = {"metrics": {"checks"}, "validation": {"checks"}, "training": {"errors"}}
    assert set(parts_imported_by(path)) - {"algorithms"} == allowed.get(path.stem, set())
    assert [word for word in (".dot(", "einsum", "out=") if word in path.read_text()] == []


def test_importing_the_package_loads_only_numpy():
    code = (
        "import sys, numpy; before = set(sys.modules); import mlcourse, mlcourse.datasets;"
        "print(*{m.partition('.')[0] for m in set(sys.modules) - before}"
        " - set(sys.stdlib_module_names))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name for name in loaded if "cython" not in name} - {"numpy"} == {"mlcourse"}
