"""Terms multiplied out, whatever the hypotheses. Cheaper than the kernel's normal form, and never trusted."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache, reduce

from flint import fmpq

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.claims.expr import add, call, mul, term

#: Atoms with their powers, which may be negative.
Monomial = frozenset[tuple[Expr, int]]
Sparse = dict[Monomial, fmpq]
UNIT: Monomial = frozenset()
SIZES = ("norm", "abs", "sqrt")
_MAX_PAIRS, _MAX_POWER = 400, 4
_FUNCTIONS = ("apply", "exp", "log", "sqrt", "pow", "min", "max")
_name = lru_cache(maxsize=20_000)(Expr.__repr__)


def _atom(expr: Expr, power: int = 1) -> Sparse:
    return {frozenset({(canonical(expr), power)}): fmpq(1)}


@lru_cache(maxsize=20_000)
def shifted(monomial: Monomial, other: Monomial, power: int = 1) -> Monomial:
    """The first times this power of the second."""
    powers = dict(monomial)
    for atom, own in other:
        powers[atom] = powers.get(atom, 0) + own * power
    return frozenset(pair for pair in powers.items() if pair[1])


def _total(terms: Iterable[tuple[Monomial, fmpq]]) -> Sparse:
    found: Sparse = {}
    for monomial, c in terms:
        found[monomial] = found[monomial] + c if monomial in found else c
    return {monomial: c for monomial, c in found.items() if c}


def times(first: Sparse, second: Sparse) -> Sparse:
    """Raises OverflowError."""
    if len(first) * len(second) > _MAX_PAIRS:
        raise OverflowError
    pairs = ((shifted(m, n), a * b) for m, a in first.items() for n, b in second.items())
    return _total(part for monomial, c in pairs for part in _reduced(monomial, c))


def _reduced(monomial: Monomial, c: fmpq) -> Iterable[tuple[Monomial, fmpq]]:
    """The square of a size is written out."""
    if squared := [atom for atom, power in monomial if power > 1 and atom.op in SIZES]:
        size = min(squared, key=_name)
        rest = shifted(monomial, frozenset({(size, -2)}))
        [x] = size.args
        square = x if size.op == "sqrt" else call("dot" if x.is_vector else "mul", x, x)
        return times({rest: c}, expanded(square)).items()
    return [(monomial, c)]


@lru_cache(maxsize=20_000)
def expanded(expr: Expr) -> Sparse:
    """A vector counts as an atom of its terms. Raises OverflowError."""
    op, args = expr.op, expr.args
    if expr.rational is not None:
        return _total([(UNIT, fmpq(expr.rational.numerator, expr.rational.denominator))])
    if "matrix" in (arg.sort.kind for arg in args):
        return _atom(expr)
    if op == "add":
        return _total(part for arg in args for part in expanded(arg).items())
    if op == "neg":
        return {monomial: -c for monomial, c in expanded(args[0]).items()}
    if op == "mul":
        return reduce(times, map(expanded, args))
    if op == "div":
        return times(expanded(args[0]), _power(args[1], -1))
    if op == "pow" and (power := args[1].rational) is not None and power.denominator == 1:
        return _power(args[0], int(power))
    if op == "dot":
        return _total((_inner(m), c) for m, c in times(*map(expanded, args)).items())
    if op in ("norm", "abs") and expanded(args[0]).keys() <= {UNIT}:
        return {monomial: abs(c) for monomial, c in expanded(args[0]).items()}
    return {} if op == "zero" else _atom(_keyed(expr))


def _power(base: Expr, power: int) -> Sparse:
    value = expanded(base)
    if power < 0 and len(value) == 1:
        return {shifted(UNIT, monomial, power): c**power for monomial, c in value.items()}
    if power < 0 and base.op == "mul":
        return reduce(times, (_power(factor, power) for factor in base.args))
    return reduce(times, [value] * power) if 0 < power <= _MAX_POWER else _atom(base, power)


def _inner(monomial: Monomial) -> Monomial:
    vectors = sorted((a for a, power in monomial if a.is_vector for _ in range(power)), key=_name)
    if len(vectors) != 2:
        raise OverflowError
    return frozenset({*(pair for pair in monomial if not pair[0].is_vector), (call("dot", *vectors), 1)})


def _keyed(expr: Expr) -> Expr:
    """One spelling for a function of equal terms, and for the sizes of opposite ones."""
    if expr.op in ("norm", "abs"):
        return expr.with_args([min(map(_sorted, (expr.args[0], -expr.args[0])), key=_name)])
    return expr.with_args(map(_sorted, expr.args)) if expr.op in _FUNCTIONS else expr


def _sorted(expr: Expr) -> Expr:
    if not (expr.args and (expr.is_scalar or expr.is_vector) and expanded(expr)):
        return expr
    return add(sorted((written(m, c, {}) for m, c in expanded(expr).items()), key=_name))


def written(monomial: Monomial, c: fmpq, spellings: Mapping[Expr, Expr]) -> Expr:
    """c times the monomial, with these terms for its atoms."""

    def spelt(atom: Expr) -> Expr:
        return atom.with_args(map(spelt, atom.args)) if atom.op == "dot" else spellings.get(atom, atom)

    parts = [(spelt(atom), power) for atom, power in sorted(monomial, key=lambda pair: _name(pair[0]))]
    top = mul([term(abs(int(c.p))), *(atom**power for atom, power in parts if power > 0)])
    size = top / mul([term(int(c.q)), *(atom**-power for atom, power in parts if power < 0)])
    return size if c > 0 else -size


def spellings_in(formulas: Iterable[Expr]) -> dict[Expr, Expr]:
    """For each atom, the shortest term of these formulas that is no more than it."""
    found: dict[Expr, Expr] = {}
    nodes = dict.fromkeys(node for formula in formulas for node in formula.subterms if node.args)
    for node in sorted(nodes, key=lambda node: node.size):
        if node.is_scalar or node.is_vector:
            found.setdefault(atom_of(node) or canonical(node), node)
    return found


@lru_cache(maxsize=20_000)
def atom_of(expr: Expr) -> Expr | None:
    with suppress(OverflowError, ValueError):
        [([(atom, power)], c)] = expanded(expr).items()
        return atom if power == c == 1 else None
    return None
