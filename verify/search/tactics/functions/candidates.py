"""Every instance of the library's facts, and of the hypotheses about all points, at the points of a claim."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice, permutations, product
from typing import NamedTuple

from verify.claims import Claim, ClaimError, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import TRUE, ZERO, call, conjuncts, fresh, mul, zero
from verify.kernel import Rejected
from verify.kernel.rules.quantifiers import instance

from ...script import Script
from ..logic.patterns import assignments, triggers
from .optimality import Minimiser, flat_points, lower_bounds, objective
from .parameters import atoms
from .properties import Citation, Properties, cite, described
from .quantified import instantiate, opened

#: What an instance costs in the choice between proofs. The exact inequalities make the longest certificates.
PLAIN, SHARP, EXACT = 1.0, 3.0, 30.0
_MAX_POINTS, _MAX_INSTANCES = 12, 150
#: The facts that follow from others, for a function with these properties.
_IMPLIED = {
    ("smooth",): (
        "descent lemma",
        "descent lemma, from below",
        "Lipschitz gradient",
        "cocoercivity",
        "coercivity",
    ),
    ("smooth", "convex"): ("gradient inequality",),
    ("convex",): ("Lipschitz values",),
}


class Candidate(NamedTuple):
    formula: Expr
    #: Goes on with the formula as a hypothesis.
    add: Callable[[Script], object]
    cost: float = PLAIN
    #: Whether other candidates say more.
    is_implied: bool = False


class Slope(NamedTuple):
    point: Expr
    vector: Expr


class Candidates:
    """`key` is the same for equal points. `slopes` are subgradients known beside the claim's own."""

    def __init__(self, claim: Claim, key: Callable[[Expr], Hashable]) -> None:
        self._claim, self._key = claim, key
        ground = [f for f in (claim.show, *claim.hypotheses) if not f.is_binder]
        inner = (
            node
            for bound, _, body in map(opened, claim.hypotheses)
            for node in body.subterms
            if bound and all(x.op != "int" and x not in node.variables for x in bound)
        )
        self.terms = list(dict.fromkeys((*(node for formula in ground for node in formula.subterms), *inner)))
        #: For each new variable, the function and the point at which it is to be some subgradient.
        self.unnamed: dict[Expr, tuple[Expr, Expr]] = {}

    def take_values_from(self, instances: Iterable[Candidate]) -> None:
        """A function that these take at a point of the claim has that point too."""
        nodes, known = (node for found in instances for node in found.formula.subterms), set(self.terms)
        sizes = self._step_sizes()[:-1]
        values = (
            n
            for n in nodes
            if n.op in ("apply", "grad", "project") and n not in known and known.issuperset(atoms(n.args[1]))
            if n.args[1] in known or any(size in n.subterms for size in sizes)
        )
        self.terms += dict.fromkeys(values)

    def distinct(self, points: Iterable[Expr]) -> list[Expr]:
        found: dict[Hashable, Expr] = {}
        for point in points:
            found.setdefault(self._key(point), point)
        return list(found.values())[:_MAX_POINTS]

    def _about(self, f: Expr, op: str, position: int = 0) -> list[Expr]:
        return [t for t in self.terms if t.op == op and canonical(t.args[position]) == canonical(f)]

    def points(self, f: Expr) -> list[Expr]:
        found = [t.args[1] for op in ("apply", "grad") for t in self._about(f, op)]
        if f.op == "fun":
            body, x = f.args
            found += (values[x] for values in assignments(triggers(body, [x]), [x], self.terms))
        return self.distinct([*found, *(slope.point for slope in self._slopes(f))])

    def _slopes(self, f: Expr) -> list[Slope]:
        stated = (t for t in self._about(f, "subgradient", 1) if t in self._claim.hypotheses)
        proximal = (Slope(p, call("add", p.args[1], -p) / p.args[2]) for p in self._about(f, "prox"))
        flat = (Slope(x, zero(x.sort)) for x in flat_points(self._claim, f))
        return [*(Slope(t.args[2], t.args[0]) for t in stated), *proximal, *flat]

    def of_functions(self) -> Iterator[Candidate]:
        functions = dict(described(self._claim.given))
        for term in (term for term in self.terms if term.op in ("subgradient", "prox")):
            f = term.args[term.op == "subgradient"]
            if canonical(f) not in map(canonical, functions):
                functions[f] = {}
        for f, known in functions.items():
            points = self.points(f)
            citations = (
                *self._by_slopes(f, known, points),
                *_by_values(f, known, points),
                *self._chords(f, known),
            )
            implied = {name for key, names in _IMPLIED.items() if known.keys() >= {*key} for name in names}
            for citation, cost in (pair for pair in citations if pair[0].is_proved):
                yield Candidate(
                    citation.conclusion, citation.add_to, cost, citation.fact.entry["id"] in implied
                )

    def _by_slopes(self, f: Expr, known: Properties, points: list[Expr]) -> Iterator[tuple[Citation, float]]:
        slopes, is_convex = self._slopes(f), "convex" in known
        moduli = [mu for mu in known.get("strongly_convex", ()) if mu != ZERO]
        has_gradient = points if "differentiable" in known else [t.args[1] for t in self._about(f, "grad")]
        floors = [] if is_convex and flat_points(self._claim, f) else list(lower_bounds(self._claim, f))
        for x in self.distinct(has_gradient):
            for g in (slope.vector for slope in slopes if self._key(slope.point) == self._key(x)):
                at = next(slope.point for slope in slopes if slope.vector == g)
                yield cite("a subgradient is the gradient", f=f, x=at, g=g), PLAIN
            yield from ((cite("bounded gradient", f=f, x=x, G=G), PLAIN) for G in known.get("lipschitz", ()))
            for L, c in product(known.get("smooth", ()), floors):
                yield cite("a gradient above a lower bound", f=f, x=x, L=L, c=c), SHARP
            for y in (y for y in points if self._key(y) != self._key(x)):
                yield from _between(f, known, moduli, x, y)
        covered = {self._key(x) for x in (*has_gradient, *(slope.point for slope in slopes))}
        for x in (x for x in points if is_convex and self._key(x) not in covered):
            slopes.append(Slope(x, fresh("g", [*self._claim.formulas, *self.unnamed], x.sort.widened)))
            self.unnamed[slopes[-1].vector] = f, x
        for x, g in (slope for slope in slopes if "differentiable" not in known or not is_convex):
            cost = SHARP if g in self.unnamed else PLAIN
            for G in known.get("lipschitz", ()):
                yield cite("bounded subgradient", f=f, x=x, g=g, G=G), cost
            for y in (y for y in points if self._key(y) != self._key(x)):
                yield cite("subgradient inequality", f=f, x=x, g=g, y=y), cost
                for mu in moduli:
                    yield cite("strong subgradient inequality", f=f, x=x, g=g, y=y, mu=mu), 1.5 * cost

    def _chords(self, f: Expr, known: Properties) -> Iterator[tuple[Citation, float]]:
        """For each point that is written as a mixture of two others."""
        points = self.points(f) if "convex" in known else []
        for p, (x, y) in product(points, permutations(points, 2)):
            for a in _shares(p) if p not in (x, y) else ():
                if self._key(a * x + (1 - a) * y) == self._key(p):
                    yield cite("convexity", f=f, x=x, y=y, a=a), PLAIN / 2
                    for mu in (mu for mu in known.get("strongly_convex", ()) if mu != ZERO):
                        yield cite("strong convexity", f=f, x=x, y=y, a=a, mu=mu), PLAIN

    def members(self, K: Expr) -> list[Expr]:
        stated = (t.args[0] for t in self._about(K, "in", 1) if t in self._claim.hypotheses)
        return self.distinct([*stated, *self._about(K, "project")])

    def of_sets(self) -> Iterator[Candidate]:
        for p in self.distinct(t for t in self.terms if t.op == "project"):
            K, x = p.args
            for y in (y for y in self.members(K) if self._key(y) != self._key(p)):
                yield cited(cite("projection inequality", K=K, x=x, y=y))

    def of_hypotheses(self) -> Iterator[Candidate]:
        """Each hypothesis about all vectors or numbers, at the points that its functions and sets have."""
        for hypothesis in self._claim.hypotheses:
            bound, guards, body = opened(hypothesis)
            if bound and all(x.op in ("var", "vec") for x in bound):
                choices = [self.values_for(x, guards, body) for x in bound]
                for values in islice(product(*choices), _MAX_INSTANCES):
                    with suppress(Rejected):
                        yield from _instances(hypothesis, values)

    def of_minimisers(self) -> Iterator[Candidate]:
        """The first-order condition of each hypothesis that some point meets with equality."""
        for hypothesis in (h for h in self._claim.hypotheses if objective(h)):
            (y, gap), (_, guards, body) = objective(hypothesis) or (ZERO, ZERO), opened(hypothesis)
            if not guards and any(flat_points(self._claim, t.args[0]) for t in body.args if t.op == "apply"):
                continue
            parts = (t for t in body.walk() if t.sort.widened == y.sort and t in self.terms and t.variables)
            for x in (
                x for x in self.distinct(parts) if self._key(gap.substitute({y: x})) == self._key(ZERO)
            ):
                with suppress(Rejected):
                    least = Minimiser(self._claim, hypothesis, y, gap, x)
                    if least.stationary:
                        yield Candidate(least.stationary, least.add_stationary, SHARP)
                        continue
                    for z in (z for z in self.values_for(y, guards, body) if self._key(z) != self._key(x)):
                        yield Candidate(least.condition(z), partial(least.add_condition, z), SHARP)

    def _step_sizes(self) -> list[Expr]:
        """What a line search is compared with: the safe step, the conclusion's own numbers, and no step."""
        safe = (1 / L for known in described(self._claim.given).values() for L in known.get("smooth", ()))
        return [*safe, *[v for v in self._claim.show.variables if v.op == "var"][:3], ZERO]

    def values_for(self, x: Expr, guards: list[Expr], body: Expr) -> list[Expr]:
        for K in (guard.args[1] for guard in guards if guard.op == "in" and guard.args[0] == x):
            return self.members(K)
        if any(t.op == "mul" and t.is_vector and x in t.args and x.is_scalar for t in body.subterms):
            return self._step_sizes()
        heads = [t.args[0] for t in body.subterms if t.op in ("apply", "grad") and t.args[1:] == (x,)]
        found = [point for f in dict.fromkeys(heads) for point in self.points(f)]
        if not heads or objective(call("forall", body, x, TRUE)):
            found += (values[x] for values in assignments(triggers(body, [x]), [x], self.terms))
            found += (t for t in self.terms if x.is_vector and t.op in ("vec", "index", "project", "prox"))
        return self.distinct(point for point in found if point.sort.widened == x.sort)


