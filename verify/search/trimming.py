"""Keep only the standard facts that a step needs, so that its proof is short to read and to replay."""

from __future__ import annotations

from contextlib import suppress

from verify.kernel import Rejected, Step, Theorem, facts
from verify.kernel.rules.arithmetic import negation

_BUDGET = 60_000


def trimmed(theorem: Theorem) -> Theorem:
    """The same theorem, from z3's unsatisfiable core if the kernel accepts that as quickly."""
    if theorem.rule.name != "polynomial" or not theorem.args or len(theorem.args[0]) < 2:
        return theorem
    import z3

    known, *options = theorem.args
    instances = [facts.instance(name, *terms) for name, terms in known]
    with suppress(Rejected):
        problem = negation(theorem.claim, instances, *options[:3])
        flags = "".join(
            f"(declare-const f{i} Bool)(assert (=> f{i} {problem.encode(instance)}))"
            for i, instance in enumerate(instances)
        )
        solver = problem.solver(_BUDGET, more=flags)
        solver.set("unsat_core", True)
        if solver.check(*(z3.Bool(f"f{i}", solver.ctx) for i in range(len(known)))) == z3.unsat:
            core = tuple(known[i] for i in sorted(int(str(flag)[1:]) for flag in solver.unsat_core()))
            return Step(theorem.claim, "polynomial", core, *options, budget=_BUDGET).conclude()
    return theorem
