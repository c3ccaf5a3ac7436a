"""The columns that a lab starts with, until the student chooses."""

lazy import pandas

from .problem import MOST_CATEGORIES, MOST_CLASSES, is_numeric

FIRST_FEATURES = 20


def sample_of(table: pandas.DataFrame) -> pandas.DataFrame:
    """Rows from all over the table, which may be sorted."""
    return table.sample(min(len(table), 1000), random_state=0)


def usual_target(table: pandas.DataFrame, task: str) -> str:
    """The last column that suits the task, and is not mostly empty."""
    rows = sample_of(table)
    names = [name for name in rows.columns if rows[name].notna().mean() >= 0.5]
    numbers = [name for name in names if is_numeric(rows[name])]
    few = [name for name in names if 2 <= rows[name].nunique() <= MOST_CLASSES]
    words = [name for name in few if name not in numbers]
    return ((numbers if task == "regress" else words or few) or names or list(rows.columns))[-1]


def usual_features(table: pandas.DataFrame, target: str | None) -> list[str]:
    """The columns of numbers, or else of categories, that together keep most of the rows."""
    rows = sample_of(table)
    rows = rows.dropna(subset=target).drop(columns=target) if target else rows
    present = rows.notna()
    fullest = present.sum().sort_values(ascending=False, kind="stable").index
    numbers = [name for name in fullest if is_numeric(rows[name])]
    words = [name for name in fullest if 2 <= rows[name].nunique() <= MOST_CATEGORIES]
    for candidates in (numbers[:FIRST_FEATURES], words[:FIRST_FEATURES]):
        while candidates[1:] and present[candidates].all(axis=1).mean() < 2 / 3:
            candidates.pop()
        if candidates and present[candidates[0]].mean() >= 0.5:
            return [name for name in rows.columns if name in candidates]
    return []
