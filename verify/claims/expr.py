"""The typed expression tree. Building one never simplifies it, so no domain condition is ever lost."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import prod
from typing import Any

from . import sorts
from .errors import ClaimError
from .lazy import lazy
from .sorts import FORMULA, ILL, INFINITE, INTEGER, REAL, VECTOR, Sort
from .table import OPERATORS, Operator

#: `name` is a variable of any other sort, and `random` a random variable of any sort.
VARIABLES = ("var", "int", "vec", "name", "random")
RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
CONNECTIVES = ("and", "or", "not")
#: Exact powers beyond this size are left to ball arithmetic.
MAX_EXACT_BITS = 400_000
_USUAL_SORTS = {"var": REAL, "int": INTEGER, "vec": VECTOR}


class Expr:
    """An immutable term or formula, compared by structure. `claims.operators` describes each `op`.

    `value` is the name of a variable, the Fraction of a `num`, the space of a `dim` or the side of a
    `limit`. `declared` is the sort of a leaf whose operator does not give it.
    """

    def __init__(
        self,
        op: str,
        args: tuple[Expr, ...] = (),
        value: Any = None,
        spelling: str = "",
        declared: Sort | None = None,
    ) -> None:
        self.op, self.args, self.value, self.spelling, self.declared = op, args, value, spelling, declared
        self._hash = hash((op, args, value or 0))  # the hash of None differs between processes

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Expr)
            and self._hash == other._hash
            and (self.op, self.value, self.declared) == (other.op, other.value, other.declared)
            and self.args == other.args
        )

    def __reduce__(self) -> tuple[Any, ...]:  # hashes differ between processes
        return Expr, (self.op, self.args, self.value, self.spelling, self.declared)

    def __repr__(self) -> str:
        from .printing.text import to_text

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
    def operator(self) -> Operator:
        return OPERATORS[self.op]

    @lazy
    def sort(self) -> Sort:
        """ILL if its parts do not fit together. An integer that is not a variable may have the sort REAL."""
        if not self.args:
            return self.declared or _USUAL_SORTS.get(self.op) or _sort_of(self.op, ())
        found, operator = tuple([arg.sort for arg in self.args]), self.operator
        if ILL in found or (self.is_binder and not _can_be_bound(self.args[1:2])):
            return ILL
        if self.is_probabilistic and any(arg.is_random for arg in self.evaluated_args):
            return ILL
        return operator.sorts(self) if callable(operator.sorts) else _sort_of(self.op, found)

    @property
    def is_variable(self) -> bool:
        return self.op in VARIABLES

    @property
    def is_formula(self) -> bool:
        return self.op in RELATIONS or self.op in CONNECTIVES or self.sort == FORMULA

    @lazy
    def is_vector(self) -> bool:
        return self.sort.kind == "vector"

    @property
    def is_scalar(self) -> bool:
        return self.sort.is_scalar

    @property
    def is_binder(self) -> bool:
        """Its second argument is then the bound variable."""
        return self.operator.roles[1:2] == "x"

    @property
    def is_probabilistic(self) -> bool:
        """Whether it reads its first argument on the whole probability space, as a mean does."""
        return self.operator.roles[0] in "wWc"

    @property
    def may_be_infinite(self) -> bool:
        return self.operator.values == "extended" and self.is_scalar

    @lazy
    def is_random(self) -> bool:
        """Whether its value can depend on the outcome."""
        return self.op in ("random", "draw") or any(a.is_random and r not in "wW" for a, r in self.roles())

    @lazy
    def is_integer(self) -> bool:
        """Whether its form alone shows that it is an integer wherever it is defined."""
        values = self.operator.values
        if values == "closed":
            return all(arg.is_integer for arg in (self.args[:1] if self.is_binder else self.args))
        if self.op == "pow" and self.args[1].op == "num":
            return self.args[0].is_integer and self.args[1].is_integer
        if self.rational is not None:
            return self.rational.denominator == 1
        return values == "whole" or self.sort == INTEGER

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

    def roles(self) -> Iterator[tuple[Expr, str]]:
        """Each argument with its role, as `Operator.roles` describes them."""
        letters = self.operator.roles
        return zip(self.args, letters.ljust(len(self.args), letters[-1]), strict=False)

    @lazy
    def variables(self) -> tuple[Expr, ...]:
        """The free variables, in order of first appearance."""
        if self.is_variable:
            return (self,)
        if not self.is_binder:
            return variables_of(self.args)
        free = (v for a, role in self.roles() for v in a.variables if role == "s" or v != self.args[1])
        return tuple(dict.fromkeys(free))

    @lazy
    def names(self) -> frozenset[str]:
        """Of its variables, free or bound."""
        return frozenset({self.value} if self.is_variable else ()).union(*(a.names for a in self.args))

    @lazy
    def ops(self) -> frozenset[str]:
        """Every operator that occurs in it."""
        return _union(self.op, *[arg.ops for arg in self.args])

    @lazy
    def size(self) -> int:
        return 1 + sum(arg.size for arg in self.args)

    @lazy
    def depth(self) -> int:
        return 1 + max((arg.depth for arg in self.args), default=0)

    @property
    def evaluated_args(self) -> tuple[Expr, ...]:
        """The arguments that are defined wherever this is: not bodies of binders, nor branches."""
        return self.args if self.operator.roles == "s" else tuple(a for a, r in self.roles() if r == "s")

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
        return self if new == self.args else Expr(self.op, new, self.value, self.spelling, self.declared)

    def substitute(self, values: Mapping[Expr, Expr]) -> Expr:
        """Put terms for free variables, all at once, renaming bound variables that would capture.

        A mean binds the outcome, which cannot be renamed: to put a random term there for a deterministic
        variable raises ClaimError. A `fun` that arrives at its arguments is applied to them. One that stood
        there already is not, since it may be undefined as a whole.
        """
        return self._substitute(values, {})

    def _substitute(self, values: Mapping[Expr, Expr], done: dict[Expr, Expr]) -> Expr:
        if self.is_variable:
            return values.get(self, self)
        if self in done or not (own := {v: values[v] for v in self.variables if v in values}):
            return done.get(self, self)
        if self.is_probabilistic and any(new.is_random > v.is_random for v, new in own.items()):
            raise ClaimError(f"a random term cannot stand for a fixed one in {self!s:.200}")
        if self.is_binder:
            bound, bodies = self.args[1], [a for a, role in self.roles() if role in "bW"]
            inner = {v: own[v] for v in variables_of(bodies) if v != bound and v in own}
            if any(v.value == bound.value for v in variables_of(inner.values())):
                inner[bound] = fresh(bound.value, [*bodies, *inner.values()], bound.sort)
            args = [a._substitute(values, done) if r == "s" else a.substitute(inner) for a, r in self.roles()]
        else:
            args = [arg._substitute(values, done) for arg in self.args]
        has_arrived = args[0].op == "fun" and self.args[0].op != "fun"
        done[self] = applied(self.with_args(args)) if has_arrived else self.with_args(args)
        return done[self]

    def replace(self, old: Expr, new: Expr) -> Expr:
        """Put `new` for the subterm `old`, except in the bodies of binders and under means."""
        if self == old:
            return new
        return self.with_args(arg.replace(old, new) if role in "sl" else arg for arg, role in self.roles())


@lru_cache(maxsize=4096)
def _sort_of(op: str, found: tuple[Sort, ...]) -> Sort:
    signatures = OPERATORS[op].sorts
    results = () if callable(signatures) else (sorts.result(signature, found) for signature in signatures)
    return next((sort for sort in results if sort != ILL), ILL)


@lru_cache(maxsize=8192)
def _union(op: str, *others: frozenset[str]) -> frozenset[str]:
    return frozenset({op}).union(*others)


def _can_be_bound(args: tuple[Expr, ...]) -> bool:
    return any(arg.is_variable and not arg.is_random for arg in args)


def applied(node: Expr) -> Expr:
    """`fun(body, x)(a)` as the body at `a`, unless that could be defined where `a` is not."""
    if node.op not in ("apply", "index") or node.args[0].op != "fun":
        return node
    from .domain import is_total

    body, values = node.args[0], {}
    for argument in node.args[1:]:
        if body.op != "fun" or body.args[1] in values or (node.op == "index" and not argument.is_integer):
            return node
        body, x = body.args
        values[x] = finite(argument)
    if not all(is_total(argument) or x in body.subterms for x, argument in values.items()):
        return node
    return finite(body.substitute(values))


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


def variable(name: str, sort: Sort | str = REAL, *, random: bool = False) -> Expr:
    """A variable of this sort. The usual three may be named by their leaves: `var`, `int` and `vec`."""
    sort = _USUAL_SORTS[sort] if isinstance(sort, str) else sort
    op = "random" if random else {"real": "var", "integer": "int", "vector": "vec"}.get(sort.kind, "name")
    return Expr(op, (), name, declared=None if sort == _USUAL_SORTS.get(op) else sort)


def zero(sort: Sort) -> Expr:
    return ZERO if sort.is_scalar else Expr("zero", declared=sort)


def is_infinite(expr: Expr) -> bool:
    return expr.sort == INFINITE


def call(op: str, *args: Term) -> Expr:
    return Expr(op, tuple(map(term, args)))


def compare(left: Term, op: str, right: Term = 0) -> Expr:
    """A relation between real terms, or vectors."""
    return call(op, finite(term(left)), finite(term(right)))


def finite(expr: Expr) -> Expr:
    """A limit that stands alone beside a relation may be infinite. Adding 0 makes that case undefined."""
    return Expr("add", (expr, ZERO)) if expr.may_be_infinite else expr


def _join(op: str, parts: Iterable[Expr], unit: Expr) -> Expr:
    kept = tuple(part for part in parts if part != unit)
    return Expr(op, kept) if len(kept) > 1 else kept[0] if kept else unit


def add(terms: Iterable[Expr]) -> Expr:
    return _join("add", terms, ZERO)


def mul(factors: Iterable[Expr]) -> Expr:
    return _join("mul", factors, ONE)


TRUE, FALSE = call("==", 0, 0), call("==", 0, 1)


def all_of(formulas: Iterable[Expr]) -> Expr:
    return _join("and", formulas, TRUE)


def any_of(formulas: Iterable[Expr]) -> Expr:
    return _join("or", formulas, FALSE)


_PAIRS = {"<": ">=", "<=": ">", "==": "!=", "and": "or", "forall": "exists", "forall_in": "exists_in"}
_OPPOSITE = _PAIRS | {b: a for a, b in _PAIRS.items()}


def negate(formula: Expr) -> Expr:
    """The negation, pushed inwards. It is defined exactly where `formula` is."""
    op, args = formula.op, formula.args
    if op == "not":
        return args[0]
    if op == "implies":
        return call("and", args[0], call(op, args[0], negate(args[1])))
    if op not in _OPPOSITE:
        return call("not", formula)
    if formula.is_binder:
        return call(_OPPOSITE[op], negate(args[0]), *args[1:])
    return Expr(_OPPOSITE[op], args if op in RELATIONS else tuple(map(negate, args)))


def conjuncts(formula: Expr) -> list[Expr]:
    """Formulas that together say the same, none of them an `and`, or a `not` that can be pushed in."""
    if formula.op == "not" and (pushed := negate(formula.args[0])) != formula:
        return conjuncts(pushed)
    return [part for arg in formula.args for part in conjuncts(arg)] if formula.op == "and" else [formula]


def variables_of(exprs: Iterable[Expr]) -> tuple[Expr, ...]:
    return tuple(dict.fromkeys(v for expr in exprs for v in expr.variables))


def fresh(stem: str, avoid: Iterable[Expr], sort: Sort | str = REAL) -> Expr:
    """A variable named after `stem` whose name occurs nowhere in `avoid`, free or bound."""
    taken = frozenset[str]().union(*(expr.names for expr in avoid))
    stem = "u" if re.search(r"[{[( ]", stem) else stem
    names = (f"{stem}_{n}" if n else stem for n in count())
    return variable(next(name for name in names if name not in taken), sort)
