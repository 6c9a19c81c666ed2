"""Steps that lose little or nothing: plain hypotheses, known signs, no kinks, and a simplified gap."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import ONE, ZERO, call, compare, conjuncts
from verify.kernel import signs
from verify.search.plans import BY_Z3, EVIDENT, OPEN, By, having
from verify.search.terms import ORDERS, small_and_large

from ..scalar import connectives, kinks
from .goal import Inequality, Place
from .steps import ROUTINE, Bound, estimating, if_true

KINKS = ("min", "max", "abs")
_LINEAR = frozenset({"num", "var", "int", "add", "neg", "mul", "div", "vec", "norm", *ORDERS})
ROUNDINGS = ("floor", "ceil")


def evident(goal: Inequality) -> Iterator[By]:
    if goal.show.op in ORDERS and not goal.terms and not goal.strict:
        yield By("identity")
    elif goal.is_evident(goal.show):
        yield EVIDENT


def definitions(goal: Inequality) -> Iterator[By]:
    """Put in the meaning of each defined variable, unless a sum would then lose a whole end."""
    ends = {v for node in goal.nodes if node.op == "sum" for end in node.args[2:] for v in end.variables}
    for hypothesis in (f for f in goal.given if f.op == "=="):
        for x, value in (hypothesis.args, hypothesis.args[::-1]):
            if x.is_variable and x not in value.variables and (value.is_integer or x not in ends):
                yield By("replace", x, value, then=(EVIDENT, OPEN), commit=True)


def plain_hypotheses(goal: Inequality) -> Iterator[By]:
    """One comparison each, and only the conditions of those that say no more than that a term is defined."""
    kept = [f for f in goal.given if f.op != "==" or f.args[0] != f.args[1] or "sum" in f.ops]
    bare = goal.related(Claim(tuple(kept), goal.show))
    needed = (c for f in goal.given if f not in kept for c in conditions(f) if not bare.is_evident(c))
    if (given := tuple(dict.fromkeys([*kept, *needed]))) != goal.claim.given:
        yield By("restate", given, commit=True)


def by_its_meaning(node: Expr) -> By:
    """Compare a kink or a rounding with its argument, with nothing else for z3 to look at."""
    return By("restate", tuple(conditions(node)), then=BY_Z3)


def _sides(place: Place, above: bool) -> list[Expr]:
    """Terms that each bound a kink or a rounding, from above or below."""
    match place.node.op, place.node.args:
        case "min" | "max" as op, args if (op == "min") == above:
            return list(args)
        case "abs", [u] if not above:
            return [u, -u]
        case "floor", [u]:
            return [u if above else u - 1]
        case "ceil", [u]:
            return [u + 1 if above else u]
    return []


def smooth_hypotheses(goal: Inequality) -> Iterator[By]:
    """x <= min(a, b) becomes two bounds, and ceil(u) <= n becomes u <= n."""
    for hypothesis in (f for f in goal.given if not f.ops.isdisjoint((*KINKS, *ROUNDINGS))):
        for place in goal.places_in(hypothesis):
            values, is_shown = _sides(place, not place.above), place.node in goal.show.subterms
            weaker = [place.put(hypothesis, value) for value in values]
            if values and not (is_shown and (ZERO in hypothesis.args or {*weaker} & {*goal.given})):
                given = (*(f for f in goal.given if f != hypothesis or is_shown), *weaker)
                plan = By(
                    "restate", tuple(dict.fromkeys(given)), then=ROUTINE if place.node.op in KINKS else OPEN
                )
                others = (*(f for f in goal.given if f != hypothesis), *conditions(hypothesis))
                aside = By("restate", tuple(dict.fromkeys(others)), then=ROUTINE)
                for formula, value in zip(weaker, values, strict=True):
                    back = Bound(place._replace(node=value), place.node, by_its_meaning(place.node))
                    plan = By("cut", formula, then=(estimating([back], ROUTINE, aside), plan))
                plan.commit = place.node.op in KINKS
                yield plan
                return


def signs_of_variables(goal: Inequality) -> Iterator[By]:
    """A variable above a bound that is not negative is not negative, which the kernel does not see."""
    for hypothesis in (f for f in goal.given if f.op in ORDERS):
        small, x = small_and_large(hypothesis)
        if x.op in ("var", "int", "norm") and small.variables:
            below = goal.products.sign(small)
            below -= signs.NULL if len(hypothesis.op) == 1 else frozenset()
            if below <= signs.NONNEGATIVE and not goal.products.sign(x) <= (below | signs.POSITIVE):
                parts = By("rewrite", ONE, call("add", call("add", x, -small), small), then=EVIDENT)
                yield By("cut", compare(x, ">=" if 0 in below else ">"), then=(parts, ROUTINE), commit=True)


def sharpened(goal: Inequality, condition: Expr) -> Expr:
    """A sign that implies a domain condition, and says more for the steps that follow."""
    if condition.op == "or":
        return next(filter(goal.plausible, condition.args[:2]), condition)
    if condition.op in ("!=", ">=") and condition.args[0].is_scalar:
        return next(filter(goal.plausible, (call(op, *condition.args) for op in "><")), condition)
    return condition


def definedness(goal: Inequality) -> Iterator[By]:
    for plan in connectives.definedness(goal):
        sign = sharpened(goal, plan.args[0])
        yield plan if sign == goal.show or sign in goal.given else By("cut", sign, then=ROUTINE, commit=True)


def linear(goal: Inequality) -> Iterator[By]:
    """A chain of linear hypotheses takes z3 no time, if it sees no others."""
    formulas = [f for f in (goal.show, *goal.given) if f.op in ORDERS and f.ops <= _LINEAR]
    gaps = {f: goal.differences[f] for f in formulas if f in goal.differences}
    plain = [f for f, gap in gaps.items() if gap.top.total_degree() <= 1 and gap.bottom.is_one()]
    if plain[:1] == [goal.show] and any(len(f.variables) > 1 for f in plain[1:]):
        yield By("restate", tuple(plain[1:]), then=By("polynomial", (), True, 0))


def signs_of_exponentials(goal: Inequality) -> Iterator[By]:
    """A real power has a normal form only if its base is evidently positive."""
    for base in (node.args[0] for node in goal.nodes if node.op == "pow" and node.args[1].variables):
        formula = compare(base, ">")
        is_own = (
            goal.is_inequality
            and goal.products.product(goal.gap).powers == goal.products.product(base).powers
        )
        if not (is_own or goal.products.is_positive(base)) and goal.plausible(formula):
            yield By("cut", formula, then=ROUTINE)
            return


def signs_of_bases(goal: Inequality) -> Iterator[By]:
    """Prove the signs that would let a power be split or a factor be cancelled."""
    if not (goal.is_inequality and goal.terms):
        return
    shared = [base for base, _ in goal.terms[0].powers if all(base in dict(t.powers) for t in goal.terms)]
    under = [
        node.args[0]
        for node in goal.show.subterms
        if node.op in ("sqrt", "pow", "log") and not _is_whole(node)
    ]
    bases = [*shared, *(base for u in under for base, _ in goal.products.product(u).powers)]
    own = goal.products.product(goal.gap).powers
    for base in (base for base in dict.fromkeys(bases) if own != ((base, 1),)):
        if len(known := goal.products.sign(base)) > 1 and (side := goal.sampled_side(base)):
            strict = compare(base, ">" if side > 0 else "<")
            if goal.plausible(strict) or not signs.side(known):
                formula = strict if goal.plausible(strict) else compare(base, strict.op + "=")
                if formula != goal.show:
                    yield By("cut", formula, then=ROUTINE)
                    return


def nonzero_square(goal: Inequality) -> Iterator[By]:
    """Floats seldom hit a square's zero, so the side of its base is settled before any hypothesis goes."""
    if goal.strict and len(goal.terms) == 1 and any(n == 2 for _, n in goal.terms[0].powers):
        yield from signs_of_bases(goal)


