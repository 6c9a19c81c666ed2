"""Figures as plain data. Workers make them, and the reporting layer draws them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from .plain import Record, ReportError


@dataclass(frozen=True)
class Series(Record):
    """Points in order. A `path` is a line with its points marked; a `region` is a filled outline."""

    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    style: Literal["line", "dashed", "points", "path", "region"] = "line"

    def __post_init__(self) -> None:
        if len(self.x) != len(self.y):
            raise ReportError(f"the series {self.label!r:.60} has {len(self.x)} x and {len(self.y)} y values")


@dataclass(frozen=True)
class Label(Record):
    text: str
    x: float
    y: float


@dataclass(frozen=True)
class Figure(Record):
    """One pair of axes. Series with the same label share a colour and a legend entry; all text is plain."""

    title: str
    series: tuple[Series, ...] = ()
    labels: tuple[Label, ...] = ()
    x_label: str = ""
    y_label: str = ""
    log_x: bool = False
    log_y: bool = False
    equal_axes: bool = False
    caption: str = ""
