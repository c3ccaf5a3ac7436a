"""What you take away from a lab: the code that repeats it, and a file of predictions."""

import inspect
import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display
lazy import pandas as pd

from ..errors import InputError
from ..labs import Lab
from ..labs.controls import button
from ..labs.registry import running_cell
from ..models.estimator import Estimator
from ..tables.writing import as_text, new_csv
from .picker import Picker
from .problem import Problem, is_numeric
from .scores import compare, fit, inputs
from .source import EXAMPLE, close_tree, paragraphs
lazy from ..tables.tidy import unique_names


def save_predictions(table: Any, problem: Problem, model: Any, path: str | Path) -> Path:
    """Write the table with each row's prediction, and whether the model trained on that row.

    Rows that lack only the target get a prediction too. An existing file is never replaced:
    the name gets a number. Returns the path that was written.
    """
    known = np.isfinite(problem.X).all(axis=1)
    answers = model.predict(inputs(problem, problem.X[known]))
    if problem.task == "classify":
        answers = np.array(problem.classes, dtype=object)[answers]
    answer = pd.Series(
        answers, table.index[known], dtype="Int64" if problem.task == "cluster" else None
    )
    role = np.full(len(table), "not used", dtype=object)
    role[problem.train], role[problem.test] = "training", "held out"
    heading = "cluster" if problem.task == "cluster" else f"predicted {problem.target}"
    names = unique_names([*table.columns, heading, "role"])
    columns = [
        *(table[name] for name in table),
        answer.reindex(table.index),
        pd.Series(role, table.index),
    ]
    safe = [
        c if is_numeric(c) else c.map(lambda v: as_text(str(v)), na_action="ignore")
        for c in columns
    ]
    # In the style that it came in, so that the same Excel opens it.
    semicolons = table.attrs.get("separator") == ";" or table.attrs.get("decimal") == ","
    decimal = table.attrs.get("decimal") or ("," if semicolons else ".")
    with new_csv(Path(path)) as file:
        pd.concat(safe, axis=1).to_csv(
            file,
            header=[as_text(name) for name in names],
            index=False,
            sep=";" if semicolons else ",",
            float_format=lambda x: str(x).removesuffix(".0").replace(".", decimal),
            lineterminator="\r\n",
        )
        return Path(file.name)


def code_for(picker: Picker, problem: Problem, model: Estimator) -> str:
    """A program that prints what the lab shows."""
    source = picker.source
    classes = sorted({*re.findall(r"\b([A-Z]\w+)\(", repr(model)), "read_table"})
    target = "" if problem.target is None else f", {problem.target!r}"
    lines = [
        f"from mlcourse import {', '.join(classes)}",
        *(["from mlcourse.datasets.real import DATA"] if source.file == EXAMPLE else []),
        "from mlcourse.own_data import compare, fit, prepare",
        "",
        f"table = {source.call}" + ("  # put the file beside the notebook" * source.uploaded),
        f"problem = prepare(table, {problem.task!r}, {problem.features!r}{target})",
        *(
            ["problem = problem.sample()  # remove this to use every row"]
            if picker.value is not problem
            else []
        ),
        f"model = fit({model!r}, problem)",
        "print(compare(model, problem))",
    ]
    return "\n".join(lines)


class Takeaway(widgets.VBox):
    def __init__(self, lab: Lab, make_model: Callable[..., Estimator]) -> None:
        self.lab, self.make_model = lab, make_model
        (self.picker,) = [c for c in lab.controls.values() if isinstance(c, Picker)]
        self.code, self.outcome = widgets.HTML(), widgets.HTML()
        self.button = button("Fit on all the training rows and save a CSV", self.save, "save")
        super().__init__([self.code, widgets.HBox([self.button]), self.outcome])
        self.add_class("mlcourse").add_class("mlcourse-takeaway")
        lab.screen.observe(self._show_code, "frame")
        self.picker.observe(self._show_code, "comm")  # which ends when the lab is closed
        self.picker.observe(self._start_afresh, "call")
        self._shown: object = None
        self._show_code()

    def close(self) -> None:
        if self.comm is not None:
            self.lab.screen.unobserve(self._show_code, "frame")
            self.picker.unobserve(self._show_code, "comm")
            self.picker.unobserve(self._start_afresh, "call")
        super().close()

    def __repr__(self) -> str:
        return f"The code and the predictions of {self.lab.name}"

    def model(self) -> Estimator:
        wanted = inspect.signature(self.make_model).parameters
        return self.make_model(**{name: self.lab.controls[name].value for name in wanted})

    def save(self) -> None:
        source, problem = self.picker.source, self.picker.whole
        assert problem is not None, "the button is disabled without one"
        self.outcome.value = paragraphs(
            f"Fitting on {len(problem.train):,} rows, then saving ..."
        )
        ending = "clusters" if problem.task == "cluster" else "predictions"
        try:
            model = fit(self.model(), problem)
            path = save_predictions(
                source.table, problem, model, f"{source.file.stem}_{ending}.csv"
            )
        except (InputError, OSError) as error:
            self.outcome.value = paragraphs(f"⚠ Nothing was saved. {error}")
        else:
            self.outcome.value = paragraphs(
                f"Saved {path} beside this notebook.", compare(model, problem)
            )

    def _start_afresh(self, _: object) -> None:
        self.lab.reset()  # its sliders were set for another table

    def _show_code(self, _: object = None) -> None:
        is_open = self.picker.comm is not None
        problem = self.picker.whole if is_open else None
        self.button.disabled = problem is None or self.lab.frame.error is not None
        self.text = "" if problem is None else code_for(self.picker, problem, self.model())
        self.code.value = f"<pre>{escape(self.text)}</pre>" if self.text else ""
        if not is_open:
            self.outcome.value = paragraphs("The lab was run again. Run this cell again too.")
        elif self._shown != (problem, self.text):  # "Saved" was about other settings
            self._shown, self.outcome.value = (problem, self.text), ""


_takeaways: dict[object, Takeaway] = {}


def take_away(lab: Lab, make_model: Callable[..., Estimator]) -> Takeaway:
    """Show the code for a lab's current settings, and a button that saves its predictions.

    `make_model` takes the lab's controls by name, and returns the model, not yet fitted.
    """
    place = running_cell()[0] or lab, lab.name
    if place in _takeaways:
        close_tree(_takeaways[place])
    shown = _takeaways[place] = Takeaway(lab, make_model)
    display(shown, metadata={"mlcourse": "controls"})
    return shown
