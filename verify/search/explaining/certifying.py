"""Prove without z3 what z3 proved: by logic, cases, classical inequalities and combinations."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import permutations

from verify.claims import Claim, Expr
from verify.claims.expr import FALSE, ZERO, add, call, compare, conjuncts, negate
from verify.kernel import Rejected, Step, Theorem, signs
from verify.kernel.algebra import Algebra
from verify.kernel.premises import from_library
from verify.kernel.rules.arithmetic import gap_of, is_plain
from verify.kernel.rules.theorems import instance_of

from ..certificates.premises import definitions, needs_squaring
from ..certificates.proving import prove_by_certificate
from ..engine import Search
from ..script import Script, Stuck
from .relations import Relations

#: A fact of the library, with terms for its letters in alphabetical order.
Fact = tuple[str, tuple[Expr, ...]]
#: For a fact with a case for equality, the one inequality that holds in all its cases.
_WEAK = {
    "exp tangent": "exp above a tangent",
    "log tangent": "log below a tangent",
}
_MAX_FACTS = 24
_COST_OF_A_GOAL, _COST_OF_SQUARES = 2_000, 25_000


class Certifier(Search):
    """One goal's search. `work` is what it may spend, in about microseconds."""

    def __init__(self, deadline: float, work: int, known: Sequence[Fact] = ()) -> None:
        super().__init__(deadline)
        self.work, self._known = work, known

    def prove(self, claim: Claim, depth: int) -> Theorem | None:
        """With at most `depth` splits into cases. Below 0, it multiplies no two relations either."""
        with suppress(Rejected, ArithmeticError):
            return self._prove(claim, depth)
        return None

    def _with(self, splits: int) -> Callable[[Claim], Theorem]:
        return lambda goal: self._prove(goal, splits)

    def _prove(self, goal: Claim, splits: int) -> Theorem:
        """Raises Rejected."""
        script, show, again = Script(self, goal), goal.show, self._with(splits)
        for rule in ("assumption", "identity", "evident"):
            with suppress(Rejected):
                return Step(goal, rule).conclude()
        self.work -= _COST_OF_A_GOAL
        if self.work < 0:
            raise Stuck(goal)
        if conjuncts(show) != [show]:
            return script.close("split", each=again)
        if show.op == "implies":
            return script.step("introduce", side=again).finish(again)
        if show.op == "or":
            first, *others = [negate(p) for p in conjuncts(negate(show)) if p not in goal.given] or [FALSE]
            if first in goal.given:
                raise Stuck(goal)
            return (
                script.close("cases", first, each=again)
                if others
                else script.have(first, again).close("evident")
            )
        algebra = Algebra.of(goal.given, [show])
        for old, new in definitions(goal, algebra):
            if old.is_vector or {compare(old, "==", new), compare(new, "==", old)} & {*goal.hypotheses}:
                return script.step("replace", old, new).finish(again)
        return self._relation(script, algebra, splits)

    def _relation(self, script: Script, algebra: Algebra, splits: int) -> Theorem:
        goal, again = script.goal, self._with(splits)
        show = goal.show
        if show.op in ("==", "!=") and show.args[0].is_vector:
            size = call("norm", show.args[0] - show.args[1]) ** 2
            return script.have(compare(size, "<=" if show.op == "==" else ">"), again).close("evident")
        if show.op == "!=":
            for op in "><":
                with suppress(Rejected):
                    return (
                        script.fork()
                        .have(compare(show.args[0], op, show.args[1]), self._with(min(splits, 0)))
                        .close("evident")
                    )
            return script.close("cases", show, each=lambda case: self._unless_absurd(case, splits))
        if not is_plain(show):
            return script.step("absurd").finish(again)
        for effort in range(1 if splits < 0 else 2):
            if theorem := self._combined(script.fork(), algebra, effort):
                return theorem
        if show.op == "==" and show != FALSE:
            return script.close("split", each=again)
        if splits > 0:
            for rule, argument in _cases(goal, algebra):
                return script.close(rule, argument, each=self._with(splits - (rule != "instantiate")))
            if theorem := self._at_last(script, algebra, splits):
                return theorem
        raise Stuck(goal)

    def _unless_absurd(self, goal: Claim, splits: int) -> Theorem:
        script = Script(self, goal)
        return (
            script.finish() if goal.show in goal.given else script.step("absurd").finish(self._with(splits))
        )

    def _combined(self, script: Script, algebra: Algebra, effort: int) -> Theorem | None:
        if self.work < 0:
            return None
        facts = dict(self._facts(script.goal, algebra)) if effort else {}
        relations = Relations(script.goal, list(facts))
        try:
            certificate = relations.certificate(effort)
        finally:
            self.work -= relations.work
        with suppress(Rejected):
            if certificate:
                if certificate[0] == ZERO and script.goal.show != FALSE:
                    script.step("absurd")
                for name, values in (facts[f] for _, used in certificate[1] for f in used if f in facts):
                    script.use(name, values, self._with(0))
                return script.close("combine", *certificate)
        return None

    def _at_last(self, script: Script, algebra: Algebra, splits: int) -> Theorem | None:
        goal, fewer = script.goal, self._with(splits - 1)
        if goal.show != FALSE and needs_squaring(goal.show, algebra):
            with suppress(Rejected):
                return script.fork().close("raise_sides", 2, each=fewer)
        if unused := [fact for fact in self._known if fact[0] not in _WEAK]:
            known, self._known = self._known, [fact for fact in self._known if fact != unused[0]]
            try:
                return script.use(unused[0][0], _values(*unused[0]), fewer).finish(self._with(splits))
            finally:
                self._known = known
        if goal.show != FALSE and algebra.is_integer(gap := algebra.normal(gap_of(goal.show)[0])):
            with suppress(Rejected):
                looser = compare(algebra.expr(gap), ">", -1 if goal.show.op[-1] == "=" else 0)
                return script.fork().have(looser, self._with(0)).close("evident")
        if theorem := self._combined(script.fork(), algebra, 2):
            return theorem
        self.work -= _COST_OF_SQUARES
        if self.work > 0 and (theorem := prove_by_certificate(goal)):
            return theorem
        for index in range(len(algebra.atoms)):  # a multiplier may have been refused since it can be 0
            if algebra.sign(algebra.gen(index)) == signs.NONNEGATIVE and algebra.atoms[index].op != "dot":
                return script.close("cases", compare(algebra.atoms[index].expr, ">"), each=fewer)
        return None

    def _facts(self, goal: Claim, algebra: Algebra) -> Iterator[tuple[Expr, tuple[str, Mapping[str, Expr]]]]:
        """Each classical inequality that is at hand, with its name and values."""
        named = (
            (_WEAK[name], terms[::-1]) if name in _WEAK else (name, terms) for name, terms in self._known
        )
        rising = (
            (f"{name.split()[0]} keeps the order", pair)
            for name, terms in self._known
            if name in ("exp increases", "log increases")
            for pair in permutations(terms)
            if algebra.truth(compare(pair[0], "<=", pair[1]))
        )
        for name, terms in list(dict.fromkeys((*named, *rising, *_classical(goal, algebra))))[:_MAX_FACTS]:
            with suppress(Rejected):
                values = _values(name, terms)
                statement = instance_of(from_library(name).claim, tuple(values.items()))[1]
                yield from ((part, (name, values)) for part in conjuncts(statement) if is_plain(part))


