"""Write a term or a formula of any theory out in numbers, given a concrete value for each name.

A part with no variable left is evaluated at once, and raises Undefined if it has no value. A part that is
still quantified over reals or an infinite range stays as a formula in scalar variables. It has the value and
the domain of the original, provided that the claims in `obligations` are true.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from math import ceil
from typing import Any, NamedTuple

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.domain import defined, explicit_conditions, holds, is_total
from verify.claims.expr import (
    FALSE,
    INFINITY,
    ONE,
    RELATIONS,
    TRUE,
    TWO,
    ZERO,
    all_of,
    any_of,
    call,
    conjuncts,
    finite,
    is_infinite,
    negate,
    term,
    variable,
)
from verify.claims.reading.meanings import meaning
from verify.claims.regions import bounds
from verify.claims.sorts import REAL, Sort

from .. import clock
from ..errors import OutOfBudget, Rejected, Undefined
from ..evaluation import Evaluation
from . import arrays
from .arrays import entries, entrywise, filled, whole
from .chance import Chance
from .maps import Map

_MAX_WORK = 400_000
_PROPERTIES = ("convex", "strongly_convex", "smooth", "lipschitz", "differentiable", "continuous")
_PROPERTIES_OF_FIRST = frozenset({*_PROPERTIES, "increasing", "decreasing"})


class Place(NamedTuple):
    """Where a part is read: the values of the variables that are bound around it, and the outcome."""

    bound: Mapping[Expr, Any] = {}
    outcome: int = 0

    def binding(self, x: Expr, value: Any) -> Place:
        return Place({**self.bound, x: value}, self.outcome)


class Grounding:
    """A number is a term, an array a tuple, and a random variable a list with a value for each outcome."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.values: dict[Expr, Any] = {}
        self.sizes: dict[str, int] = {}
        self.chance = Chance(self, [ONE], {})
        self.obligations: dict[Claim, None] = {}
        self.trusts: set[str] = set()
        #: An index after which every sequence that has a formula follows it, if some do not before.
        self.horizon: int | None = None
        #: How many more parts may be written out.
        self.allowance = _MAX_WORK
        self._taken, self._evaluation = set(taken), Evaluation()
        #: What is known of the variables that are bound around the present part.
        self._context: tuple[Expr, ...] = ()
        self._done: dict[Any, Any] = {}

    def fresh(self, stem: str, sort: Sort = REAL) -> Expr:
        stem = stem if stem.isalnum() else "y"
        name = next(name for n in count() if (name := f"{stem}_{n}" if n else stem) not in self._taken)
        self._taken.add(name)
        return variable(name, sort)

    def spend(self, parts: int) -> None:
        clock.seconds_left()
        if parts > self.allowance:
            raise OutOfBudget("the claim is too long to write out")
        self.allowance -= parts

    def shape(self, sort: Sort) -> list[int]:
        if missing := [space for space in sort.spaces if space not in self.sizes]:
            raise Rejected(f"the witness does not give the size {missing[0]}")
        return [self.sizes[space] for space in sort.spaces]

    def settled(self, expr: Expr) -> Expr:
        """A value, TRUE or FALSE, if it can be evaluated."""
        if expr.variables or is_infinite(expr):
            return expr
        try:
            if expr.is_formula:
                return TRUE if self._evaluation.holds(expr) else FALSE
            return self._evaluation.value(expr)
        except (Undefined, OutOfBudget):
            raise
        except Rejected:
            return expr

    def require(self, formula: Expr) -> None:
        """Go on only if the formula is true, here and for all values of the variables left in it."""
        with self.assuming():
            parts = [part for part in map(self.settled, conjuncts(formula)) if part != TRUE]
        if FALSE in parts and not self._context:
            raise Rejected(f"the witness needs {formula!s:.200}")
        self.obligations |= dict.fromkeys(Claim(self._context, part) for part in parts)

    def keeping(self, result: Any, parts: Sequence[Any]) -> Any:
        """The result, which may have lost the conditions under which the parts are defined."""
        for entry in entries(tuple(parts)):
            if self.settled(entry) is entry and not self._evaluation.knows(entry):
                self.require(all_of(defined(entry)))
        return result

    @contextmanager
    def assuming(self, *formulas: Expr) -> Iterator[None]:
        """For a part that may never be reached, or that is the witness's: its faults are not the claim's."""
        outer, self._context = self._context, (*self._context, *(f for f in formulas if f != TRUE))
        try:
            yield
        except Undefined as error:
            raise Rejected(str(error)) from None
        finally:
            self._context = outer

    @contextmanager
    def forgetting(self, variables: Container[Expr]) -> Iterator[None]:
        """For a part that reads these variables at all their values, whatever is known of them around it."""
        outer = self._context
        self._context = tuple(
            formula for formula in outer if not any(v in variables for v in formula.variables)
        )
        try:
            yield
        finally:
            self._context = outer

    def joined(self, op: str, parts: Sequence[Expr]) -> Expr:
        join, decisive = (all_of, FALSE) if op == "and" else (any_of, TRUE)
        return decisive if decisive in parts and all(map(is_total, parts)) else join(parts)

    def holds(self, formula: Expr, place: Place) -> Expr:
        """That the formula is defined and true."""
        try:
            return holds(self.of(formula, place))
        except Undefined:
            return FALSE

    def of(self, node: Expr, place: Place = Place()) -> Any:  # noqa: B008
        if node.is_variable:
            value = place.bound[node] if node in place.bound else self.values[node]
            return value[place.outcome] if isinstance(value, list) else value
        own = (place.bound.get(v) for v in node.variables)
        key = node, node.is_random and place.outcome, self._context, *own
        if key not in self._done:
            self.spend(1)
            value = self._written(node, place)
            is_array = isinstance(value, Expr | tuple)
            self._done[key] = entrywise(lambda x: self.settled(finite(x)), value) if is_array else value
        return self._done[key]

    def _written(self, node: Expr, place: Place) -> Any:
        op, args = node.op, node.args
        if node.rational is not None or is_infinite(node) or op == "pi":
            return node
        if not args:
            shape = self.shape(Sort("vector", (node.value,)) if op == "dim" else node.sort)
            return term(shape[0]) if op == "dim" else self.constant(shape, ONE if op == "identity" else ZERO)
        if op in ("implies", "piecewise"):
            return self._branches((args[1], args[0], TRUE) if op == "implies" else args, place)
        if op == "defined":
            try:
                return all_of(part for x in entries(self.of(args[0], place)) for part in defined(x))
            except Undefined:
                return FALSE
        if node.is_probabilistic:
            result = self.chance.of(node, place)
            return self._by_meaning(node, place) if result is None else result
        if node.is_binder:
            return self._binder(node, place)
        if op in RELATIONS and any(side.may_be_infinite for side in args):
            return node.with_args((self._binder if s.may_be_infinite else self.of)(s, place) for s in args)
        if op == "pow" and args[0].op == "norm" and args[1] == TWO:
            return self.of(call("dot", *args[0].args * 2), place)
        values = [self.of(arg, place) for arg in args]
        self.spend(sum(len(value) for value in values if isinstance(value, tuple)) // 4)
        if op in ("and", "or"):
            return self.joined(op, values)
        if op in ("add", "mul"):
            return arrays.OPERATIONS[op](*values)
        if op in ("neg", "div") or (all(isinstance(v, Expr) for v in values) and op != "indicator"):
            return entrywise(lambda *parts: node.with_args(parts), *values)
        self._require_domain(node, place)
        result = self._structured(node, values)
        return self.keeping(self._by_meaning(node, place) if result is None else result, values)

    def constant(self, shape: Sequence[int], diagonal: Expr) -> Any:
        return filled(shape, lambda *indices: diagonal if len(set(indices)) == 1 else ZERO)

    def _require_domain(self, node: Expr, place: Place) -> None:
        for condition in explicit_conditions(node) or ():
            if (formula := self.of(condition, place)) == FALSE:
                raise Undefined(f"{node!s:.200} is undefined: {node.operator.undefined}")
            self.require(formula)

    def _by_meaning(self, node: Expr, place: Place) -> Any:
        """The strict arguments have their values already, so they are named, whatever their domain."""
        args, inside = list(node.args), place
        for position, (arg, role) in enumerate(node.roles()):
            if role == "s" and not arg.is_formula:
                args[position] = variable(f"#argument{position}", arg.sort, random=arg.is_random)
                inside = inside.binding(args[position], self.of(arg, place))
        if (spelt := meaning(node.with_args(args))) is None:
            raise Rejected(f"{node.op} cannot be evaluated")
        return self.of(spelt, inside)

    def _structured(self, node: Expr, values: list[Any]) -> Any:
        """An operator on arrays, maps or sets. None if it is to be read by its meaning."""
        first, *rest = values
        match node.op:
            case "index" | "apply":
                for argument in rest:
                    first = first.at(argument)
                return first
            case "grad":
                return first.gradient(self, *rest)
            case "prox":
                return first.prox(self, *rest)
            case "project":
                return first.nearest(*rest)
            case "in":
                return rest[0].contains(first)
            case "subgradient":
                return rest[0].has(self, node.op, first, rest[1])
            case op if op in _PROPERTIES_OF_FIRST:
                return first.has(self, op, *rest)
        return arrays.OPERATIONS[node.op](*values) if node.op in arrays.OPERATIONS else None

    def _branches(self, args: Sequence[Expr], place: Place) -> Any:
        if len(args) == 1:
            return self.of(args[0], place)
        case = self.of(args[1], place)
        if case in (TRUE, FALSE):
            return self._branches(args[:1] if case == TRUE else args[2:], place)
        with self.assuming(case):
            taken = self.of(args[0], place)
        with self.assuming(negate(case)):
            otherwise = self._branches(args[2:], place)
        if args[0].is_formula:
            return call("implies", case, taken)
        return entrywise(lambda a, b: call("piecewise", a, case, b), taken, otherwise)

    def over(self, node: Expr, place: Place, only_finite: bool = False) -> list[Place] | None:
        """The place of each term of a binder, if its range is finite and known."""
        ends = [ONE] * (node.op == "vector") + [self.of(end, place) for end in node.evaluated_args]
        if node.args[1].op == "int" and len(ends) == 2 and not any(map(is_infinite, ends)):
            first, last = self.settled(call("ceil", ends[0])), self.settled(call("floor", ends[1]))
            if first.rational is not None and last.rational is not None:
                if whole(last) - whole(first) > self.allowance:
                    raise OutOfBudget("the range is too long to write out")
                return [place.binding(node.args[1], term(k)) for k in range(whole(first), whole(last) + 1)]
        if only_finite:
            raise Rejected(f"the range of {node!s:.200} is not finite")
        return None

    def _binder(self, node: Expr, place: Place) -> Any:
        op, (body, x, *_) = node.op, node.args
        if op == "fun":
            self._require_domain(node, place)
            return Map(lambda argument: self.of(body, place.binding(x, argument)))
        if (places := self.over(node, place, only_finite=op == "vector")) is None:
            return (
                self._bounded_below(node, place) or self._in_two(node, place) or self.left_open(node, place)
            )
        terms = [self.of(body, there) for there in places]
        if op in ("forall_in", "exists_in"):
            return self.joined("and" if op == "forall_in" else "or", terms)
        if op == "vector":
            return tuple(terms)
        if op in ("sum", "prod"):
            empty = ONE if op == "prod" else self.constant(self.shape(node.sort), ZERO)
            return arrays.OPERATIONS["add" if op == "sum" else "mul"](*terms or [empty])
        if not terms:
            raise Undefined(f"{node!s:.200} is undefined: {node.operator.undefined}")
        return call({"min_over": "min", "max_over": "max"}[op], *terms, *terms[:1] * (len(terms) == 1))

    def _in_two(self, node: Expr, place: Place) -> Expr | None:
        """A quantifier over a range with no end: its terms up to the horizon, and the rest."""
        if self.horizon is None or node.op not in ("forall_in", "exists_in") or node.args[3] != INFINITY:
            return None
        body, k, first, _ = node.args
        if (start := self.of(first, place).rational) is None:
            return None
        last = term(max(self.horizon, ceil(start) - 1))
        rest: Expr = self.left_open(node.with_args((body, k, last + 1, INFINITY)), place)
        rest = rest.args[0] if rest.args[0] in (TRUE, FALSE) and rest.op == node.op else rest
        early = self.of(node.with_args((body, k, first, last)), place)
        return self.joined("and" if node.op == "forall_in" else "or", [early, rest])

    def exceeds(self, index: Expr, number: int) -> bool:
        """Whether that is plain from the least value of a bound variable."""
        for bound in (formula for formula in self._context if formula.op in ("<=", ">=")):
            low, high = bound.args[:: 1 if bound.op == "<=" else -1]
            if (
                high.is_variable
                and high.is_scalar
                and (least := tidied(index - high + low).rational) is not None
                and least > number
            ):
                return True
        return False

    def _bounded_below(self, node: Expr, place: Place) -> Expr | None:
        """`forall(f(y) >= c, y)`, for a function that knows it."""
        body, y, *guard = node.args
        if node.op != "forall" or guard != [TRUE] or body.op not in ("<=", ">="):
            return None
        low, high = body.args[:: 1 if body.op == "<=" else -1]
        if high.op != "apply" or high.args[1:] != (y,) or y in (*low.variables, *high.args[0].variables):
            return None
        if low.may_be_infinite:
            return None
        least = self.of(low, place)
        return self.keeping(self.of(high.args[0], place).has(self, "above", least), [least])

    def left_open(self, node: Expr, place: Place) -> Any:
        """The same binder over new scalar variables."""
        body, x, *_ = node.args
        own = filled(self.shape(x.sort), lambda *_: self.fresh(x.value, x.sort if x.is_scalar else REAL))
        *outer, last = entries(own)
        if x.sort.kind == "map" or (outer and node.op not in ("forall", "exists")):
            raise Rejected(f"{node.op} over {x} cannot be written out")
        place, rest = place.binding(x, own), [self.of(arg, place) for arg in node.evaluated_args]
        known = bounds(last, *rest) if len(rest) == 2 and x.op == "int" else []
        if node.op == "seq_limit":  # early terms do not matter
            known = [call(">=", last, 1)]
        if node.operator.roles == "bxb":
            with self.assuming():
                known = rest = [self.of(node.args[2], place)]
        with self.assuming(*known):
            result = entrywise(lambda entry: node.with_args((entry, last, *rest)), self.of(body, place))
        for y in reversed(outer):
            result = call(node.op, result, y, TRUE)
        is_empty = node.op in ("forall", "forall_in") and self._is_trivial(result)
        return TRUE if is_empty else result

    def _is_trivial(self, formula: Expr) -> bool:
        while formula.op in ("forall", "forall_in") and all(map(is_total, formula.evaluated_args)):
            formula = formula.args[0]
        return formula == TRUE
