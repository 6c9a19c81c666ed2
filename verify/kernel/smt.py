"""Polynomial problems for z3, with every function application as an opaque variable.

z3 never sees a division, a power or a root, so its conventions for those cannot matter.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations
from math import comb, prod
from typing import Any

from flint import ctx, fmpz

from verify.claims import Expr
from verify.claims.expr import CONNECTIVES, RELATIONS, bits, negate

from . import clock, interval, signs
from .algebra import Algebra
from .errors import OutOfBudget, Rejected
from .ratio import Polynomial, Ratio, terms
from .signs import ALLOWED, ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE, RELATION, Signs

#: A backstop for work that z3 does not count: its timeout is this much for each unit of budget.
_MILLISECONDS_PER_UNIT = 0.0015
#: How z3 words running out of work, time or memory.
_SPENT = re.compile("canceled|timeout|limit exceeded|memory|overflow", re.IGNORECASE)
_CONSTANT_BITS = 40
#: z3 does not look at its clock while it computes with longer numbers.
_MAX_NUMERAL_BITS = 50_000
_MAX_MINORS = 1000
MAX_MINOR = 5
ORDERINGS = 6
#: z3's own pipeline for nlsat also factors, and corrupts the heap if the budget runs out in that step.
_NLSAT = (
    *("simplify", "propagate-values", "solve-eqs", "elim-uncnstr", "purify-arith", "elim-term-ite"),
    *("simplify", "tseitin-cnf-core", "simplify", "nlsat"),
)


class Problem:
    """Assertions that all hold at any point where the asserted formulas do.

    `minors` is the size up to which the Gram matrix's principal minors are asserted to be nonnegative;
    with 0, not even a norm is tied to its square.
    With `integers`, integer atoms keep their sort; otherwise they are relaxed to reals.
    """

    def __init__(self, algebra: Algebra, *, minors: int = 2, integers: bool = False) -> None:
        self.algebra, self.minors, self.integers = algebra, min(minors, MAX_MINOR), integers
        self._used: list[int] = []
        self._names: dict[int, str] = {}
        self._degree = 0
        self._assertions: dict[str, None] = {}
        self._propositions: dict[Hashable, str] = {}

    def assume(self, formulas: Iterable[Expr]) -> None:
        """Assert those of `formulas` that can be encoded."""
        for formula in formulas:
            with suppress(Rejected):
                self.require(formula)

    def require(self, formula: Expr) -> None:
        self._assertions[self.encode(formula)] = None

    def solve(self, budget: int, ordering: int = 0) -> tuple[str, Any]:
        """("unsat", None) or ("sat", a z3 model with `a<i>` for atom i). Otherwise raises OutOfBudget."""
        import z3

        try:
            solver = self.solver(budget, ordering)
            answer = str(solver.check())
        except z3.Z3Exception as error:
            if not _SPENT.search(str(error)):
                raise  # a fault, which more work would not mend
            raise OutOfBudget(f"z3 stopped: {error}") from None
        if answer == "unknown":
            clock.seconds_left()
            reason = solver.reason_unknown()
            raise OutOfBudget(
                "z3 ran out of its budget" if _SPENT.search(reason) else f"z3 gave up: {reason}"
            )
        return answer, solver.model() if answer == "sat" else None

    def solver(self, budget: int, ordering: int = 0, more: str = "") -> Any:
        """A z3 solver that holds the problem, followed by the commands in `more`.

        `ordering` picks one of z3's ways to order the variables, on which its running time depends greatly.
        """
        import z3

        context = z3.Context()  # a fresh one, so that earlier problems cannot change the answer
        script = self._script()
        if self._degree <= 1:  # the simplex method's work is quadratic in the size, and it does end
            budget *= 1 + len(self._assertions) ** 2 // 400
        if self._degree <= 1 or any(map(self._is_whole, self._used)):
            solver = z3.SimpleSolver(context) if self._degree <= 1 else z3.Solver(ctx=context)
        else:
            solver = z3.Then(*_NLSAT, ctx=context).solver()
            solver.set("elim_and", True, "blast_distinct", True)
            solver.set("variable_ordering_strategy", ordering % ORDERINGS)
        milliseconds = min(100 + budget * _MILLISECONDS_PER_UNIT, 10 + 1000 * clock.seconds_left())
        solver.set("rlimit", budget, "timeout", int(milliseconds), "ctrl_c", False)
        solver.from_string(script + more)
        return solver

    def _script(self) -> str:
        axioms = list(self._gram())
        for index in self._used:  # grows as the axioms mention more atoms
            axioms += self._axioms(index)
        declarations = [f"(declare-const a{i} {'Int' if self._is_whole(i) else 'Real'})" for i in self._used]
        declarations += [f"(declare-const {name} Bool)" for name in self._propositions.values()]
        return "\n".join([*declarations, *(f"(assert {line})" for line in (*self._assertions, *axioms))])

    def _is_whole(self, index: int) -> bool:
        atom = self.algebra.atoms[index]
        return self.integers and (
            atom.op in ("int", "floor") or (atom.op == "opaque" and atom.expr.is_integer)
        )

    def encode(self, formula: Expr) -> str:
        """A defined formula in SMT-LIB. A part that is not about polynomials is an unknown proposition."""
        op, args, algebra = formula.op, formula.args, self.algebra
        if op in CONNECTIVES:
            return f"({op} {' '.join(map(self.encode, args))})"
        if op == "implies":  # only what is defined may be encoded, since its atoms bring axioms with them
            conclusion = self.encode(args[1]) if algebra.is_defined(args[1]) else self._proposition(formula)
            return f"(=> {self.encode(args[0])} {conclusion})"
        if op == "defined" and algebra.is_defined(args[0]):
            return "true"
        if op not in RELATIONS or any(a.may_be_infinite and not algebra.is_defined(a) for a in args):
            return self._proposition(formula)
        difference, allowed = self.algebra.difference(formula), ALLOWED[formula.op]
        if allowed == NONZERO and self.algebra.is_integer(difference):
            return f"(or {self._tight(difference, POSITIVE)} {self._tight(-difference, POSITIVE)})"
        return self._tight(difference, allowed)

    def _proposition(self, formula: Expr) -> str:
        if formula.op in ("exists", "exists_in", ">", ">=", "!="):
            return f"(not {self._proposition(negate(formula))})"
        return self._propositions.setdefault(self.algebra.key(formula), f"p{len(self._propositions)}")

    def _tight(self, ratio: Ratio, allowed: Signs) -> str:
        return f"(and {' '.join(self._has_sign(*part) for part in self.algebra.tightened(ratio, allowed))})"

    def _has_sign(self, ratio: Ratio, allowed: Signs) -> str:
        """The denominator is not 0, so its factors of unknown sign can move to the numerator."""
        polynomial = ratio.top
        for factor, power in Ratio(ratio.bottom).factors:
            side = signs.side(self.algebra.sign(factor))
            if side:
                self._assertions[f"(> {self._polynomial(factor.top * side)} 0)"] = None
            else:
                self._assertions[f"(distinct {self._polynomial(factor.top)} 0)"] = None
            if power % 2 and allowed not in (NULL, NONZERO):
                polynomial = polynomial * (side or factor.top)
        relation = {"==": "=", "!=": "distinct"}.get(RELATION[allowed], RELATION[allowed])
        return f"({relation} {self._polynomial(polynomial)} 0)"

    def _polynomial(self, polynomial: Polynomial) -> str:
        self._degree, summands = max(self._degree, polynomial.total_degree()), []
        for monomial, coefficient in terms(polynomial):
            factors = [self._name(index) for index, power in monomial for _ in range(power)]
            summands.append(f"(* {_numeral(coefficient)} {' '.join(factors)})")
        return f"(+ 0.0 {' '.join(summands)})"

    def _name(self, index: int) -> str:
        if index not in self._names:
            self._used.append(index)
            self._names[index] = f"(to_real a{index})" if self._is_whole(index) else f"a{index}"
        return self._names[index]

    def _axioms(self, index: int) -> Iterator[str]:
        atom, value = self.algebra.atoms[index], self.algebra.gen(index)
        if atom.signs != ANY:
            yield self._has_sign(value, atom.signs) if atom.signs else "false"
        if atom.op == "abs":
            yield f"(or {' '.join(self._has_sign(value + atom.args[0] * s, NULL) for s in (-1, 1))})"
        elif atom.op in ("min", "max"):
            gaps = [value - arg if atom.op == "max" else arg - value for arg in atom.args]
            yield from (self._has_sign(gap, NONNEGATIVE) for gap in gaps)
            yield f"(or {' '.join(self._has_sign(gap, NULL) for gap in gaps)})"
        elif atom.reduced is not None and (self.minors or "vec" not in atom.expr.ops):
            yield self._has_sign(value**atom.degree - atom.reduced, NULL)
        elif atom.op == "floor":
            yield self._tight(atom.args[0] - value, NONNEGATIVE)
            yield self._tight(value + 1 - atom.args[0], POSITIVE)
        if atom.op == "sign":
            for s in ANY:
                yield f"(= {self._has_sign(value - s, NULL)} {self._has_sign(atom.args[0], frozenset({s}))})"
        elif atom.op not in ("var", "int", "abs", "min", "max", "root", "dot", "sum", "opaque"):
            yield from self._range(index)

    def _range(self, index: int) -> Iterator[str]:
        expr, value = self.algebra.atoms[index].expr, self.algebra.gen(index)
        ends, digits = self.algebra.atom_range(index), 8
        if not expr.variables:
            with ctx.workprec(2 * _CONSTANT_BITS), suppress(Rejected):
                ends, digits = interval.enclose(expr, {}), _CONSTANT_BITS
        for end, side in ((ends.lo, 1), (ends.hi, -1)):
            if abs(end) < 2**200:
                bound = interval.exact((end * side * 2**digits).lower().floor().lower()) / 2**digits
                yield self._has_sign(value * side - bound, NONNEGATIVE)

    def _gram(self) -> Iterator[str]:
        dots = [self.algebra.atoms[i].expr for i in self._reachable() if self.algebra.atoms[i].op == "dot"]
        vectors = list(dict.fromkeys(vector for dot in dots for vector in dot.args))
        if self.minors > 2 and comb(len(vectors), self.minors) > _MAX_MINORS:
            raise OutOfBudget("the Gram matrix has too many minors")
        subsets = [tuple(dot.args) for dot in dots if dot.args[0] != dot.args[1]]
        subsets += [subset for size in range(3, self.minors + 1) for subset in combinations(vectors, size)]
        if self.minors > 2:
            subsets += combinations(vectors, 2)
        for subset in subsets if self.minors > 1 else ():
            yield self._has_sign(self._determinant(subset), NONNEGATIVE)

    def _reachable(self) -> list[int]:
        found = list(self._used)
        for index in found:
            found += [i for arg in self.algebra.atoms[index].args for i in arg.generators if i not in found]
        return found

    def _determinant(self, vectors: tuple[Expr, ...]) -> Ratio:
        total = self.algebra.number(0)
        for order in permutations(range(len(vectors))):
            entries = (self.algebra.inner_product(u, vectors[i]) for u, i in zip(vectors, order, strict=True))
            swaps = sum(a > b for a, b in combinations(order, 2))
            total += prod(entries, start=self.algebra.number((-1) ** swaps))
        return total


def _numeral(number: Fraction) -> str:
    if bits(number) > _MAX_NUMERAL_BITS:
        raise OutOfBudget("a number is too long for z3")
    size = f"(/ {fmpz(abs(number.numerator))}.0 {fmpz(number.denominator)}.0)"
    return size if number >= 0 else f"(- {size})"
