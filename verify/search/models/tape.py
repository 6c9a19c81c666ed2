"""Scalar terms as numbered nodes that are shared, and that know their degree in each unknown."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from itertools import zip_longest
from typing import Any, NamedTuple

from verify.claims import Expr
from verify.kernel import Rejected, clock

_FOLDED = ("add", "mul", "min", "max", "and", "or")
_TURNED = {">": "<", ">=": "<="}
_MAX_CONSTANT, _HUGE = 2**2000, 10**30
_MAX_NODES = 200_000


class Degrees(NamedTuple):
    """Sets of unknowns, as bits: those in a term, and those in which it is not so simple."""

    any: int = 0
    #: With a coefficient that is not a constant.
    scaled: int = 0
    beyond_linear: int = 0
    beyond_quadratic: int = 0


class Tape:
    """A node comes after its arguments. `num` has its value as its argument, and `var` its number."""

    def __init__(self, unknowns: Iterable[Expr]) -> None:
        self.nodes: list[tuple[Any, ...]] = []
        self.degrees: list[Degrees] = []
        self._numbers: dict[tuple[Any, ...], int] = {}
        self.unknowns = list(unknowns)
        self._of = {x: self._added(("var", k), Degrees(1 << k)) for k, x in enumerate(self.unknowns)}
        self._read: dict[int, tuple[int, Expr]] = {}
        self.zero, self.one = self.number(0), self.number(1)
        self.true = self._added(("<=", self.zero, self.one), Degrees())
        #: The unknowns that equations have defined, as bits; and what each node is without them.
        self.defined, self._resolved = 0, dict[int, int]()

    def _added(self, node: tuple[Any, ...], degrees: Degrees) -> int:
        if len(self.nodes) > _MAX_NODES:  # solving one equation after another can double it each time
            raise Rejected("the terms have grown too large")
        clock.seconds_left()
        self._numbers[node] = len(self.nodes)
        self.nodes.append(node)
        self.degrees.append(degrees)
        return len(self.nodes) - 1

    def number(self, value: Fraction | int) -> int:
        found = self._numbers.get(("num", value))
        return self._added(("num", Fraction(value)), Degrees()) if found is None else found

    def constant(self, n: int) -> Fraction | None:
        return self.nodes[n][1] if self.nodes[n][0] == "num" else None

    def of(self, expr: Expr) -> int:
        if expr.op in ("num", "oo"):
            return self.number(expr.value if expr.op == "num" else _HUGE)
        if not expr.args:
            return self._of[expr] if expr in self._of else self.node("pi" if expr.op == "pi" else "unbound")
        if id(expr) not in self._read:
            args = [] if expr.op == "defined" else [self.of(arg) for arg in expr.args]
            if expr.op in _FOLDED:
                n = reduce(lambda a, b: self.node(expr.op, a, b), args)
            elif expr.op in _TURNED:
                n = self.node(_TURNED[expr.op], *reversed(args))
            else:
                n = self.node(expr.op, *args) if args else self.true
            self._read[id(expr)] = n, expr
        return self._read[id(expr)][0]

    def node(self, op: str, *args: int) -> int:
        if (found := self._numbers.get((op, *args))) is None and (found := self._folded(op, args)) is None:
            found = self._added((op, *args), self._degrees(op, [self.degrees[a] for a in args]))
        return found

    def minus(self, a: int, b: int) -> int:
        return self.zero if a == b else self.node("add", a, self.node("neg", b))

    def _folded(self, op: str, args: tuple[int, ...]) -> int | None:
        if len(args) == 1 and op == "neg":
            first = self.nodes[args[0]]
            return self.number(-first[1]) if first[0] == "num" else first[1] if first[0] == "neg" else None
        if len(args) == 1:
            return args[0] if op in ("abs", "sqrt", "sign") and args[0] in (self.zero, self.one) else None
        if len(args) != 2:
            return None
        a, b = args
        x, y = self.constant(a), self.constant(b)
        if x is not None and y is not None and max(abs(x.numerator), x.denominator) < _MAX_CONSTANT:
            if op in ("add", "mul") or (op == "div" and y):
                return self.number(x + y if op == "add" else x * y if op == "mul" else x / y)
            if op == "pow" and y.denominator == 1 and 0 <= y <= 64:
                return self.number(x**y.numerator)
        match op:
            case "add" if x == 0 or y == 0:
                return b if x == 0 else a
            case "add" if self.nodes[b] == ("neg", a):
                return self.zero
            case "mul" if x in (0, 1) or y in (0, 1):
                return self.zero if 0 in (x, y) else b if x == 1 else a
            case "div" if y:
                return self.node("mul", a, self.number(1 / y))
            case "pow" if y == 1:
                return a
            case "pow" if y == 2 and self.nodes[a][0] in ("sqrt", "abs"):
                inner = self.nodes[a][1]
                return inner if self.nodes[a][0] == "sqrt" else self.node("mul", inner, inner)
            case "pow" if y == 2:
                return self.node("mul", a, a)
            case "==" | "<=" if a == b:
                return self.true
            case "and" | "implies" if a == self.true:
                return b
            case "and" | "min" | "max" if b in (a, self.true):
                return a
        return None

    @staticmethod
    def _degrees(op: str, parts: list[Degrees]) -> Degrees:
        if op == "neg":
            return parts[0]
        if op not in ("add", "mul", "div", "<", "<=", "=="):
            every = reduce(int.__or__, (part.any for part in parts), 0)
            return Degrees(every, every, every, every)
        (a, a0, a1, a2), (b, b0, b1, b2) = parts
        if op == "mul":
            return Degrees(a | b, a | b if a and b else a0 | b0, a1 | b1 | a & b, a2 | b2 | a1 & b | a & b1)
        if op == "div":
            return Degrees(a | b, a | b if b else a0, a1 | b, a2 | b)
        return Degrees(a | b, a0 | b0, a1 | b1, a2 | b2)

    def coefficients(self, n: int, k: int) -> list[int]:
        """Of 1, the unknown `k` and its square, in a term that is no worse than quadratic in it."""
        done: dict[int, list[int]] = {k: [self.zero, self.one]}

        def of(n: int) -> list[int]:
            if not self.degrees[n].any >> k & 1:
                return [n]
            if n not in done:
                op, *args = self.nodes[n]
                first = of(args[0])
                if op == "add":
                    done[n] = [
                        self.node(op, *p) for p in zip_longest(first, of(args[1]), fillvalue=self.zero)
                    ]
                elif op == "mul":
                    second = of(args[1])
                    done[n] = row = [self.zero] * (len(first) + len(second) - 1)
                    for i, a in enumerate(first):
                        for j, b in enumerate(second):
                            row[i + j] = self.node("add", row[i + j], self.node(op, a, b))
                else:
                    done[n] = [self.node(op, c, *args[1:]) if c != self.zero else c for c in first]
            return done[n]

        return of(n)

    def define(self, k: int, value: int) -> None:
        self.defined |= 1 << k
        self._resolved[k] = value

    def resolved(self, n: int) -> int:
        """The node with each defined unknown replaced by its definition."""
        if not self.degrees[n].any & self.defined:
            return n
        if n in self._resolved:
            found = self.resolved(self._resolved[n])
        else:
            op, *args = self.nodes[n]
            found = self.node(op, *[self.resolved(arg) for arg in args])
        self._resolved[n] = found
        return found

    def replaced(self, root: int, old: int, new: int) -> int:
        done = {old: new}
        for n in self.below([root]):
            op, *args = self.nodes[n]
            if n > old and op not in ("num", "var") and any(arg in done for arg in args):
                done[n] = self.node(op, *(done.get(arg, arg) for arg in args))
        return done.get(root, root)

    def below(self, roots: Iterable[int]) -> list[int]:
        """The nodes that these are made from, in order."""
        seen, pending = set[int](), list(roots)
        while pending:
            if (n := pending.pop()) not in seen:
                seen.add(n)
                pending += self.nodes[n][1:] if self.nodes[n][0] not in ("num", "var") else ()
        return sorted(seen)


def bits(mask: int) -> list[int]:
    return [k for k in range(mask.bit_length()) if mask >> k & 1]
