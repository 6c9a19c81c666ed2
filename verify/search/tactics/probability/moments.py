"""Prove a relation between means from an elementary lemma about the means of monomials.

Each mean is expanded. What holds at each outcome is averaged. Means of inner products become inner products,
so that the scalar prover knows every inequality between second moments.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement

from verify.claims import Claim, Expr
from verify.claims.expr import ZERO, call, compare, variable
from verify.claims.operators import ELEMENTARY
from verify.claims.sorts import VECTOR
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import terms as terms_of
from verify.kernel.rules.means import mean, product

from ...script import Script
from ...terms import ORDERS, is_elementary
from ..logic.closing import with_what_it_has
from ..logic.equations import eliminate
from .conditioning import Noise, Tower, towers, with_independent_factors
from .convexity import with_function_facts
from .information import has_independence
from .laws import with_moments
from .polynomials import Expansion, pushed
from .products import further_facts, roots, signs, with_squares
from .ranges import gap
from .setting import Pair, Setting, each_part, is_plain, prepared, times_of
from .squares import with_squares_of_sums
from .steps import integrand, is_about_means, parts_of


def by_moments(script: Script, depth: int) -> Theorem | None:
    goal = script.goal
    if not times_of(goal.show):
        return None
    if (
        depth < 2
        and any(n.op == "sum" and n.is_random for n in goal.show.walk())
        and has_independence(script)
    ):
        return None
    if depth < 2 and any(node.op == "sum" and is_about_means(node) for node in goal.show.subterms):
        return None  # the methods for sums come first
    return by_a_lemma(script, depth)


def of_parameters(script: Script, depth: int) -> Theorem | None:
    """For a conclusion without means, about numbers that the hypotheses tie to means."""
    goal = script.goal
    tied = {v for h in goal.hypotheses if is_plain(h) and is_about_means(h) for v in h.variables}
    is_worth_it = script.search.is_asked(goal.show) or (
        goal.show.size < (12 if tied >= {*goal.show.variables} else 6)
    )
    return by_a_lemma(script, depth) if is_worth_it and not tied.isdisjoint(goal.show.variables) else None


def by_a_lemma(script: Script, depth: int) -> Theorem | None:
    search, goal = script.search, script.goal
    for lemma in search.remember((by_moments, goal), lambda: _Lazily(_lemmas(Script(search, goal)))):
        with suppress(Rejected):
            if theorem := _proof(Script(search, lemma.claim), depth):
                return script.above(lemma.applied(theorem, depth))
    return None


def _proof(script: Script, depth: int) -> Theorem | None:
    if "vec" in script.goal.ops:
        start = Script(script.search, script.goal)
        apart = script.search.remember((_in_blocks, script.goal), lambda: _in_blocks(start))
        if apart and script.search.scalar.seems_true(apart.goal):
            return with_what_it_has(apart.fork(), depth)
    return with_what_it_has(script, depth)


def _in_blocks(script: Script) -> Script | None:
    """Put 0 for each inner product that an equation makes 0, and drop what then says nothing."""
    eliminate(script, lambda claim, x: x.op == "var")
    algebra = Algebra.of((), script.goal.formulas)
    zeros = set()
    for equation in (h for h in script.goal.hypotheses if h.op == "==" and h.args[0].is_scalar):
        found = list(terms_of((difference := algebra.normal(gap(equation))).top))
        if len(found) == 1 and len(difference.generators) == 1:
            zeros.add(algebra.gen(found[0][0][0][0]))
    nodes = dict.fromkeys(n for f in script.goal.formulas for n in f.subterms if n.op == "dot")
    for node in (n for n in nodes if n.args[0] != n.args[1] and algebra.normal(n) in zeros):
        script.attempt("replace", node, ZERO)
    plain = Algebra.of((), script.goal.formulas)
    kept = [h for h in script.goal.hypotheses if not plain.truth(h)]
    return script.step("restate", tuple(kept)) if zeros else None


class _Lazily:
    """Goes through the lemmas again at each level, but makes each one once."""

    def __init__(self, lemmas: Iterator[Lemma]) -> None:
        self._lemmas, self._made = lemmas, list[Lemma]()

    def __iter__(self) -> Iterator[Lemma]:
        yield from list(self._made)
        while lemma := next(self._lemmas, None):
            self._made.append(lemma)
            yield lemma


def _lemmas(script: Script) -> Iterator[Lemma]:
    seen = set()
    for time in times_of(script.goal.show) or [()]:
        for stage in prepared(script):
            if not is_plain(Setting(stage, time).show):
                return
            for setting in with_function_facts(
                with_independent_factors(with_squares_of_sums(with_moments(Setting(stage, time))))
            ):
                for is_wide in (False, True):
                    with suppress(Rejected):
                        if (lemma := Lemma(setting, is_wide)).claim not in seen:
                            seen.add(lemma.claim)
                            yield lemma


class Lemma:
    """If it `is_wide`, it also has products of facts, and the covariances of numbers."""

    def __init__(self, setting: Setting, is_wide: bool) -> None:
        self.setting, time = setting, setting.time
        facts = [f for f in setting.facts if f.op in (*ORDERS, "==") and f.args[0].is_scalar]
        facts = list(with_squares(setting, facts))
        terms = [*setting.integrands, *map(gap, facts)]
        self.towers: list[Tower] = towers(setting, terms)
        has_vector_means = any(term.is_vector for term in setting.integrands)
        equations = [
            e for e in parts_of(t.equations for t in self.towers) if has_vector_means or e.args[0].is_scalar
        ]
        terms += map(integrand, setting.means(equations))
        facts += (fact for tower in self.towers for fact in tower.facts)
        facts += further_facts(setting, facts, terms) if is_wide else ()
        table = setting.table([*terms, *map(gap, facts)])
        self.numbers = roots(setting, table) if is_wide else []
        couples = list(combinations_with_replacement(self.numbers, 2))
        stated = [*setting.relations, *equations]
        means = setting.means([setting.show, *stated])
        means += (mean(term, time) for term in (*self.numbers, *(product(u, v) for u, v in couples)))
        facts += signs(setting, setting.table([*map(integrand, means), *map(gap, facts)]))
        self._noise = Noise(
            setting, [*(tower.node for tower in self.towers), *setting.means(setting.relations), *means]
        )
        gaps = [self._noise.split(gap(fact)) for fact in facts]
        self._expansion = Expansion(
            [*(self._noise.split(integrand(m)) for m in means), *gaps], setting.is_constant
        )
        self._directions: dict[Expr, None] = {}
        self._vector_means: dict[Expr, Expr] = {}
        self.pairs = [self._expanded(m) for m in dict.fromkeys(means)]
        self.pairs += (self._averaged(g, fact.op) for fact, g in zip(facts, gaps, strict=True))
        self.links = list(self._links(stated))
        self.pairs += (self._itself(product(u, u)) for u in self._directions if not setting.is_constant(u))
        self._names: dict[Hashable, Expr] = {}
        self.values: dict[str, Expr] = {}
        self.random: dict[str, Expr] = {}
        formulas = (*stated, *(a for a, _ in (*self.pairs, *self.links) if a.args[0] != a.args[1]))
        given = [named for formula in dict.fromkeys(formulas) for named in self._if_named(formula)]
        given += (self._covariance(u, v) for u, v in couples)
        show = self._named(setting.show)
        zeros = [variable(name, VECTOR) for name, value in self.values.items() if value.op == "zero"]
        self.claim = Claim((*given, *(compare(z, "==", Expr("mul", (ZERO, z))) for z in zeros)), show)

    def _basic(self, monomial: Expr) -> Expr:
        time, is_constant = self.setting.time, self.setting.is_constant
        if monomial.op == "dot" and monomial.args[0].is_vector:
            self._directions |= dict.fromkeys(monomial.args)
            return mean(monomial, time)
        found = mean(monomial, time) if monomial.op == "add" else pushed(monomial, time, is_constant)
        if monomial.is_vector:
            self._vector_means[monomial] = found
        return found

    def _expanded(self, node: Expr) -> Pair:
        averaged, pointwise = self._written(self._noise.split(integrand(node)))
        return call("==", node, averaged), call("==", integrand(node), pointwise)

    def _written(self, term: Expr) -> tuple[Expr, Expr]:
        written, joined = self._expansion.written, self._noise.joined
        return written(term, lambda monomial: self._basic(joined(monomial))), written(term, joined)

    def _averaged(self, term: Expr, op: str) -> Pair:
        (averaged, pointwise), op = self._written(term), {"<": ">", "<=": ">="}.get(op, op)
        return call(op, averaged, 0), call(op, pointwise, 0)

    def _itself(self, term: Expr) -> Pair:
        return call("==", *[mean(term, self.setting.time)] * 2), call("==", term, term)

    def _links(self, stated: Sequence[Expr]) -> Iterator[Pair]:
        """The mean of a vector, against each constant vector."""
        moving = [u for u in self._vector_means if u in self._directions]
        fixed = [u for u in self._directions if self.setting.is_constant(u)]
        for u in moving:
            for a in dict.fromkeys((*fixed, *(self._vector_means[v] for v in moving))):
                if a.sort == u.sort:
                    term = call("dot", *sorted((a, u), key=str))
                    averaged = term.with_args(self._vector_means[u] if v == u else v for v in term.args)
                    yield call("==", mean(term, self.setting.time), averaged), call("==", term, term)

    def _if_named(self, formula: Expr) -> list[Expr]:
        with suppress(Rejected):
            return [self._named(formula)]
        return []

    def _named(self, expr: Expr) -> Expr:
        """In the lemma's variables."""
        setting = self.setting
        if is_elementary(expr):
            self.values |= {v.value: v for v in expr.variables}
            return expr
        is_plain_operator = expr.op in ELEMENTARY and expr.operator.roles == "s" and expr.args
        if is_plain_operator and all(arg.sort.kind != "matrix" for arg in expr.args):
            return expr.with_args(map(self._named, expr.args))
        if not (expr.is_scalar or expr.is_vector):
            raise Rejected(f"{expr} has no place in an elementary claim")
        is_inner = expr.args and expr == mean(expr.args[0], setting.time) and expr.args[0].op == "dot"
        pair = expr.args[0].args if is_inner else ()
        if pair and all(u in self._directions or u in self._vector_means.values() for u in pair):
            found = call(
                "dot", *(self._named(u) if setting.is_constant(u) else self._moving(u) for u in pair)
            )
            if all(u.is_variable for u in found.args):
                return found
        key = expr.is_scalar, self._expansion.algebra.value_key(expr)
        if key not in self._names:
            self._names[key] = variable(f"{{{expr}}}", "var" if expr.is_scalar else "vec")
            self.values[self._names[key].value] = expr
        return self._names[key]

    def _moving(self, term: Expr) -> Expr:
        name = f"{{{term}}}" if term.is_vector else f"{{{term}, centred}}"
        self.random[name] = term
        return variable(name, VECTOR)

    def _covariance(self, u: Expr, v: Expr) -> Expr:
        both, first, second = (self._named(mean(term, self.setting.time)) for term in (product(u, v), u, v))
        return compare(both, "==", first * second + call("dot", self._moving(u), self._moving(v)))

    def applied(self, theorem: Theorem, depth: int) -> Theorem:
        """The goal, from a proof of the lemma."""
        setting, claim = self.setting, self.claim
        script = setting.average(setting.script.fork(), list(dict.fromkeys(self.pairs)), depth)
        if self.links:
            setting.average(script, self.links, depth)
        script.know(*[tower.proved(script) for tower in self.towers])
        used = {v.value for v in claim.variables}
        values, random = (tuple(p for p in d.items() if p[0] in used) for d in (self.values, self.random))

        def side(goal: Claim) -> Theorem | None:
            return theorem if goal == claim else each_part(Script(script.search, goal), -1)

        script.step("mean_square", claim.given, claim.show, values, random, setting.time, side=side)
        return script.finish(lambda goal: each_part(Script(script.search, goal), -1))
