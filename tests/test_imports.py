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
