"""Turn the values and gradients of abstract functions into variables, tied together by their class."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import BINDERS, ZERO, compare, fresh, variable
from verify.kernel import Rejected, Step

from .claim_files import reject_unknown
from .errors import LemmaError
from .function_classes import FunctionClass, Sample
from .notation import applies_functions
from .scope import Scope

_PROPERTIES = ("convex", "strongly_convex", "smooth", "lipschitz", "minimiser")
Query = tuple[Callable[[Expr], Expr], Expr]


class Abstraction:
    """The abstract functions of one claim. `formulas` are all of its parts, whose names are taken."""

    def __init__(self, scope: Scope, formulas: Sequence[Expr]) -> None:
        self.scope = scope
        self.taken = [*formulas, *map(variable, (*scope.integers, *scope.vectors, *scope.definitions))]
        self.functions: dict[str, _Function] = {}
        #: What must hold for each point to exist.
        self.needs: list[Expr] = []
        #: The variables that stand for values and gradients, in the order made.
        self.named: list[Expr] = []
        for name in dict.fromkeys(n.value[1] for f in formulas for n in f.walk() if n.op in ("value", "map")):
            self.functions[name] = _Function(name, self)  # all at once, so their constants' names are taken
        for function in self.functions.values():
            function.sample_minimiser()

    @property
    def is_exact(self) -> bool:
        return all(function.kind.is_exact for function in self.functions.values())

    def plain(self, expr: Expr, bound: tuple[Expr, ...] = ()) -> Expr:
        """The expression with a variable for each value and gradient."""
        if not applies_functions(expr):
            return expr
        if expr.op in BINDERS:
            body, *rest = expr.args
            return expr.with_args(
                [self.plain(body, (*bound, rest[0])), *(self.plain(arg, bound) for arg in rest)]
            )
        args = [self.plain(arg, bound) for arg in expr.args]
        if expr.op not in ("value", "map"):
            return expr.with_args(args)
        if moving := [v for v in expr.variables if v in bound]:
            raise LemmaError(f"a point of {expr.value[1]} cannot depend on {moving[0]}, which is bound there")
        self.needs += [condition for arg in args for condition in conditions(arg)]
        return self.functions[expr.value[1]].apply(expr.value[0], *args)

    def hypotheses(self, given: Sequence[Expr]) -> list[Expr]:
        """The classes' conditions. Raises if a point may be undefined, which would narrow the claim."""
        ranges = [f for function in self.functions.values() for f in function.kind.range_of_constants()]
        ranges = [formula for formula in ranges if formula.variables or not _evident((), formula)]
        known = (*given, *ranges)
        for need in self.needs:
            if not _evident(known, need):
                raise LemmaError(f"a point of an abstract function needs {need}: add that to 'given'")
        return [*ranges, *(f for function in self.functions.values() for f in function.inequalities(known))]

    def queries_at(self, state: Sequence[Expr]) -> dict[Expr, Query]:
        """For each value and gradient whose point moves with `state`, how to ask for it, and the point."""
        asked: dict[Expr, Query] = {}
        for function in self.functions.values():
            asked |= function.queries()
        found: dict[Expr, Query] = {}
        for name in self.named:
            if not {*state, *found}.isdisjoint(asked[name][1].variables):
                found[name] = asked[name]
        return found

    def moved(self, queries: Mapping[Expr, Query], state: Mapping[Expr, Expr]) -> list[Expr]:
        """The answers to the same queries at another state."""
        values = dict(state)
        for name, (ask, point) in queries.items():
            values[name] = ask(point.substitute(values))
        return [values[name] for name in queries]

    def name(self, stem: str, meaning: str, *, vector: bool = False) -> Expr:
        new = fresh(stem, self.taken, "vec" if vector else "var")
        self.taken.append(new)
        self.named.append(new)
        self.scope.used[f"{new} stands for {meaning}."] = None
        return new


