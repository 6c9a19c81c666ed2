"""Undo a root, a power, a log or an exp on both sides, and write products and logs in other ways."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from verify.claims import Expr
from verify.claims.expr import ONE, add, call, compare, mul, term
from verify.search.plans import EVIDENT, OPEN, By
from verify.search.products import E, Product, total

from .goal import Inequality
from .steps import ROUTINE, SAME, Bound, Move, estimating, inverse

_UNDONE = ("sqrt", "pow", "log", "exp", "div")
_MOST_TERMS = 24


def peel(goal: Inequality) -> Iterator[Move]:
    """Solve the inequality for what a function holds, where that makes it simpler."""
    for place in goal.places:
        parents = place.ancestors(goal.show)
        if not parents or parents[-1].op not in _UNDONE or (parents[-1].op == "div" and len(goal.terms) > 2):
            continue
        if parents[-1].op == "pow" and not {*parents[-1].args[0].variables}.isdisjoint(
            parents[-1].args[1].variables
        ):
            continue
        if any(node.op not in ("add", "neg", "mul", "div") for node in parents[:-1]):
            continue
        if found := inverse(goal, goal.show, place, goal.show.args[1 - place.side]):
            lemma = compare(place.node, ("<" if place.above else ">") + goal.show.op[1:], found[0])
            if (cost := goal.cost(lemma)) < (
                goal.own_cost - 0.2 if len(goal.terms) <= 2 else goal.own_cost * 0.8
            ):
                yield Move(cost, partial(estimating, [Bound(place, found[0], ROUTINE, goal.strict)], SAME))


def _two_sides(goal: Inequality) -> tuple[Product, Product] | None:
    """Of an inequality between two positive products: the larger first."""
    if (
        not goal.is_inequality
        or len(goal.terms) != 2
        or goal.terms[0].coefficient * goal.terms[1].coefficient > 0
    ):
        return None
    large, small = sorted(goal.terms, key=lambda part: part.coefficient < 0)
    return (large, small.scaled(-1)) if goal.plausible(compare(small.expr, "<")) else None


def take_logs(goal: Inequality) -> Iterator[Move]:
    """Of two products with a real power or an exp in them."""
    if (sides := _two_sides(goal)) and any(isinstance(n, Expr) for side in sides for _, n in side.powers):
        formula = compare(sides[0].expr, goal.ordered(ONE).op, sides[1].expr)
        cost = goal.cost(formula.with_args(call("log", side) for side in formula.args))
        yield Move(cost, partial(By, "cut", formula, then=(By("take_logs", then=ROUTINE), EVIDENT)))


def clear_roots(goal: Inequality) -> Iterator[Move]:
    """Raise two products to the power that frees a sum or a function from its root."""
    sides = _two_sides(goal) or ()
    roots = (n for side in sides for base, n in side.powers if base != E and base.args and base.variables)
    for degree in sorted({n.denominator for n in roots if not isinstance(n, Expr)} - {1}):
        large, small = (side.expr for side in sides)
        formula = compare(large, goal.ordered(ONE).op, small)
        if (cost := goal.cost(compare(large**degree, ">=", small**degree))) < goal.own_cost:
            yield Move(
                cost, partial(By, "cut", formula, then=(By("raise_sides", degree, then=ROUTINE), EVIDENT))
            )


def multiply_out(goal: Inequality) -> Iterator[Move]:
    """Spread one term over a sum among its factors."""
    products = goal.products
    for part in goal.terms if goal.is_inequality else ():
        for base, n in (pair for pair in part.powers if pair[0].op == "add" and pair[1] in (1, -1)):
            factor = products.product(base)
            if n == 1:
                rest = products.over(part, factor)
                spread = [products.times(rest, each) for each in products.terms(base)]
                terms, scale = products.collected([*(t for t in goal.terms if t != part), *spread]), ONE
            elif products.is_positive(base):
                terms, scale = products.collected(products.times(t, factor) for t in goal.terms), 1 / base
            else:
                continue
            cost = goal.cost(goal.ordered(total(terms)))
            if len(terms) <= _MOST_TERMS and (n == 1 or cost < goal.own_cost):
                yield Move(cost, partial(By, "rewrite", scale, total(terms), then=ROUTINE))


def join_logs(goal: Inequality) -> Iterator[Move]:
    """a*log(u) - a*log(v) is a*log(u/v)."""
    groups: dict[Product, list[tuple[Product, Expr]]] = defaultdict(list)
    for part in goal.terms if goal.is_inequality else ():
        for base in (base for base, n in part.powers if base.op == "log" and n == 1):
            groups[Product(ONE.value, tuple(p for p in part.powers if p[0] != base))].append(
                (part, base.args[0])
            )
    for shared, group in groups.items():
        if (
            len({part for part, _ in group}) == len(group) > 1
            and sum(bool(u.variables) for _, u in group) > 1
        ):
            unit = min(abs(part.coefficient) for part, u in group if u.variables)
            joined = call("log", mul(u ** (part.coefficient / unit) for part, u in group))
            gap = total(t for t in goal.terms if t not in dict(group)) + shared.scaled(unit).expr * joined
            yield Move(goal.cost(goal.ordered(gap)) + 1, partial(By, "rewrite", ONE, gap, then=ROUTINE))


def split_logs(goal: Inequality) -> Iterator[Move]:
    """Write each log of a product of positive factors as a sum of logs."""
    gap, products = goal.gap if goal.is_inequality else ONE, goal.products
    for node in reversed([node for node in gap.subterms if node.op == "log" and node.variables]):
        inside = products.product(node.args[0])
        apart = [(base, n) for base, n in inside.powers if products.is_positive(base)]
        rest = Product(inside.coefficient, tuple(pair for pair in inside.powers if pair not in apart))
        if len(apart) + (rest != Product(ONE.value)) > 1:
            logs = (term(n) * call("log", base) for base, n in apart)
            gap = gap.replace(node, add([*logs, call("log", rest.expr)]))
    if goal.is_inequality and gap != goal.gap:
        yield Move(goal.cost(goal.ordered(gap)), partial(By, "rewrite", ONE, gap, then=OPEN))
