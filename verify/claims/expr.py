"""The expression tree. Building one never simplifies it, so no domain condition is ever lost."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import count
from math import prod
from typing import Any

from .lazy import lazy

VARIABLES = ("var", "int", "vec")
RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
CONNECTIVES = ("and", "or", "not")
#: Their arguments are (body, bound variable, *arguments outside the variable's scope).
BINDERS = ("diff", "limit", "sum")
UNARY_FUNCTIONS = (
    *("exp", "log", "sqrt", "abs", "sign", "floor", "ceil"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
)
#: Exact powers beyond this size are left to ball arithmetic.
MAX_EXACT_BITS = 400_000


class Expr:
    """An immutable term or formula, compared by structure.

    Leaves are `num` (a nonnegative Fraction in `value`), `pi`, `oo` and the variables `var`, `int`
    and `vec` (a name in `value`). `add` and `mul` take two or more arguments, and `a - b` is
    `add(a, neg(b))`. `piecewise` holds (value, condition, ..., otherwise). `diff` holds the point at
    which it is taken, and `limit` keeps its side, "+", "-" or None, in `value`. A `map` has the sort
    of its argument and no meaning: it stands for a lemma's own notation until that is expanded.
    """

    def __init__(self, op: str, args: tuple[Expr, ...] = (), value: Any = None, spelling: str = "") -> None:
        self.op, self.args, self.value, self.spelling = op, args, value, spelling
        self._hash = hash((op, args, value))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Expr)
            and self._hash == other._hash
            and (self.op, self.value, self.args) == (other.op, other.value, other.args)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Expr, (self.op, self.args, self.value, self.spelling)  # hashes differ between processes

    def __repr__(self) -> str:
        from .text import to_text

        return to_text(self)

    def __add__(self, other: Term) -> Expr:
        return add([*self._parts("add"), term(other)])

    def __radd__(self, other: Term) -> Expr:
        return term(other) + self

    def __sub__(self, other: Term) -> Expr:
        return self + -term(other)

    def __rsub__(self, other: Term) -> Expr:
        return term(other) - self

    def __mul__(self, other: Term) -> Expr:
        return mul([*self._parts("mul"), term(other)])

    def __rmul__(self, other: Term) -> Expr:
        return term(other) * self

    def __truediv__(self, other: Term) -> Expr:
        return self if term(other) == ONE else Expr("div", (self, term(other)))

    def __rtruediv__(self, other: Term) -> Expr:
        return term(other) / self

    def __pow__(self, other: Term) -> Expr:
        return self if term(other) == ONE else Expr("pow", (self, term(other)))

    def __neg__(self) -> Expr:
        return self.args[0] if self.op == "neg" else self if self == ZERO else Expr("neg", (self,))

    def _parts(self, op: str) -> tuple[Expr, ...]:
        return self.args if self.op == op else (self,)

    @property
    def is_variable(self) -> bool:
        return self.op in VARIABLES

    @property
    def is_formula(self) -> bool:
        return self.op in RELATIONS or self.op in CONNECTIVES

    @lazy
    def is_vector(self) -> bool:
        if self.op in ("add", "neg", "mul", "div", "piecewise", "map"):
            return any(arg.is_vector for arg in self.args)
        return self.op == "vec"

    @lazy
    def is_integer(self) -> bool:
        """Whether its form alone shows that it is an integer wherever it is defined."""
        if self.op in ("add", "neg", "mul", "abs", "min", "max"):
            return all(arg.is_integer for arg in self.args)
        if self.op == "pow" and self.args[1].op == "num":
            return self.args[0].is_integer and self.args[1].is_integer
        if self.rational is not None:
            return self.rational.denominator == 1
        return self.op in ("int", "floor", "ceil", "sign")

    @lazy
    def rational(self) -> Fraction | None:
        """The value, if this is defined arithmetic on numbers and not huge."""
        if self.op == "num":
            return Fraction(self.value)
        if self.op not in ("add", "neg", "mul", "div", "pow"):
            return None
        values = [arg.rational for arg in self.args]
        numbers = [value for value in values if value is not None]
        return _arithmetic(self.op, numbers) if len(numbers) == len(values) else None

    @lazy
    def variables(self) -> tuple[Expr, ...]:
        """The free variables, in order of first appearance."""
        if self.is_variable:
            return (self,)
        if self.op in BINDERS:
            body, bound, *outer = self.args
            inner = (v for v in body.variables if v != bound)
            return tuple(dict.fromkeys((*inner, *variables_of(outer))))
        return variables_of(self.args)

    @lazy
    def ops(self) -> frozenset[str]:
        """Every operator that occurs in it."""
        return frozenset({self.op}).union(*(arg.ops for arg in self.args))

    @lazy
    def size(self) -> int:
        return 1 + sum(arg.size for arg in self.args)

    @lazy
    def depth(self) -> int:
        return 1 + max((arg.depth for arg in self.args), default=0)

    @property
    def evaluated_args(self) -> tuple[Expr, ...]:
        """The arguments that are defined wherever this is: not bodies of binders, nor branches."""
        if self.op in BINDERS:
            return self.args[2:]
        return self.args[1:2] if self.op == "piecewise" else self.args

    def walk(self) -> Iterator[Expr]:
        """Every node, children first, bodies of binders included."""
        for arg in self.args:
            yield from arg.walk()
        yield self

    @lazy
    def subterms(self) -> tuple[Expr, ...]:
        """The distinct nodes that are defined wherever this is, children first."""
        inner = (node for arg in self.evaluated_args for node in arg.subterms)
        return (*dict.fromkeys(inner), self)

    def with_args(self, args: Iterable[Expr]) -> Expr:
        new = tuple(args)
        return self if new == self.args else Expr(self.op, new, self.value, self.spelling)

    def substitute(self, values: Mapping[Expr, Expr]) -> Expr:
        """Put terms for free variables, all at once, renaming bound variables that would capture."""
        if self.is_variable:
            return values.get(self, self)
        values = {v: values[v] for v in self.variables if v in values}
        if not values:
            return self
        if self.op not in BINDERS:
            return self.with_args(arg.substitute(values) for arg in self.args)
        body, bound, *outer = self.args
        inner = {v: value for v, value in values.items() if v != bound and v in body.variables}
        if any(v.value == bound.value for v in variables_of(inner.values())):
            inner[bound] = fresh(bound.value, [body, *inner.values()], bound.op)
        renamed = (body.substitute(inner), inner.get(bound, bound))
        return self.with_args((*renamed, *(arg.substitute(values) for arg in outer)))

    def replace(self, old: Expr, new: Expr) -> Expr:
        """Put `new` for the subterm `old`, except in the bodies of binders."""
        if self == old:
            return new
        keep = 2 if self.op in BINDERS else 0
        return self.with_args((*self.args[:keep], *(arg.replace(old, new) for arg in self.args[keep:])))


Term = Expr | int | Fraction


def bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _arithmetic(op: str, values: list[Fraction]) -> Fraction | None:
    if sum(map(bits, values)) > 2 * MAX_EXACT_BITS:
        return None
    match op, values:
        case "add", _:
            return sum(values, Fraction(0))
        case "mul", _:
            return prod(values, start=Fraction(1))
        case "neg", [a]:
            return -a
        case "div", [a, b] if b:
            return a / b
        case "pow", [a, b] if b.denominator == 1 and (a or b >= 0):
            return a**b.numerator if (bits(a) - 1) * abs(b) <= MAX_EXACT_BITS else None
    return None


def term(value: Term) -> Expr:
    """`value` as a term; a fraction is written as a quotient of integers."""
    if isinstance(value, Expr):
        return value
    if value < 0:
        return Expr("neg", (term(-value),))
    top = Expr("num", (), Fraction(value.numerator))
    return top if value.denominator == 1 else Expr("div", (top, term(value.denominator)))


ZERO, ONE, TWO = term(0), term(1), term(2)
PI, INFINITY = Expr("pi"), Expr("oo")


def variable(name: str, sort: str = "var") -> Expr:
    """A real (`var`), integer (`int`) or vector (`vec`) variable."""
    return Expr(sort, (), name)


def call(op: str, *args: Term) -> Expr:
    return Expr(op, tuple(map(term, args)))


def compare(left: Term, op: str, right: Term = 0) -> Expr:
    """A relation between real terms, or vectors."""
    return call(op, finite(term(left)), finite(term(right)))


def finite(expr: Expr) -> Expr:
    """A limit that stands alone beside a relation may be infinite. Adding 0 makes that case undefined."""
    return Expr("add", (expr, ZERO)) if expr.op == "limit" else expr


def _join(op: str, parts: Iterable[Expr], unit: Expr) -> Expr:
    kept = tuple(part for part in parts if part != unit)
    return Expr(op, kept) if len(kept) > 1 else kept[0] if kept else unit


def add(terms: Iterable[Expr]) -> Expr:
    return _join("add", terms, ZERO)


def mul(factors: Iterable[Expr]) -> Expr:
    return _join("mul", factors, ONE)


TRUE, FALSE = compare(0, "==", 0), compare(0, "==", 1)


def all_of(formulas: Iterable[Expr]) -> Expr:
    return _join("and", formulas, TRUE)


def any_of(formulas: Iterable[Expr]) -> Expr:
    return _join("or", formulas, FALSE)


_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==", "and": "or", "or": "and"}


def negate(formula: Expr) -> Expr:
    """The negation, pushed inwards. It is defined exactly where `formula` is."""
    if formula.op == "not":
        return formula.args[0]
    args = formula.args if formula.op in RELATIONS else tuple(map(negate, formula.args))
    return Expr(_OPPOSITE[formula.op], args)


def conjuncts(formula: Expr) -> list[Expr]:
    """Formulas that together say the same, none of them an `and` or a `not`."""
    if formula.op == "not":
        return conjuncts(negate(formula.args[0]))
    return [part for arg in formula.args for part in conjuncts(arg)] if formula.op == "and" else [formula]


def variables_of(exprs: Iterable[Expr]) -> tuple[Expr, ...]:
    return tuple(dict.fromkeys(v for expr in exprs for v in expr.variables))


def fresh(stem: str, avoid: Iterable[Expr], sort: str = "var") -> Expr:
    """A variable named after `stem` whose name occurs nowhere in `avoid`, free or bound."""
    taken = {node.value for expr in avoid for node in expr.walk() if node.is_variable}
    names = (f"{stem}_{n}" if n else stem for n in count())
    return variable(next(name for name in names if name not in taken), sort)
