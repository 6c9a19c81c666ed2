"""The normal form of terms under a claim's hypotheses, and what is evident from it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from math import ceil, floor, lcm, prod

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.claims.domain import OPAQUE, conditions, explicit_conditions
from verify.claims.expr import (
    CONNECTIVES,
    RELATIONS,
    call,
    compare,
    conjuncts,
    finite,
    is_infinite,
    negate,
)
from verify.claims.operators import COMPOSED, ELEMENTARY
from verify.claims.reading.meanings import composed

from . import interval, signs
from .errors import Rejected, Unproved
from .field import Atom
from .linear import Linear
from .ratio import Ratio
from .signs import ALLOWED, ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE, Signs
from .special import SPECIAL

_ARITHMETIC = frozenset({"num", "var", "int", "add", "neg", "mul", "div", "pow", *RELATIONS})
_HALF = Fraction(1, 2)


class Algebra(Linear):
    """`normal(t)` has the value of `t` at each point where the hypotheses hold and `t` is defined."""

    def __init__(
        self,
        given: Sequence[Expr],
        capacity: int,
        expand: bool,
        units: Mapping[Hashable, Fraction],
        has_matrices: bool = False,
    ) -> None:
        super().__init__(capacity, expand, units)
        self._normal: dict[Expr, Ratio] = {}
        stated = [part for formula in given for part in conjuncts(formula)]
        known = [*given, *(finite(part.args[0]) for part in stated if part.op == "defined")]
        known += [c.args[0] for expr in known for c in conditions(expr) if c.op == "defined"]
        #: The keys of the nodes that are known to be defined, and finite.
        self._defined = dict.fromkeys(map(_key, _finite_parts(known, stated)))
        implied = [condition for expr in known for condition in conditions(expr)]
        #: Everything that the hypotheses say outright, their own domain conditions included.
        self.facts = dict.fromkeys([*stated, *implied])
        self._opaque_facts = {canonical(f) for f in self.facts if not f.ops <= ELEMENTARY}
        ordered = sorted(self.facts, key=lambda f: (not f.ops <= _ARITHMETIC, f.size))
        if has_matrices:  # signs come first, since a rule divides by a coefficient
            self._assume_all(f for f in ordered if f.ops <= _ARITHMETIC)
            self.use_equations(ordered)
        self._assume_all(chain(ordered, filter(self._is_product, ordered)))
        self.forget()  # what was learned last may simplify what was read first

    def _assume_all(self, facts: Iterable[Expr]) -> None:
        for fact in facts:
            with suppress(Rejected):
                self._assume(fact)

    def forget(self) -> None:
        super().forget()
        self._normal.clear()

    @staticmethod
    def of(given: Iterable[Expr], exprs: Iterable[Expr] = (), *, expand: bool = True) -> Algebra:
        """An algebra for these hypotheses whose atoms suit `exprs`. It does not depend on earlier calls."""
        return _suited(tuple(given), tuple(exprs), expand).fork()

    def fork(self) -> Algebra:
        """A copy that can grow on its own."""
        twin = copy(self)
        vars(twin).update({k: v.copy() for k, v in vars(self).items() if isinstance(v, dict | list)})
        return twin

    def read(self, exprs: Iterable[Expr]) -> None:
        """Make the atoms of every term that has a normal form."""
        for expr in exprs:
            for node in (n for n in expr.subterms if n.op in RELATIONS) if expr.is_formula else [expr]:
                with suppress(Rejected):
                    self.difference(node) if node.is_formula else self.normal(node)

    def _is_product(self, fact: Expr) -> bool:
        """A second look at a product may settle one factor's sign, now that the others' are known."""
        return fact in self._normal and len(self._normal[fact].factors) > 1

    def _assume(self, formula: Expr) -> None:
        if formula.op in RELATIONS:
            difference = self.difference(formula)
            for ratio, allowed in self.tightened(difference, ALLOWED[formula.op]):
                self.learn(ratio, allowed)
        elif formula.op == "implies" and self.truth(formula.args[0]):
            for part in conjuncts(formula.args[1]):
                self._assume(part)
        elif formula.op == "or" and not self.truth(formula.args[0]):
            options = [option for option in formula.args if self.truth(option) is not False]
            for part in conjuncts(options[0]) if len(options) == 1 else ():
                self._assume(part)

    def tightened(self, ratio: Ratio, allowed: Signs) -> list[tuple[Ratio, Signs]]:
        """Conditions that together say that `ratio` has an allowed sign: n > 1/2 becomes n - 1 >= 0."""
        whole = ratio.bottom.is_one() and all(self.atoms[i].expr.is_integer for i in ratio.generators)
        if ratio.constant is not None or not whole or not signs.side(allowed):
            return [(ratio, allowed)]
        bound = -sum((c for part, c in ratio.summands if part.constant), Fraction(0)) / abs(ratio.leading)
        body = ratio / abs(ratio.leading) + bound
        scale = lcm(*(int(c.q) for c in body.top.coeffs()))
        body, bound = body * scale, bound * scale
        lowest, highest = (ceil(bound), floor(bound)) if 0 in allowed else (floor(bound) + 1, ceil(bound) - 1)
        limits = [(-1, body - lowest, NONNEGATIVE), (1, body - highest, NONPOSITIVE)]
        return [(gap, possible) for excluded, gap, possible in limits if excluded not in allowed]

    # Normal forms

    def difference(self, relation: Expr) -> Ratio:
        """Left minus right; for vectors and matrices, the squared distance between them."""
        if relation not in self._normal:
            left, right = relation.args
            if any(side.may_be_infinite and _key(side) not in self._defined for side in relation.args):
                raise Rejected(f"a side of {relation} may be infinite")
            if left.sort.spaces:
                gap = self.number(0) if self.is_zero(left - right) else self.dot(left - right, left - right)
            else:
                gap = self.normal(left) - self.normal(right)
            self._normal[relation] = self.reduce(gap)
        return self._normal[relation]

    def normal(self, expr: Expr) -> Ratio:
        if expr not in self._normal:
            self._normal[expr] = self._convert(expr)
        return self._normal[expr]

    def _convert(self, expr: Expr) -> Ratio:
        if expr.rational is not None:
            return self.number(expr.rational)
        match expr.op:
            case "var" | "int":
                return self.atom(expr, Atom(expr.op, (), expr))
            case "pi":
                return self.pi
            case "dot":
                return self.dot(*expr.args)
            case "norm":
                return self.power(self.dot(expr.args[0], expr.args[0]), _HALF)
            case "trace":
                return self.trace(self.words(expr.args[0]).items(), expr.args[0].sort.spaces[0])
            case "fronorm":
                return self.power(self.dot(expr.args[0], expr.args[0]), _HALF)
            case "entry" if all(index.is_integer for index in expr.args[1:]):
                return self.entry(*expr.args)
            case _ if not expr.is_scalar or (
                expr.op in ("piecewise", "diff", "limit") and expr.ops <= ELEMENTARY
            ):
                raise Rejected(f"{expr} has no normal form")
            case "dim":
                size = self.atom(expr, Atom("opaque", (), expr, POSITIVE))
                self.learn(size - 1, NONNEGATIVE)
                return size
            case _ if expr.op in OPAQUE or expr.op not in ELEMENTARY:
                return self.atom(self.key(expr), Atom("sum" if expr.op == "sum" else "opaque", (), expr))
            case _ if expr.op in COMPOSED:
                return self.normal(composed(expr))
        return self.apply(expr.op, *map(self.normal, expr.args))

    def key(self, expr: Expr) -> Hashable:
        """Nodes with one key have one value where they are defined. Only strict arguments are normalised."""
        if expr.is_variable:
            return expr
        pairs = zip(
            expr.roles(), canonical(expr).args if expr.operator.roles != "s" else expr.args, strict=True
        )
        parts = (self.value_key(arg) if role == "s" else same for (arg, role), same in pairs)
        return expr.op, expr.value, expr.declared, *parts

    def value_key(self, expr: Expr) -> Hashable:
        with suppress(Rejected):
            if expr.is_scalar and not expr.may_be_infinite:
                return self.normal(expr)
            if expr.sort.is_linear and not expr.is_scalar:
                totals = ((v, self.reduce(coefficient)) for v, coefficient in self.combination(expr))
                return expr.sort, frozenset(pair for pair in totals if pair[1].constant != 0)
        return self.key(expr) if expr.op == "index" else canonical(expr)

    def apply(self, op: str, *args: Ratio) -> Ratio:
        """An operator or function of the claim language, on normal forms."""
        match op, args:
            case "add", _:
                return self.reduce(sum(args[1:], args[0]))
            case "mul", _:
                return self.reduce(prod(args[1:], start=args[0]))
            case "div", [a, b]:
                return self.reduce(a / b)
            case "pow", [a, b]:
                return self.general_power(a, b)
            case "min" | "max", _:
                return self.extreme(op, args)
            case _ if op in SPECIAL:
                return self.reduce(SPECIAL[op].normal(self, *args))
            case _, [x]:
                return self.reduce(self._unary(op, x))
        raise Rejected(f"{op} has no normal form")

    def _unary(self, op: str, x: Ratio) -> Ratio:
        match op:
            case "neg":
                return -x
            case "sqrt":
                return self.power(x, _HALF)
            case "ceil":
                return -self.floor(-x)
            case "sin" | "cos" | "tan":
                cos, sin = self.cos_sin(x)
                return sin if op == "sin" else cos if op == "cos" else sin / cos
            case "sinh" | "cosh" | "tanh":
                up, down = self.exp(x), self.exp(-x)
                sinh, cosh = (up - down) / 2, (up + down) / 2
                return sinh if op == "sinh" else cosh if op == "cosh" else sinh / cosh
            case "asin" | "atan":
                return self.inverse_trigonometric(op, x)
            case "acos":
                return self.pi / 2 - self.inverse_trigonometric("asin", x)
        functions = {
            "exp": self.exp,
            "log": self.log,
            "abs": self.abs,
            "sign": self.signum,
            "floor": self.floor,
        }
        return functions[op](x) if op in functions else self.applied(op, x)

    # What is evident

    def sign_of(self, expr: Expr) -> Signs:
        """Signs that `expr` can have where it is defined, from its normal form and from its shape."""
        found = self.sign(self.normal(expr))
        return found if len(found) <= 1 else found & self._sign_by_shape(expr)

    def _sign_by_shape(self, expr: Expr) -> Signs:
        op, args = expr.op, expr.args
        if op == "pow" and args[1].rational is not None and args[1].is_integer:
            return signs.raised(self.sign_of(args[0]), int(args[1].rational))
        if op in ("abs", "sqrt", "norm") or (op == "dot" and args[0] == args[1]):
            return NONNEGATIVE & (self.sign_of(args[0]) if op == "sqrt" else ANY)
        if op not in ("add", "neg", "mul", "div", "min", "max"):
            return ANY
        parts = [self.sign_of(arg) for arg in args]
        if op in ("min", "max"):
            return signs.extreme(op, parts)
        if op == "div":
            return signs.times(parts[0], parts[1] - NULL)
        if op == "add":
            return signs.total(parts)
        return signs.times(*parts, NEGATIVE if op == "neg" else POSITIVE)

    def _sign_by_interval(self, expr: Expr) -> Signs:
        box = {v: self.range(self.normal(v)) for v in expr.variables if v.op in ("var", "int")}
        try:
            return interval.enclose(expr, box).signs
        except Rejected:
            return ANY

    def truth(self, formula: Expr) -> bool | None:
        """The value of `formula` wherever it is defined, if that is evident."""
        if not formula.ops <= ELEMENTARY and (known := self._stated(formula)) is not None:
            return known
        if formula.op in CONNECTIVES:
            return signs.connect(formula.op, map(self.truth, formula.args))
        if formula.op == "defined":
            return self.is_defined(formula.args[0]) or None
        if formula.op == "implies":
            premise, conclusion = formula.args
            if (assumed := self.truth(premise)) is False or not self.is_defined(conclusion):
                return assumed is False or None
            return signs.connect("or", [assumed and False, self.truth(conclusion)])
        if formula.op == "symmetric":
            return self.is_zero(call("transpose", *formula.args) - formula.args[0]) or None
        if formula.op not in RELATIONS:
            return None
        found, (left, right) = self.sign(self.difference(formula)), formula.args
        found &= NONNEGATIVE if left.sort.spaces else ANY  # a squared distance
        for method in () if left.sort.spaces else (self._sign_by_shape, self._sign_by_interval):
            if signs.verdict(found, formula.op) is None:
                found &= method(Expr("add", (left, -right)))
        return signs.verdict(found, formula.op)

    def _stated(self, formula: Expr) -> bool | None:
        found = (canonical(f) in self._opaque_facts for f in (formula, negate(formula)))
        return True if next(found) else False if next(found) else None

    def require(self, formula: Expr) -> None:
        """Raise Unproved unless `formula` is evidently defined and true."""
        self.require_defined(formula)
        if not self._holds(formula):
            raise Unproved(formula)

    def is_defined(self, expr: Expr) -> bool:
        """Whether it is evidently defined, and finite."""
        try:
            self.require_defined(expr)
        except Rejected:
            return False
        return True

    def require_defined(self, expr: Expr) -> None:
        """Raise Unproved, with the first condition that is missing, unless `expr` is evidently defined."""
        for node in () if _key(expr) in self._defined else expr.subterms:
            if _key(node) not in self._defined:
                self._require_own_conditions(node)
                self._defined[_key(node)] = None

    def _require_own_conditions(self, node: Expr) -> None:
        explicit = explicit_conditions(node)
        if explicit is not None and node.op not in OPAQUE:
            for condition in (c for c in explicit if not self._holds(c)):
                raise Unproved(condition)
        elif explicit is None or not all(map(self._holds, explicit)):
            twins = (known for known in self._defined if known.op == node.op)
            if self.key(node) not in map(self.key, twins):
                raise Unproved(compare(node, "==", node))

    def _holds(self, condition: Expr) -> bool:
        """For a condition that is known to be defined."""
        return condition in self.facts or bool(self.truth(condition))


def _key(node: Expr) -> Expr:
    return node if node.ops <= ELEMENTARY else canonical(node)


def _finite_parts(known: Sequence[Expr], stated: Sequence[Expr]) -> Iterator[Expr]:
    """The nodes of defined expressions, but not a limit or the like that only stands beside a relation."""
    for node in (node for expr in known for node in expr.subterms):
        if not node.may_be_infinite:
            yield node
        if node.op not in RELATIONS:
            yield from (arg for arg in node.evaluated_args if arg.may_be_infinite)
    for sides in (part.args for part in stated if part.op == "=="):
        if not all(side.may_be_infinite or is_infinite(side) for side in sides):
            yield from sides


@lru_cache(maxsize=256)
def _assuming(
    given: tuple[Expr, ...],
    capacity: int,
    expand: bool,
    units: tuple[tuple[Hashable, Fraction], ...],
    has_matrices: bool,
) -> Algebra:
    algebra = Algebra(given, capacity, expand, dict(units), has_matrices)
    algebra.read(given)
    return algebra


@lru_cache(maxsize=256)
def _suited(given: tuple[Expr, ...], exprs: tuple[Expr, ...], expand: bool) -> Algebra:
    nodes = {node for expr in (*given, *exprs) for node in expr.subterms}
    nodes.update(
        [inner for node in nodes if node.op in (*OPAQUE, "implies", "defined") for inner in node.walk()]
    )
    vectors = sum(node.is_vector and node.op not in _ARITHMETIC for node in nodes)
    has_matrices = any(node.sort.kind == "matrix" for node in nodes)
    atoms = sum(node.is_variable or 2 * (node.op not in _ARITHMETIC or node.op == "pow") for node in nodes)
    atoms += 4 * sum(node.op == "binomial" for node in nodes)
    capacity = 32 * (1 + (16 + atoms + vectors * (vectors + 1) // 2) // 32)
    if has_matrices:  # few sizes, so that one algebra serves many conclusions
        capacity = 256 * (1 + min(capacity, 2 * atoms + 4 * vectors) // 256)
    units: dict[Hashable, Fraction] = {}
    for _ in range(3):
        algebra = _assuming(given, capacity, expand, tuple(units.items()), has_matrices).fork()
        algebra.read(exprs)
        if not algebra.better_units:
            break
        units.update(algebra.better_units)
    return algebra
