"""Turn chosen columns of a table into training rows and held-out rows."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
lazy import pandas

from ..algorithms.arrays import Array, Labels
from ..algorithms.features import Scaler, learn_scaler
from ..algorithms.validation import train_test_split
from ..checks import require_choice
from ..errors import InputError
from ..tables.cells import as_number

TASKS = ("regress", "classify", "cluster")
MOST_CATEGORIES, MOST_CLASSES, FEWEST_ROWS = 20, 10, 4
SAMPLE_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Problem:
    """X and y have a row for each row of the table. `train` and `test` say which are used."""

    task: str
    features: list[str]
    target: str | None
    names: list[str]  # of the columns of X: a text feature becomes several
    classes: list[str]  # y numbers them from 0
    X: Array
    y: Labels
    train: Labels
    test: Labels
    notes: list[str]

    @property
    def X_train(self) -> Array:
        return self.X[self.train]

    @property
    def X_test(self) -> Array:
        return self.X[self.test]

    @property
    def y_train(self) -> Labels:
        return self.y[self.train]

    @property
    def y_test(self) -> Labels:
        return self.y[self.test]

    @property
    def scaler(self) -> Scaler:
        """Learnt on the training rows. K-means needs it; regressions scale by themselves."""
        return learn_scaler(self.X_train)

    def sample(self, rows: int = SAMPLE_ROWS) -> Problem:
        """The same problem with at most so many rows, at random, so that a lab stays quick."""
        total = len(self.train) + len(self.test)
        if total <= rows:
            return self
        train, test = self.train[: rows * 3 // 4], self.test[: rows // 4]  # already shuffled
        note = f"The lab uses a random sample of {rows:,} of the {total:,} rows."
        return replace(self, train=train, test=test, notes=[*self.notes, note])


def is_numeric(column: pandas.Series[Any]) -> bool:
    return column.dtype.kind in "iufb"


def has_only_numbers(column: pandas.Series[Any]) -> bool:
    """Also true of hours such as 08, which the reader keeps as text for the sake of the 0."""
    return is_numeric(column) or all(str(v).isdecimal() for v in column.dropna().unique())


def gist(spelling: str) -> str:
    """What "North", "north" and "North." have in common."""
    return unicodedata.normalize("NFKC", spelling).casefold().removesuffix(".")


def categories(column: pandas.Series[Any]) -> tuple[Labels, list[str], list[str]]:
    """Each row's category number (−1 if missing), the names, and notes on merged spellings."""
    codes, values = column.factorize(sort=is_numeric(column))
    spellings = [
        f"{v:.15g}" if is_numeric(column) else " ".join(str(v).split()) for v in values
    ]
    first: dict[str, str] = {}
    for spelling in spellings:
        first.setdefault(gist(spelling), spelling)
    keys = list(first) if is_numeric(column) else sorted(first)
    number = {key: k for k, key in enumerate(keys)}
    renumbered = np.array([*(number[gist(s)] for s in spellings), -1])[codes]
    notes = [f"{s!r} counts as {first[gist(s)]!r}." for s in spellings if s != first[gist(s)]]
    return renumbered, [first[key] for key in keys], notes[:3]


def require_no_stray_word(name: str, column: pandas.Series[Any]) -> None:
    """Refuse a column of numbers that a word has turned into text."""
    values = [str(value) for value in column.dropna().unique()[:1000]]
    words = [value for value in values if not as_number(value)]
    if len(values) > MOST_CLASSES and 0 < len(words) < len(values) / 2:
        raise InputError(
            f"{name!r} was read as text because of {words[0][:30]!r}. Make that a number or an "
            "empty cell in the file, and load it again."
        )


def encode(name: str, column: pandas.Series[Any]) -> tuple[list[Array], list[str], list[str]]:
    """A feature as columns of numbers, with their names and notes. NaN means missing."""
    if has_only_numbers(column):
        return [column.to_numpy(float)], [name], []
    require_no_stray_word(name, column)
    codes, names, notes = categories(column)
    if not 2 <= len(names) <= MOST_CATEGORIES:
        raise InputError(
            f"{name!r} is text with {len(names):,} different value(s), and a text feature "
            f"needs 2 to {MOST_CATEGORIES}. Leave it out: names and dates are not categories."
        )
    columns = [np.where(codes < 0, np.nan, codes == k) for k in range(1, len(names))]
    note = f"{name!r} is text: each value but {names[0]!r} gets a column of 0s and 1s."
    return columns, [f"{name} is {value}" for value in names[1:]], [note, *notes]


def blame(lacking: dict[str, Labels]) -> str:
    """The columns that lack the most values, such as ": 35 in 'locker', 2 in 'age'"."""
    worst = Counter({name: int(gaps.sum()) for name, gaps in lacking.items()}).most_common(3)
    counts = ", ".join(f"{count:,} in {name!r}" for name, count in worst if count)
    return counts and f": {counts}"


def prepare(
    table: pandas.DataFrame, task: str, features: Sequence[str], target: str | None = None
) -> Problem:
    """Encode text, leave out the rows that lack a value, and hold out a quarter of the rest.

    `task` is "regress", "classify" or "cluster". Clustering has no target.
    """
    require_choice("task", task, TASKS)
    if task != "cluster" and table.shape[1] == 1:
        raise InputError(
            f"The table has only one column, {table.columns[0]!r}, and to predict it takes a "
            "second. Add one and load the file again, or find groups in it, in the last lab."
        )
    features = [name for name in features if name != target]
    if not features:
        raise InputError("Choose at least one feature, other than the target.")
    for name in features if task == "cluster" else [*features, target]:
        require_choice("Each column", name, list(table.columns))
    parts = [encode(name, table[name]) for name in features]
    X, y = np.array([column for part in parts for column in part[0]]).T, np.zeros(len(table))
    names = [name for part in parts for name in part[1]]
    notes = [note for part in parts for note in part[2]]
    classes: list[str] = []
    if task == "regress":
        if not has_only_numbers(table[target]):
            require_no_stray_word(str(target), table[target])
            raise InputError(f"{target!r} is text, so it cannot be regressed. Classify it.")
        y = table[target].to_numpy(float)
    elif task == "classify":
        y, classes, merged = categories(table[target])
        if not 2 <= len(classes) <= MOST_CLASSES:
            raise InputError(
                f"{target!r} has {len(classes):,} different value(s), and a target to classify "
                f"needs 2 to {MOST_CLASSES}."
            )
        notes += merged
    lacking = {
        name: ~np.isfinite(part[0][0]) for name, part in zip(features, parts, strict=True)
    }
    if task != "cluster":
        lacking[str(target)] = y < 0 if task == "classify" else ~np.isfinite(y)
    rows = np.flatnonzero(~np.any(list(lacking.values()), axis=0))
    dropped = f"{len(table) - len(rows):,} of {len(table):,} rows dropped"
    count = f"{dropped} for missing values{blame(lacking)}."
    if len(rows) < FEWEST_ROWS:
        raise InputError(f"At least {FEWEST_ROWS} complete rows are needed. {count}")
    train, test, _, _ = train_test_split(rows, rows)
    if task == "classify" and len(np.unique(y[train])) < 2:
        raise InputError(f"Every training row has the same {target!r}. Add rows of the others.")
    return Problem(task, features, target, names, classes, X, y, train, test, [count, *notes])
