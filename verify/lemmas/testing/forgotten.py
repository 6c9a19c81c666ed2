"""Notice a helper whose comparisons a test never asks for."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable
from typing import Any


def dropped_generator(test: Callable[..., Any]) -> str:
    """Where the test calls a helper that yields, as a statement: the helper's body then never runs."""
    try:
        lines, first = inspect.getsourcelines(test)
        nodes = list(ast.walk(ast.parse("if 1:\n" * lines[0][0].isspace() + "".join(lines))))
        outer = inspect.getclosurevars(test)
    except (OSError, TypeError, ValueError, SyntaxError):  # no source, or a lambda inside a longer statement
        return ""
    helpers = {
        name for name, f in {**outer.globals, **outer.nonlocals}.items() if inspect.isgeneratorfunction(f)
    }
    helpers |= {
        node.name
        for node in nodes
        if isinstance(node, ast.FunctionDef)
        and any(isinstance(n, ast.Yield | ast.YieldFrom) for n in ast.walk(node))
    }
    for node in nodes:
        match node:
            case ast.Expr(ast.Call(ast.Name(name))) if name in helpers:
                line = first + node.lineno - 1 - lines[0][0].isspace()
                return f"The comparisons of {name} on line {line} were never made: use 'yield from'."
    return ""
