"""Ask z3 which hypotheses and facts it needed."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from verify.claims import Expr
from verify.claims.domain import conditions
from verify.claims.expr import negate
from verify.kernel import Rejected, Theorem, facts
from verify.kernel.rules.arithmetic import polynomial
from verify.kernel.rules.base import defined
from verify.kernel.smt import Problem

_BUDGET = 60_000
_DEFAULTS = polynomial.function.__defaults__ or ()


def core(theorem: Theorem) -> tuple[frozenset[Expr], tuple[Any, ...]]:
    """For a proof by the rule `polynomial`. It leaves out those that only gave a sign, and may be wrong."""
    import z3

    claim = theorem.claim
    known, expand, minors, integers, ordering = (*theorem.args, *_DEFAULTS[len(theorem.args) :])
    instances = [facts.instance(name, *terms) for name, terms in known]
    if len(claim.hypotheses) + len(known) < 2:
        return frozenset(claim.hypotheses), known
    with suppress(Rejected, z3.Z3Exception):
        problem = Problem(
            defined(claim, claim.show, *instances, expand=expand), minors=minors, integers=integers
        )
        problem.require(negate(claim.show))
        problem.assume(c for formula in claim.given for c in conditions(formula) if "floor" not in c.ops)
        encoded: dict[int, str] = {}
        for n, formula in enumerate((*instances, *claim.hypotheses)):
            with suppress(Rejected):
                encoded[n] = problem.encode(formula)
        flags = "".join(f"(declare-const f{n} Bool)(assert (=> f{n} {text}))" for n, text in encoded.items())
        solver = problem.solver(_BUDGET, ordering, flags)
        solver.set("unsat_core", True)
        if solver.check(*(z3.Bool(f"f{n}", solver.ctx) for n in encoded)) == z3.unsat:
            used = sorted(int(str(flag)[1:]) for flag in solver.unsat_core())
            needed = frozenset(claim.hypotheses[n - len(known)] for n in used if n >= len(known))
            return needed, tuple(known[n] for n in used if n < len(known))
    return frozenset(claim.hypotheses), known
