"""What the hypotheses say of a whole family: the ranges of its parameters, and what one law passes on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.domain import conditions
from verify.claims.expr import RELATIONS, ZERO, all_of, call, compare, conjuncts, fresh
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.rules.dependence import index_in

from ...script import Script
from ..logic.closing import with_what_it_has
from ..logic.indices import follows
from .laws import spell_out
from .naming import NUMBERS, parts
from .ranges import ranges
from .signs import at_least, lower_bound
from .steps import (
    averaged,
    fact,
    for_all,
    for_each,
    integrand,
    is_about_means,
    looking_at,
    proved,
    stated,
    swapped,
)


def with_whole_families(script: Script) -> Script:
    """This is done once, before the search."""
    for law in [p for h in stated(script.goal, "forall_in") for p in parts(h) if p.op == "forall_in"]:
        with suppress(Rejected):
            script.know(*_of_parameters(script, law))
    for family in stated(script.goal, "forall_in"):
        with suppress(Rejected):
            script.know(*_without_chance(script, family))
            script.know(*_laws_of_indices(script, family))
    for hypothesis in (p for h in script.goal.hypotheses for p in parts(h)):
        with suppress(Rejected):
            script.know(*_sign_of_a_bound(script, hypothesis))
    for family in stated(script.goal, "iid"):
        for relation in stated(script.goal, *RELATIONS):
            with suppress(Rejected):
                script.know(_at_each_member(script, family, relation))
    return script


def _sign_of_a_bound(script: Script, hypothesis: Expr) -> Iterator[Theorem]:
    """A bound on a mean that is not negative is not negative, which sums and domains may need."""
    goal, is_a_family = script.goal, hypothesis.op == "forall_in"
    relation = hypothesis.args[0] if is_a_family else hypothesis
    if (
        relation.op not in ("<=", "==")
        or relation.args[0].op not in NUMBERS
        or not relation.args[0].is_scalar
    ):
        return
    mean, bound = relation.args
    wanted = is_a_family or any({*bound.variables} <= {*c.variables} for c in conditions(goal.show))
    if not wanted or not {*bound.variables} <= {*goal.show.variables} or is_about_means(bound):
        return
    if Algebra.of(goal.given, [bound]).truth(compare(bound, ">=")):
        return
    own = script.showing(compare(bound, ">" if mean.op == "expect" and mean.args[0].op == "exp" else ">="))
    if is_a_family:
        _, k, first, last = hypothesis.args
        if not follows(goal, compare(first, "<=", last)):
            return
        own = looking_at(own, mean := tidied(mean.substitute({k: first})))
    if mean.op == "expect" and mean.args[0].op == "exp":
        yield own.know(averaged(own, ">", mean.args[0], ZERO)).finish(script.search.at(0))
    elif lower_bound(goal, mean) == ZERO or (mean.op == "expect" and ranges(own, mean.args[0])[0] == ZERO):
        yield own.know(at_least(own, mean, ZERO)).finish(
            lambda g: with_what_it_has(Script(script.search, g), -1)
        )


def _without_chance(script: Script, family: Expr) -> Iterator[Theorem]:
    """Its clauses about fixed numbers alone, for the goals that leave out all that is about means."""
    plain = [part for part in conjuncts(family.args[0]) if "random" not in part.ops and "index" in part.ops]
    if plain and "random" in family.ops:
        k = fresh(family.args[1].value, script.goal.variables, "int")
        each = script.showing(family.with_args((all_of(plain), *family.args[1:]))).step("introduce", k.value)
        yield each.step("instantiate", ((family, (k,)),)).finish()


def _laws_of_indices(script: Script, family: Expr) -> Iterator[Theorem]:
    """Apart from the rest of the family, since no entry of a sequence may call for their instances."""
    for law in parts(family) if {"index", "prob"} <= family.ops else ():
        body = law.args[0]
        if law != family and body.op == "==" and body.args[0].op == "prob" and "index" not in body.ops:
            k = fresh(law.args[1].value, script.goal.variables, "int")
            each = script.showing(law).step("introduce", k.value)
            yield each.step("instantiate", ((family, (k,)),)).finish()


def _of_parameters(script: Script, family: Expr) -> list[Theorem]:
    """What the law of its first member says of the parameters that all share."""
    law, k, first, _ = family.args
    if law.op not in ("bernoulli", "normal", "uniform") or any(k in p.variables for p in law.args[1:]):
        return []
    low, high = law.args[1], law.args[-1]
    wanted = {
        "bernoulli": [compare(low, ">="), compare(low, "<=", 1)],
        "normal": [compare(high, ">")],
        "uniform": [compare(low, "<", high)],
    }
    member, found = proved(script, law.substitute({k: first}), 0), []
    for formula in (f for f in wanted[law.op] if f.variables):
        spell_out(own := script.showing(formula).know(member), ())
        found.append(own.finish())
    return found


def _at_each_member(script: Script, family: Expr, relation: Expr) -> Theorem:
    """A relation between the means of one member holds for each."""
    members = {n for n in relation.walk() if index_in(family, n) is not None}
    if len(members) != 1 or relation.is_random or relation.args[0] == relation.args[1]:
        raise Rejected("it is not about the means of one member")
    [member], (body, i, first, last) = members, family.args
    inside, k, other = for_each(script, family)
    values = {"X": call("fun", body, i), "a": first, "b": last, "j": index_in(family, member) or k, "k": k}
    x, found = fresh("z", inside.goal.formulas, member.sort.widened), []
    for node in (n for n in relation.subterms if n.op in NUMBERS and member in n.walk()):
        function = call("fun", swapped(integrand(node), member, x), x)
        if node.is_vector:
            found.append(fact(inside, "one mean", **values))
        else:
            name = {"expect": "one law", "variance": "one variance", "prob": "one chance"}[node.op]
            found.append(fact(inside, name, **values, h=function))
    each = inside.showing(_moved(relation, member, other)).know(*found)
    each.step("restate", tuple(h for h in each.goal.hypotheses if h.op != "iid"))
    return for_all(script, each.finish(lambda g: with_what_it_has(Script(script.search, g), 0)), k, family)


def _moved(expr: Expr, old: Expr, new: Expr) -> Expr:
    return new if expr == old else expr.with_args(_moved(arg, old, new) for arg in expr.args)