def _shares(point: Expr) -> list[Expr]:
    """The numbers by which parts of the point are multiplied."""
    products = [node for node in point.subterms if node.op in ("mul", "div") and node.args[0] != ZERO]
    found = (mul(node.args[:-1]) if node.op == "mul" else 1 / node.args[1] for node in products)
    return [a for a in dict.fromkeys(found) if a.is_scalar][:4]


def _instances(hypothesis: Expr, values: tuple[Expr, ...]) -> Iterator[Candidate]:
    try:
        formula = instance(hypothesis, values)[1]
    except ClaimError:  # a random point would land under a mean
        return
    while formula.op == "implies":
        formula = formula.args[1]
    for part in conjuncts(formula):
        yield Candidate(part, lambda script: instantiate(script, hypothesis, values))


def cited(citation: Citation, cost: float = PLAIN) -> Candidate:
    return Candidate(citation.conclusion, citation.add_to, cost)


def _between(
    f: Expr, known: Properties, moduli: list[Expr], x: Expr, y: Expr
) -> Iterator[tuple[Citation, float]]:
    """What the gradient at `x` says of the value at `y`."""
    if "convex" in known:
        yield cite("gradient inequality", f=f, x=x, y=y), PLAIN
    yield from ((cite("strong gradient inequality", f=f, x=x, y=y, mu=mu), 1.5 * PLAIN) for mu in moduli)
    for L in known.get("smooth", ()):
        yield cite("descent lemma", f=f, x=x, y=y, L=L), PLAIN
        for mu in moduli:
            yield cite("smooth strongly convex interpolation", f=f, x=x, y=y, L=L, mu=mu), 2 * EXACT
        if "convex" in known:
            yield cite("smooth convex interpolation", f=f, x=x, y=y, L=L), EXACT
        else:
            yield cite("descent lemma, from below", f=f, x=x, y=y, L=L), PLAIN
            yield cite("smooth interpolation", f=f, x=x, y=y, L=L), EXACT


def _by_values(f: Expr, known: Properties, points: list[Expr]) -> Iterator[tuple[Citation, float]]:
    """What holds of each pair of points alike."""
    for x, y in combinations(points, 2):
        for G in known.get("lipschitz", ()):
            name = "Lipschitz values" if f.sort.value.is_scalar else "Lipschitz map"
            yield cite(name, f=f, x=x, y=y, G=G), PLAIN
        for L in known.get("smooth", ()):
            yield cite("Lipschitz gradient", f=f, x=x, y=y, L=L), PLAIN
            if "convex" in known:
                yield cite("cocoercivity", f=f, x=x, y=y, L=L), SHARP
            for mu in (mu for mu in known.get("strongly_convex", ()) if mu != ZERO):
                yield cite("coercivity", f=f, x=x, y=y, L=L, mu=mu), 2 * SHARP
    for op in known.keys() & {"increasing", "decreasing"}:
        yield from ((cite(op, f=f, x=x, y=y), PLAIN) for x, y in permutations(points, 2))
