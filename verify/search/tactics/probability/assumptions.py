"""Only the means of the conclusion and of the author's hints may be assumed finite, and only if need be."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.regions import wherever

from ...script import Script
from .finiteness import AVERAGES, finite, integrands


def assuming_finite_means(script: Script, hints: Sequence[Expr], known: Claim | None = None) -> Script:
    """A script that goes on with those of these means finite that cannot be proved so from `known`."""
    search, claim, assumed = script.search, script.goal, list[Expr]()
    wanted = (f for formula in (claim.show, *hints) for f in _finiteness(formula))
    for formula in dict.fromkeys(map(tidied, wanted)):
        own = Script(search, claim.assuming(*assumed))
        if not formula.is_random and not search.glance((known or claim).assuming(*assumed).showing(formula)):
            assumed += [formula] * own.attempt("assume_finite", (formula,), side=search.at(1))
    return script.step("assume_finite", tuple(assumed), side=search.at(1)) if assumed else script


def _finiteness(formula: Expr) -> Iterator[Expr]:
    """That each mean is finite where it is looked at: inner ones first, and then the larger ones."""
    nodes = dict.fromkeys(n for n in formula.walk() if n.op in AVERAGES)
    for node in sorted(nodes, key=lambda n: (any(m in nodes for m in n.args[0].walk()), -n.args[0].size)):
        for term in integrands(node):
            yield from wherever(formula, lambda part: [finite(term)] if part == node else None)  # noqa: B023
