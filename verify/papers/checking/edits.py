"""Small edits of a link: a factor, a sign, an exponent, an index or the relation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from verify.claims.tex.cleaning import clean
from verify.claims.tex.sorts import is_transpose
from verify.claims.tex.terms import RANGED, Term, number
from verify.claims.tex.tokens import Token, spelled, tokenize

Span = tuple[int, int]
_OTHER_SIGNS = {
    "=": ("\\le", "\\ge"),
    "\\le": ("\\ge",),
    "\\ge": ("\\le",),
    "<": ("\\le", ">"),
    ">": ("\\ge", "<"),
    "\\preceq": ("\\succeq",),
    "\\succeq": ("\\preceq",),
}
_OTHER_WORDS = {"min": "\\max", "max": "\\min"}


class Change(NamedTuple):
    """`pattern` replaces the tokens in `span`, and # in it stands for them."""

    span: Span
    pattern: str


class Edit(NamedTuple):
    kind: str
    changes: tuple[Change, ...]
    #: The tokens to quote around it.
    around: Span

    def applied(self, tokens: Sequence[Token]) -> list[Token]:
        found = list(tokens)
        for (start, end), pattern in sorted(self.changes, reverse=True):
            found[start:end] = clean(list(tokenize(pattern.replace("#", f" {spelled(tokens[start:end])} "))))
        return found


def edits(
    term: Term, tokens: Sequence[Token], sign: int, sides: Sequence[int], letters: Sequence[str]
) -> list[Edit]:
    """The likeliest first. `letters` are the numbers, as LaTeX, that may have been lost as factors."""
    editor = _Editor(tokens, letters)
    found = [entry for rank, side in enumerate(sides) for entry in editor.of_side(term.args[side], 3 * rank)]
    kept = [span for side in (0, 1) for span in _unchanged(term.args[side], term.args[1 - side])]
    found = [(cost + 4 * _lies_in(edit, kept), edit) for cost, edit in found]
    if term.value != "==":  # negating a whole side makes nearly any bound true
        turned = [(Change(side.span, "-#"),) for side in term.args]
        found = [entry for entry in found if entry[1].changes not in turned]
    place = (sign, sign + 1)
    found += [
        (20, Edit("relation", (Change(place, other),), place))
        for other in _OTHER_SIGNS.get(tokens[sign].text, ())
    ]
    return list(dict.fromkeys(edit for _, edit in sorted(found, key=lambda entry: entry[0])))


def _unchanged(side: Term, other: Term) -> Iterator[Span]:
    """Where it only copies the other side, which a slip would have spoiled."""
    summands, parts = other.args if other.kind == "add" else (other,), set(other.walk())
    for summand in side.args if side.kind == "add" else (side,):
        if summand in summands:
            yield summand.span[0] - 1, summand.span[1] + 1
        else:
            inner = (part for part in _unsigned(summand).walk() if part is not _unsigned(summand))
            yield from (p.span for p in inner if p in parts and p.kind in ("call", "apply"))


def _lies_in(edit: Edit, spans: Sequence[Span]) -> bool:
    return all(any(a < c.span[0] and c.span[1] < b for a, b in spans) for c in edit.changes)


