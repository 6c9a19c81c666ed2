"""Propose values for the variables of a quantified formula, from the terms at hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import CONNECTIVES, RELATIONS, ZERO
from verify.claims.operators import ELEMENTARY

from ...script import Script
from ...terms import UNIVERSAL
from .indices import slope
from .matching import Values, matches

_MAX_PARTIAL = 800
_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "num", "implies", *RELATIONS, *CONNECTIVES})


def terms_at_hand(claim: Claim, formulas: Sequence[Expr]) -> list[Expr]:
    """The parts of `formulas` that have no bound variable, leaving out quantified hypotheses."""
    ground = (f for f in formulas if f == claim.show or f.op not in UNIVERSAL)
    return list(dict.fromkeys(node for formula in ground for node in _closed_parts(formula)))


def open_binders(script: Script, formulas: Sequence[Expr], ops: Sequence[str] = ("sum",)) -> list[Expr]:
    """The sums, or the like, that are under no binder, and that no method further up holds constant."""
    nodes = (n for f in formulas if f.op != "==" or f.args[0] != f.args[1] for n in f.subterms if n.op in ops)
    found: dict[Expr, Expr] = {}
    for node in (n for n in nodes if all(end.is_integer for end in n.args[2:])):
        if canonical(node) not in held(script):
            found.setdefault(canonical(node), node)
    return list(found.values())


def held(script: Script) -> list[Expr]:
    """The sums that are constants in the goal, since it is about one of their terms."""
    return script.search.remember(held, list)


@contextmanager
def holding(script: Script, nodes: Sequence[Expr]) -> Iterator[None]:
    count = len(stack := held(script))
    stack += map(canonical, nodes)
    try:
        yield
    finally:
        del stack[count:]


@lru_cache(maxsize=50_000)
def _closed_parts(expr: Expr) -> tuple[Expr, ...]:
    bound = expr.args[1] if expr.is_binder else None
    inner = (
        part
        for arg, role in expr.roles()
        for part in _closed_parts(arg)
        if role == "s" or bound not in part.variables
    )
    return (*dict.fromkeys(inner), expr)


@lru_cache(maxsize=50_000)
def _places(expr: Expr) -> tuple[tuple[Hashable, Expr], ...]:
    """Each integer that stands as an index or as the end of a range, with a key for where it stands."""
    found = [place for arg in expr.args for place in _places(arg)]
    if expr.op in ("index", "apply", "entry", "expect_at", "known"):
        head = expr.args[0] if expr.op in ("index", "apply") and expr.args[0].is_variable else expr.op
        found += [((head, n), arg) for n, arg in enumerate(expr.args) if n and arg.is_integer]
    elif expr.is_binder:
        k = expr.args[1]
        inner = [key for key, index in _places(expr.args[0]) if k in index.variables] or [None]
        found = [place for place in found if k not in place[1].variables]
        ends = enumerate(expr.args[2:] if len(expr.args) == 4 and not expr.is_formula else ())
        found += [((expr.op, key, n), end) for key in inner for n, end in ends if end.is_integer]
    return tuple(dict.fromkeys(found))


def indices_for(hypothesis: Expr, terms: Sequence[Expr], lean: bool = False) -> list[Expr]:
    """Values of its bound integer that put some index of it where `terms` have one: T - 1 for a[t + 1].

    If it is `lean`, and some values link two steps that are both at hand, only those; and
    none for a hypothesis about sums if no binder is at hand.
    """
    body, k = hypothesis.args[:2]
    if (
        lean
        and _is_about_totals(body, k)
        and not any(term.is_binder for term in terms if not term.is_formula)
    ):
        return []
    wanted: dict[Hashable, list[tuple[int, Expr]]] = {}
    for key, index in _places(body):
        if abs(step := slope(index, k)) == 1:
            wanted.setdefault(key, []).append((step, tidied(index.substitute({k: ZERO}))))
    if not wanted:
        patterns = triggers(body, [k]) if not body.ops <= ELEMENTARY else []
        matched = [values[k] for values in assignments(patterns, [k], terms)]
        return list(dict.fromkeys([*matched, *(t for t in terms if t.op == "int")]))
    places = dict.fromkeys(place for t in terms if t.op not in _ARITHMETIC for place in _places(t))
    found = Counter(
        (key, tidied(index - rest if step > 0 else rest - index))
        for key, index in places
        for step, rest in wanted.get(key, ())
    )
    linking = [pair for pair, count in found.items() if count > 1 and lean]
    return list(dict.fromkeys(value for _, value in linking or found))


def _is_about_totals(formula: Expr, k: Expr) -> bool:
    """Whether it has the index in sums alone."""
    own = [
        n for n in formula.subterms if k in n.variables and n.args and (n.is_binder or n.op not in ELEMENTARY)
    ]
    return bool(own) and all(node.op == "sum" for node in own)


def values_for(hypothesis: Expr, terms: Sequence[Expr], lean: bool = False) -> Iterator[tuple[Expr, ...]]:
    """For a leading integer, or else for all the leading variables that are not integers."""
    if hypothesis.op not in UNIVERSAL:
        yield ()
    elif hypothesis.args[1].op == "int":
        yield from ((value,) for value in indices_for(hypothesis, terms, lean))
    else:
        bound, guards, body = [], [], hypothesis
        while body.op == "forall" and body.args[1].op != "int":
            bound.append(body.args[1])
            guards += [part for part in body.args[2].subterms if part.op not in ELEMENTARY and part.args]
            body = body.args[0]
        found = assignments([*triggers(body, bound), *guards], bound, terms)
        yield from dict.fromkeys(tuple(values[x] for x in bound) for values in found)


def triggers(formula: Expr, unknown: Sequence[Expr]) -> list[Expr]:
    """The parts of `formula` that tell its instances apart: opaque ones if they can, or else functions."""
    parts = [n for n in _closed_parts(formula) if not {*unknown}.isdisjoint(n.variables)]
    parts = [n for n in parts if n.args and n.op not in _ARITHMETIC and n != formula] or parts
    opaque = [n for n in parts if n.op not in ELEMENTARY]
    return opaque if {*unknown} <= {v for n in opaque for v in n.variables} else parts


def assignments(
    patterns: Sequence[Expr], unknown: Sequence[Expr], terms: Sequence[Expr], start: Values | None = None
) -> Iterator[Values]:
    """Values for all of `unknown`, each from matching one of `patterns` against one of `terms`."""
    seen: set[frozenset[tuple[Expr, Expr]]] = set()
    pending = [start or {}]
    while pending and len(seen) < _MAX_PARTIAL:
        values = pending.pop(0)
        if not (missing := [x for x in unknown if x not in values]):
            yield values
            continue
        for pattern in (p for p in patterns if missing[0] in p.variables):
            for term in (t for t in terms if t.op == pattern.op or pattern.is_variable):
                for found in matches(pattern, term, unknown, values):
                    if (key := frozenset(found.items())) not in seen:
                        seen.add(key)
                        pending.append(found)
