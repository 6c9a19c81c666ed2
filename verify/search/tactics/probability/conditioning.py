"""What the history and independence say of the monomials at hand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from verify.claims import Expr
from verify.claims.expr import ONE, all_of, call, compare, mul, variable, zero
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.means import mean, product

from ...script import Script
from ...terms import ORDERS
from .information import constants_at, has_independence
from .polynomials import IsConstant, affine, factors, free_of, monomials
from .ranges import gap
from .setting import Setting
from .steps import Time, fact, holds, leaves

_MAX_FACTORED = 24


class Tower(NamedTuple):
    """A conditional mean, times something `known`, has the same mean as the term itself."""

    node: Expr
    known: Expr
    time: Time
    #: Hypotheses about the conditional mean, times `known`.
    facts: list[Expr]

    @property
    def equations(self) -> Expr:
        sides = (
            (self.node, self.node.args[0]),
            [product(self.known, t) for t in (self.node, self.node.args[0])],
        )
        return all_of(call("==", *(mean(side, self.time) for side in pair)) for pair in sides)

    def proved(self, script: Script) -> Theorem:
        term, then = self.node.args
        if self.time:
            return fact(script, "tower property", X=term, K=self.known, t=then, s=self.time[0])
        return fact(script, "conditional mean", X=term, K=self.known, t=then)


class Noise:
    """Writes each vector that has a mean as that mean plus noise, which is orthogonal to what is known."""

    def __init__(self, setting: Setting, means: Iterable[Expr]) -> None:
        self._setting, self._steps, self._values = setting, list[tuple[Expr, Expr]](), dict[Expr, Expr]()
        for node in (node for node in dict.fromkeys(means) if node.is_vector):
            term, centre = self.split(node.args[0]), self.split(node)
            is_known = constants_at(setting.script, node.args[1:])
            unknown = [u for u in monomials(term) if u not in self._values and not is_known(u)]
            for u in (u for u in unknown[:1] if leaves(u) == [u] and u not in centre.subterms):
                name = variable(f"#{len(self._values)}", u.sort, random=True)
                line = affine(u, term, free_of(u))
                if line and line[0].rational:
                    self._values[name] = self.joined(Expr("add", (term, -centre)))
                    self._steps.append((u, Expr("mul", (line[0], name + centre)) + line[1]))

    def split(self, term: Expr) -> Expr:
        term = self._setting.removed(term)
        for u, value in self._steps:
            term = term.replace(u, value)
        return term

    def joined(self, term: Expr) -> Expr:
        return term.substitute(self._values)


def towers(setting: Setting, terms: Sequence[Expr]) -> list[Tower]:
    parts = [*(h.args[0] if h.op == "defined" else h for h in setting.pointwise), *terms]
    nodes = dict.fromkeys(n for part in parts for n in part.subterms if n.op == "expect_at")
    nodes = dict.fromkeys(n for n in nodes if not setting.is_constant(n) and n.sort.kind != "matrix")
    table, found = setting.table([*terms, *(side for n in nodes for side in (n, n.args[0]))]), []
    for node in nodes:
        is_known = constants_at(setting.script, node.args[1:])
        own = {*setting.table([node, node.args[0]])}
        weights = _vector_weights if node.is_vector else _weights
        known = list(dict.fromkeys(weights(setting, node, own, table, is_known)))
        for weight in known or [zero(node.sort)]:
            about = [f for f in setting.facts if f.op in ORDERS and node in f.subterms and node.is_scalar]
            scales = about and known and holds(setting.script, compare(weight, ">="), -2)
            facts = [compare(weight * gap(f), ">=") for f in about] if scales else []
            found.append(Tower(node, weight, setting.time, facts))
    return found


def _weights(
    setting: Setting, node: Expr, own: set[Expr], table: Sequence[Expr], is_known: IsConstant
) -> Iterator[Expr]:
    for monomial in (m for m in table if m.is_scalar):
        known = [f for f in factors(monomial) if is_known(f) and f != node]
        if known and mul(f for f in factors(monomial) if f not in known) in own:
            yield mul(known)
        elif monomial == node.args[0] ** 2 or monomial == node**2:
            yield node


def _vector_weights(
    setting: Setting, node: Expr, own: set[Expr], table: Sequence[Expr], is_known: IsConstant
) -> Iterator[Expr]:
    for monomial in (m for m in table if m.is_scalar):
        for inner in (f for f in factors(monomial) if f.op == "dot" and f.args[0].sort == node.sort):
            scale = [f for f in factors(monomial) if f != inner]
            if all(map(is_known, scale)) and (not scale or not own.isdisjoint(inner.args)):
                yield from (Expr("mul", (mul(scale), u)) if scale else u for u in inner.args if is_known(u))
    yield from (u for u in own if is_known(u))


def with_independent_factors(setting: Setting) -> Setting:
    """With the mean of each monomial that splits into independent factors. Those may split in turn."""
    script = setting.script
    if setting.time or not has_independence(script):
        return setting
    from .products import event_equations

    table = setting.table(setting.integrands)
    table += setting.table(map(gap, event_equations(table)))
    found: list[Theorem] = []
    for monomial in table:
        for u, v in independent_halves(script, monomial) if len(found) < _MAX_FACTORED else ():
            with suppress(Rejected):
                found.append(fact(script, "independent product", X=u, Y=v))
                table += [m for part in (u, v) for m in monomials(part) if m not in table]
                break
    return Setting(script.fork().know(*found), ()) if found else setting


def independent_halves(script: Script, monomial: Expr) -> Iterator[tuple[Expr, Expr]]:
    for u, v in _splits(monomial) if has_independence(script) else ():
        if {*leaves(u)}.isdisjoint(leaves(v)) and holds(script, call("independent", u, v)):
            yield u, v


def _splits(monomial: Expr) -> Iterator[tuple[Expr, Expr]]:
    parts = factors(monomial) if monomial.is_scalar else []
    if monomial.op == "dot" and all(arg.is_random and arg.is_vector for arg in monomial.args):
        yield monomial.args[0], monomial.args[1]
    if monomial.op == "div" and monomial.args[0] != ONE:
        parts = [*factors(monomial.args[0]), 1 / monomial.args[1]]
    for size in range(1, min(len(parts) // 2, 2) + 1):
        yield from ((mul(some), mul(f for f in parts if f not in some)) for some in combinations(parts, size))