class _Editor:
    def __init__(self, tokens: Sequence[Token], letters: Sequence[str]) -> None:
        self.tokens, self.letters = tokens, letters

    def of_side(self, side: Term, cost: int) -> Iterator[tuple[int, Edit]]:
        summands = side.args if side.kind == "add" else (side,)
        for summand in summands:
            start, end = _unsigned(summand).span
            around = (start - (start > 0 and self.tokens[start - 1].text in "+-"), end)
            for extra, kind, change in self._within(summand, is_summand=True):
                if change.span[0] < change.span[1]:
                    yield cost + extra, Edit(kind, (change,), around)
            for changes in self._together(summand):
                yield cost + 3, Edit("index", changes, around)
        if len(summands) > 1:
            for factor in ("2", "\\frac{1}{2}"):
                yield (
                    cost + 2,
                    Edit(
                        "factor",
                        tuple(_times(_unsigned(s), factor, self.tokens) for s in summands),
                        side.span,
                    ),
                )

    def _together(self, term: Term) -> Iterator[tuple[Change, ...]]:
        """An index that is off by one in each subscript of a term, in each of its factors, or in both."""
        for letter in sorted(term.indices):
            below, beside = list[Term](), list[Term]()
            waiting = [(term, beside)]
            for part, places in waiting:
                is_shifted = part.kind == "add" and [_unsigned(p).kind for p in part.args] == [
                    "name",
                    "number",
                ]
                if part.symbols == {letter} and (is_shifted or (part.kind == "name" and not part.args)):
                    places.append(part)
                else:
                    waiting += [(p, below if part.kind == "name" else places) for p in part.args]
            for places, step in product((beside, below, beside + below), (-1, 1)):
                if len(places) > 1 and all(part.span[0] < part.span[1] for part in places):
                    yield tuple(
                        self._moved(part, step, is_factor=any(part is p for p in beside)) for part in places
                    )

    def _moved(self, index: Term, step: int, *, is_factor: bool) -> Change:
        if index.kind == "name":
            return Change(index.span, f"(#{step:+})" if is_factor else f"#{step:+}")
        last = index.args[-1]
        value = int(float(_unsigned(last).value)) * (-1 if last.kind == "neg" else 1) + step
        return Change((_unsigned(last).span[0] - 1, last.span[1]), f"{value:+}" if value else "")

    def _within(self, term: Term, is_summand: bool = False) -> Iterator[tuple[int, str, Change]]:
        tokens, (start, end) = self.tokens, term.span
        if is_summand:
            yield from self._of_summand(term)
        if term.kind == "number" and term.value.isdecimal() and tokens[start].text.isdecimal():
            value = int(term.value)
            for cost, other in enumerate(
                (
                    2 * value,
                    value // 2 * (1 - value % 2),
                    value + 1,
                    value - 1,
                    value + 2,
                    value - 2,
                    value**2,
                    4 * value,
                    value // 4 * (value % 4 == 0),
                    3 * value,
                )
            ):
                if other > 0 and other != value:
                    yield (
                        cost // 2 + 2 * (other == 1 or (is_summand and value == 1)),
                        "factor",
                        Change(term.span, str(other)),
                    )
        elif term.kind == "add" and _unsigned(term.args[-1]).kind == "number":
            yield from ((0, "index", change) for change in self._shifts(term))
        elif term.kind == "pow":
            yield from self._of_power(term)
        elif term.is_call("transpose") and term.args[0].kind == "name":
            yield 3, "exponent", Change(term.span, spelled(tokens[slice(*term.args[0].span)]))
        elif term.is_call("sqrt") and tokens[start].text == "\\sqrt":
            yield 2, "exponent", Change(term.span, f"({spelled(tokens[start + 2 : end - 1])})")
        elif term.kind == "name" or term.is_call("norm", "abs"):
            yield (
                1,
                "exponent",
                Change(
                    term.span,
                    "#^{2}"
                    if "^" not in spelled(tokens[start:end]) or (term.args[:1] and term.kind != "name")
                    else "(#)^{2}",
                ),
            )
            if term.kind == "name" and not term.args:
                yield 4, "exponent", Change(term.span, "\\sqrt{#}")
        indices = term.args if term.kind == "name" else term.args[2:] if term.is_call(*RANGED) else ()
        for index in indices:
            yield from ((1, "index", change) for change in self._shifts(index))
        inner = (
            ()
            if term.kind == "name"
            else term.args[:1]
            if term.is_call(*RANGED) or term.kind == "pow"
            else term.args
        )
        for part in inner:
            yield from self._within(part, is_summand=term.kind == "add" or term.is_call("exp", "log", "sqrt"))
        if term.is_call(*_OTHER_WORDS) and tokens[start].text == f"\\{term.value}":
            yield 3, "sign", Change((start, start + 1), _OTHER_WORDS[term.value])
        if term.kind == "mul":
            yield from self._of_product(term)
            for part in term.args:
                if part.kind in ("number", "name", "div", "pow") and len(part.symbols) < 2:
                    yield int(part.kind != "number"), "factor", Change(part.span, "")
            if term.args[-1].kind in ("name", "call") and tokens[term.args[-1].span[0] - 1].text != "\\cdot":
                yield 4, "quotient", Change(term.args[-1].span, "/#")
        elif term.kind == "div" and tokens[start].text == "\\frac":
            top, bottom = (spelled(tokens[slice(*part.span)]) for part in term.args)
            yield 3, "factor", Change(term.span, f"\\frac{{{bottom}}}{{{top}}}")
            if term.args[1].kind in ("number", "name"):
                yield (
                    1 + (top == "1"),
                    "factor",
                    Change(term.span, top if term.args[0].kind != "add" else f"({top})"),
                )

    def _of_summand(self, term: Term) -> Iterator[tuple[int, str, Change]]:
        body = _unsigned(term)
        start = body.span[0]
        before = self.tokens[start - 1].text if start else ""
        if before in ("+", "-"):
            yield 0, "sign", Change((start - 1, start), "+" if before == "-" else "-")
        else:
            yield 4, "sign", Change(body.span, "-#")
        if body.kind != "number":
            costs = {
                "2": 0,
                "\\frac{1}{2}": 0,
                "4": 3,
                "3": 4,
                "\\frac{1}{4}": 4,
                "\\frac{1}{3}": 5,
            } | dict.fromkeys(self.letters, 2)
            held = {
                spelled(self.tokens[slice(*p.span)]) for p in (body.args if body.kind == "mul" else [body])
            }
            costs |= {f"\\frac{{1}}{{{letter}}}": 3 for letter in self.letters if letter not in held}
            for factor, cost in costs.items():
                yield cost, "factor", _times(body, factor, self.tokens)

    def _of_product(self, term: Term) -> Iterator[tuple[int, str, Change]]:
        """Squares that several factors lost or gained together, and transposes on the wrong factor."""
        texts = [spelled(self.tokens[slice(*part.span)]) for part in term.args]
        bases = [spelled(self.tokens[slice(*part.args[0].span)]) if part.args else "" for part in term.args]
        named = [n for n, part in enumerate(term.args) if part.kind == "name" and "^" not in texts[n]]
        squared = [n for n, p in enumerate(term.args) if p.kind == "pow" and p.args[1] == number(2)]
        turned = [n for n, part in enumerate(term.args) if part.is_call("transpose") or is_transpose(part)]

        def written(changes: Mapping[int, str]) -> Change:
            return Change(term.span, " ".join(changes.get(n, text) for n, text in enumerate(texts)))

        if len(named) > 1:
            yield 2, "exponent", written({n: f"{texts[n]}^{{2}}" for n in named})
        if len(squared) > 1 and all(bases[n] for n in squared):
            yield 2, "exponent", written({n: bases[n] for n in squared})
        for old, new in product(turned, named):
            if bases[old] == texts[new]:
                yield 2, "exponent", written({old: texts[new], new: texts[old]})
        for n in range(len(texts) - 1) if turned or any(p.is_call("inv") for p in term.args) else ():
            yield 4, "factor", written({n: texts[n + 1], n + 1: texts[n]})

    def _of_power(self, term: Term) -> Iterator[tuple[int, str, Change]]:
        exponent = term.args[1]
        start, end = exponent.span
        if start < 2 or self.tokens[start - 2].text != "^":
            return
        yield 1, "exponent", Change((start - 2, end + 1), "")
        if exponent.kind in ("div", "neg"):
            yield from (
                (cost + 1, "exponent", change) for cost, _, change in self._within(exponent, is_summand=True)
            )
        else:
            yield from ((1, "exponent", change) for change in self._shifts(exponent))
            yield from (
                (3, "exponent", Change(exponent.span, p))
                for p in ("2#", "#/2", "-#")
                if exponent.kind == "name"
            )

    def _shifts(self, index: Term) -> Iterator[Change]:
        """One more and one less."""
        if index.kind == "number" and index.value.isdecimal():
            yield from (
                Change(index.span, str(int(index.value) + step))
                for step in (1, -1)
                if int(index.value) + step >= 0
            )
        elif index.kind == "add" and _unsigned(last := index.args[-1]).kind == "number":
            start, end = _unsigned(last).span
            value = int(float(_unsigned(last).value)) * (-1 if last.kind == "neg" else 1)
            for other in (value - 1, value + 1, -value):
                yield Change((start - 1, end), f"{other:+}" if other else "")
        else:
            yield from (Change(index.span, f"#{step}") for step in ("+1", "-1"))


