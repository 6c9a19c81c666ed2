"""A function that is drawn at random from a finite family, as in SGD on a finite sum."""

from __future__ import annotations

from functools import partial

from verify.claims import Expr
from verify.claims.expr import RELATIONS, compare, conjuncts
from verify.kernel import Theorem

from ...script import Script
from ..functions.families import with_stationary_points
from ..functions.properties import PROPERTIES
from ..logic.patterns import terms_at_hand
from .laws import over_an_index
from .moments import by_a_lemma
from .ranges import ranges
from .setting import times_of
from .steps import is_about_means, leaves, looking_at, proved, stated, successes


def by_a_random_component(script: Script, depth: int) -> Theorem | None:
    """Each sum over the family is a mean, and the drawn function has the properties that all have."""
    show = script.goal.show
    drawn = (n.args[0] for n in show.walk() if n.op in ("apply", "grad") and n.args[0].op == "index")
    if (function := next((f for f in drawn if f.args[-1].is_random), None)) is None:
        return None
    index, known = leaves(function)[0], list[Theorem]()
    for family in stated(script.goal, "forall_in"):
        parts = (
            p.substitute({family.args[1]: index}) for p in conjuncts(family.args[0]) if p.op in PROPERTIES
        )
        known += (proved(script, part, 0) for part in parts if part.args[0] == function)
    if not known:
        return None
    ends = ranges(looking_at(script, index), index)
    with_stationary_points(script).know(*known)
    for law in (theorem.claim.show.args[0] for theorem in known):
        if law.op == "smooth":
            script.have(compare(law.args[1], ">"), script.search.at(0))
    at_hand = terms_at_hand(script.goal, [show, *stated(script.goal, "==", "<=")])
    sums = (n for n in at_hand if n.op == "sum" and n.args[2:] == ends and not is_about_means(n))
    terms = dict.fromkeys(n.args[0].substitute({n.args[1]: index}) for n in sums)
    for time in times_of(show)[:1]:
        script.know(*successes(partial(over_an_index, script, term, time) for term in terms))
    return by_a_lemma(_without_its_law(script, index), depth)


def _without_its_law(script: Script, index: Expr) -> Script:
    """With it, each monomial would be written as a sum again."""

    def is_kept(hypothesis: Expr) -> bool:
        comparisons = (n for n in hypothesis.walk() if n.op in RELATIONS)
        return not any(index in n.args for n in comparisons)

    return script.step("restate", tuple(filter(is_kept, script.goal.hypotheses)))
