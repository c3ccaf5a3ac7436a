"""Every use of the private parts of ipywidgets in Python. page/slider.js has the rest.

tests/labs/test_internals.py fails if one changes.
"""

from typing import Any

import ipywidgets as widgets


def values_of(menu: widgets.Widget) -> list[Any]:
    """What a menu can give, whether its options are values, pairs or a dict."""
    return list(menu._options_values)


def labels_of(menu: widgets.Widget) -> list[str]:
    return list(menu._options_labels)


def reopen(widget: widgets.Widget) -> None:
    """Undo `close`, which also takes away the widget's way to display itself."""
    widget.open()
    vars(widget).pop("_repr_mimebundle_", None)
