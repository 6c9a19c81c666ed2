"""Changes of variable that leave the conclusion with fewer variables, or with fewer functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.expr import ZERO, call, compare, fresh, variable
from verify.kernel import signs
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.search.plans import By
from verify.search.products import total
from verify.search.terms import ORDERS

from .constants import extremes
from .goal import Inequality, weight
from .steps import ROUTINE, Bound, Move, estimating, inverse, specialising

#: A linear form in the weights of the variables, or a weight for each.
Weights = dict[Expr, Ratio]
_MOST_VARIABLES = 16
_NAMED = ("pow", "exp", "log", "sqrt", "add")


def _combined(a: Weights, b: Weights, times: Ratio) -> Weights:
    found = {x: b[x] * times + a.get(x, 0) if x in b else a[x] for x in {**a, **b}}
    return {x: value for x, value in found.items() if value.constant != 0}


def _degree(algebra: Algebra, node: Expr, null: list[Weights]) -> Weights:
    """The degree of a term. `null` gains the forms that must be 0 for it to have one."""
    if node.is_variable or not node.variables:
        return {node: algebra.one} if node.op in ("var", "int") else {}
    if node.op in ("sum", "norm", "dot"):
        null += [{x: algebra.one} for x in node.variables]
        return {}
    parts, minus = [_degree(algebra, arg, null) for arg in node.args if arg != ZERO], -algebra.one
    if node.op in ("add", "neg", *ORDERS, "==", "!="):
        null += [_combined(part, parts[0], minus) for part in parts[1:]]
        return parts[0]
    if node.op in ("mul", "div") and len(parts) == len(node.args):
        for part in parts[1:]:
            parts[0] = _combined(parts[0], part, algebra.one if node.op == "mul" else minus)
        return parts[0]
    if node.op in ("sqrt", "pow") and len(parts) == len(node.args):
        null += parts[1:]
        return _combined({}, parts[0], algebra.normal(node.args[1]) if parts[1:] else algebra.one / 2)
    null += parts
    return {}


def _keeping(algebra: Algebra, scalings: Sequence[Weights], formula: Expr) -> list[Weights]:
    """A basis of those combinations of the scalings under which the formula is homogeneous."""
    null: list[Weights] = []
    _degree(algebra, formula, null)
    for form in filter(None, null):
        values = [sum((form[x] * w[x] for x in form if x in w), algebra.number(0)) for w in scalings]
        moving = [i for i, value in enumerate(values) if value.constant != 0]
        for pivot in sorted(moving, key=lambda i: values[i].constant is None)[:1]:
            pairs = (pair for i, pair in enumerate(zip(scalings, values, strict=True)) if i != pivot)
            scalings = [_combined(w, scalings[pivot], -value / values[pivot]) for w, value in pairs]
    return list(scalings)


def _units(goal: Inequality, scalings: Sequence[Weights]) -> list[tuple[Weights, Expr]]:
    own = goal.show.variables
    return [
        (w, x) for w in scalings for x in w if x in own and w[x].constant and goal.products.is_positive(x)
    ]


def _scalings(goal: Inequality) -> tuple[list[tuple[Weights, Expr]], bool]:
    """Those of the conclusion that most hypotheses share, and whether all do."""
    if (
        not goal.is_inequality
        or not 1 < len(goal.show.variables) <= len(goal.claim.variables) <= _MOST_VARIABLES
    ):
        return [], False
    algebra, shared = goal.algebra, True
    scalings = _keeping(algebra, [{x: algebra.one} for x in goal.claim.variables if x.op != "vec"], goal.show)
    for hypothesis in sorted(goal.given, key=lambda f: -len(f.variables)) if _units(goal, scalings) else ():
        fewer = _keeping(algebra, scalings, hypothesis)
        scalings, shared = (fewer, shared) if _units(goal, fewer) else (scalings, False)
    return _units(goal, scalings), shared


def scale(goal: Inequality) -> Iterator[By]:
    """Set a positive variable to 1, where the whole claim is homogeneous."""
    units, shared = goal.remember(_scalings)
    if shared and units:
        yield from _rescaled(goal, units)


def scale_conclusion(goal: Inequality) -> Iterator[By]:
    """Where only the conclusion is, that variable stays in the hypotheses."""
    units, shared = goal.remember(_scalings)
    if not shared and units and (len(goal.terms) > 2 or weight(goal.gap) > 3 * len(goal.show.variables)):
        yield from _rescaled(goal, units)


def _rescaled(goal: Inequality, units: list[tuple[Weights, Expr]]) -> Iterator[By]:
    def awkwardness(pair: tuple[Weights, Expr]) -> tuple[int, int, int]:
        w, unit = pair
        ratios = [(value / w[unit]).constant for value in w.values()]
        bounded = sum(unit in f.args and len(f.variables) > 1 for f in goal.given)
        return sum(n is None or n.denominator > 1 for n in ratios), bounded, len(w)

    w, unit = min(units, key=awkwardness)
    factors = {x: unit ** goal.written(w[x] / w[unit]) for x in w if x != unit}
    real = {x: variable(x.value) for x in factors}
    moved = goal.claim.substitute({x: real[x] * factor for x, factor in factors.items()})
    known = [compare(x, op) for x in goal.claim.variables if x.op != "vec" and (op := _sign(goal, x))]
    known = [formula.substitute(real) for formula in known]
    plain = goal.related(moved.assuming(*known))
    size, rest = plain.cancelled(plain.gap, goal.strict)
    signed = goal.related(Claim(tuple(known), goal.show))
    given = dict.fromkeys([*known, *(_plainer(signed, formula) for formula in plain.given)])
    if unit not in rest.variables:
        if not any(unit in f.variables and len(f.variables) > 1 for f in given):
            given = {f: None for f in given if unit not in f.variables}
        values = {real[x]: x / factor for x, factor in factors.items()}
        general, parts = (
            Claim(tuple(given), goal.ordered(rest)),
            (size.substitute(values), rest.substitute(values)),
        )
        yield specialising(general, values, By("rewrite", *parts, then=ROUTINE))
        same = Bound(goal.places[0], call("mul", *parts), ROUTINE)
        yield specialising(general, values, estimating([same], ROUTINE))


def _sign(goal: Inequality, x: Expr) -> str | None:
    return signs.RELATION.get(goal.products.sign(x)) if signs.side(goal.products.sign(x)) else None


def _plainer(goal: Inequality, formula: Expr) -> Expr:
    """A comparison with each side simplified, and the positive factors of both cancelled."""
    if formula.op not in (*ORDERS, "==", "!=") or not formula.args[0].is_scalar:
        return formula
    _, sides = goal.products.cancelled(True, *map(goal.products.terms, formula.args))
    return formula.with_args(map(total, sides))


def solve_for_a_part(goal: Inequality) -> Iterator[Move]:
    """Name a part and solve for one of its variables, as in x = z**p, where the claim gets simpler."""
    name, parts = (
        fresh("z", goal.claim.formulas),
        (n for n in goal.show.subterms if n.op in _NAMED and n.is_scalar),
    )
    for node in (node for node in parts if 0 < weight(node) < 0.7 * weight(goal.gap)):
        equation, nodes = compare(node, "<=", name), list(node.walk())
        for place in goal.places_in(equation):
            x = place.node
            recurs = x.is_variable and nodes.count(x) == 1 and sum(n == x for n in goal.show.walk()) > 1
            if recurs and (found := inverse(goal, equation, place, node)):
                known = [compare(name, op)] if (op := _sign(goal, node)) else []
                moved = goal.related(
                    goal.claim.substitute({x: found[0].replace(node, name)}).assuming(*known)
                )
                if (cost := moved.cost(moved.show)) < goal.own_cost - 1:
                    yield Move(cost + 2 * len(node.variables) - 1, partial(_solved, goal, moved, name, node))


def _solved(goal: Inequality, moved: Inequality, name: Expr, node: Expr) -> By:
    given = [_plainer(moved, formula) for formula in moved.given]
    rest = moved.products.simplified(moved.gap)
    general = Claim(tuple(dict.fromkeys(f for f in given if f.variables)), goal.ordered(rest))
    return specialising(
        general,
        {name: node},
        estimating([Bound(goal.places[0], rest.substitute({name: node}), ROUTINE)], ROUTINE),
    )


def name_a_part(goal: Inequality) -> Iterator[Move]:
    """A part outside which its variables do not occur becomes a variable, with its range."""
    name = fresh("z", goal.claim.formulas)
    for node in goal.show.subterms if goal.is_inequality else ():
        if node.is_scalar and node.args and node.variables and node.op != "neg" and weight(node) > 1.3:
            show = goal.show.replace(node, name)
            gone = {*node.variables} - {*show.variables}
            if gone and weight(show) > weight(node) / 2 + 1 and (cost := goal.cost(show)) < goal.own_cost - 1:
                yield Move(cost + 1, partial(_named, goal, node, name, gone))


def _named(goal: Inequality, node: Expr, name: Expr, gone: set[Expr]) -> By | None:
    ranges = list(extremes(goal, node))
    given = (formula.replace(node, name) for formula in (*goal.given, *ranges))
    general = Claim(
        tuple(dict.fromkeys(f for f in given if gone.isdisjoint(f.variables))), goal.show.replace(node, name)
    )
    probe = goal.related(general).probe
    return specialising(general, {name: node}) if probe.count and probe.survives(general.show) else None
