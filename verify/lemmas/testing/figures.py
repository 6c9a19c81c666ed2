"""Describe a figure. Nothing is drawn until a report is written."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from verify.records import Figure, Label, ReportError, Series

from ..errors import LemmaError


def series(label: str, x: Iterable[Any], y: Iterable[Any], style: str = "line") -> Series:
    """Points in order, drawn as a line, dashed, points, a path, or the outline of a region."""
    try:
        data = {
            "label": label,
            "x": list(map(_coordinate, x)),
            "y": list(map(_coordinate, y)),
            "style": style,
        }
        return Series.from_json(data, f"the series {label!r}")
    except ReportError as error:
        raise LemmaError(str(error)) from None


def plot(title: str, *drawn: Series, labels: Mapping[str, Any] | None = None, **options: Any) -> Figure:
    """`labels` maps texts to points. Options: x_label, y_label, log_x, log_y, equal_axes and caption."""
    marks = [Label(text, *map(_coordinate, point)).to_json() for text, point in (labels or {}).items()]
    try:
        data = {"title": title, "series": [one.to_json() for one in drawn], "labels": marks, **options}
        return Figure.from_json(data, f"the figure {title!r}")
    except ReportError as error:
        raise LemmaError(str(error)) from None


def _coordinate(number: Any) -> float:
    """Six digits are more than a figure shows, and keep reports small and alike across machines."""
    if not math.isfinite(float(number)):
        raise LemmaError(f"a figure cannot show {number}; for very large numbers plot their logarithm")
    return float(f"{float(number):.6g}")
