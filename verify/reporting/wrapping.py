"""Let a wide formula run over several lines, also inside its brackets, fractions and roots.

Browsers never break a line inside `<math>`, so what is wide becomes several such elements, and a wide
fraction or root is drawn by the style sheet around them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, fromstring, tostring

#: In letters. A part of this width fits a phone.
_WIDE = 24
_SCRIPTS = ("msub", "msup", "msubsup")
_OPENING, _CLOSING = "([⟨⌊⌈", ")]⟩⌋⌉"


def wrapped(markup: str) -> str:
    """`markup` is what `to_mathml` returns."""
    return "<wbr>".join(map(_piece, markup.split("<wbr>")))


def _piece(markup: str) -> str:
    if markup.count("</m") < _WIDE / 2 and len(markup) < 100:
        return markup
    math = fromstring(markup)
    return _lines(math, markup[: markup.index(">") + 1]) if _width(math) > _WIDE else markup


def _width(node: Element) -> float:
    if not len(node):
        return len(node.text or "") + _is_infix(node)
    first, *rest = map(_width, node)
    if node.tag in _SCRIPTS:
        return first + 0.7 * max(rest)
    return first + sum(rest) if node.tag in ("math", "mrow", "msqrt", "mtr", "mtd") else max([first, *rest])


def _is_infix(node: Element) -> bool:
    """Whether it is a sign or a word between two terms."""
    is_bare = node.tag == "mo" and node.attrib in ({}, {"form": "infix"})
    return node.tag == "mtext" or (is_bare and (node.text or "") not in f"{_OPENING}{_CLOSING}{{}}|‖,")


def _lines(nodes: Iterable[Element], start: str) -> str:
    """Runs of elements. A line may end before a sign, after a comma, and wherever a run grows wide."""
    runs, width, may_end = [""], 0.0, False
    for part in (part for node in nodes for part in _opened(node, start)):
        if isinstance(part, str):
            runs += [part, ""]
            width, may_end = 0, False
            continue
        is_infix, size = _is_infix(part), _width(part)
        is_closing = "postfix" in (part.get("form"), part[0].get("form") if len(part) else "")
        if may_end and not is_closing and part.text != "," and (is_infix or width + size > _WIDE):
            runs.append("")
            width = 0
        if is_infix and part.tag == "mo":
            part.set("form", "infix")
        runs[-1] += tostring(part, encoding="unicode", short_empty_elements=False)
        width = _WIDE if part.text == "," else width + size
        may_end = not is_infix and part.get("form") != "prefix" and part.tag != "mspace"
    return "<wbr>".join(run if run.startswith("<span") else f"{start}{run}</math>" for run in runs if run)


def _opened(node: Element, start: str) -> Iterator[Element | str]:
    """The node as parts that are narrow, or cannot be broken, or are HTML that wraps by itself."""
    if _width(node) <= _WIDE or node.get("style") or node.find("mtable") is not None:
        yield node
    elif node.tag == "mn":
        for at in range(0, len(digits := node.text or ""), _WIDE // 2):
            yield fromstring(f"<mn>{digits[at : at + _WIDE // 2]}</mn>")
    elif node.tag == "mfrac":
        top, bottom = (_lines([half], start) for half in node)
        yield f'<span class="fraction" role="math"><span>{top}</span><span>{bottom}</span></span>'
    elif node.tag == "msqrt":
        yield f'<span class="root">√<span>{_lines(node, start)}</span></span>'
    elif node.tag == "mrow":
        if _is_fenced(node):
            _fix(node[0], "prefix")
            _fix(node[-1], "postfix")
        for child in node:
            yield from _opened(child, start)
    elif node.tag in _SCRIPTS and _ends_in_wide_brackets(node[0]):
        *inside, bracket = _opened(node[0], start)
        assert isinstance(bracket, Element)
        node[0] = bracket
        yield from (*inside, node)
    else:
        yield node


def _is_fenced(node: Element) -> bool:
    return node.tag == "mrow" and node[0].tag == "mo" and node[0].text in (*_OPENING, "|", "‖")


def _ends_in_wide_brackets(base: Element) -> bool:
    """Whether a script can move to its last bracket, as in (a + b)² and max(a, b)²."""
    last = base[-1] if base.tag == "mrow" and not _is_fenced(base) else base
    return _is_fenced(last) and _width(last) > _WIDE


def _fix(bracket: Element, form: str) -> None:
    """Two brackets that stand in different runs would stretch to different heights."""
    if bracket.get("stretchy") != "false":
        bracket.attrib |= {"minsize": "2em", "maxsize": "2em"}
    bracket.attrib |= {"form": form, "lspace": "0", "rspace": "0"}