def zero_base(goal: Inequality) -> Iterator[By]:
    """A real power is an exp only where its base is positive."""
    for base in (node.args[0] for node in goal.show.subterms if node.op == "pow" and node.args[1].variables):
        is_open = not (goal.products.is_positive(base) or goal.plausible(compare(base, "<=")))
        if is_open and goal.sampled_side(base) > 0 and compare(base, ">") not in goal.given:
            null = By("replace", base, ZERO, base.is_variable, then=(EVIDENT, ROUTINE))
            yield By("cases", compare(base, ">"), then=(ROUTINE, null), commit=True)


def zero_variable(goal: Inequality) -> Iterator[By]:
    """Set aside the case in which a variable is 0, so that one can divide by it."""
    for x in (x for x in goal.show.variables if x.is_scalar and goal.products.sign(x) == signs.NONNEGATIVE):
        null = By("replace", x, ZERO, then=(EVIDENT, ROUTINE))
        yield By("cases", compare(x, ">"), then=(ROUTINE, null))
        return


def _is_whole(node: Expr) -> bool:
    return node.op == "pow" and node.args[1].rational is not None and node.args[1].is_integer


def simplify(goal: Inequality) -> Iterator[By]:
    if goal.is_inequality:
        factor, rest = goal.cancelled(goal.gap, goal.strict)
        if goal.show != goal.ordered(rest) and goal.cancelled(rest, goal.strict)[1] == rest:
            yield By("rewrite", factor, rest, then=ROUTINE, commit=True)
            yield from _arguments_first(goal)


