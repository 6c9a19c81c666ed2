"""A goal about means, sorted into what is true of the means and what is true at each outcome."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from verify.claims import Claim, Expr
from verify.claims.expr import CONNECTIVES, RELATIONS, all_of, call
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.means import carries_over, surely

from ...script import Script
from ..logic.equations import solutions
from .information import constants_at
from .operators import at_random_vectors
from .polynomials import monomials
from .steps import Time, integrand, is_about_means, means_in, pointwise, zero_or_one

#: A relation between means, and the relation at an outcome that it is the mean of.
Pair = tuple[Expr, Expr]
_Z3_BUDGET = 100_000


def times_of(show: Expr) -> list[Time]:
    """The kinds of mean that a conclusion compares."""
    if show.op == "==" and show.args[0] == show.args[1]:
        return []
    if show.op == "surely":
        found = (node.args[1:] for node in show.args[0].walk() if node.op == "expect_at")
        return [time for time in dict.fromkeys(found) if {*time[0].variables} <= {*show.variables}][::-1]
    return (
        [()] if is_about_means(show) and not show.is_random and show.op in (*RELATIONS, *CONNECTIVES) else []
    )


def is_plain(formula: Expr) -> bool:
    """Whether it only compares terms."""
    if formula.op in CONNECTIVES:
        return all(map(is_plain, formula.args))
    return formula.op in RELATIONS and not any(side.may_be_infinite for side in formula.args)


class Setting:
    """`relations` are the hypotheses about constants and means, and `facts` those about single outcomes."""

    def __init__(self, script: Script, time: Time) -> None:
        self.script, self.time, self.is_constant = script, time, constants_at(script, time)
        self.show = script.goal.show.args[0] if time else script.goal.show
        self.pointwise = pointwise(script)
        plain = [h for h in self.pointwise if is_plain(h) and h.args[0] != h.args[-1] and carries_over(h)]
        outer = {*script.goal.hypotheses}
        self.relations = [h for h in plain if self._is_a_relation(h) and (time or h in outer)]
        self.definitions: list[tuple[Expr, Expr]] = []
        self.facts = [h for h in plain if not self.is_constant(h) and not self._defines(h)]

    def _is_a_relation(self, formula: Expr) -> bool:
        return self.is_constant(formula) or bool(self.time and means_in([formula], self.time))

    def _defines(self, equation: Expr) -> bool:
        if equation.op != "==" or any(side.is_integer for side in equation.args):
            return False
        options = list(solutions(Claim(tuple(self.pointwise), equation), self.removed(equation)))
        options.sort(key=lambda pair: pair[0].op != "expect_at")
        self.definitions += [pair for pair in options if not self.is_constant(pair[0])][:1]
        return any(not self.is_constant(name) for name, _ in options)

    def removed(self, expr: Expr) -> Expr:
        """With each random term that a hypothesis defines written out."""
        for name, value in self.definitions:
            expr = expr.replace(name, value)
        return expr

    def means(self, formulas: Iterable[Expr]) -> list[Expr]:
        """With those that stand as constants under the others."""
        found = means_in(formulas, self.time)
        for mean in found:
            found += [inner for inner in means_in([integrand(mean)], self.time) if inner not in found]
        return found

    @cached_property
    def integrands(self) -> list[Expr]:
        return [integrand(mean) for mean in self.means([self.show, *self.relations])]

    def table(self, terms: Iterable[Expr]) -> list[Expr]:
        """The monomials of these terms."""
        return list(dict.fromkeys(m for t in terms for m in monomials(self.removed(t), self.is_constant)))

    def average(self, script: Script, pairs: Sequence[Pair], depth: int) -> Script:
        """Go on with the first of each pair."""
        whole = surely(all_of(pointwise for _, pointwise in pairs))

        def side(goal: Claim) -> Theorem | None:
            own = Script(script.search, goal)
            return self._at_each_outcome(own, depth) if goal.show == whole else script.search.routine(goal)

        return script.step("average", tuple(pairs), self.time, side=side)

    def _at_each_outcome(self, script: Script, depth: int) -> Theorem:
        if script.goal.show.op == "surely":
            script.step("introduce")
        for name, value in self.definitions:
            script.attempt("replace", name, value)
        indicators = [node for node in script.goal.show.subterms if node.op == "indicator"]
        script.know(*[zero_or_one(script, indicator) for indicator in indicators])
        return script.close("split", each=lambda goal: quickly(Script(script.search, goal), depth))


def quickly(script: Script, depth: int) -> Theorem | None:
    """For what is expected to follow by algebra."""
    with suppress(Rejected):
        return script.fork().close("assumption")
    with suppress(Rejected):
        return script.fork().close("evident")
    if "indicator" in script.goal.show.ops:
        with suppress(Rejected):
            return script.fork().close("polynomial", budget=_Z3_BUDGET)
    return script.search.prove(script.goal, depth)


def each_part(script: Script, depth: int) -> Theorem | None:
    """A conjunction of such formulas, almost surely."""
    if script.goal.show.op == "surely":
        script.step("introduce")
    return script.close("split", each=lambda goal: quickly(Script(script.search, goal), depth))


def prepared(script: Script) -> Iterator[Script]:
    """Forks with variances written out, and with ever more instances of the hypotheses."""
    from ..logic.instances import add_instances, rounds
    from .finiteness import with_defined_integrands
    from .laws import spell_out

    script = script.fork()
    show = script.goal.show
    script.have(surely(call("defined", show.args[0] if show.op == "surely" else show)))
    if "subgaussian" in script.goal.ops:
        spell_out(script, ())
    if "variance" in script.goal.ops:
        script.step("unfold", "variance")
    if "matmul" in script.goal.ops:
        at_random_vectors(script)
    shown = {n for n in show.walk() if n.op == "index"}
    for number, stage in enumerate(rounds(script, 2, wide=False)):
        added = (h for h in stage.goal.hypotheses if h not in script.goal.hypotheses and not number)
        new = {n: None for h in added for n in h.walk() if n.op == "index" and n.is_random and n not in shown}
        add_instances(stage, [n for n in new if n.args[0] not in {m.args[0] for m in shown}], lean=True)
        with_defined_integrands(stage)
        yield stage
