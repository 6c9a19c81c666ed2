"""Operators that bind a variable, or that reach over what follows them without brackets."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from . import letters
from . import vocabulary as v
from .cleaning import is_letter
from .notation import USUAL_INDICES
from .ranges import counted, limits, runs_over_integers
from .terms import INFINITY, Term, all_of, call, conjuncts, moved, name, number, plus
from .tokens import Token

if TYPE_CHECKING:
    from .grammar import Parser

BIG = ("\\sum", "\\prod", "\\int")
_MEANS = ("E_bb", "E_sf", "E_bold", "Exp")
_CHANCES = ("P_bb", "Pr", "Prob", "P_sf")
_INDICATORS = ("one_bb", "one_bold", "I_bb")
_EXTREMES = ("max", "min", "sup", "inf")
_OPENINGS = ("(", "[", "\\{")
_ALL = frozenset((*_MEANS, *_CHANCES, *_INDICATORS, *_EXTREMES, "lim", *v.FUNCTIONS))


def is_operator(token: Token) -> bool:
    return is_letter(token) and token.role in _ALL


def read(parser: Parser) -> Term:
    start, token = parser.at, parser.tokens[parser.at]
    if token.text.endswith("cases"):
        return _cases(parser)
    parser.at += 1
    scripts, role = parser.take_scripts(), token.role
    if token.text == "\\nabla":
        return _gradient(parser, start, scripts)
    if token.text == "\\int":
        return _integral(parser, scripts)
    if token.text in BIG:
        return _sum(parser, token.text[1:], start, scripts)
    if role in _EXTREMES or role == "lim":
        return _extreme(parser, role, start, scripts)
    if role in _INDICATORS and "_" in scripts and parser.has_relation(*_unwrapped(parser, *scripts["_"])):
        return call("indicator", parser.condition(*_unwrapped(parser, *scripts["_"])))
    if role in (*_INDICATORS, *_CHANCES):
        if not scripts and parser.peek() in _OPENINGS:
            return call("prob" if role in _CHANCES else "indicator", parser.condition(*parser.group()))
        if role in _CHANCES:
            raise parser.error("this probability is not read")
        return name("I") if role == "I_bb" else parser.unknown(start, parser.at)
    if role in _MEANS:
        if not parser.starts_factor():
            parser.at = start
            return letters.read(parser)
        return _mean(parser, start, scripts)
    return _function(parser, v.FUNCTIONS[role], start, scripts)


def _unwrapped(parser: Parser, start: int, end: int) -> tuple[int, int]:
    wrapped = parser.partner.get(start) == end - 1 and parser.tokens[start].text in _OPENINGS
    return (start + 1, end - 1) if wrapped else (start, end)


def _function(parser: Parser, function: str, start: int, scripts: dict[str, tuple[int, int]]) -> Term:
    if ("_" in scripts and function != "log") or (
        "^" in scripts and parser.text(*scripts["^"]).startswith(("-", "("))
    ):
        raise parser.error(f"this script on {function} is not read")
    label, first = parser.tokens[start].text, parser.at
    if parser.peek() in _OPENINGS:
        argument, after = parser.expression(*parser.group()), parser.at
        if parser.peek() == "^":
            inside, outside = f"the power is inside {label}", f"the power is outside {label}"
            is_sized = parser.tokens[after - 1].end - parser.tokens[after - 1].start > 1
            is_inside = function in ("trace", "variance") or (is_sized and function != "exp")
            if is_inside != parser.doubt(after, *((inside, outside) if is_inside else (outside, inside))):
                argument = parser.raised(argument, first)
    else:
        argument = _operand(parser, start)
    found = call(function, argument)
    if "_" in scripts:
        found = Term("div", args=(found, call("log", parser.expression(*scripts["_"]))))
    return parser.power(found, *scripts["^"]) if "^" in scripts else found


def _operand(parser: Parser, start: int) -> Term:
    """What `\\log` takes without brackets: one factor, with a number before it, or 1/x."""
    first, label = parser.at, parser.tokens[start].text
    factors = [parser.factor()]
    if factors[0] == number(1) and parser.accept("/"):
        factors = [Term("div", args=(factors[0], parser.factor()))]
    while parser.starts_factor() and parser.is_plain_letter(parser.at):
        factors.append(parser.factor())
    found = factors[0] if len(factors) == 1 else parser.placed(Term("mul", args=tuple(factors)), first)
    taken = f"{label} takes {parser.text(first, parser.at)}"
    if len(factors) > 1:
        if parser.doubt(start, taken, f"{label} takes only {parser.text(*factors[0].span)}"):
            parser.at = max(factors[0].span[1], first + 1)
            return factors[0]
    elif (
        parser.peek() == "/" or (parser.starts_factor() and not is_operator(parser.tokens[parser.at]))
    ) and (parser.doubt(start, taken, f"{label} takes the whole product")):
        return parser.within_product(first)
    return found


def _mean(parser: Parser, start: int, scripts: dict[str, tuple[int, int]]) -> Term:
    if "^" in scripts:
        raise parser.error("a superscript on an expectation is not read")
    first, history = parser.at, scripts.get("_")
    if parser.peek() not in _OPENINGS:
        body = parser.product()
        return _given(parser, body, history, is_filtration=False)
    inside, last = parser.group()
    bar = parser.find(inside, last, ("\\mid",))
    body = parser.expression(inside, last if bar is None else bar)
    if bar is not None:
        if history:
            raise parser.error("an expectation with a subscript and a condition is not read")
        return _given(parser, body, (bar + 1, last), is_filtration=True)
    is_round = parser.tokens[first].text == "("
    if parser.peek() == "^" or (
        is_round and parser.starts_factor() and not is_operator(parser.tokens[parser.at])
    ):
        readings = [
            "the expectation ends at its bracket",
            "the expectation takes what follows its bracket too",
        ]
        reaches = is_round and parser.peek() == "^" and body.kind == "add"
        if reaches != parser.doubt(start, *(readings[::-1] if reaches else readings)):
            body = parser.within_product(first)
    return _given(parser, body, history, is_filtration=False)


def _given(parser: Parser, body: Term, history: tuple[int, int] | None, is_filtration: bool) -> Term:
    """What is conditioned on is a time. If it is not given as one, it is an unknown time."""
    if history is None:
        return call("expect", body)
    first, last = history
    if (
        is_filtration
        and parser.tokens[first].role[:2] in ("F_", "H_", "G_")
        and parser.tokens[first + 1].text == "_"
    ) and parser.partner[first + 2] == last - 1:
        return call("expect_at", body, parser.expression(first + 3, last - 1))
    used = parser.letters(first, last)
    simple = all(is_letter(t) or t.text in "+-" or t.text.isdecimal() for t in parser.tokens[first:last])
    if not is_filtration and simple and all(x not in "ij" and parser.notation.is_index(x) for x in used):
        return call("expect_at", body, parser.expression(first, last))
    time = parser.unknown(first, last, tag="given " if is_filtration else "the mean over ")
    if time.kind != "name" or (not is_filtration and used and parser.notation.is_index(used[0])):
        raise parser.error("this expectation is not read")
    return call("expect_at", body, time)


def _gradient(parser: Parser, start: int, scripts: dict[str, tuple[int, int]]) -> Term:
    if not (parser.peek() and parser.is_plain_letter(parser.at)):
        if parser.peek() in _OPENINGS or parser.starts_factor():
            raise parser.error("the gradient of an expression is not read")
        return call("as_vector", parser.unknown(start, parser.at))
    head_end = parser.scripts(parser.at + 1, parser.end)[1]
    if head_end == parser.end or parser.tokens[head_end].text != "(":
        parser.at = head_end
        return call("as_vector", parser.unknown(start, head_end))
    function = parser.within(parser.at, head_end, parser.factor)
    parser.at = head_end
    arguments = [parser.expression(*part) for part in parser.split(*parser.group(), (",", ";"))]
    if "^" in scripts or len(arguments) > 1 or function.kind != "name":
        mark = "as_matrix" if "^" in scripts else "as_vector"
        return call(mark, parser.unknown(start, head_end, *arguments))
    if "_" in scripts and parser.letters(*scripts["_"])[:1] != parser.letters(head_end, parser.at)[:1]:
        return parser.unknown(start, head_end, *arguments)
    return call("grad", replace(function, takes=1), *arguments)


def is_free_in(parser: Parser, bound: Sequence[str], start: int, end: int) -> bool:
    """Whether one of the letters occurs there before any operator binds it anew."""
    for index in range(start, end):
        if (
            is_letter(token := parser.tokens[index])
            and token.role in bound
            and token.role not in parser.bound
        ):
            opening = next(
                (i for i in range(index - 1, max(index - 5, 1), -1) if parser.tokens[i].text == "{"), 0
            )
            owner = parser.tokens[opening - 2] if opening else token
            return not ((owner.text in BIG or is_operator(owner)) and parser.tokens[opening - 1].text == "_")
    return False


def _body(parser: Parser, start: int, bound: Sequence[str], integer: bool) -> Term:
    """Up to the next sign, and past it over the terms that use the bound letter."""
    first, end = parser.at, parser.term_end(parser.at)
    while end < parser.end and is_free_in(parser, bound, end, parser.term_end(end)):
        end = parser.term_end(end)
    closed = parser.tokens[end - 1].text in (")", "]", "\\}") and parser.find(first, end, _OPENINGS) == first
    if end < parser.end and not closed and parser.find(end, parser.term_end(end), BIG) is None:
        label = parser.tokens[start].text
        taken = f"{label} ends before {parser.text(end, parser.term_end(end)):.40}"
        end = parser.term_end(end) if parser.doubt(start, taken, f"{label} takes that term too") else end
    # a second sum over the same letter is a factor of its own, or a doubt
    for index in parser.outer(first + 1, end):
        if parser.tokens[index].text in BIG and _counter(parser, index, end) == list(bound[:1]):
            end = index - (parser.tokens[index - 1].text in ("\\cdot", "\\times", "/"))
            break
    parser.at = end
    with parser.binding(bound, integer):
        return parser.expression(first, end)


def _counter(parser: Parser, at: int, end: int) -> list[str]:
    """The first letter that the sum here binds. In `i < j < k` that is j."""
    below = next(((a, b) for kind, a, b in parser.scripts(at + 1, end)[0] if kind == "_"), (at, at))
    sides = parser.split(*below, ("<", "\\le"))
    return parser.letters(*sides[len(sides) > 2])[:1]


def _ranged(parser: Parser, scripts: dict[str, tuple[int, int]]) -> tuple[list[str], Term, Term] | None:
    top = None
    if "^" in scripts:
        top = (
            INFINITY
            if parser.text(*scripts["^"]).lstrip("+") == "\\infty"
            else parser.expression(*scripts["^"])
        )
    return parser.attempt(lambda: limits(parser, *scripts["_"], top)) if "_" in scripts else None


def _over(function: str, body: Term, parser: Parser, bound: Sequence[str], low: Term, high: Term) -> Term:
    for letter in reversed(bound):
        body = call(function, body, name(parser.notation.short(letter)), low, high)
    return body


def _sum(parser: Parser, function: str, start: int, scripts: dict[str, tuple[int, int]]) -> Term:
    if found := _ranged(parser, scripts):
        body = _body(parser, start, found[0], True)
        body = _repeated(parser, start, body, found[0]) if function == "prod" else body
        return _over(function, body, parser, *found)
    first, last = scripts.get("_", (0, 0))
    sides = parser.split(first, last, ("<", "\\le"))
    if len(sides) == 4 and all(end == at + 1 and parser.is_plain_letter(at) for at, end in sides[1:3]):
        low, outer, inner, high = (parser.expression(*side) for side in sides)  # as in 1 <= i < j <= n
        gaps = [parser.tokens[end].text == "<" for _, end in sides[:3]]
        low, after, high = plus(low, gaps[0]), plus(outer, gaps[1]), plus(high, -gaps[2])
        body = _body(parser, start, parser.letters(sides[1][0], sides[2][1]), True)
        return call(function, call(function, body, inner, after, high), outer, low, high)
    if function != "sum" or "^" in scripts:
        raise parser.error(f"the range of this {function} is not read")
    return _over_a_set(parser, function, start, first, last)


def _repeated(parser: Parser, start: int, body: Term, bound: Sequence[str]) -> Term:
    """A product ends with its last factor that has the bound letter."""
    factors = body.args if body.kind == "mul" else ()
    count = max((n for n, f in enumerate(factors, 1) if {*bound} & {*parser.letters(*f.span)}), default=0)
    if count in (0, len(factors)) or factors[-1].span[1] != parser.at:
        return body
    rest = f"{parser.text(factors[count].span[0], parser.at):.40}"
    if parser.doubt(start, f"\\prod ends before {rest}", f"\\prod takes {rest} too"):
        return body
    parser.at = factors[count - 1].span[1]
    return parser.placed(replace(body, args=factors[:count]), body.span[0]) if count > 1 else factors[0]


def _over_a_set(parser: Parser, function: str, start: int, first: int, last: int) -> Term:
    """Its members are numbered, between unknown ends. So a letter that is no index may only name them."""
    cut = parser.find(first, last, ("\\in", ":", "\\mid", *v.RELATIONS)) or last
    places = parser.split(*_unwrapped(parser, first, cut), (",",))
    if any(end != at + 1 or not parser.is_plain_letter(at) for at, end in places) or (
        cut < last and function != "sum"
    ):
        raise parser.error("this range is not read")
    bound, is_tuple = parser.letters(first, cut), first in parser.partner
    body = _body(parser, start, bound, True)
    others = {*bound} - USUAL_INDICES - parser.notation.whole.ranges.keys()
    if any(_computes_with(body, parser.variable(x)) for x in others):
        raise parser.error("this range is not read")
    if cut == last:
        for letter in reversed(bound):
            body = _over(function, body, parser, [letter], *_implied_range(parser, letter))
        return body
    if is_tuple and (square := _square(parser, cut + 1, last, len(bound))):
        return _over(function, body, parser, bound, *square)
    with parser.binding(bound, True):
        chosen = call("indicator", call(">", parser.unknown(first, last, tag="the event "), number(0)))
    ends = (parser.unknown(0, 0, tag=f"the {word} index of all") for word in ("first", "last"))
    return _over(function, Term("mul", args=(chosen, body)), parser, bound, *ends)


def _square(parser: Parser, start: int, end: int, size: int) -> tuple[Term, Term] | None:
    """The ends of each member of a tuple from `[n]^2`."""
    after = parser.partner.get(start, end) + 1
    return counted(parser, start, after) if parser.text(after, end) == f"^{{{size}}}" else None


def _computes_with(term: Term, letter: Term) -> bool:
    """Whether it stands other than as a whole index or argument."""
    inner = (part for part in term.args if part != letter or term.kind not in ("name", "apply"))
    return term == letter or any(_computes_with(part, letter) for part in inner)


def _implied_range(parser: Parser, letter: str) -> tuple[Term, Term]:
    """The one range that the letter has in the sums around, or else an unknown one."""
    notation = parser.notation
    ranges = notation.near.ranges.get(letter) or notation.whole.ranges.get(letter, set())
    low, _, high = min(ranges, default="").partition("..")
    if len(ranges) == 1 and low.isdecimal() and high.isalpha() and high not in parser.bound:
        parser.guesses[f"{letter} was taken to run from {low} to {high}, as it does elsewhere"] = None
        return number(low), name(high)
    return number(1), parser.unknown(0, 0, tag=f"the last {letter.removesuffix('_prime')}")


def _extreme(parser: Parser, role: str, start: int, scripts: dict[str, tuple[int, int]]) -> Term:
    if not scripts and role in ("max", "min") and parser.peek() in _OPENINGS:
        parts = parser.split(*parser.group(), (",", ";"))
        if len(parts) > 1 and not any(parser.text(*part) == "\\dots" for part in parts):
            return call(role, *(parser.expression(*part) for part in parts))
    if "_" not in scripts or (start and parser.tokens[start - 1].role == "arg"):
        raise parser.error(f"this {role} is not read")
    first, last = scripts["_"]
    if role == "lim":
        return _limit(parser, start, first, last)
    if listed := _listed(parser, first, last):
        letter = parser.tokens[first].role
        body = _body(parser, start, [letter], counts := parser.notation.is_index(letter))
        with parser.binding([letter], counts):
            values = (body.substituted({parser.variable(letter).symbol: value}) for value in listed)
            return call("max" if role in ("max", "sup") else "min", *values)
    found = _ranged(parser, scripts)
    function = "max_over" if role in ("max", "sup") else "min_over"
    is_counted = parser.find(first, last, ("=", "\\in")) is not None
    if found and found[2] != INFINITY and (is_counted or all(map(parser.notation.is_index, found[0]))):
        body = _body(parser, start, found[0], True)
        if not all(runs_over_integers(parser, x, (first, last), body) for x in found[0]):
            raise parser.error(f"this {role} may be over integers or over real numbers")
        return _over(function, body, parser, *found)
    letter = parser.tokens[first].role
    is_plain = parser.is_plain_letter(first) and (
        last == first + 1 or parser.tokens[first + 1].text not in "_^,'("
    )
    if role in ("max", "min") and parser.notation.is_index(letter):
        return _over_a_set(parser, function, start, first, last)
    if not is_plain or parser.notation.is_index(letter):
        raise parser.error(f"the range of this {role} is not read")
    with parser.binding([letter], False):
        guards = conjuncts(parser.within(first, last, parser.formula)) if last > first + 1 else []
        variable = parser.variable(letter)
    if any(guard.is_call("is_integer") for guard in guards):
        raise parser.error(f"the range of this {role} is not read")
    body = _body(parser, start, [letter], False)
    parser.guesses[f"\\{role} was read as a bound, which need not be attained"] = None
    guards = [guard for guard in guards if not guard.value.startswith("is_")]
    return call(
        "sup" if role in ("max", "sup") else "inf", body, variable, *([all_of(guards)] if guards else [])
    )


def _listed(parser: Parser, first: int, last: int) -> list[Term]:
    """The values in `r \\in \\{-1, 1\\}` or `j = 1, d`, if there are several and no dots."""
    if (
        last < first + 5
        or parser.tokens[first + 1].text not in ("=", "\\in")
        or not parser.is_plain_letter(first)
    ):
        return []
    is_set = parser.tokens[first + 2].text == "\\{" and parser.partner[first + 2] == last - 1
    parts = parser.split(first + 2 + is_set, last - is_set, (",",))
    if is_set != (parser.tokens[first + 1].text == "\\in") or "\\dots" in parser.text(first, last):
        return []
    found = parser.attempt(lambda: [parser.expression(*part) for part in parts]) if len(parts) > 1 else None
    if not found or is_set or len(found) > 2 or found[1] == moved(found[0], 1):
        return found or []
    is_range = parser.doubt(parts[0][1], f"{parser.text(first, last)} lists two values", "it is a range")
    return [] if is_range else found


def _limit(parser: Parser, start: int, first: int, last: int) -> Term:
    letter, point = parser.tokens[first].role, parser.text(first + 2, last)
    if last < first + 3 or parser.tokens[first + 1].text != "\\to" or not parser.is_plain_letter(first):
        raise parser.error("this limit is not read")
    is_infinite = point.lstrip("+") == "\\infty"
    counts = is_infinite and parser.notation.is_index(letter)
    target = INFINITY if is_infinite else parser.expression(first + 2, last)
    body = _body(parser, start, [letter], counts)
    with parser.binding([letter], counts):
        return call("limit", body, parser.variable(letter), target)


def differential(parser: Parser, start: int, end: int) -> int | None:
    """Where the `dx` that ends an integral stands."""
    found = (i for i in parser.outer(start, end - 1) if parser.tokens[i].role == "d")
    return next((i for i in found if parser.is_plain_letter(i + 1)), None)


def _integral(parser: Parser, scripts: dict[str, tuple[int, int]]) -> Term:
    at = differential(parser, parser.at, parser.end)
    if at is None or len(scripts) < 2 or parser.find(parser.at, at, ("\\int",)) is not None:
        raise parser.error("this integral is not read")
    if at + 2 < parser.end and parser.tokens[at + 2].text in ("(", "_", "^"):
        raise parser.error("an integral against a measure is not read")
    infinite = {"\\infty": INFINITY, "+\\infty": INFINITY, "-\\infty": Term("neg", args=(INFINITY,))}
    ends = [infinite.get(parser.text(*scripts[k])) or parser.expression(*scripts[k]) for k in "_^"]
    first, letter, parser.at = parser.at, parser.tokens[at + 1].role, at + 2
    last = at - (parser.tokens[at - 1].text == "\\cdot")
    if is_free_in(parser, [letter], parser.at, parser.term_end(parser.at - 1)):
        raise parser.error("an integrand after its differential is not read")
    with parser.binding([letter], False):
        body = parser.expression(first, last) if first < last else number(1)
        return call("integral", body, parser.variable(letter), *ends)


def _is_a_remark(token: Token) -> bool:
    """Other words after a condition may narrow it, as "odd" does."""
    is_aside = token.text == "\\text" and token.role.startswith(("(", "`", '"'))
    return is_aside or token.text in (",", ".", ";", "\\quad")


def _cases(parser: Parser) -> Term:
    rows = [row for row in parser.split(*parser.group(), ("\\\\",)) if row[0] < row[1]]
    branches: list[Term] = []
    for start, end in rows:
        cut = parser.find(start, end, ("&", "\\text"))
        if cut is None:
            raise parser.error("this case has no condition")
        value = parser.expression(start, cut - (parser.tokens[cut - 1].text in ",;"))
        words = " ".join(t.role for t in parser.tokens[cut:end] if t.text == "\\text")
        if words.strip(".,") in ("otherwise", "else") and (start, end) == rows[-1]:
            return call("piecewise", *branches, value)
        while cut < end and parser.tokens[cut].text in ("&", "\\text", "\\quad"):
            cut += 1
        while end > cut and _is_a_remark(parser.tokens[end - 1]):
            end -= 1
        if re.search(r"\b(unless|except|not)\b", words):
            raise parser.error("this condition is not read")
        branches.append(call("", value, parser.within(cut, end, parser.formula)))
    return call(
        "piecewise",
        *branches,
        parser.unknown(rows[0][0], rows[-1][1], tag="no case of ") if rows else number(0),
    )
