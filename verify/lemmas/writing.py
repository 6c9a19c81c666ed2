"""An author's Python values as text in the claim language."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

from verify.claims import Claim, Expr
from verify.claims.symbolic import assumptions, from_sympy

from .errors import LemmaError
from .lemma import Check


def evaluated(value: Any) -> Any:
    """The value, or what it returns if it is a function: so heavy work waits until the check runs."""
    return (
        value()
        if callable(value) and not hasattr(value, "free_symbols") and not isinstance(value, Check)
        else value
    )


def several(value: Any) -> list[Any]:
    """One value, or a list of them, as a list."""
    value = evaluated(value)
    return [] if value is None else list(value) if type(value) in (list, tuple) else [value]


class Writer:
    """Writes values as text, and gathers what sympy symbols and trees declare about themselves."""

    def __init__(self) -> None:
        self.given: list[str] = []
        self.declared: list[dict[str, Any]] = []

    def text(self, value: Any) -> str:
        """The claim language for text, a number, a sympy expression, or a sequence of these as a vector."""
        value = evaluated(value)
        if isinstance(value, str):
            return value
        if isinstance(value, bool):
            raise LemmaError(
                f"Python evaluated a formula to {value}: write it as text, or use sympy.Eq for =="
            )
        if isinstance(value, Mapping | bytes | set):
            raise LemmaError(f"expected a formula, got {value!r:.60}")
        if isinstance(value, Iterable) or getattr(value, "is_Matrix", False):
            return f"({', '.join(map(self.text, value))})"
        if hasattr(value, "free_symbols"):
            self.given += map(str, assumptions(value))
            value = from_sympy(value)
        if isinstance(value, Expr):
            self.declared.append(Claim((), value).declarations)
        elif not (isinstance(value, numbers.Real) and value - value == 0):
            raise LemmaError(f"expected a formula or a finite number, got {value!r:.60}")
        return str(value)

    def texts(self, values: Any) -> list[str]:
        return list(map(self.text, several(values)))
