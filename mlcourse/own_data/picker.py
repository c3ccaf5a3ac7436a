"""A lab control for choosing the features and the target."""

import ipywidgets as widgets
import traitlets

from ..errors import InputError
from .defaults import usual_features, usual_target
from .problem import Problem, prepare
from .source import Source, close_tree, paragraphs


class Picker(widgets.HBox):
    """`value` is the `Problem`, or the InputError that says why this choice makes none."""

    value = traitlets.Any()
    call = traitlets.Unicode()  # the code that reads the table: it changes with the file
    outlasts_reset = True

    def __init__(
        self, source: Source, task: str, features: list[str], target: str | None
    ) -> None:
        self.source, self.task, self._filling = source, task, False
        self.features = widgets.SelectMultiple(description="features", rows=5)
        self.target = widgets.Dropdown(description="target")
        self.notes = widgets.HTML()
        side = [self.notes] if task == "cluster" else [self.target, self.notes]
        super().__init__([self.features, widgets.VBox(side)])
        self.add_class("mlcourse-picker")
        self._fill(features, target)
        source.observe(self._new_table, "table")
        for menu in (self.features, self.target):
            menu.observe(self._prepare, "value")

    def close(self) -> None:
        if self.comm is not None:
            self.source.unobserve(self._new_table, "table")
            close_tree(self.target)  # which is not among the children when clustering
        super().close()

    def words(self, _: object) -> str:
        target = "" if self.task == "cluster" else f" · target = {self.target.value}"
        return f"features = {', '.join(self.features.value)}{target}"

    def _new_table(self, _: object) -> None:
        self._fill(list(self.features.value), self.target.value)

    def _fill(self, features: list[str], target: str | None) -> None:
        """Offer the table's columns. Keep the choice if it still fits, or else make a guess."""
        table, self.call = self.source.table, self.source.call
        names = list(table.columns)
        if self.task == "cluster":
            target = None
        elif target not in names:
            target = usual_target(table, self.task)
        if not features or not set(features) <= set(names):
            features = usual_features(table, target)
        self._filling = True
        self.features.options = self.target.options = names
        self.features.value, self.target.value = features, target
        self._filling = False
        self._prepare()

    def _prepare(self, _: object = None) -> None:
        if self._filling:
            return
        target = None if self.task == "cluster" else self.target.value
        try:
            self.whole: Problem | None = prepare(
                self.source.table, self.task, self.features.value, target
            )
        except InputError as error:
            self.whole, self.notes.value, self.value = None, "", error
        else:
            sample = self.whole.sample()
            self.notes.value, self.value = paragraphs(*sample.notes), sample


def pick_columns(
    source: Source, task: str, features: list[str] | None = None, target: str | None = None
) -> Picker:
    """A control that gives its lab the chosen columns as a `Problem`, sampled if large."""
    return Picker(source, task, features or [], target)
