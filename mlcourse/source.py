"""Show the package's real code in a lesson."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

lazy from IPython.display import Markdown, display


def source_of(*functions: Callable[..., Any]) -> str:
    """Markdown for these functions as highlighted code, under the name of their file."""
    files = dict.fromkeys(f"`{f.__module__.replace('.', '/')}.py`" for f in functions)
    code = "\n\n".join(textwrap.dedent(inspect.getsource(f)) for f in functions)
    return f"From {' and '.join(files)}:\n\n```python\n{code}```"


def show_source(*functions: Callable[..., Any]) -> None:
    display(Markdown(source_of(*functions)))
