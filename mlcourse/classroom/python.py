"""Read the Python in a cell, without running it."""

import ast
import symtable
import warnings
from copy import replace
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

MAY_AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


class Names(NamedTuple):
    defined: set[str]  # the global names that a cell sets
    needed: set[str]  # those that it reads, and leaves to other cells to set


def statements(source: str) -> list[str]:
    """The cell's statements, with one import for each name. If it is not valid, the cell."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(TransformerManager().transform_cell(source))
            compile(tree, "cell", "exec", MAY_AWAIT)  # some errors show only now
        return [ast.unparse(part) for node in tree.body for part in one_by_one(node)]
    except SyntaxError, RecursionError, MemoryError, UnicodeError:
        return [source]


def one_by_one(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [replace(node, names=[name]) for name in node.names]
    return [node]


def names(source: str) -> Names:
    try:
        with warnings.catch_warnings(action="ignore"):
            top = symtable.symtable("\n".join(statements(source)), "cell", "exec")
    except SyntaxError, RecursionError, MemoryError, UnicodeError:
        return Names(set(), set())
    defined = {symbol.get_name() for symbol in top.get_symbols() if symbol.is_local()}
    return Names(defined, globals_read(top) - defined)


def globals_read(scope: symtable.SymbolTable) -> set[str]:
    here = {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return here.union(*map(globals_read, scope.get_children()))
