"""Linear arithmetic on integers, such as the ranges of indices. It is asked often, so it answers quickly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from math import gcd

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import FALSE, ONE, add, conjuncts, negate, term
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import ORDERS, small_and_large

#: Integer variables, and 1, with their multiples. As a condition, it says that the total is not negative.
Form = frozenset[tuple[Expr, int]]
_MAX_CONDITIONS = 300


@lru_cache(maxsize=50_000)
def linear(expr: Expr) -> Form | None:
    if expr.op in ("int", "dim"):
        return frozenset({(expr, 1)})
    if expr.rational is not None:
        return _total([(int(expr.rational), frozenset({(ONE, 1)}))]) if expr.is_integer else None
    parts = [
        part for arg in expr.args if expr.op in ("add", "neg", "mul") and (part := linear(arg)) is not None
    ]
    if not parts or len(parts) < len(expr.args):
        return None
    if expr.op != "mul":
        return _total((1 if expr.op == "add" else -1, part) for part in parts)
    scales = [(arg.rational, other) for arg, other in zip(expr.args, parts[::-1], strict=True)]
    return next((_total([(int(n), other)]) for n, other in scales if n is not None and len(parts) == 2), None)


def _total(parts: Iterable[tuple[int, Form]]) -> Form:
    total = Counter[Expr]()
    for scale, form in parts:
        total.update({x: scale * n for x, n in form})
    return frozenset(pair for pair in total.items() if pair[1])


def _written(form: Iterable[tuple[Expr, int]]) -> Expr:
    return tidied(add(term(abs(n)) * x if n > 0 else -(term(abs(n)) * x) for x, n in form))


def slope(expr: Expr, k: Expr) -> int:
    """How much it grows with `k`, if it is linear; or else 0."""
    return dict(linear(expr) or ()).get(k, 0)


def distance(a: Expr, b: Expr) -> int | None:
    """`a - b`, if that is the same whole number whatever the variables are."""
    form = linear(a - b)
    if form is None:
        return 0 if tidied(a) == tidied(b) else None
    return dict(form).get(ONE, 0) if all(x == ONE for x, _ in form) else None


@lru_cache(maxsize=50_000)
def _conditions(formula: Expr) -> tuple[Form, ...] | None:
    if formula.op not in (*ORDERS, "==") or not formula.args[0].is_scalar:
        return None
    small, large = small_and_large(formula)
    gaps = [linear(large - small - (len(formula.op) == 1)), *[linear(small - large)] * (formula.op == "==")]
    return None if None in gaps else tuple(gap for gap in gaps if gap is not None)


def is_about_indices(formula: Expr) -> bool:
    return _conditions(negate(formula) if formula.op == "!=" else formula) is not None


@lru_cache(maxsize=2048)
def _known(given: tuple[Expr, ...]) -> tuple[tuple[Expr, ...], frozenset[Form]]:
    """The hypotheses about indices, and what they say."""
    parts = [
        p for formula in given for p in conjuncts(formula) if p.variables or p == FALSE or "dim" in p.ops
    ]
    parts = list(dict.fromkeys(filter(is_about_indices, parts)))
    forms = {form for part in parts for form in _conditions(part) or ()}
    for gap in (part.args[0] - part.args[1] for part in parts if part.op == "!="):
        for weak, strict in ((gap, gap - 1), (-gap, -gap - 1)):
            if _is_impossible(frozenset({*forms, linear(-weak - 1) or frozenset()})):
                forms.add(linear(strict) or frozenset())
    return tuple(parts), frozenset(forms)


@lru_cache(maxsize=50_000)
def _is_impossible(forms: frozenset[Form]) -> bool:
    """By Fourier-Motzkin elimination, with rounding."""
    rows = [dict(form) for form in forms]
    rows += [{x: 1, ONE: -1} for x in {x for row in rows for x in row if x.op == "dim"}]
    for x in sorted({x for row in rows for x in row} - {ONE}, key=lambda x: x.value):
        above, below = ([row for row in rows if row.get(x, 0) * side > 0] for side in (1, -1))
        rows = [row for row in rows if not row.get(x)]
        for a, b in ((a, b) for a in above for b in below if len(rows) < _MAX_CONDITIONS):
            row = {y: a.get(y, 0) * -b[x] + b.get(y, 0) * a[x] for y in {*a, *b}}
            unit = gcd(*(n for y, n in row.items() if y != ONE)) or 1
            rows.append({y: n // unit for y, n in row.items()})
    return any(row.get(ONE, 0) < 0 for row in rows)


def follows(claim: Claim, formula: Expr, slack: int = 0) -> bool:
    """Whether the hypotheses about indices give this one, or miss it by at most `slack`."""
    known = _known(claim.given)[1]
    if formula.op == "!=":
        return (equal := _conditions(negate(formula))) is not None and _is_impossible(known | {*equal})
    wanted = _conditions(formula)
    margin = frozenset({(ONE, slack + 1)})
    return wanted is not None and all(
        _is_impossible(known | {_total([(-1, f), (-1, margin)])}) for f in wanted
    )


def are_contradictory(claim: Claim) -> bool:
    return _is_impossible(_known(claim.given)[1])


def by_arithmetic(script: Script, depth: int) -> Theorem | None:
    """From the hypotheses about indices alone, which many goals share."""
    goal = script.goal
    if are_contradictory(goal):
        script.step("absurd")
    elif not follows(goal, goal.show):
        return None
    script.step("restate", _known(goal.given)[0])
    return script.finish(lambda rest: script.search.remember(rest, lambda: _exactly(script, rest)))


def _exactly(script: Script, claim: Claim) -> Theorem | None:
    for step in (("evident",), ("polynomial",), ("polynomial", (), True, 2, True)):
        with suppress(Rejected):
            return Script(script.search, claim).close(*step)
    return None


def ends(claim: Claim, n: Expr, side: int) -> list[Expr]:
    """What the hypotheses state as lower bounds (side 1) or upper bounds (side -1) of an integer variable."""
    forms = (form for form in _known(claim.given)[1] if dict(form).get(n) == side)
    found = (_written((x, -side * m) for x, m in form if x != n) for form in forms)
    return sorted(found, key=lambda end: (-len(end.variables), -side * (end.rational or 0), str(end)))


def pinned(claim: Claim) -> Iterator[tuple[Expr, Expr]]:
    """Integer variables that the hypotheses leave one value, each with that value. The newest come first."""
    if (known := _known(claim.given)[1]) and not _is_impossible(known):
        tight = [f for f in known if _is_impossible(known | {_total([(1, f), (-1, frozenset({(ONE, 1)}))])})]
        for n in (v for v in claim.variables[::-1] if v.op == "int" and tight):
            forms = ((dict(form).get(n, 0), form) for form in tight)
            values = (_written((x, -s * m) for x, m in form if x != n) for s, form in forms if abs(s) == 1)
            yield from ((n, value) for value in sorted(values, key=lambda value: (value.size, str(value))))
