"""Choose minors until z3 has no model left.

At the parameters of z3's last model, the hypotheses and the minors are a cone program in the inner products.
If it has no solution, its dual names a few minors that exclude the model.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import prod
from typing import Any

from verify.claims import Claim, Expr
from verify.claims.expr import RELATIONS, any_of, call, compare, conjuncts, negate
from verify.kernel import OutOfBudget, Rejected
from verify.kernel.ratio import Ratio
from verify.kernel.smt import Problem

from ...engine import Search
from .cones import CONSTANT, Cone, Row, in_conflict
from .minors import ADJOINT, EQUATION, Minor, Minors
from .terms import times

#: How definite a definite form is taken to be, and the work of one round.
_MARGIN, _WORK = 1e-3, 20


def formula(minor: Minor) -> Expr:
    at = minor.values

    def entry(u: Expr, v: Expr) -> Expr:
        return call("dot", u, times(at["A"], v, *[at[g] for g in at if g == "B"]))

    u, v = at["u"], at.get("v", at["u"])
    if minor.fact == ADJOINT:
        return compare(
            call("dot", v, times(at["A"], u)), ">=", call("dot", u, times(call("transpose", at["A"]), v))
        )
    if minor.fact == EQUATION:
        return compare(entry(u, v), ">=", call("dot", u, times(at["H"], v)))
    if len(minor.entries) == 3:
        return compare(entry(u, v) ** 2, "<=", call("mul", entry(u, u), entry(v, v)))
    if len(minor.entries) == 2:
        return any_of([compare(entry(u, u), ">"), compare(call("dot", u, u), "<=")])
    return compare(entry(u, u), ">=")


class Selection:
    """`problem` holds the claim's hypotheses and its denied conclusion."""

    def __init__(self, search: Search, claim: Claim, problem: Problem, budget: int) -> None:
        self.search, self.problem, self.algebra, self.budget = search, problem, problem.algebra, budget
        self.chosen: list[Minor] = []
        self.ordering = 0
        #: Each with the relation to 0 that it keeps, or with "at" if it stays where the model has it.
        self._conditions = [c for f in (negate(claim.show), *claim.given) for c in self._conditions_of(f)]
        for index in dict.fromkeys(i for ratio, _ in self._conditions for i in ratio.generators):
            self._conditions += [(arg, "at") for arg in self.algebra.atoms[index].args]

    def _conditions_of(self, whole: Expr) -> Iterator[tuple[Ratio, str]]:
        parts = conjuncts(whole)
        for relation in (n for n in whole.subterms if n.op in RELATIONS):
            with suppress(Rejected):
                is_plain = relation in parts and relation.op != "!="
                yield self.algebra.difference(relation), relation.op if is_plain else "at"

    def suffices(self, minors: Minors, rounds: int) -> bool:
        """Raises OutOfBudget if z3 cannot tell."""
        for _ in range(rounds):
            self.search.tick(_WORK)
            if (model := self._model()) is None:
                return True
            values = _values(model)
            found = next(filter(None, (self._excluding(minors.up_to(n), values) for n in (1, 2))), [])
            if not found:
                return False
            taken = {minor.entries for minor in self.chosen}
            found = list(
                {m.entries: m for f in found for m in (*f.diagonal, f) if m.entries not in taken}.values()
            )
            for minor in found:
                self.problem.require(formula(minor))
            self.chosen += found
        return False

    def _model(self) -> Any:
        for ordering in (self.ordering, (self.ordering + 1) % 6):
            with suppress(OutOfBudget):
                model, self.ordering = self.problem.solve(self.budget, ordering)[1], ordering
                return model
        return self.problem.solve(self.budget, (self.ordering + 3) % 6)[1]

    def _is_product(self, index: int) -> bool:
        return self.algebra.atoms[index].expr.op in ("dot", "trace")

    def _not_linear(self, ratio: Ratio) -> set[int]:
        top, bottom = ([[(i, n) for i, n in m if self._is_product(i)] for m, _ in t] for t in ratio.terms)
        return {i for m in (*bottom, *(m for m in top if sum(n for _, n in m) > 1)) for i, _ in m}

    def _excluding(self, pool: Sequence[Minor], values: dict[int, float]) -> list[Minor]:
        """Inner products that the hypotheses are not linear in keep their values too."""
        ratios = [*(r for r, _ in self._conditions), *(e for m in self.chosen for e in m.entries)]
        known = {i for ratio in ratios for i in ratio.generators}
        ratios += [e for m in pool for e in m.entries]
        fixed = known & {i for ratio in ratios for i in self._not_linear(ratio)}

        def row(ratio: Ratio) -> Row:
            found: Row = defaultdict(float)
            below = sum(float(c) * prod(values.get(i, 1.0) ** n for i, n in m) for m, c in ratio.terms[1])
            for monomial, c in ratio.terms[0]:
                free = [i for i, _ in monomial if self._is_product(i) and i not in fixed] or [CONSTANT]
                rest = prod(values.get(i, 1.0) ** n for i, n in monomial if i != free[0])
                found[free[0]] += float(c) * rest / (below or 1)
            return found

        cones = []
        for ratio, op in self._conditions:
            own, sign = row(ratio), {"<": -1, ">": 1}.get(op[0])
            if op in ("<", ">", "at"):
                own[CONSTANT] = -sum(c * values.get(i, 0.0) for i, c in own.items() if i != CONSTANT)
            cones += [Cone([{i: s * c for i, c in own.items()}], 0) for s in ([sign] if sign else [1, -1])]
        count, taken = len(cones), {m.entries for m in self.chosen}
        usable = [m for m in pool if all(self._not_linear(e) <= fixed for e in m.entries)]
        usable = list({m.entries: m for m in reversed((*self.chosen, *usable))}.values())[::-1]
        for n, minor in enumerate(usable):
            rows = list(map(row, minor.entries))
            if len(rows) == 2:
                rows = [{i: rows[0][i] - _MARGIN * rows[1][i] for i in {*rows[0], *rows[1]}}]
            cost = len(minor.entries) ** 2 + len(minor.atoms - known) + n / len(usable)
            cones.append(Cone(rows, cost * (minor.entries not in taken)))
        return [usable[n - count] for n in in_conflict(cones)]


def _values(model: Any) -> dict[int, float]:
    numbers = ((name.name(), model[name]) for name in model.decls())
    return {int(name[1:]): float(x.as_decimal(20).rstrip("?")) for name, x in numbers if name[0] == "a"}
