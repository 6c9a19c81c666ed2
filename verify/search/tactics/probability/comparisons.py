"""Classical inequalities between the means at hand: Hölder's, the log-sum and Lipschitz bounds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations

from verify.claims import Expr
from verify.claims.expr import ONE, call, compare, term
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.rules.means import mean

from .finiteness import root_of
from .polynomials import affine, factors, simplified
from .ranges import size_of
from .setting import Setting
from .steps import fact, holds, leaves, proved, stated

_MAX_TABLE = 10


def between_means(setting: Setting) -> list[Theorem]:
    table = [m for m in setting.table(setting.integrands) if m.is_scalar][:_MAX_TABLE]
    plain = () if setting.time else (_by_cauchy_schwarz, _by_holder, _by_log_sums)
    return [theorem for way in (*plain, _by_lipschitz) for theorem in way(setting, table)]


def is_low(monomial: Expr) -> bool:
    """Whether it is a polynomial of degree at most 2, for which covariances say more."""
    parts = [f for f in factors(monomial) if f.is_random]
    return all(leaves(f) == [f] or (f.op == "pow" and f.args[1].rational == 2) for f in parts)


def _by_cauchy_schwarz(setting: Setting, table: list[Expr]) -> Iterator[Theorem]:
    """For a term that is at most the geometric mean of two others, unless covariances say so."""
    is_plain = all(m.op == "dot" or is_low(m) for m in table)
    if is_plain and ("sqrt" not in setting.show.ops or not setting.facts):
        return
    algebra = Algebra.of((), table)
    for a, c in combinations(table, 2):
        for b in (m for m in table if m not in (a, c)):
            with suppress(Rejected):
                rest = algebra.expr(algebra.normal(b**2 / (a * c)))
                is_small = leaves(rest) == [rest] and size_of(setting.script, rest) == ONE
                if (is_small or (rest == ONE and not is_plain)) and all(
                    holds(setting.script, compare(x, ">="), -2) for x in (a, c)
                ):
                    yield fact(setting.script, "a geometric mean", X=a, Y=c, Z=b)


def _powers(monomial: Expr) -> dict[Expr, Fraction]:
    """The power of the size of each factor."""
    found: dict[Expr, Fraction] = {}
    for part in (f for f in factors(monomial) if f != ONE):
        base, power = (part.args[0], part.args[1].rational) if part.op == "pow" else (part, None)
        base, power = (base, power) if power else (part, Fraction(1))
        base, power = (base.args[0], power / 2) if base.op == "sqrt" else (base, power)
        base = base.args[0] if base.op == "abs" else base
        found[base] = found.get(base, Fraction()) + power
    return found


def _by_holder(setting: Setting, table: list[Expr]) -> Iterator[Theorem]:
    """For a term that is a weighted geometric mean of two others, with a weight other than a half."""
    if all(map(is_low, table)):
        return
    whole = [t for t in setting.integrands if t.is_scalar and len(factors(t)) == 1 and t.op == "pow"]
    terms = list(dict.fromkeys((*whole, *table)))
    script, powers = setting.script, {m: _powers(m) for m in terms}
    for a, c in combinations(terms, 2):
        for b in (m for m in terms if m not in (a, c)):
            bases = powers[a] | powers[b] | powers[c]
            rows = [[powers[m].get(base, 0) for m in (a, b, c)] for base in bases]
            rows = [row for row, base in zip(rows, bases, strict=True) if base.op != "indicator"]
            weights = {(y - z) / Fraction(x - z) if x != z else None for x, y, z in rows if x != z or y != z}
            if len(weights) == 1 and (w := weights.pop()) and 0 < w < 1 and w.denominator > 2:
                with suppress(Rejected):
                    values = {"X": a, "Y": c, "Z": b, "p": term(w.numerator), "n": term(w.denominator)}
                    yield fact(script, "Hölder's inequality for means", script.search.at(0), **values)


def _by_log_sums(setting: Setting, table: list[Expr]) -> Iterator[Theorem]:
    """For a weight times the log of a ratio, as in relative entropy."""
    script = setting.script
    logs = [m for m in table if any(f.op == "log" for f in factors(m)) and len(factors(m)) > 1]
    weights = dict.fromkeys(simplified(m / f) for m in logs for f in factors(m) if f.op == "log")
    if not weights:
        return
    for x, y in permutations((*table, ONE), 2):
        if x in weights and "log" not in y.ops and all(holds(script, compare(t, ">"), -2) for t in (x, y)):
            with suppress(Rejected):
                ratio = x * (call("log", y) - call("log", x))
                algebra = Algebra.of([h for h in setting.pointwise if h.op in ("<", ">")], [ratio])
                if {*setting.table([z := algebra.expr(algebra.normal(ratio))])} <= {*table}:
                    yield fact(script, "the log-sum inequality", X=x, Y=y, Z=z)


def _by_lipschitz(setting: Setting, table: list[Expr]) -> Iterator[Theorem]:
    """The distance of a value from that at a fixed point, where the point's own distance is at hand."""
    script, means = setting.script, setting.means([setting.show, *setting.relations])
    values = dict.fromkeys(n for m in table for n in m.subterms if n.op == "apply" and n.is_random)
    for f, constant in (h.args for h in stated(script.goal, "lipschitz")):
        for node in (n for n in values if n.args[0] == f and n.is_scalar and n**2 in table):
            point, roots = node.args[1], filter(None, map(root_of, setting.integrands))
            lines = filter(None, (affine(point, root, setting.is_constant) for root in roots))
            centres = [m for m in means if m == mean(point, setting.time)] or [line[1] for line in lines]
            for middle in centres[:1]:
                distance = point - middle if point.is_scalar else call("norm", point - middle)
                bound = compare((node - node.with_args((f, middle))) ** 2, "<=", constant**2 * distance**2)
                with suppress(Rejected):
                    yield proved(script, bound, 0)
