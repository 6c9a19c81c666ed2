"""Draw a stored figure with matplotlib. The same figure gives the same bytes, and its text stays text."""

from __future__ import annotations

import io
import math
import re
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib.figure
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from verify.records import Figure, Series

from .document import printable

#: The colours of Okabe and Ito, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^Dv<>"
_STYLE = (
    {"svg.fonttype": "none", "svg.hashsalt": "verify", "text.parse_math": False, "font.size": 10}
    | {"axes.spines.top": False, "axes.spines.right": False, "axes.grid": True, "grid.color": "#e6e6e6"}
    | {"axes.axisbelow": True, "axes.titlesize": 11, "font.sans-serif": ["DejaVu Sans", "Arial"]}
)
_TAG = re.compile(r"(?m)(?:^ +(?=<))?<[^>]*>\n?")
_UNUSED = re.compile(r'(?<=<g) id="[^"]*"| transform="rotate\(-0 [^"]*"')
_FINE = re.compile(r"(\d\.\d\d)\d+")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
#: Coordinates are kept to this many digits of an axis's range: finer than a screen, coarser than noise.
_DIGITS = 4
#: Matplotlib's arithmetic overflows near the largest float.
_LARGEST = 1e300
# In inches.
_WIDTH, _PLOT_HEIGHT, _LEFT, _RIGHT, _BELOW, _LINE = 5.8, 3.0, 0.85, 0.25, 0.6, 0.21


def draw(figure: Figure) -> str:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The reader's browser supplies the glyphs, so those that matplotlib's font lacks do not matter.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        warnings.filterwarnings("ignore", "Attempting to set identical")  # it widens the axis itself
        canvas = matplotlib.figure.Figure()
        axes = canvas.add_subplot()
        handles = _plot(axes, figure)
        _frame(canvas, axes, figure, handles)
        out = io.StringIO()
        canvas.savefig(out, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = out.getvalue()
    return _TAG.sub(_shortened, svg[svg.index("<svg") :])


def _shortened(tag: re.Match[str]) -> str:
    """Without its indent, unused ids and thousandths of a point, which are a third of the file."""
    return _FINE.sub(r"\1", _UNUSED.sub("", " ".join(tag[0].split()))) + "\n" * tag[0].endswith("\n")


def _plot(axes: Axes, figure: Figure) -> dict[str, Any]:
    """Returns the legend's entries. Logarithms are taken here, so that an axis can span all the floats."""
    series, labels = figure.series, figure.labels
    xs = _coordinates([*(s.x for s in series), [label.x for label in labels]], figure.log_x)
    ys = _coordinates([*(s.y for s in series), [label.y for label in labels]], figure.log_y)
    numbers: dict[str, int] = {}
    handles: dict[str, Any] = {}
    for one, x, y in zip(series, xs, ys, strict=False):
        handle = _series(axes, one, x, y, numbers.setdefault(one.label, len(numbers)))
        if one.label:
            handles.setdefault(_wrapped(one.label, 70), handle)
    for label, x, y in zip(labels, xs[-1], ys[-1], strict=True):
        if np.isfinite([x, y]).all():
            axes.update_datalim([(x, y)])
            axes.annotate(_wrapped(label.text, 40), (x, y), xytext=(4, 4), textcoords="offset points")
    for axis, is_log in ((axes.xaxis, figure.log_x), (axes.yaxis, figure.log_y)):
        if is_log:
            _label_powers(axis)
    return handles


def _coordinates(groups: Sequence[Sequence[float]], is_log: bool) -> list[np.ndarray]:
    """Rounded, with nan for what the axis cannot show."""
    arrays = [np.array(group, dtype=float) for group in groups]
    if is_log:
        arrays = [np.log10(np.where(array > 0, array, np.nan)) for array in arrays]
    arrays = [np.where(abs(array) <= _LARGEST, array, np.nan) for array in arrays]
    every = np.concatenate(arrays)
    shown = every[np.isfinite(every)]
    span = (np.ptp(shown) or abs(shown[0])) if shown.size else 0
    if span < 1 / _LARGEST:
        return arrays
    unit = 10.0 ** (round(math.log10(span)) - _DIGITS)
    return [np.round(array / unit) * unit + 0.0 for array in arrays]


def _series(axes: Axes, series: Series, x: np.ndarray, y: np.ndarray, number: int) -> Any:
    """Each label has its own marker as well as its own colour, for print without colour."""
    colour, marker = _COLOURS[number % len(_COLOURS)], _MARKERS[number % len(_MARKERS)]
    if series.style == "region" and len(x):
        return axes.fill(x, y, facecolor=(colour, 0.2), edgecolor=colour)[0]
    sparse = {"markevery": max(1, len(x) // 6), "markerfacecolor": "white"}
    looks: dict[str, dict[str, Any]] = {
        "line": sparse,
        "dashed": {**sparse, "linestyle": "--"},
        "points": {"linestyle": "none"},
        "path": {"linewidth": 1},
    }
    return axes.plot(x, y, color=colour, marker=marker, markersize=4, **looks.get(series.style, {}))[0]


def _label_powers(axis: Axis) -> None:
    def power(exponent: float, position: float) -> str:
        if abs(exponent - round(exponent)) < 1e-9 or abs(exponent) > 308:
            return "10" + str(round(exponent)).translate(_SUPERSCRIPTS)
        return f"{10**exponent:.3g}"

    axis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(power)


def _frame(canvas: matplotlib.figure.Figure, axes: Axes, figure: Figure, handles: dict[str, Any]) -> None:
    """Titles and the legend, in margins of known size: automatic layout would draw everything twice."""
    title = _wrapped(figure.title, 60)
    columns = max(1, min(3, 62 // (8 + max(map(len, handles), default=0))))
    legend = _LINE * math.ceil(sum(label.count("\n") + 1 for label in handles) / columns) + 0.1
    above = _LINE * (title.count("\n") + 2)
    height = above + _PLOT_HEIGHT + _BELOW + legend
    canvas.set_size_inches(_WIDTH, height)
    canvas.subplots_adjust(
        _LEFT / _WIDTH, (_BELOW + legend) / height, 1 - _RIGHT / _WIDTH, 1 - above / height
    )
    axes.set_title(title, y=1.02)
    axes.set(xlabel=_wrapped(figure.x_label, 70), ylabel=_wrapped(figure.y_label, 42))
    axes.autoscale_view()
    if figure.equal_axes:
        axes.set_aspect("equal", adjustable="datalim")
    if handles:
        canvas.legend(handles.values(), handles, loc="lower center", ncols=columns, frameon=False, fontsize=9)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text).replace("`", ""), width, max_lines=3, placeholder="…")