class _Function:
    """One function, with the points at which the claim samples it."""

    def __init__(self, name: str, owner: Abstraction) -> None:
        properties = owner.scope.functions[name]
        reject_unknown(properties, _PROPERTIES, f"property of {name}:")
        read = {key: owner.scope.read(v, key) for key, v in properties.items() if key != "convex"}
        for key, expr in read.items():
            if (
                expr.is_formula
                or "tuple" in expr.ops
                or applies_functions(expr)
                or (expr.is_vector and key != "minimiser")
            ):
                raise LemmaError(
                    f"'{key}' of {name} must be a plain {'point' if key == 'minimiser' else 'number'}"
                )
        if "strongly_convex" in read and "lipschitz" in read:
            raise LemmaError(f"{name} cannot be both strongly convex and Lipschitz on the whole space")
        curvature = read.get("strongly_convex", ZERO if properties.get("convex") else None)
        self.kind = FunctionClass(curvature, read.get("smooth"), read.get("lipschitz"))
        self.name, self.owner, self.minimiser = name, owner, read.get("minimiser")
        self.values: dict[Expr, Expr] = {}
        self.slopes: dict[Expr, Expr] = {}
        self.proximal: dict[tuple[Expr, Expr], Expr] = {}
        self.samples: list[Sample] = []
        owner.taken += read.values()
        owner.needs += [condition for expr in read.values() for condition in conditions(expr)]
        lowest = f", with a global minimiser {self.minimiser}" if self.minimiser else ""
        owner.scope.used[f"{name} is {self.kind}{lowest}."] = None

    def sample_minimiser(self) -> None:
        if self.minimiser:
            self._sample(self.minimiser, Expr("mul", (ZERO, self.minimiser)))

    def apply(self, what: str, point: Expr, step: Expr = ZERO) -> Expr:
        if what == "value":
            return self._value(point)
        if what == "grad" and not self.kind.smooth:
            raise LemmaError(
                f"{self.name} is not declared smooth, so it has no grad; a convex one has subgrad"
            )
        if what != "grad" and not self.kind.curvature:
            raise LemmaError(f"{what} needs {self.name} to be convex")
        return self._prox(point, step) if what == "prox" else self._slope(point)

    def _value(self, point: Expr) -> Expr:
        if any(other.is_vector != point.is_vector for other in self.values):
            raise LemmaError(f"{self.name} is applied both to numbers and to vectors: is 'vectors' complete?")
        if point not in self.values:
            self.values[point] = self.owner.name(f"{self.name}_{len(self.values)}", f"{self.name}({point})")
        return self.values[point]

    def _slope(self, point: Expr) -> Expr:
        if point not in self.slopes:
            kind = "the gradient" if self.kind.smooth else "a subgradient"
            self.slopes[point] = self._new_slope(
                self._value(point), f"{kind} of {self.name} at {point}", point
            )
            self._sample(point, self.slopes[point])
        return self.slopes[point]

    def _prox(self, point: Expr, step: Expr) -> Expr:
        """The point z with z = point - step*g for a subgradient g at z, which exists if step > 0."""
        if (point, step) not in self.proximal:
            self.owner.needs.append(compare(step, ">"))
            meaning = f"the subgradient of {self.name} that prox({self.name}, {point}, {step}) moves against"
            slope = self._new_slope(f"{self.name}_{len(self.values)}", meaning, point)
            self.proximal[point, step] = point - step * slope
            self._sample(self.proximal[point, step], slope)
        return self.proximal[point, step]

    def _new_slope(self, label: object, meaning: str, point: Expr) -> Expr:
        return self.owner.name(f"d{label}", meaning, vector=point.is_vector)

    def _sample(self, point: Expr, slope: Expr) -> None:
        self.samples.append(Sample(point, self._value(point), slope))
        if self.kind.smooth:  # it has no other subgradient there
            self.slopes[point] = slope

    def queries(self) -> dict[Expr, Query]:
        if self.proximal:
            raise LemmaError("prox cannot be used in Iterates: state one step as a plain claim")
        self._complete()
        asked = (self._value, self.values), (self._slope, self.slopes)
        return {name: (ask, point) for ask, names in asked for point, name in names.items()}

    def _complete(self) -> None:
        """Sample each point of which only the value was asked."""
        for point in [p for p in self.values if all(p != sample.point for sample in self.samples)]:
            if self.kind.has_slopes:
                self._slope(point)
            else:
                self._sample(point, ZERO)

    def inequalities(self, known: tuple[Expr, ...]) -> Iterator[Expr]:
        self._complete()
        mu, L = self.kind.curvature, self.kind.smooth
        degenerate = bool(mu and L and not _evident(known, compare(mu, "<", L)))
        lowest = self.samples[0] if self.minimiser else None
        return self.kind.inequalities(self.samples, lowest, degenerate=degenerate)


def _evident(given: tuple[Expr, ...], formula: Expr) -> bool:
    for rule in ("assumption", "evident"):
        try:
            Step(Claim(given, formula), rule)
        except Rejected:
            continue
        return True
    return False
