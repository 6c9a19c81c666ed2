"""The error for text that is not a claim."""

from __future__ import annotations

_SHOWN = 60  # characters on each side of the place


class ClaimError(ValueError):
    """Bad input. The message names the cause and, where there is one, points at the place."""

    def __init__(self, message: str) -> None:
        super().__init__(message.encode(errors="backslashreplace").decode())  # it may quote half a character


class PlacedError(ClaimError):
    """One whose message already says where."""


def error_at(text: str, position: int, cause: str) -> ClaimError:
    start = max(0, position - _SHOWN)
    line = "".join(c if c.isprintable() else " " for c in text[start : position + _SHOWN])
    return PlacedError(f"{cause} (at character {position + 1})\n    {line}\n    {' ' * (position - start)}^")