def _values(name: str, terms: Sequence[Expr]) -> dict[str, Expr]:
    return dict(zip(sorted(v.value for v in from_library(name).claim.variables), terms, strict=True))


def _classical(goal: Claim, algebra: Algebra) -> Iterator[Fact]:
    for atom in algebra.atoms:
        args = atom.expr.args
        if atom.op in ("min", "max"):
            for n, arg in enumerate(args):
                others = args[:n] + args[n + 1 :]
                yield (
                    f"a {atom.op}imum is a bound",
                    (arg, call(atom.op, *others) if others[1:] else others[0]),
                )
        elif atom.op in ("abs", "floor"):
            yield f"bounds by {atom.op}", args
    nodes = dict.fromkeys(node for formula in goal.formulas[::-1] for node in formula.subterms)
    has_lengths = any(atom.op == "root" and "vec" in atom.expr.ops for atom in algebra.atoms)
    for first, *rest in (
        node.args[0].args for node in nodes if has_lengths and node.op == "norm" and node.args[0].op == "add"
    ):
        if first.is_vector:
            yield "the triangle inequality for norms", (first, add(rest))
    for node in (node for node in nodes if node.op == "dot" and node.args[0] != node.args[1]):
        if node.args[0].is_vector:
            yield "Cauchy-Schwarz" if has_lengths else "Cauchy-Schwarz squared", node.args


def _cases(goal: Claim, algebra: Algebra) -> Iterator[tuple[str, object]]:
    """Alternatives among the hypotheses, and then the kinks of functions, the conclusion's first."""
    stated = goal.hypotheses

    def is_settled(formula: Expr) -> bool:
        return {*conjuncts(formula)} <= {*stated} or bool(
            algebra.is_defined(formula) and algebra.truth(formula)
        )

    for h in stated:
        if h.op == "or" and not any(map(is_settled, h.args)):
            yield "either", h
        elif (
            h.op == "implies"
            and not is_settled(negate(h.args[0]))
            and not {*conjuncts(h.args[1])} <= {*stated}
        ):
            yield ("instantiate", ((h, ()),)) if is_settled(h.args[0]) else ("cases", h.args[0])
    shown = algebra.normal(gap_of(goal.show)[0]).generators
    for index in sorted(range(len(algebra.atoms)), key=lambda index: index not in shown):
        atom = algebra.atoms[index]
        pairs = permutations(atom.expr.args, 2) if atom.op in ("min", "max") else ()
        conditions = [compare(a, "<=", b) for a, b in pairs]
        conditions += [
            compare(atom.expr.args[0], op)
            for op in ("<", ">")[: 1 + (atom.op == "sign")]
            if atom.op in ("abs", "sign")
        ]
        yield from (("cases", c) for c in conditions if algebra.truth(c) is None)
    for h in stated:
        if h.op == "!=" and is_plain(h) and algebra.truth(less := compare(h.args[0], "<", h.args[1])) is None:
            yield "cases", less
