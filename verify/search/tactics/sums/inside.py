"""Reason under a binder: at a new index in its range, with what the hypotheses say there."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import call, compare, finite, fresh
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.premises import from_library
from verify.kernel.rules.theorems import instance_of

from ...engine import GLANCE
from ...script import Prove, Script
from ..logic.closing import with_what_it_has
from ..logic.instances import add_instances
from ..logic.patterns import terms_at_hand

_VARIANTS = {"real": " (real)", "matrix": " (matrix)"}


def at(node: Expr, index: Expr) -> Expr:
    """The body of a binder at this index."""
    return finite(tidied(node.args[0].substitute({node.args[1]: index})))


def over(like: Expr, first: Expr, last: Expr) -> Expr:
    """The same binder over another range."""
    return like.with_args((*like.args[:2], tidied(first), tidied(last)))


def from_fact(script: Script, name: str, side: Prove | None = None, /, **values: Expr) -> Theorem:
    """A library fact's conclusion from the script's hypotheses, in the variant that the sort of `x` needs."""
    if "x" in values and (suffix := _VARIANTS.get(values["x"].sort.value.widened.kind)):
        with suppress(Rejected):
            name = from_library(name + suffix).name
    conclusion = instance_of(from_library(name).claim, tuple(values.items()))[1]
    return script.showing(conclusion).use(name, values, side).finish()


def fact_about(script: Script, name: str, node: Expr, side: Prove | None = None, /, **more: Expr) -> Theorem:
    """`from_fact` for a fact about the terms `x[k]` from `a` to `b` of this binder."""
    body, k, first, last = node.args
    return from_fact(script, name, side, x=call("fun", body, k), a=first, b=last, **more)


class Inside:
    """For binders over one range. `script` only collects what is known at the index `k`."""

    def __init__(self, outer: Script, nodes: Sequence[Expr]) -> None:
        self.outer, (index, self.first, self.last) = outer, nodes[0].args[1:]
        self.k = fresh(index.value, (*outer.goal.variables, *nodes[0].variables), "int")
        self.bodies = [at(node, self.k) for node in nodes]
        inside = outer.goal.assuming(compare(self.first, "<=", self.k), compare(self.k, "<=", self.last))
        self.script = Script(outer.search, inside).forget_notes(self.bodies)
        self._given, self._rewrites = inside.given, list[tuple[Expr, Expr]]()
        self.instantiate(self.bodies)
        outer.search.tick(len(self.script.goal.given))

    def instantiate(self, exprs: Sequence[Expr]) -> None:
        """Add the instances for their terms that move with the index."""
        terms = terms_at_hand(self.script.goal, exprs)
        add_instances(self.script, [term for term in terms if self.k in term.variables])

    def algebra(self, *exprs: Expr) -> Algebra:
        return Algebra.of(self.script.goal.given, [*map(self.rewritten, self.bodies), *exprs])

    def facts(self) -> list[Expr]:
        """What is known that speaks of the index."""
        return [h for h in self.script.goal.hypotheses if self.k in h.variables]

    def total(self, body: Expr) -> Expr:
        return call("sum", body, self.k, self.first, self.last)

    def rewrite(self, old: Expr, new: Expr) -> None:
        """From now on `new` stands for `old`, if that is proved."""
        present = {canonical(node): node for body in self.bodies for node in self.rewritten(body).subterms}
        old = present.get(canonical(old), old)
        if old != new and self.script.attempt("replace", old, new):
            self._rewrites.append((old, new))

    def rewritten(self, expr: Expr) -> Expr:
        for old, new in self._rewrites:
            expr = expr.replace(old, finite(new))
        return expr

    def prove(self, goal: Claim) -> Theorem | None:
        """For a goal at this index, such as the subgoal of `termwise`."""
        if goal.given == self._given:
            with suppress(Rejected):
                script = self.script.again(goal)
                with suppress(Rejected):
                    if Algebra.of(script.goal.given, [script.goal.show]).truth(script.goal.show):
                        return script.fork().close("evident")
                return script.finish()
            return None
        return self.outer.search.routine(goal)

    def gives(self, formula: Expr) -> bool:
        """Whether it follows at once from what has been collected."""
        return bool(with_what_it_has(self.script.showing(formula), GLANCE))

    def summed(self, formula: Expr) -> Theorem:
        """A comparison of sums over this range that holds term by term. Raises Rejected."""
        return self.outer.showing(formula).close("termwise", (self.k, self.first, self.last), each=self.prove)
