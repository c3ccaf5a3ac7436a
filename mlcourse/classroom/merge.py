"""Carry a student's work from their copy of a lesson into the installed edition."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import combinations, count
from textwrap import shorten

import nbformat
from nbformat import NotebookNode

from .editions import MARK, Trace, answers_in, digest
from .needs import Cells, keep_helpers_first, supply
from .saving import put_to_sleep

ALIKE = 18  # the most that two sketches differ by, if one text is an edit of the other
REWRITTEN = 24  # beyond this, little of the lesson's text is left in a cell


def merge(
    mine: NotebookNode, old: list[Trace], new: NotebookNode
) -> tuple[NotebookNode, list[str]]:
    """`mine` began as `old`. Returns `new` with the work in it, and what was not carried."""
    sources = match(mine.cells, old)
    places = {trace: place_of(trace, new.cells) for trace in old}
    # Each place holds a cell of the lesson, and then what the student put after it.
    slots: dict[int, Cells] = {-1: []} | {i: [c] for i, c in enumerate(deepcopy(new.cells))}
    carried: Cells = []
    notes, here, order = [], -1, []
    for number, (cell, (source, untouched)) in enumerate(zip(mine.cells, sources, strict=True)):
        place = places[source] if source else None
        if place is not None:
            here = place
        if source:
            order.append(old.index(source))
        if untouched or not cell.source.strip():
            continue
        cell = deepcopy(cell)
        is_answer = bool(source and source.is_exercise)
        if source and place is not None and (is_answer or says(new.cells[place], source)):
            cell.id = new.cells[place].id
            cell.metadata.update(new.cells[place].metadata)
            slots[place][0] = cell
        elif source and not is_answer:
            notes.append(f"Your edit to {describe(number, cell)} is not carried over.")
            continue
        else:
            if source:
                notes.append(f"The exercise {source.kind} is gone. Your answer is kept.")
            cell.id = unused_id(cell, [c for slot in slots.values() for c in slot])
            slots[here].append(cell)
        carried.append(cell)

    if back := sum(i not in order and places[t] is not None for i, t in enumerate(old)):
        notes.append(f"{back} of the lesson's cells, which you had deleted, came back.")
    if order != sorted(order):
        notes.append("You had moved some of the lesson's cells. They are in its order again.")
    cells = [cell for slot in slots.values() for cell in slot]
    put_to_sleep({"cells": carried})
    keep_helpers_first(cells, carried)
    for name in supply(cells, carried, mine.cells):
        notes.append(f"Your code uses {name}, which this edition no longer has.")
    metadata = {key: value for key, value in mine.metadata.items() if key != "widgets"}
    metadata = new.metadata | metadata | {MARK: new.metadata[MARK]}
    return nbformat.from_dict(new | {"cells": cells, "metadata": metadata}), notes


def match(cells: Cells, old: list[Trace]) -> list[tuple[Trace | None, bool]]:
    """For each cell, the lesson's cell that it began as, and whether it is untouched."""
    traces = [Trace.of(cell) for cell in cells]
    by_digest = {trace.digest: trace for trace in old}
    found: dict[int, Trace] = {}

    def unknown() -> list[int]:
        return [i for i, cell in enumerate(cells) if i not in found and cell.source.strip()]

    def missing() -> list[Trace]:
        return [trace for trace in old if trace not in found.values()]

    for i, trace in enumerate(traces):
        if trace.digest in by_digest:
            found[i] = by_digest[trace.digest]
    for parts in nearby(unknown()):  # a cell that was split, maybe around cells of their own
        whole = by_digest.get(digest("".join(cells[i].source for i in parts)))
        if whole and found.keys().isdisjoint(parts):
            found |= dict.fromkeys(parts, whole)
    untouched = set(found)

    # Some editors drop ids, and a split leaves the id on either part, so names come first.
    for stub in missing():
        if answers := [i for i in unknown() if stub.kind in answers_in(cells[i])]:
            found[min(answers, key=lambda i: traces[i].id != stub.id)] = stub
    kinds = {trace.kind for trace in old}
    rest = [i for i in unknown() if kinds.isdisjoint(answers_in(cells[i]))]
    for trace in missing():
        for i in (i for i in rest if traces[i].id == trace.id):
            if trace.is_exercise or trace.distance(traces[i]) <= REWRITTEN:
                found[i] = trace
                break
    for trace in missing():
        alike = [i for i in rest if i not in found and cells[i].cell_type == trace.kind]
        nearest = min(alike, key=lambda i: trace.distance(traces[i]), default=None)
        if nearest is not None and trace.distance(traces[nearest]) <= ALIKE:
            before = [old.index(found[i]) for i in sorted(found) if i < nearest][-1:]
            after = [old.index(found[i]) for i in sorted(found) if i > nearest][:1]
            if (positions := [*before, old.index(trace), *after]) == sorted(positions):
                found[nearest] = trace
    return [(found.get(i), i in untouched) for i in range(len(cells))]


def nearby(positions: list[int]) -> Iterator[tuple[int, ...]]:
    for i, first in enumerate(positions):
        for more in (1, 2, 3):
            yield from ((first, *rest) for rest in combinations(positions[i + 1 : i + 7], more))


def place_of(trace: Trace, cells: Cells) -> int | None:
    """Where the new edition has this cell. An exercise is known by its name."""
    if trace.is_exercise:
        places = [i for i, cell in enumerate(cells) if trace.kind in answers_in(cell)]
    else:
        others = {i: cell for i, cell in enumerate(cells) if not answers_in(cell)}
        places = [i for i, cell in others.items() if says(cell, trace)]
        places += [i for i, cell in others.items() if cell.id == trace.id]
    return next(iter(places), None)


def says(cell: NotebookNode, trace: Trace) -> bool:
    return digest(cell.source) == trace.digest


def unused_id(cell: NotebookNode, others: Cells) -> str:
    taken = {other.id for other in others}
    if re.fullmatch(r"[\w-]{1,64}", cell.id, re.ASCII) and cell.id not in taken:
        return str(cell.id)
    return next(id for n in count() if (id := digest(f"{n}{cell.source}", 4)) not in taken)


def describe(number: int, cell: NotebookNode) -> str:
    start = "".join(filter(str.isprintable, " ".join(cell.source[:200].split())))
    return f'cell {number + 1} ("{shorten(start, 45, placeholder=" …")}")'
