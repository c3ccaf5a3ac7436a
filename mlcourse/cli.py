"""The `mlcourse` command. Its parts load when they are used, so that --help is instant."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from .checks import require_positive
from .errors import InputError
lazy from .classroom import grading, lessons, pages, servers, updating

type Command = Callable[[argparse.Namespace], None]

GRADE = """Run each notebook in FOLDER and below it in a kernel of its own, put its functions
through the checker, and write a CSV with a row for each notebook and a column for each
exercise. Saved outputs are ignored. This runs the students' code with your rights: it can
read, change and send anything that you can, so use a spare account or a container. The
solutions are public, so this is for practice, not for exams."""


def start(given: argparse.Namespace) -> None:
    print(f"Copied {len(lessons.copy_to(given.folder))} lesson(s) to {given.folder}.")
    if outdated := list(updating.outdated(given.folder)):
        print("These lessons have a newer edition:")
        print(*(f"  {path.name}" for path in outdated), sep="\n")
        print("To get it and keep your answers, stop JupyterLab and run:")
        runner = f"{os.environ['UV']} run " if "UV" in os.environ else ""  # set by uv run
        print(f'  {runner}mlcourse update "{given.folder}"')
    if not given.copy_only:
        servers.start_jupyterlab(given.folder, given.ip, given.port, not given.no_browser)


def update(given: argparse.Namespace) -> None:
    if not given.folder.is_dir():
        raise InputError(f"There is no folder {given.folder}. Name the one with your lessons.")
    if not (notebooks := updating.notebooks_in(given.folder)):
        raise InputError(f"There are no notebooks (.ipynb) in {given.folder}.")
    updated, left = False, 0
    for path in notebooks:
        try:
            if news := updating.update(path):
                print(*news, sep="\n", flush=True)
                updated = True
        except (InputError, OSError) as error:
            print(f"Left {path.name} as it is. {error}")
            left += 1
    if left:
        raise InputError(f"{left} notebook(s) could not be updated.")
    if not updated:
        print(f"No lesson in {given.folder} has a newer edition.")


def present(given: argparse.Namespace) -> None:
    servers.start_voila(lessons.find(given.lesson), given.ip, given.port, not given.no_browser)


def export(given: argparse.Namespace) -> None:
    print(f"Open {pages.export(given.folder)}")


def grade(given: argparse.Namespace) -> None:
    require_positive("--timeout", given.timeout)
    output = given.output or given.folder / "grades.csv"
    print(f"Wrote {grading.grade(given.folder, output, given.timeout)}")


def parser() -> argparse.ArgumentParser:
    server = argparse.ArgumentParser(add_help=False)
    server.add_argument("--ip", default="127.0.0.1", help="default: this machine only")
    server.add_argument("--port", type=int, help="default: any free one")
    server.add_argument("--no-browser", action="store_true", help="only print the address")
    own = argparse.ArgumentParser(add_help=False)
    own.add_argument(
        "folder",
        metavar="FOLDER",
        type=Path,
        nargs="?",
        default="my-mlcourse",
        help="default: my-mlcourse",
    )
    top = argparse.ArgumentParser(prog="mlcourse", description="An interactive ML course.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Command, summary: str, **options: Any) -> argparse.ArgumentParser:
        made = commands.add_parser(
            run.__name__, help=summary, **{"description": summary, **options}
        )
        made.set_defaults(run=run)
        return made

    one = command(
        start, "Copy the lessons that FOLDER lacks, and open JupyterLab.", parents=[own, server]
    )
    one.add_argument("--copy-only", action="store_true", help="stop after the copy")
    command(
        update, "Bring the lessons in FOLDER to this edition, with your work.", parents=[own]
    )
    one = command(
        present, "Show a lesson's equations and labs on a projector.", parents=[server]
    )
    one.add_argument("lesson", metavar="LESSON", help="a number, part of a name, or a notebook")
    one = command(export, "Write the course to FOLDER as static web pages.")
    one.add_argument("folder", metavar="FOLDER", type=Path)
    one = command(grade, "Check the exercises in a folder of notebooks.", description=GRADE)
    one.add_argument("folder", metavar="FOLDER", type=Path)
    one.add_argument(
        "--timeout", type=float, default=30, help="seconds a statement (default: 30)"
    )
    one.add_argument(
        "-o", "--output", type=Path, help="default: FOLDER/grades.csv; numbered if it exists"
    )
    return top


def main(arguments: Sequence[str] | None = None) -> None:
    given = parser().parse_args(arguments)
    try:
        given.run(given)
    except (InputError, OSError) as error:
        sys.exit(f"mlcourse: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
