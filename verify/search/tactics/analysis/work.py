"""What has been proved of integrals, series, limits and suprema under one set of hypotheses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.domain import conditions
from verify.claims.expr import FALSE, TRUE, call, compare, conjuncts, finite, is_infinite, negate
from verify.claims.regions import bounds
from verify.kernel import Rejected, Step, Theorem, Unproved
from verify.kernel.algebra import Algebra
from verify.kernel.premises import from_library
from verify.kernel.rules.base import is_stated
from verify.kernel.rules.extended import has_value, new_variable

from ...script import Script, weakened
from ...terms import is_elementary, small_and_large

if TYPE_CHECKING:
    from ...engine import Search

OPS = ("integral", "series", "seq_limit", "sup", "inf")
_MAX_NESTING = 14


def is_analytic(node: Expr) -> bool:
    return node.op in OPS or (node.op == "limit" and node.args[0].op == "sum")


def analytic_parts(*exprs: Expr) -> list[Expr]:
    """Those that are evaluated, or are said to be defined; innermost first."""
    nodes = (node for expr in exprs for node in expr.subterms)
    found = (analytic_parts(node.args[0]) if node.op == "defined" else [node] for node in nodes)
    return list(dict.fromkeys(node for nodes in found for node in nodes if is_analytic(node)))


def mentions_analysis(expr: Expr) -> bool:
    return not expr.ops.isdisjoint((*OPS, "limit")) and any(map(is_analytic, expr.walk()))


class Split(Exception):
    """The way on depends on this condition."""

    def __init__(self, condition: Expr) -> None:
        self.condition = condition


class Bound(NamedTuple):
    """A term that a node is compared with, and the work that proves it. That may raise Rejected."""

    value: Expr
    prove: Callable[[], object]


class Kind(NamedTuple):
    """How to find the value of a node, and bounds on it; the last argument is a bound that would do."""

    value: Callable[[Work, Expr], Expr | None]
    bounds: Callable[[Work, Expr, str, Expr | None], Iterator[Bound]]


class Work:
    def __init__(self, search: Search, goal: Claim, depth: int, kinds: dict[str, Kind]) -> None:
        self.search, self.goal, self.depth, self.kinds = search, goal, depth, kinds
        self.known: dict[Expr, Theorem] = {}
        self._values: dict[Expr, Expr | None] = {}
        self._finite: dict[Expr, Expr | None] = {}
        self._nesting = 0
        self.is_estimating = False
        #: Cases that a bound would have needed. They are taken only if no other bound does.
        self.splits: list[Split] = []

    @contextmanager
    def without_cases(self) -> Iterator[None]:
        try:
            yield
        except Split as split:
            self.splits.append(split)

    def within(self, node: Expr) -> tuple[Work, Expr, Expr]:
        """The work inside the range of an integral or a series; its variable; and its body there."""
        x = new_variable(self.goal, node)
        guards = bounds(x, *node.args[2:]) if len(node.args) == 4 else []
        return self.assuming(*(call("<", *g.args) if x.op == "var" else g for g in guards)), x, at(node, x)

    def assuming(self, *formulas: Expr) -> Work:
        return Work(self.search, self.goal.assuming(*formulas), self.depth, self.kinds)

    def algebra(self, *exprs: Expr) -> Algebra:
        return Algebra.of(self.goal.given, exprs)

    def is_evident(self, formula: Expr) -> bool:
        with suppress(Rejected):
            return bool(self.algebra(formula).truth(formula))
        return False

    def seems(self, formula: Expr) -> bool:
        """False only if it fails at a sampled point that meets the elementary hypotheses."""
        if formula.op in ("<", ">") and all(side.is_integer for side in formula.args):
            low, high = small_and_large(formula)
            formula = compare(low + 1, "<=", high)  # a sample does not refute by a tie
        claim = self.plain(formula)
        return not claim.is_elementary or self.search.scalar.seems_true(claim)

    def plain(self, formula: Expr) -> Claim:
        """The formula, from the elementary hypotheses alone."""
        return self._elementary(self.goal.showing(formula))

    def _elementary(self, claim: Claim) -> Claim:
        """Without the other hypotheses, nor equations that follow from the rest and defeat sampling."""
        kept = [h for h in claim.hypotheses if is_elementary(h)]
        kept = [h for h in kept if "sum" not in h.ops or "sum" in claim.show.ops]
        others = tuple(h for h in kept if h.op != "==")
        is_idle = {h: h.op == "==" and self.search.scalar.seems_true(Claim(others, h)) for h in kept}
        return Claim(tuple(h for h in kept if not is_idle[h]), claim.show)

    def holds(self, formula: Expr) -> bool:
        return self.prove(self.goal.showing(formula)) is not None

    def decide(self, condition: Expr) -> bool:
        """Whether it is always true, rather than always false. Raises Split if it is neither."""
        for truth, formula in ((True, condition), (False, negate(condition))):
            if self.holds(formula):
                return truth
        raise Split(condition)

    def require_defined(self, expr: Expr, x: Expr | None = None) -> None:
        """Of its conditions, those without `x` must hold."""
        for condition in conditions(expr):
            if x not in condition.variables and not self.decide(condition):
                raise Rejected(f"{expr} is undefined")

    def prove(self, claim: Claim) -> Theorem | None:
        """For a claim with at least this work's hypotheses."""
        script, show = Script(self.search, claim), claim.show
        if show in self.known:
            return weakened(self.known[show], claim)
        with suppress(Rejected):
            same = (theorem for fact, theorem in self.known.items() if canonical(fact) == canonical(show))
            if theorem := plainly(script.fork().know(*same)):
                return theorem
            if show.op == "==" and show.args[0] == show.args[1] and (facts := self.about(show.args[0])):
                return script.know(*facts[:1]).close("assumption")
            if show.op == "defined" and (facts := self.about(show.args[0])):
                with suppress(Rejected):
                    return script.fork().know(*facts).close("evident")
            if mentions_analysis(show):
                return self.search.prove(claim, self.depth)
            plain = self._elementary(claim)
            is_likely = plain.is_elementary and self.search.scalar.seems_true(plain)
            if is_likely and (theorem := self.search.prove(plain, self.depth)):
                return weakened(theorem, claim)
            rest = Claim(tuple(h for h in claim.hypotheses if not mentions_analysis(h)), show)
            if (not rest.is_elementary or (is_likely and rest != plain)) and (
                theorem := self.search.prove(rest, self.depth)
            ):
                return weakened(theorem, claim)
        return None

    def about(self, node: Expr) -> list[Theorem]:
        return [theorem for fact, theorem in self.known.items() if canonical(fact.args[0]) == canonical(node)]

    def derive(self, rule: str, *args: Any) -> Expr:
        """Prove and return the formula that this step adds to the hypotheses. Raises Rejected or Split."""
        self.search.tick()
        try:
            added = Step(self.goal, rule, *args).subgoals[-1].given[len(self.goal.given) :]
        except Unproved as missing:
            condition = missing.condition
            if condition.op == ">" and self.is_evident(negate(condition)):
                condition = call("<", *condition.args)
            raise Split(condition) from None
        if not added:
            raise Rejected("the step adds nothing")
        if any(fact not in self.known for fact in added):
            step = Script(self.search, self.goal).prepared(rule, *args)
            if not all(Work(self.search, g, 0, {}).seems(g.show) for g in step.subgoals[:-1]):
                raise Rejected("a condition is false")
            for fact in added:
                script = Script(self.search, self.goal.showing(fact)).step(rule, *args, side=self.prove)
                self.known[fact] = script.close("assumption")
        return added[-1]

    def restate(self, fact: Expr, value: Expr) -> Expr:
        """Prove that the node which `fact` is about equals `value`, from what is known of it."""
        node, search = fact.args[0], self.search
        script = Script(search, self.goal.showing(has_value(node, value))).know(*self.about(node))

        def each(case: Claim) -> Theorem | None:
            with suppress(Rejected):
                return plainly(Script(search, case)) or Step(case, "polynomial").conclude()
            return None

        wanted = has_value(node, value)
        self.known[wanted] = (each(script.goal) and script.finish(each)) or script.close(
            "infinities", node, each=each
        )
        return value

    def cite(self, name: str, **values: Expr) -> Expr:
        return self.derive("apply", from_library(name), tuple(values.items()))

    def combine(
        self, node: Expr, relation: str, *parts: tuple[Expr, Expr], start: Expr | None = None
    ) -> Expr:
        """Compare `node` with a combination of (coefficient, other node); returns the value of that."""
        valued = tuple((c, other, needed(self.value(other) or self.finite(other))) for c, other in parts)
        return self.derive("linear", node, relation, valued, *filter(None, [start])).args[1]

    def value(self, node: Expr) -> Expr | None:
        """A term that it is proved to equal, or an infinity."""
        if node not in self._values and self._nesting < _MAX_NESTING:
            self._values[node] = None
            self._nesting += 1
            try:
                with suppress(Rejected):
                    self._values[node] = self._stated_value(node) or self.kinds[node.op].value(self, node)
            finally:
                self._nesting -= 1
        return self._values.get(node)

    def _stated_value(self, node: Expr) -> Expr | None:
        for equation in (h for h in self.goal.hypotheses if h.op == "=="):
            for left, right in (equation.args, equation.args[::-1]):
                if canonical(left) == canonical(node) and not mentions_analysis(right):
                    script = Script(self.search, self.goal.showing(has_value(node, right)))
                    if left is not equation.args[0]:
                        self.known[script.goal.show] = script.close("infinities", node, each=self.prove)
                    return right
        return None

    def bounds(self, node: Expr, relation: str, target: Expr | None = None) -> Iterator[Bound]:
        with suppress(Rejected):
            yield from self.kinds[node.op].bounds(self, node, relation, target)

    def finite(self, node: Expr) -> Expr | None:
        """`node + 0`, once it is proved to be that."""
        if node not in self._finite and self._nesting < _MAX_NESTING:
            self._finite[node] = None
            self._nesting += 1
            try:
                for _ in self._ways_to_bound(node):
                    if theorem := self._is_finite(node):
                        self.known[theorem.claim.show], self._finite[node] = theorem, finite(node)
                        break
            finally:
                self._nesting -= 1
        return self._finite.get(node)

    def _ways_to_bound(self, node: Expr) -> Iterator[None]:
        yield
        if self.value(node):
            yield
            return
        if node.op == "integral" and succeeds(lambda: self.derive("compact", node)):
            yield
        for relation in (">=", "<="):
            for bound in self.bounds(node, relation):
                if not is_infinite(bound.value) and succeeds(bound.prove):
                    yield
                    break

    def _is_finite(self, node: Expr) -> Theorem | None:
        script = Script(self.search, self.goal.showing(has_value(node, node))).know(*self.about(node))
        with suppress(Rejected):
            if not node.may_be_infinite or Algebra.of(script.goal.given).is_defined(node):
                return script.close("evident")
            return script.close("infinities", node, each=lambda case: plainly(Script(self.search, case)))
        return None


