"""What is known of a sum, product, extreme, power or indicator, whatever the goal. These are hooks."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.domain import conditions
from verify.claims.expr import ONE, RELATIONS, all_of, any_of, call, compare, negate, variables_of
from verify.kernel import Rejected, Theorem, signs
from verify.kernel.algebra import Algebra
from verify.kernel.rules.base import as_gap, is_stated

from ...engine import Search
from ...goal import coefficient
from ...script import Script
from ...terms import ORDERS, UNIVERSAL, is_elementary
from ..logic.indices import distance, follows
from ..logic.instances import add_facts
from ..logic.patterns import indices_for, terms_at_hand
from ..logic.structure import new_name, obtain
from .inside import Inside, at, fact_about, from_fact
from .ranges import NAMES, has_the_terms_of, peeled, relatives, split

_SIGNED = ("sum", "prod", "indicator")
_MAX_SINGLED_OUT, _MAX_POWER_STEPS = 3, 3


def found(theorems: Iterable[Theorem]) -> list[Theorem]:
    """Those that come before a step is rejected."""
    kept: list[Theorem] = []
    with suppress(Rejected):
        for theorem in theorems:
            kept.append(theorem)
    return kept


def _defined(script: Script, terms: Sequence[Expr], ops: Iterable[str]) -> list[Expr]:
    nodes = [term for term in terms if term.op in ops and all(end.is_integer for end in term.args[2:])]
    algebra = Algebra.of(script.goal.given, [script.goal.show]) if nodes else None
    return [node for node in nodes if algebra and algebra.is_defined(node)]


def of_sums(script: Script, terms: Sequence[Expr]) -> None:
    """End terms and parts, where another range is near; the number of terms; and signs."""
    goal, theorems = script.goal, []
    nodes = _defined(script, terms, NAMES)
    for node in nodes:
        others = relatives(goal, node, [node.op])
        ends = found(peeled(script, node, others))
        theorems += ends
        theorems += found(split(script, node, [o for o in others if has_the_terms_of(node, o)]))
        if node.op == "sum" and node.args[0] == ONE:
            if follows(goal, compare(node.args[2] - 1, "<=", node.args[3])):
                theorems.append(from_fact(script, "number of terms", a=node.args[2], b=node.args[3]))
        elif node.is_scalar and not ends:
            theorems += found(_signs(script, node))
    script.note(*theorems)


def of_bases(script: Script, terms: Sequence[Expr]) -> None:
    """That a base is positive, where the hypotheses only imply it. The algebra joins no powers without."""
    powers = (n for term in terms if term.op in NAMES for n in term.walk() if n.op == "pow")
    bases = variables_of(n.args[0] for n in powers if n.args[1].variables)
    for sign in (compare(v, ">") for v in bases if v.op == "var" and v in script.goal.variables):
        if not Algebra.of(script.goal.given, [script.goal.show]).truth(sign):
            plain = tuple(h for h in script.goal.hypotheses if is_elementary(h) and "sum" not in h.ops)
            script.know(*filter(None, [script.search.glance(Claim(plain, sign))]))


def _signs(script: Script, node: Expr) -> Iterator[Theorem]:
    goal = script.goal
    stated = [op for op in (">", ">=", "==", "<", "<=") if is_stated(goal, compare(node, op, 0))]
    bearing = (h for h in goal.given if not {*h.variables}.isdisjoint(node.args[0].variables))
    key = canonical(node), frozenset(h for h in bearing if h.op in UNIVERSAL or h.ops.isdisjoint(NAMES))
    unsigned: set[Hashable] = script.search.remember(_signs, set)
    if not stated and key not in unsigned:
        theorems = found(_from_the_terms(script, node))
        unsigned.update([] if theorems else [key])
        stated = [theorem.claim.show.op for theorem in theorems]
        yield from theorems
    if node.op == "sum" and {">", ">="} & {*stated} and not node.ops.isdisjoint(("index", "entry")):
        wider = goal.hypotheses if goal.show.op in (">", "!=") and node in goal.show.subterms else []
        attained = (h for h in goal.hypotheses if h.op == "==" and h.args[0].op in ("min_over", "max_over"))
        at_hand = terms_at_hand(goal, [goal.show, *wider, *attained])
        yield from single_terms(
            script, node, indices_for(node, [t for t in at_hand if t.op in ("index", "entry")])
        )


def _from_the_terms(script: Script, node: Expr) -> Iterator[Theorem]:
    inside = Inside(script, [node])
    [body] = inside.bodies
    add_facts(inside.script, [n for n in body.subterms if inside.k in n.variables and n.op in _SIGNED])
    possible = inside.algebra().sign_of(body)
    if not signs.side(possible) and any(h.op in ("==", "or") or "sqrt" in h.ops for h in inside.facts()):
        possible = signs.NONNEGATIVE if inside.gives(compare(body, ">=")) else possible
    if node.op == "prod":
        yield from _of_a_product(script, node, inside, possible)
    elif signs.side(possible):
        has_terms = follows(script.goal, compare(inside.first, "<=", inside.last))
        op = signs.RELATION[possible if has_terms and possible else possible | signs.NULL]
        yield inside.summed(compare(node, op, 0))
        if op == ">=":
            yield from _with_the_same_support(script, node, inside)


def _with_the_same_support(script: Script, node: Expr, inside: Inside) -> Iterator[Theorem]:
    """A sum is positive if its terms are so wherever those of a positive sum are."""
    algebra, [body] = Algebra.of(script.goal.given, [script.goal.show]), inside.bodies
    others = {n for h in script.goal.hypotheses for n in h.subterms if n.op == "sum" and n != node}
    for other in sorted((n for n in others if n.args[2:] == node.args[2:] and n.is_scalar), key=str):
        weight = at(other, inside.k)
        if {*weight.subterms} <= {*body.subterms} and algebra.truth(compare(other, ">")):
            enough = inside.script.goal.assuming(compare(weight, ">")).showing(compare(body, ">"))
            if script.search.glance(enough):
                yield fact_about(script, "positive sum", node, y=call("fun", weight, inside.k))
                return


def single_terms(script: Script, node: Expr, indices: Iterable[Expr]) -> Iterator[Theorem]:
    """That a sum of nonnegative terms is at least each of these."""
    first, last = node.args[2:]
    inner = (
        i
        for i in indices
        if all(follows(script.goal, compare(a, "<=", b)) for a, b in ((first, i), (i, last)))
    )
    for index in islice(inner, _MAX_SINGLED_OUT):
        if not is_stated(script.goal, compare(at(node, index), "<=", node)):
            yield fact_about(script, "one term of a sum", node, c=index)


def _of_a_product(script: Script, node: Expr, inside: Inside, possible: signs.Signs) -> Iterator[Theorem]:
    [body], search = inside.bodies, script.search

    def holds(op: str, bound: int) -> bool:
        return bool(search.glance(inside.script.goal.showing(compare(body, op, bound))))

    if possible <= signs.NONNEGATIVE or holds(">=", 0):
        yield fact_about(script, "positive product" if holds(">", 0) else "nonnegative product", node)
        for name, op in (("small", "<="), ("large", ">=")):
            if holds(op, 1):
                yield fact_about(script, f"product of {name} factors", node)
    elif holds("<=", 1) and holds(">=", -1):
        yield fact_about(script, "product of bounded factors", node)


def of_extremes(script: Script, terms: Sequence[Expr]) -> None:
    """It bounds each term, and is one of them."""
    for node in _defined(script, terms, ("max_over", "min_over")):
        name = f"{node.op[:3]}imum"
        bound = call(
            "forall_in", compare(node.args[0], "<=" if node.op[1] == "a" else ">=", node), *node.args[1:]
        )
        if not is_stated(script.goal, bound):
            script.know(fact_about(script, f"{name} bounds", node))
            if not _only_helps(script.goal, node):
                exists = script.know(fact_about(script, f"{name} is attained", node)).goal.given[-1]
                obtain(script, exists, new_name(script.goal, node.args[1]))


def _only_helps(goal: Claim, node: Expr) -> bool:
    """Whether the more extreme it is the better, so that it need not be attained."""
    others = (h for h in goal.hypotheses if h.op in RELATIONS and h.args[0] != h.args[1])
    if goal.show.op not in ORDERS or any(canonical(node) in map(canonical, h.subterms) for h in others):
        return False
    algebra = Algebra.of(goal.given, [goal.show])
    gap, atoms = algebra.normal(as_gap(goal.show)[0]), algebra.normal(node).generators
    if len(atoms) != 1:
        return False
    [index] = atoms
    is_nested = any(i != index and node in algebra.atoms[i].expr.walk() for i in gap.generators)
    rate = None if is_nested or index not in gap.generators else coefficient(gap, index)
    return rate is not None and signs.side(algebra.sign(rate)) == (1 if node.op == "max_over" else -1)


def of_powers(script: Script, terms: Sequence[Expr]) -> None:
    """Link whole powers of a base that may be 0, where their exponents differ by a few."""
    goal, theorems = script.goal, []
    own = [t for t in terms if t.op == "pow" and t.args[1].variables and t.args[1].is_integer]
    others = [t for t in terms_at_hand(goal, goal.formulas) if t.op == "pow"] if own else []
    for base, exponent in (node.args for node in own):
        gaps = [distance(exponent, other.args[1]) or 0 for other in others if other.args[0] == base]
        steps = max((gap for gap in gaps if gap <= _MAX_POWER_STEPS), default=0)
        if steps > 0 and not Algebra.of(goal.given, [goal.show]).truth(compare(base, "!=")):
            lower = (tidied(exponent - n) for n in range(1, steps + 1))
            theorems += found(from_fact(script, "next power", q=base, a=n) for n in lower)
    script.know(*theorems)


def of_indicators(script: Script, terms: Sequence[Expr]) -> None:
    """It is 1 where its formula holds, and 0 elsewhere."""
    search, nodes = script.search, _defined(script, terms, ["indicator"])
    script.know(*(search.remember((_two_values, n), partial(_two_values, search, n)) for n in nodes))


def _two_values(search: Search, node: Expr) -> Theorem:
    cases = [
        all_of([event, compare(node, "==", n)]) for n, event in enumerate((negate(*node.args), *node.args))
    ]
    formula = all_of([any_of(cases), compare(node, ">="), compare(node, "<=", 1)])
    proof = Script(search, Claim(tuple(conditions(node)), formula)).step("unfold", "indicator", False)
    branching = [n for n in proof.goal.show.subterms if n.op == "piecewise"][-1]
    return proof.close("branches", branching, each=lambda goal: Script(search, goal).close("polynomial"))
