"""The normal form of sums: constants pulled out, one monomial in each, indices shifted and ranges aligned."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from verify.claims import Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import ONE, add, call, compare, mul, zero
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.base import is_stated

from ...script import Script
from ...terms import ORDERS, maps_in
from ..logic.equations import is_opaque
from ..logic.indices import follows, slope
from ..logic.patterns import open_binders
from .inside import Inside, at, fact_about, from_fact
from .known import found
from .monomials import Monomials, summands
from .ranges import NAMES, peeled, relatives, shifted

_MAX_PASSES, _MAX_REWRITES = 4, 8
#: Further theorems about sums over one range, from what is known inside it.
Extra = Callable[["Summands"], Iterable[Theorem]]


class Summands(Inside):
    """Inside sums over one range, with definitions written out and inner sums in normal form."""

    def __init__(self, outer: Script, nodes: Sequence[Expr]) -> None:
        super().__init__(outer, nodes)
        self.nodes = nodes
        self._use_definitions()
        whole = {
            n.args[0] for body in self._current() for n in body.subterms if n.op in ("abs", "norm", "pow")
        }
        inner = [n for n in open_binders(outer, self._current(), [*NAMES]) if self.k in n.variables]
        if inner := [n for n in inner if n not in whole]:
            for theorem in normal_forms(self.script, inner):
                self.rewrite(*map(self.rewritten, theorem.claim.show.args))
            self.instantiate(self._current())
            self._use_definitions()
        for node in [n for body in self._current() for n in body.subterms if n.op == "pow"]:
            self._lower(node)
        for node in [n for body in self._current() for n in body.subterms if n.op in ("abs", "min", "max")]:
            self._choose(node)

    def _current(self) -> list[Expr]:
        return [self.rewritten(body) for body in self.bodies]

    def _use_definitions(self) -> None:
        """An equation defines its left side if the right side does not have the same sequence there."""
        for _ in range(_MAX_REWRITES):
            present = {canonical(node) for body in self._current() for node in body.subterms}
            for old, new in (h.args for h in self.facts() if h.op == "=="):
                names = maps_in(old)
                entries = [n for n in new.walk() if n.op == "index" and n.variables[1:]]
                is_a_total = all(node.op == "sum" for node in self.nodes)
                moving = {n.args[0] for n in entries if self.k in n.variables or not is_a_total}
                again = {*new.variables} if old.op != "index" else moving
                if is_opaque(old) and names and canonical(old) in present and not names <= again:
                    self.rewrite(old, new)
                    self.instantiate([new])
                    break
            else:
                return

    def _choose(self, node: Expr) -> None:
        """Drop an `abs`, `min` or `max` of several entries, if what is known at the index decides it."""
        entries = {n for n in node.subterms if n.op == "index" and self.k in n.variables}
        related = (h for h in self.facts() if "sum" not in h.ops and entries <= {*h.subterms})
        if len(entries) > 1 and "sum" not in node.ops and any(h.op in (*ORDERS, "==") for h in related):
            for value in (node.args[0], -node.args[0]) if node.op == "abs" else node.args:
                if self.gives(compare(node, "==", value)):
                    return self.rewrite(node, value)
        return None

    def _lower(self, power: Expr) -> None:
        """If the base may be 0, the algebra needs to be told that `q**(n - k)` is `q*q**(n - k - 1)`."""
        base, exponent = power.args
        if slope(exponent, self.k) and not self.algebra().truth(compare(base, "!=")):
            for n in [n for n in (2, 1) if follows(self.script.goal, compare(exponent, ">=", n))][:1]:
                self.rewrite(power, mul([base**n, base ** tidied(exponent - n)]))

    def monomials(self, *exprs: Expr) -> Monomials:
        """A monomial that is the body of one of the sums keeps that spelling."""
        monomials = Monomials(self.algebra(*exprs), lambda expr: self.k in expr.variables)
        for body in self._current():
            with suppress(Rejected):
                parts = monomials.of(body)
                if [c.constant for c in parts.values()] == [1] and body.op != "add":
                    monomials.spellings.setdefault(next(iter(parts)), body)
        return monomials

    def combined(self, monomials: Monomials, body: Expr) -> Expr:
        """The sum of `body` over the range, in sums of monomials and in one sum that telescopes."""
        parts, potential = summands(body), []
        if follows(self.outer.goal, compare(self.first - 1, "<=", self.last)):
            moving = [n for n, part in enumerate(parts) if self.k in part.variables]
            later = {n: self._later(parts[n]) for n in moving}
            algebra = self.algebra(body, *later.values())
            for m, n in permutations(moving, 2):
                with suppress(Rejected):
                    if (
                        m in later
                        and n in later
                        and algebra.difference(compare(parts[m], "==", -later[n])).constant == 0
                    ):
                        potential.append(-parts[n])
                        del later[m], later[n]
            parts = [part for n, part in enumerate(parts) if n in later or n not in moving]
        rest = monomials.combined(add(parts), self.total) if parts else zero(body.sort)
        if not potential:
            return rest
        telescoping = self.total(Expr("add", (self._later(add(potential)), Expr("neg", (add(potential),)))))
        return add([rest, telescoping]) if parts else telescoping

    def _later(self, expr: Expr) -> Expr:
        return tidied(expr.substitute({self.k: self.k + 1}))


def normal_forms(script: Script, nodes: Sequence[Expr], *, extra: Extra | None = None) -> list[Theorem]:
    """Equations, in an order in which they rewrite these sums and products to their normal forms.

    What `extra` finds is among them. The script comes to know them all.
    """
    theorems: list[Theorem] = []
    settled: set[Expr] = set()
    for number in range(_MAX_PASSES):
        current = [node for node in nodes if canonical(node) not in settled]
        new = _by_shape(script, current, number > 0)
        settled.update(canonical(theorem.claim.show.args[0]) for theorem in new)
        ranges: dict[tuple[Expr, ...], list[Expr]] = {}
        for node in (node for node in current if canonical(node) not in settled):
            ranges.setdefault(node.args[2:], []).append(node)
        for group in ranges.values():
            with suppress(Rejected):
                inside = Summands(script, group)
                equations = list(_expanded(inside))
                settled.update(canonical(theorem.claim.show.args[0]) for theorem in equations)
                new += [*equations, *(extra(inside) if extra else ())]
        new = [theorem for theorem in new if not is_stated(script.goal, theorem.claim.show)]
        if not new and number:
            break
        script.note(*new)
        theorems += new
        nodes = open_binders(script, [*nodes, *(theorem.claim.show for theorem in new)], [*NAMES])
    return theorems


def _by_shape(script: Script, nodes: Sequence[Expr], is_monomial: bool) -> list[Theorem]:
    """For each, the first that applies of a closed form, a shift and taking off end terms."""
    theorems = []
    for node in (node for node in nodes if node.op in NAMES):
        anchors = [*relatives(script.goal, node, [node.op]), *(n for n in nodes if n.op == node.op)]
        with suppress(Rejected):
            if theorem := _closed_form(script, node) or (is_monomial and shifted(script, node)):
                theorems.append(theorem)
            else:
                theorems += found(peeled(script, node, anchors))
    return theorems


def _closed_form(script: Script, node: Expr) -> Theorem | None:
    body, k, first, last = node.args
    if node.op != "sum" or not follows(script.goal, compare(first - 1, "<=", last)):
        return None
    if body == ONE:
        return from_fact(script, "number of terms", a=first, b=last)
    if body.op == "add" and len(body.args) == 2 and body.args[1].op == "neg":
        potential = node.with_args((body.args[1].args[0], k, first, last))
        if at(potential, k + 1) == body.args[0]:
            return fact_about(script, "telescoping sum", potential)
    return None


def _expanded(inside: Summands) -> Iterator[Theorem]:
    monomials = inside.monomials()
    for node, body in zip(inside.nodes, inside.bodies, strict=True):
        with suppress(Rejected):
            new = inside.rewritten(body)
            if node.op == "sum" and canonical(whole := inside.combined(monomials, new)) != canonical(node):
                yield inside.summed(compare(node, "==", whole))
            elif node.op == "prod" and new != body:
                yield fact_about(inside.outer, "equal products", node, y=call("fun", new, inside.k))