def _arguments_first(goal: Inequality) -> Iterator[By]:
    """Inside a function, the kernel may not see that x/sqrt(x) is sqrt(x)."""
    functions = (
        node for node in goal.show.subterms if node.op in ("log", "exp", "sqrt", "pow", *KINKS, *ROUNDINGS)
    )
    for argument in (arg for node in functions for arg in node.args if arg.variables):
        if (plain := goal.products.simplified(argument)) != argument:
            yield By("replace", argument, plain, then=(By("identity"), ROUTINE), commit=True)


def each_branch(goal: Inequality) -> Iterator[By]:
    """A max on the small side must be small whichever argument it is: the cases need no hypothesis."""
    for node in dict.fromkeys(place.node for place in goal.places if place.node.op in KINKS):
        places = goal.occurrences(node)
        unused = all(node not in f.subterms for f in goal.given)
        if places and unused and all(_sides(place, not place.above) for place in places):
            u, v, *rest = node.args if node.op != "abs" else (node.args[0], -node.args[0])
            values = (call(node.op, kept, *rest) if rest else kept for kept in (u, v))
            forget = By("restate", goal.claim.given, then=ROUTINE)
            cases = [By("replace", node, value, then=(EVIDENT, forget)) for value in values]
            yield By("cases", compare(u, "<=" if node.op == "min" else ">=", v), then=cases, commit=True)


def hidden_branches(goal: Inequality) -> Iterator[By]:
    """A kink in which the claim is not monotone can only be taken case by case."""
    for node in goal.show.subterms if goal.is_inequality else ():
        if node.op in KINKS and node.variables and goal.occurrences(node) is None:
            yield from filter(None, [kinks.at(goal, node)])


def one_branch(goal: Inequality) -> Iterator[By]:
    """A min on the small side is at most any of its arguments, and ceil(u) is at most u + 1."""
    for place in (place for place in goal.places if place.node.op in (*KINKS, *ROUNDINGS)):
        values = _sides(place, place.above)
        if place.node.op == "floor" and not place.above:
            values += [place.node.args[0] / 2, ZERO]
        for value in values:
            if goal.plausible(compare(place.node, "<=" if place.above else ">=", value)):
                proof = by_its_meaning(place.node)
                if value in (place.node.args[0] / 2, ZERO) and place.node.op == "floor":
                    large = compare(place.node.args[0], ">=", int(value != ZERO))
                    proof = having([large], By("restate", (large,), then=BY_Z3), ROUTINE)
                if plan := if_true(goal, [Bound(place, value, proof)]):
                    yield plan


def conjunction(goal: Inequality) -> Iterator[By]:
    """Of many parts, only those that are not evident need steps of their own."""
    if (parts := conjuncts(goal.show)) != [goal.show]:
        doubtful = [part for part in parts if not goal.is_evident(part)] if len(parts) > 2 else parts
        if 0 < 2 * len(doubtful) < len(parts):
            yield By("cut", sharpened(goal, doubtful[0]), then=ROUTINE, commit=True)
        yield By("split", then=ROUTINE, commit=True)
