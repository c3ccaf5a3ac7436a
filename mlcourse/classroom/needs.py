"""Keep a student's code running when the lesson around it has changed."""

import builtins
import pkgutil
import re

import nbformat
from nbformat import NotebookNode

from . import python

type Cells = list[NotebookNode]


def names(cell: NotebookNode) -> python.Names:
    return python.names(cell.source if cell.cell_type == "code" else "")


def keep_helpers_first(cells: Cells, work: Cells) -> None:
    """However the sections have moved, a cell of `work` stays after those that it uses."""
    named = [(cell, names(cell)) for cell in work]
    for i, (user, its) in reversed(list(enumerate(named))):
        for helper, theirs in named[:i]:
            if theirs.defined & its.needed and cells.index(helper) > cells.index(user):
                cells.remove(helper)
                cells.insert(cells.index(user), helper)


def supply(cells: Cells, work: Cells, earlier: Cells) -> list[str]:
    """Before each cell of `work`, add what it took from `earlier` cells that are now gone.

    Returns the names that cannot be had.
    """
    origins: dict[str, str] = {}
    for cell in earlier:
        for statement in python.statements(cell.source) if cell.cell_type == "code" else []:
            origins = dict.fromkeys(python.names(statement).defined, statement) | origins
    defined = set(vars(builtins)).union(*(names(cell).defined for cell in work))
    lost: list[str] = []

    def recover(name: str) -> list[str]:
        if name in defined or name not in origins:
            return []
        statement = origins[name]
        its = python.names(statement)
        defined.update(its.defined)
        needed = [line for other in sorted(its.needed) for line in recover(other)]
        if is_gone(statement) or statement.startswith("@") or its.needed.intersection(lost):
            lost.append(name)  # a lab is not worth bringing back, and may no longer run
            return []
        return [*needed, statement]

    for cell in list(cells):
        wanted = sorted(names(cell).needed) if cell in work else []
        if lines := [line for name in wanted for line in recover(name)]:
            source = "\n".join(["# From the earlier edition, for your cell below", *lines])
            cells.insert(cells.index(cell), nbformat.v4.new_code_cell(source))
        defined.update(names(cell).defined)
    return lost + missing_parts(cells, work)


def missing_parts(cells: Cells, work: Cells) -> list[str]:
    """Each module.name in `work` that the course's module no longer has."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    lines = "\n".join(line for cell in code for line in python.statements(cell.source))
    imports = re.findall(r"^from (mlcourse\b\S*) import (\w+)(?: as (\w+))?$", lines, re.M)
    modules = {alias or name: f"{package}.{name}" for package, name, alias in imports}
    used = {
        (name, part)
        for cell in work
        for name, part in re.findall(r"(?<![\w.])(\w+)\.(\w+)\(", cell.source)
        if name in modules.keys() & names(cell).needed
    }
    return [f"{n}.{part}" for n, part in sorted(used) if is_gone(f"import {modules[n]}.{part}")]


def is_gone(statement: str) -> bool:
    """Whether it imports a part of the course that no longer exists."""
    if ours := re.match(r"from (mlcourse\b\S*) import (\w+)|import (mlcourse\b\S*)", statement):
        try:
            pkgutil.resolve_name(".".join(filter(None, ours.groups())))
        except ImportError, AttributeError:
            return True
    return False
