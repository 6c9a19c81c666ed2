"""The messages in results."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from verify.records import CheckResult, LemmaResult, Report


def reworded(value: Any, change: Callable[[str], str]) -> Any:
    """`value` with the message of each check in it changed."""
    match value:
        case CheckResult():
            return replace(value, message=change(value.message))
        case LemmaResult():
            return replace(value, checks=reworded(value.checks, change))
        case Report():
            return replace(value, lemmas=reworded(value.lemmas, change))
        case tuple():
            parts = [reworded(part, change) for part in value]
            return getattr(value, "_make", tuple)(parts)
    return value
