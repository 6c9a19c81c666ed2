"""The mean of a product of sums: one sum at a time, with the indices that meet set apart."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, ZERO, add, all_of, call, compare, mul
from verify.kernel import Theorem

from ...script import Script
from ..logic.indices import follows, slope
from ..sums.inside import from_fact
from .polynomials import Expansion, factors, free_of, monomials, simplified
from .steps import ValueOf, evidently, fact, for_all, for_each, leaves, looking_at, means_in, stated, value


def is_entangled(monomial: Expr, has_pairs: bool) -> bool:
    """Whether it multiplies a sum by something random. A square counts only if pairs of terms are given."""
    if not (found := _taken_apart(monomial)):
        return False
    rest, node = found
    if rest.is_random:
        return has_pairs or rest != node
    return node.is_scalar and any(map(_taken_apart, monomials(node.args[0])))


def _taken_apart(monomial: Expr) -> tuple[Expr, Expr] | None:
    """What a random sum is multiplied by, and that sum."""
    parts = factors(monomial)
    for n, part in enumerate(parts):
        others, power = [*parts[:n], *parts[n + 1 :]], part.args[1].rational if part.op == "pow" else None
        if power and power.denominator == 1 and power > 1:
            part, others = part.args[0], [*others, part.args[0] ** (power - 1) if power > 2 else part.args[0]]
        if _is_a_total(part) and part.is_scalar:
            return mul(others), part
        for u, v in (part.args, part.args[::-1]) if part.op == "dot" and part.args[0].is_vector else ():
            if _is_a_total(v):
                return mul([*others, u]), v
    return None


def _is_a_total(node: Expr) -> bool:
    return node.op == "sum" and node.is_random and not any(end.is_random for end in node.args[2:])


def of_a_total(script: Script, term: Expr, value_of: ValueOf) -> Theorem | None:
    if not (found := _taken_apart(term)):
        return None
    factor, node = found
    inside, k, body = for_each(script, node)
    each = tidied(Expr("mul" if body.is_scalar else "dot", (factor, body)))
    meeting = _meeting(script, each, k, node)
    apart = Script(script.search, inside.goal.assuming(*(compare(k, "!=", c) for c in meeting)))
    usual = value_of(apart, each)
    usual = _with_slack(apart, usual, all_of(compare(k, "!=", c) for c in meeting)) if meeting else usual
    special = {c: value_of(script, tidied(each.substitute({k: c}))) for c in meeting}
    there = {c: tidied(value(usual).substitute({k: c})) for c in meeting}
    jumps = {
        c: simplified(value(special[c]) - there[c].replace(call("indicator", compare(c, "!=", c)), ZERO))
        for c in meeting
    }
    chosen = {c: call("indicator", compare(k, "==", c)) for c in meeting}
    general = add([value(usual), *(Expr("mul", (jumps[c], chosen[c])) for c in meeting)])
    equation = inside.showing(compare(call("expect", each), "==", general))
    family = for_all(script, _by_cases(equation, k, meeting, usual, special), k, node)
    values = {"X": call("fun", body, k), "K": factor, "Z": term, "m": call("fun", general, k)}
    known = script.fork().know(family)
    mean = fact(known, "mean of a factor times a sum", **values, a=node.args[2], b=node.args[3])
    total = _summed(script, value(mean), value(usual), k, jumps)
    own = script.showing(compare(mean.claim.show.args[0], "==", value(total))).know(family, mean, total)
    return own.step("replace", *mean.claim.show.args, False).finish()


def _with_slack(apart: Script, usual: Theorem, is_apart: Expr) -> Theorem:
    """A mean that is only bounded where the indices differ is its bound, less a slack that lives there."""
    total = value(usual)
    for mean in means_in([total]):
        for h in stated(looking_at(apart, mean).goal, "<=", ">="):
            side = h.args[0].args[0] if h.args[0].op == "abs" else h.args[0]
            if side.op == "expect" and monomials(side.args[0]) == monomials(mean.args[0]) == (mean.args[0],):
                slack = call("indicator", is_apart) * call("abs", h.args[1] - mean)
                total = total.replace(mean, h.args[1] - slack if h.op == "<=" else h.args[1] + slack)
                break
    if total == value(usual):
        return usual
    own = apart.showing(compare(usual.claim.show.args[0], "==", total)).know(usual)
    return own.step("replace", call("indicator", is_apart), ONE, False).finish(apart.search.at(0))


def _meeting(script: Script, each: Expr, k: Expr, node: Expr) -> list[Expr]:
    """The values of the index at which an entry that moves with it is one of the others."""
    entries = [n for n in leaves(each) if n.op in ("index", "entry") and {*n.variables} <= {*each.variables}]
    moving = [n for n in entries if slope(n.args[-1], k) == 1]
    found = (
        tidied(k - a.args[-1] + b.args[-1])
        for a in moving
        for b in entries
        if k not in b.variables and not b.args[-1].is_random and a.args[:-1] == b.args[:-1]
    )
    return [
        c
        for c in dict.fromkeys(found)
        if follows(script.goal, compare(node.args[2], "<=", c))
        and follows(script.goal, compare(c, "<=", node.args[3]))
    ]


def _by_cases(
    script: Script, k: Expr, meeting: Sequence[Expr], usual: Theorem, special: dict[Expr, Theorem]
) -> Theorem:
    if not meeting:
        return _at_one_index(script, usual)
    is_met = compare(k, "==", meeting[0])

    def case(goal: Claim) -> Theorem:
        own = Script(script.search, goal)
        if goal.given[-1] != is_met:
            return _by_cases(own, k, meeting[1:], usual, special)
        found = special[meeting[0]]
        return _at_one_index(own.know(found).step("replace", k, meeting[0], False).step("tidy"), found)

    return script.close("cases", is_met, each=case)


def _at_one_index(script: Script, found: Theorem) -> Theorem:
    script.know(found)
    if value(found) != found.claim.show.args[0]:
        script.step("replace", *found.claim.show.args, False)
    for node in (n for n in script.goal.show.subterms if n.op == "indicator"):
        if node.args[0].op in ("==", "!=") and node.args[0].args[0].is_integer:
            is_true = (node.args[0].args[0] == node.args[0].args[1]) == (node.args[0].op == "==")
            script.attempt("replace", node, ONE if is_true else ZERO, False)
    return script.finish(partial(evidently, script))


def _summed(script: Script, total: Expr, usual: Expr, k: Expr, jumps: dict[Expr, Expr]) -> Theorem:
    """The sum in terms of sums of monomials, with the jumps at single indices taken out."""
    index, first, last = total.args[1:]
    expansion = Expansion([usual], free_of(k))

    def over(body: Expr) -> Expr:
        return call("sum", body.substitute({k: index}), index, first, last)

    parts = [(expansion.algebra.expr(c), over(m)) for m, c in expansion.of(usual).items()]
    known = [
        from_fact(script, "chosen term of a sum", x=call("fun", ONE, index), a=first, b=last, c=c)
        for c in jumps
    ]
    parts += [(jump, theorem.claim.show.args[0]) for jump, theorem in zip(jumps.values(), known, strict=True)]
    if any(node.args[0] == ONE for _, node in parts) and follows(script.goal, compare(first - 1, "<=", last)):
        known.append(from_fact(script, "number of terms", a=first, b=last))
        parts = [(c, known[-1].claim.show.args[0] if n.args[0] == ONE else n) for c, n in parts]
    spread = whole = add(Expr("mul", part) for part in parts)
    termwise = script.showing(compare(total, "==", spread)).close("termwise", each=partial(evidently, script))
    for theorem in known:
        whole = whole.replace(*theorem.claim.show.args)
    own = script.showing(compare(total, "==", simplified(whole))).know(termwise, *known)
    own.step("replace", total, spread, False)
    for theorem in known:
        own.step("replace", *theorem.claim.show.args, False)
    return own.finish(partial(evidently, script))