def plainly(script: Script) -> Theorem | None:
    """From a hypothesis that says it or is false, or from signs."""
    goal = script.goal
    if goal.show == TRUE:
        return script.close("evaluate")
    if is_stated(goal, FALSE):
        return script.step("absurd").close("assumption")
    if is_stated(goal, goal.show):
        return script.close("assumption")
    if conjuncts(goal.show) != [goal.show]:
        with suppress(Rejected):
            return script.close("split", each=lambda part: plainly(Script(script.search, part)))
    with suppress(Rejected):
        return script.above(Step(goal, "evident").conclude())
    return None


def at(node: Expr, point: Expr) -> Expr:
    return node.args[0].substitute({node.args[1]: point})


def with_body(node: Expr, body: Expr, x: Expr, *ends: Expr) -> Expr:
    return node.with_args((body, x, *(ends or node.args[2:])))


def needed(found: Expr | None) -> Expr:
    if found is None:
        raise Rejected("a part has no known value")
    return found


def succeeds(work: Callable[[], object]) -> bool:
    with suppress(Rejected):
        work()
        return True
    return False


def first(*ways: Callable[[], Expr | None]) -> Expr | None:
    for way in ways:
        with suppress(Rejected):
            if found := way():
                return found
    return None


def order(a: Expr, b: Expr, relation: str = "<=") -> Expr:
    """`a <= b` for the ends of a range, which may be infinite."""
    if not (is_infinite(a) or is_infinite(b)):
        return compare(a, relation, b)
    return TRUE if a != b and ((a.op == "neg" and is_infinite(a)) or b.op == "oo") else FALSE
