"""Run lessons, store their outputs and put their editions on record, ready to commit.

    python scripts/refresh.py                        # every lesson
    python scripts/refresh.py notebooks/03_*.ipynb   # only these
    python scripts/refresh.py --no-run               # keep the outputs, as after rewording

Each lab is stored as its first picture. Live widgets are left out: without their kernel they
open as "model not found". Nothing stored depends on the time, so a lesson that has not
changed comes out the same, byte for byte.
"""

import argparse
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from mlcourse.classroom import editions

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
# A lab shows its errors instead of raising them, so ask.
NO_LAB_FAILED = """
from mlcourse.labs.registry import open_labs
for lab in open_labs():
    if lab.frame.error:
        raise lab.frame.error
"""


def run(notebook: nbformat.NotebookNode) -> None:
    notebook.cells.append(nbformat.v4.new_code_cell(NO_LAB_FAILED))
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    ).execute()
    notebook.cells.pop()
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


def refresh(path: Path, with_outputs: bool) -> None:
    notebook = nbformat.read(path, as_version=4)
    if with_outputs:
        run(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    editions.add(path, notebook)
    path.write_text(nbformat.writes(notebook) + "\n", newline="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("lessons", nargs="*", type=Path)
    parser.add_argument("--no-run", action="store_true")
    given = parser.parse_args()
    for lesson in given.lessons or sorted(NOTEBOOKS.glob("*.ipynb")):
        refresh(lesson, with_outputs=not given.no_run)
        print("refreshed", lesson.name)
