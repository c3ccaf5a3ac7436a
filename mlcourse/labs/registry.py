"""The labs that are open. Running a cell again closes the labs that it made before."""

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from .controls import parts_of
lazy from .lab import Lab

_made_by: dict[str, tuple[object, list[Lab]]] = {}  # cell → (which run of it, its labs)
_left_over: list[widgets.Widget] = []  # the controls of closed labs, and their parts


def running_cell() -> tuple[str | None, object]:
    """Which cell is running, if the front end says, and which run of it this is."""
    request = getattr(get_ipython(), "parent_header", {})
    return request.get("metadata", {}).get("cellId"), request.get("msg_id", object())


def register(lab: Lab) -> None:
    cell, run = running_cell()
    cell = cell or lab.name
    earlier_run, labs = _made_by.get(cell, (run, []))
    if earlier_run != run:
        while labs:
            old = labs.pop()
            old.close()
            _left_over.extend(parts_of(*old.controls.values()))
    _made_by[cell] = run, [*labs, lab]
    free_left_over(getattr(lab.draw, "__globals__", {}))


def free_left_over(variables: dict[str, object]) -> None:
    """Close those that no open lab uses, and no variable of the notebook names."""
    used = [control for lab in open_labs() for control in lab.controls.values()]
    named = [value for value in variables.copy().values() if isinstance(value, widgets.Widget)]
    wanted = set(parts_of(*used, *named))
    for widget in reversed(_left_over):  # a whole goes before its parts
        if widget not in wanted:
            widget.close()
    _left_over[:] = dict.fromkeys(w for w in _left_over if w in wanted)


def open_labs() -> list[Lab]:
    return [lab for _, labs in _made_by.values() for lab in labs]
