"""The dependency graph as SVG. Marks, words and outlines say all that the colours do."""

from __future__ import annotations

from collections.abc import Iterator
from graphlib import CycleError
from html import escape

from verify.records import LemmaResult

from .counts import UNCHECKED
from .document import MARKS, Block, Heading, Paragraph, Picture, printable, slug
from .layers import NODE_HEIGHT, Layers, Slot, arrange
from .survey import WEAKNESS, Survey, anchor, badge, name

#: A larger drawing helps nobody. Each result still lists what it uses and leans on.
MAX_NODES = 200

_WIDTH, _PITCH, _MARGIN, _LETTERS = 156, 200, 8, 20
_FILLS = {
    "proved": "#cdeed6",
    "tested": "#d6e6fb",
    "refuted": "#fbd3d0",
    "undecided": "#fcebb6",
    "error": "#e6d9f5",
}
_PLAIN, _ALARM = 'stroke="#7b8490"', 'stroke="#d93a2f"'
_OUTLINES = {None: _PLAIN, "refuted": f'{_ALARM} stroke-width="3" stroke-dasharray="8 4"'}
_DOTTED = 'stroke="#4a7fd0" stroke-width="2.5" stroke-dasharray="2 3"'
_KEY = (
    "An arrow leads from a result to one that uses it. A dashed outline marks a result that leans, directly "
    "or not, on a refuted one; a dotted outline, on one that is only tested or is open."
)


def section(survey: Survey) -> Iterator[Block]:
    parts = _parts(survey)
    if parts:
        yield from (Heading(2, "Dependencies", "dependencies"), Paragraph([_KEY], "aside"))
    for paper, lemmas in parts.items():
        label = survey.heading(paper) if len(survey.papers) > 1 else "Which result uses which"
        if len(lemmas) > MAX_NODES:
            yield Paragraph([f"{label}: {len(lemmas):,} linked results are too many to draw."])
            continue
        try:
            layers = arrange({id: [used for used in lemmas[id].uses if used in lemmas] for id in lemmas})
        except CycleError:
            yield Paragraph([f"{label}: the results use each other in a circle."], "warning")
        else:
            stem = slug(survey.short[paper].replace(" ", "_") or "all")
            yield Picture(f"{stem}-uses", label, _svg(survey, layers, paper))


def _parts(survey: Survey) -> dict[str, dict[str, LemmaResult]]:
    """For each paper, its results that use others, and those others."""
    parts: dict[str, dict[str, LemmaResult]] = {}
    for lemma in survey.lemmas.values():
        if used := {id: survey.lemmas[id] for id in lemma.uses if id in survey.lemmas}:
            parts.setdefault(survey.paper(lemma), {}).update({**used, lemma.id: lemma})
    return parts


def _svg(survey: Survey, layers: Layers, paper: str) -> str:
    width = max(layers.column.values()) * _PITCH + _WIDTH + 2 * _MARGIN
    height = round(max(layers.level.values()) + NODE_HEIGHT / 2 + 2 * _MARGIN)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{-_MARGIN} {-_MARGIN} {width} {height}" font-family="sans-serif">',
        *(_edge(survey, layers, *segment) for segment in layers.segments),
        *(_node(survey, survey.lemmas[id], layers, paper) for id in layers.column),
    ]
    return "\n".join([*lines, "</svg>\n"])


def _edge(survey: Survey, layers: Layers, left: Slot, right: Slot) -> str:
    x, y, end_y = left.column * _PITCH + _WIDTH, round(layers.level[left]), round(layers.level[right])
    end_x = right.column * _PITCH
    middle = (x + end_x) // 2
    arrives = layers.column[right.node] == right.column
    ending = "m-6 -4l6 4l-6 4" if arrives else f"h{_WIDTH}"
    later = [id for id in survey.users[left.node] if layers.column.get(id, 0) > right.column]
    users = [right.node] if arrives else later  # the arrows from one result share their line
    is_tainted = any(survey.taints(left.node, user) for user in users)
    ends = " ".join(anchor(survey.lemmas[id]) for id in (left.node, *users))
    stroke = f'{_ALARM} stroke-width="2"' if is_tainted else _PLAIN
    curve = f"M{x} {y}C{middle} {y} {middle - 6} {end_y} {end_x - 6} {end_y}h6"
    return f'<path d="{curve}{ending}" fill="none" {stroke} data-ends="{ends}"/>'


def _node(survey: Survey, lemma: LemmaResult, layers: Layers, paper: str) -> str:
    column = layers.column[lemma.id]
    x, y = column * _PITCH, round(layers.level[Slot(lemma.id, column)] - NODE_HEIGHT / 2)
    weakest = survey.leans_on(lemma)
    label = printable(name(lemma) if survey.paper(lemma) == paper else lemma.id)
    short = label if len(label) <= _LETTERS else label[: _LETTERS - 1] + "…"
    verdict = lemma.verdict if lemma.is_checked else UNCHECKED
    words = f"{verdict}, leans on {WEAKNESS[weakest]}" if weakest else badge(lemma).text
    return (
        f'<a href="#{anchor(lemma)}"><title>{escape(label)}: {words}</title>'
        f'<rect x="{x}" y="{y}" width="{_WIDTH}" height="{NODE_HEIGHT}" rx="5" '
        f'fill="{_FILLS[lemma.verdict]}" {_OUTLINES.get(weakest, _DOTTED)}/>'
        f'<text x="{x + 7}" y="{y + 17}" font-size="12.5" fill="#14181d">'
        f"{MARKS[lemma.verdict]} {escape(short)}</text>"
        f'<text x="{x + 7}" y="{y + 32}" font-size="10" fill="#39414b">{words}</text></a>'
    )
