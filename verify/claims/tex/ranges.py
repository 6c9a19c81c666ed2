"""Membership of intervals and number sets, and the ranges under big operators."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from .terms import INFINITY, Term, all_of, call, moved, name, number, plus, shifted

if TYPE_CHECKING:
    from .grammar import Parser

_NUMBERS = re.compile(r"\\math[a-z]+\{([RNZ])\}(.*)")
_SIGNS = {
    "_{+}": ">=",
    "^{+}": ">=",
    "_{\\ge0}": ">=",
    "_{>0}": ">",
    "_{++}": ">",
    "^{*}_{+}": ">",
    "_{+}^{*}": ">",
}
#: The usual classes of functions with a Lipschitz gradient: any, convex and strongly convex ones.
_CLASSES = re.compile(
    r"(?=.*\^\{[12],1\})(?=.*_)(?:\\math[a-z]+\{)?([CFS])\}?([_^]\{[^{}]*\}){2}(\(.*R.*\))?"
)
#: Calls that only say what sort their argument has.
SORT_MARKS = {"is_real": "real", "is_integer": "integer", "is_vector": "vector", "is_matrix": "matrix"}


def membership(parser: Parser, value: Term, start: int, end: int) -> Term:
    """What `value \\in` these tokens says."""
    if limits := counted(parser, start, end):
        return all_of([call("is_integer", value), *between(value, *limits)])
    if found := _NUMBERS.fullmatch(parser.text(start, end)):
        kind, rest = found.groups()
        is_positive = kind == "N" and rest in ("_{+}", "^{+}", "^{*}", "_{\\ge1}")
        sign = (
            ">" * is_positive or _SIGNS.get(rest) or (">=" if kind == "N" and rest in ("", "_{0}") else None)
        )
        if sign or not rest:
            mark = call("is_real" if kind == "R" else "is_integer", value)
            return all_of([mark, *([call(sign, value, number(0))] if sign else [])])
        scripts, after = parser.scripts(start + 1, end)
        size = next((parser.text(a, b) for script, a, b in scripts if script == "^"), "")
        if kind == "R" and re.fullmatch("[^+*]+", size) and parser.find(after, end, ("\\times",)) is None:
            mark = call("is_matrix" if "\\times" in size else "is_vector", value)
            if len(scripts) == 1 and after == end:
                return mark
            return all_of(
                [mark, call(">", parser.unknown(start, end, value, tag="membership of "), number(0))]
            )
    if (found := _CLASSES.fullmatch(parser.text(start, end))) and value == name(value.value):
        return _of_class(parser, replace(value, takes=1), found[1], start, end)
    opening, closing = parser.tokens[min(start, end - 1)].text, parser.tokens[end - 1].text
    if parser.partner.get(start) == end - 1:
        parts = parser.split(start + 1, end - 1, (",", ";"))
        if opening == "\\{" and parser.find(start + 1, end - 1, (":", "\\mid", "\\dots")) is None:
            return call("or", *(call("==", value, parser.expression(*part)) for part in parts))
        if opening in "([" and len(parts) == 2:
            signs = (">" if opening == "(" else ">=", "<" if closing == ")" else "<=")
            endless = (("-\\infty",), ("\\infty", "+\\infty"))
            ends = [
                (sign, part)
                for sign, part, texts in zip(signs, parts, endless, strict=True)
                if parser.text(*part) not in texts
            ]
            return all_of(
                [call(s, value, parser.expression(*part)) for s, part in ends] or [call("is_real", value)]
            )
    if end == start + 1 and parser.notation.says(
        "sets", letter := parser.notation.short(parser.tokens[start].role)
    ):
        return call("in", value, name(letter))
    raise parser.error(f"membership of {parser.text(start, end):.40} is not read")


def _of_class(parser: Parser, function: Term, letter: str, start: int, end: int) -> Term:
    below = next((a, b) for kind, a, b in parser.scripts(start + 1, end)[0] if kind == "_")
    *strength, size = (parser.expression(*part) for part in parser.split(*below, (",",)))
    if len(strength) != (letter == "S"):
        raise parser.error("this class of functions is not read")
    shape = [call("strongly_convex", function, *strength)] if strength else [call("convex", function)]
    return all_of([call("smooth", function, size), *shape * (letter != "C")])


def spanned(items: Sequence[Term]) -> tuple[Term, Term, Term, Term] | None:
    """The general member of `a_1, a_2, \\dots, a_n`, its index, and the ends of that."""
    first, *middle, last = items
    taken = {symbol.name for item in items for symbol in item.mentioned}
    index, ends = name(next((x for x in "ijklm" if x not in taken), "i0")), set[tuple[Term, Term]]()

    def general(low: Term, high: Term, is_script: bool = False) -> Term:
        if low == high:
            return low
        if is_script or (low.kind, low.value, len(low.args)) != (high.kind, high.value, len(high.args)):
            ends.add((low, high) if is_script else (INFINITY, INFINITY))
            return index
        pairs = enumerate(zip(low.args, high.args, strict=True))
        scripts = range(len(low.args)) if low.kind == "name" else (1,) * (low.kind == "pow")
        return replace(low, args=tuple(general(a, b, at in scripts) for at, (a, b) in pairs), span=(0, 0))

    member = general(first, last)
    if len(ends) != 1 or (INFINITY, INFINITY) in ends:
        return None
    [(low, high)] = ends
    if not low.value.isdecimal():
        return None if middle else (member, index, low, high)
    steps = (member.substituted({index.symbol: number(int(low.value) + n)}) for n in range(1, len(items) - 1))
    return (member, index, low, high) if list(steps) == middle else None


def between(value: Term, low: Term, high: Term) -> list[Term]:
    return [call(">=", value, low), *([] if high == INFINITY else [call("<=", value, high)])]


def counted(parser: Parser, start: int, end: int) -> tuple[Term, Term] | None:
    """The ends of `[n]`, `\\{1, \\dots, n\\}`, `1, 2, \\dots` or `\\overline{1, n}`."""
    if start < end and parser.tokens[start].text == "\\overline" and parser.partner.get(start + 1) == end - 1:
        parts = parser.split(start + 2, end - 1, (",",))
        return (parser.expression(*parts[0]), parser.expression(*parts[1])) if len(parts) == 2 else None
    if parser.partner.get(start) == end - 1 and (opening := parser.tokens[start].text) in ("[", "\\{"):
        start, end = start + 1, end - 1
        if opening == "[" and parser.find(start, end, (",", ";", ":")) is None:
            return number(1), parser.expression(start, end)
    parts = [part for part in parser.split(start, end, (",", "\\dots")) if part[0] < part[1]]
    if (dots := parser.find(start, end, ("\\dots",))) is None or not parts:
        return None
    firsts = [parser.expression(*part) for part in parts if part[1] <= dots]
    lasts = [parser.expression(*part) for part in parts if part[0] > dots]
    if not firsts or any(
        shifted(moved(a, 1)) != shifted(b) for run in (firsts, lasts) for a, b in pairwise(run)
    ):
        return None
    low, high = firsts[0], lasts[-1] if lasts else INFINITY
    return None if _lists_a_sequence(low, high) else (low, high)


def _lists_a_sequence(low: Term, high: Term) -> bool:
    """As `x_1, \\dots, x_n` does. `t_0, \\dots, t_1` may count from one to the other."""
    stem, _, label = low.value.rpartition("_")
    if low.kind != "name" or high.kind != "name":
        return False
    if low.args:
        return low.symbol == high.symbol and not low.args[-1].symbols and bool(high.args[-1].symbols)
    return label.isdecimal() and bool(re.fullmatch(f"{stem}_[A-Za-z]", high.value))


def limits(parser: Parser, start: int, end: int, top: Term | None) -> tuple[list[str], Term, Term] | None:
    """The letters and ends of a range, as in `i = 1` below `top`, `1 \\le i < n` or `i \\in [n]`."""
    at = parser.find(start, end, ("=", "\\in", "\\le", "<", "\\ge", ">"))
    if at is None:
        return None
    sign, second = parser.tokens[at].text, parser.find(at + 1, end, ("\\le", "<"))
    if second is not None and parser.find(second + 1, end, ("\\le", "<")) is not None:
        return None
    if sign in ("\\le", "<") and second is not None:
        low, high = parser.expression(start, at), parser.expression(second + 1, end)
        low = plus(low, 1) if sign == "<" else low
        found = (low, plus(high, -1) if parser.tokens[second].text == "<" else high)
        start, at = at + 1, second
    elif sign in ("=", "\\in") and (ends := counted(parser, at + 1, end)):
        found = ends
    elif sign == "=" and top:
        found = (parser.expression(at + 1, end), top)
    elif sign in ("\\ge", ">"):
        low = parser.expression(at + 1, end)
        found = (plus(low, 1) if sign == ">" else low, top or INFINITY)
    elif sign in ("\\le", "<") and parser.notation.is_index(parser.tokens[start].role):
        high = parser.expression(at + 1, end)
        parser.guesses["a range with no lower limit was read from 1"] = None
        found = (number(1), plus(high, -1) if sign == "<" else high)
    else:
        return None
    names = parser.split(start, at, (",",))
    if any(last != first + 1 or not parser.is_plain_letter(first) for first, last in names):
        return None
    return [parser.tokens[first].role for first, _ in names], *found


def quantified(parser: Parser, start: int, end: int) -> Term | None:
    """An event such as `\\exists i \\le n : P`, or the union over a range of `\\{P\\}`."""
    opening = parser.tokens[start].text if start < end else ""
    function = {"\\exists": "exists", "\\bigcup": "exists", "\\forall": "forall", "\\bigcap": "forall"}.get(
        opening
    )
    if function and opening.startswith("\\big"):
        found, after = parser.scripts(start + 1, end)
        scripts = {kind: (first, last) for kind, first, last in found}
        top = parser.expression(*scripts["^"]) if "^" in scripts else None
        ranged = (
            limits(parser, *scripts["_"], top)
            if "_" in scripts and parser.partner.get(after) == end - 1
            else None
        )
        body = (after + 1, end - 1)
    elif function and (cut := parser.find(start, end, (":", "\\text")) or parser.find(start, end, (",",))):
        ranged, body = limits(parser, start + 1, cut, None), (cut + 1, end)
    else:
        return None
    if not ranged or len(ranged[0]) > 1:
        return None
    [letter], low, high = ranged
    with parser.binding([letter], True):
        event, variable = parser.within(*body, parser.formula), parser.variable(letter)
    is_whole = opening.startswith("\\big") or runs_over_integers(parser, letter, (start, body[0]), event)
    return call(function, event, variable, low, high) if is_whole else None


def runs_over_integers(parser: Parser, letter: str, span: tuple[int, int], body: Term) -> bool:
    """Whether the letter that this range binds is an integer. The t of `0 \\le t \\le 1` need not be."""
    notation = parser.notation
    return (
        parser.find(*span, ("=", "\\in")) is not None
        or notation.says("integers", letter)
        or letter in tuple("ijkmn")
        or name(notation.short(letter)).symbol in body.indices
        or any(part.kind == "name" and letter in parser.letters(*part.span)[1:] for part in body.walk())
    )
