"""The labs that are open. Running a cell again closes the labs that it made before."""

from IPython.core.getipython import get_ipython

lazy from .lab import Lab

_made_by: dict[str, tuple[object, list[Lab]]] = {}  # cell → (which run of it, its labs)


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
            labs.pop().close()
    _made_by[cell] = run, [*labs, lab]


def open_labs() -> list[Lab]:
    return [lab for _, labs in _made_by.values() for lab in labs]
