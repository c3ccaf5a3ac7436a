"""How far the student has come in a lesson."""

from ..checks import require_choice
from .catalogue import TOPICS
from .checker import LOOKS, WORK
from .help import Note


def progress(topic: str | None = None) -> Note:
    """A line for each exercise of a topic, as it was last checked.

    With no topic, it takes those of which an exercise has been checked.
    """
    if topic is None:
        groups = [names for names in TOPICS.values() if WORK.verdicts.keys() & names]
    else:
        require_choice("topic", topic, TOPICS)
        groups = [TOPICS[topic]]
    names = [name for group in groups for name in group]
    if not names:
        return Note("No exercise has been checked yet. Choose **Run ▸ Run All Cells**.")
    passed = sum(WORK.verdicts.get(name) == "passed" for name in names)
    lines = [f"**{passed} of {len(names)} exercises passed.**\n"]
    for name in names:
        verdict = WORK.verdicts.get(name, "not attempted")
        unrun = "" if name in WORK.verdicts else " (its cell has an error, or has not run)"
        lines.append(f"- {LOOKS[verdict][0]} `{name}`: {verdict}{unrun}")
    return Note("\n".join(lines))