def _unsigned(term: Term) -> Term:
    return term.args[0] if term.kind == "neg" else term


def _times(term: Term, factor: str, tokens: Sequence[Token]) -> Change:
    """Into a fraction that the term begins with, or else before the term."""
    first = term.args[0] if term.kind == "mul" else term
    if first.kind == "div" and tokens[first.span[0]].text == "\\frac":
        below, bottom = factor.startswith("\\frac"), first.args[1]
        lead = bottom.args[0] if bottom.kind == "mul" else bottom
        if factor == "2" and lead.kind == "number" and lead.value in ("4", "6", "8", "16", "32"):
            return Change(lead.span, str(int(lead.value) // 2))
        part, factor = first.args[below], factor.removeprefix("\\frac{1}{")[: -1 if below else None]
        if part.kind == "number" and part.value == "1":
            return Change(part.span, factor)
        return Change(part.span, f"{factor}(#)") if part.kind == "add" else _times(part, factor, tokens)
    if first.kind == "number" and first.value.isdecimal() and tokens[first.span[0]].text.isdecimal():
        if factor == "\\frac{1}{2}" and int(first.value) % 2 == 0:
            half = int(first.value) // 2
            return Change(first.span, "" if half == 1 and first is not term else str(half))
        return Change(
            first.span,
            str(int(factor) * int(first.value))
            if factor.isdecimal()
            else f"#\\cdot {factor}"
            if factor[:5] == "\\frac"
            else f"#{factor} ",
        )
    dot = (
        "\\cdot "
        if (not factor.isdecimal() and tokens[term.span[0]].text in "([")
        or tokens[term.span[0]].text.isdecimal()
        else ""
    )
    return Change(term.span, f"{factor}{' ' * factor[-1].isalpha()}{dot}#")
