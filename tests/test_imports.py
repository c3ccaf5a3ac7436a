"""What an import loads, and what it leaves alone. Each test has an interpreter of its own."""

import subprocess
import sys


def printed_by(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout.splitlines()


def test_the_exercises_load_no_lab_engine():
    program = """
import sys
from mlcourse.exercises import by_hand, check, hint, solution, whose_code
assert "def " in solution("linear_cost").text
heavy = {"mlcourse.labs", "mlcourse.plots", "ipywidgets", "anywidget", "matplotlib", "IPython"}
print(sorted(heavy & sys.modules.keys()))
print(whose_code("linear_gradient").label.value)
"""
    assert printed_by(program) == ["[]", "Running the course's code"]


def test_no_import_and_no_lab_changes_the_settings_of_matplotlib():
    program = """
import importlib, pkgutil, matplotlib
matplotlib.use("agg")
before = dict(matplotlib.rcParams)
import mlcourse
for room in pkgutil.iter_modules(mlcourse.__path__):
    if room.name != "__main__":
        importlib.import_module(f"mlcourse.{room.name}")
mlcourse.labs.Lab(lambda axes: axes.plot([1, 2]), {})
print([key for key, value in matplotlib.rcParams.items() if before[key] != value])
"""
    assert printed_by(program) == ["[]"]


def test_a_lab_that_imports_pyplot_gets_the_hint_in_its_first_frame():
    program = """
from mlcourse.labs import Lab
def draw(axes):
    import matplotlib.pyplot as plt
    plt.plot([1, 2])
print(Lab(draw, {}).frame.message[:36])
import matplotlib.pyplot as plt
print(plt.get_fignums())
"""
    assert printed_by(program) == ["A lab cannot show what pyplot draws.", "[]"]


def test_a_hubs_login_does_not_load_nbformat_for_lessons_that_are_current(tmp_path):
    program = f"""
import sys
from mlcourse.cli import main
main(["start", "--copy-only", {str(tmp_path)!r}])
main(["update", {str(tmp_path)!r}])
print("nbformat" in sys.modules)
"""
    *_, news, is_loaded = printed_by(program)
    assert (news.startswith("No lesson"), is_loaded) == (True, "False")
