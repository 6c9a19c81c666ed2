"""Read claim files. They are only data: nothing in them is run."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .errors import LemmaError, reject_unknown

MAX_FILE_BYTES = 16 * 2**20

_TEXTS = ("id", "show", "source", "dimension")
_LISTS = (
    "given",
    "integers",
    "vectors",
    "matrices",
    "functions",
    "sets",
    "random",
    "constants",
    "uses",
    "hints",
)
_TABLES = ("let", "shapes")
_NO_BREAK_SPACES = dict.fromkeys(map(ord, "\u00a0\u2007\u202f"), " ")


class Entry(NamedTuple):
    """One [[claim]]: its well-typed `table`, or else the `problem` with it."""

    id: str
    table: dict[str, Any] | None
    problem: str = ""


def read_claim_file(path: Path) -> Iterator[Entry]:
    """Each claim under an id of its own. Raises LemmaError if the file as a whole is unreadable."""
    first_with: dict[str, int] = {}
    for number, table in enumerate(_tables(path), 1):
        name = table.get("id")
        name = name if isinstance(name, str) and name.strip() else f"{path.stem}#{number}"
        try:
            if (first := first_with.setdefault(name, number)) != number:
                taken, name = name, f"{name}#{number}"
                raise LemmaError(f"the id {taken!r} is a duplicate: claim {first} has it too")
            _validate(table)
        except LemmaError as error:
            yield Entry(name, None, f"{path}, claim {number}: {error}")
        else:
            yield Entry(name, table)


def _tables(path: Path) -> list[dict[str, Any]]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise LemmaError(f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        document = tomllib.loads(path.read_text("utf-8-sig").translate(_NO_BREAK_SPACES))
        reject_unknown(document, ("claim",), "key outside any [[claim]]:")
    except UnicodeDecodeError as error:
        raise LemmaError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from None
    except RecursionError:
        raise LemmaError(f"{path}: brackets nest too deeply") from None
    except (OSError, ValueError) as error:
        raise LemmaError(f"{path}: {error}") from None
    tables = document.get("claim")
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise LemmaError(f"{path}: no claim was found; start each one with a line [[claim]]")
    return tables


def _validate(table: dict[str, Any]) -> None:
    reject_unknown(table, _TEXTS + _LISTS + _TABLES, "key")
    for key, value in table.items():
        parts = value if key in _LISTS and isinstance(value, list) else [value]
        if key in _TABLES:
            if not isinstance(value, dict) or not all(type(v) in (str, int) for v in value.values()):
                raise LemmaError(f"'{key}' must be a table of quoted texts, not {value!r:.60}")
        elif not all(isinstance(part, str | dict if key == "hints" else str) for part in parts):
            wanted = "a list of quoted texts" if key in _LISTS else "one quoted text"
            raise LemmaError(f"'{key}' must be {wanted}, not {value!r:.60}")
    for key in ("id", "show"):
        if not table.get(key, "").strip():
            raise LemmaError(f"'{key}' is missing or empty")
