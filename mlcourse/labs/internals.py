"""Every use of the private parts of ipywidgets in Python. Those in the page are in slider.js.

tests/labs/test_internals.py fails if one changes.
"""

from typing import Any

import ipywidgets as widgets


def values_of(menu: widgets.Widget) -> list[Any]:
    """What a menu can give, whether its options are values, pairs or a dict."""
    return list(menu._options_values)


def reopen(widget: widgets.Widget) -> None:
    """Undo `close`, which also takes away the widget's way to display itself."""
    widget.open()
    vars(widget).pop("_repr_mimebundle_", None)
