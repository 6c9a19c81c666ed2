"""Every operator through every back end, against mpmath."""

import dataclasses
import math
import operator
from contextlib import suppress
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pytest
from flint import arb, arb_series, ctx

from verify.claims import Claim, ClaimError, Expr, parse
from verify.claims.domain import own_conditions
from verify.claims.expr import INFINITY, ONE, VARIABLES, call, compare, term, variable
from verify.claims.latex import to_latex
from verify.claims.mathml import to_mathml
from verify.claims.operators import ELEMENTARY, scalar
from verify.claims.printing.text import to_stored
from verify.claims.program import compile_program
from verify.claims.reading.meanings import meaning
from verify.claims.reading.plain import parse_stored
from verify.claims.sorts import ILL, INTEGER, MAIN, MATRIX, REAL, SET, VECTOR, mapping
from verify.claims.symbolic import from_sympy, to_sympy
from verify.claims.table import OPERATORS
from verify.kernel import Rejected, analytic, interval
from verify.kernel.algebra import Algebra
from verify.kernel.calculus import derivative, is_continuous, smoothness, template_at
from verify.kernel.evaluation import holds, value
from verify.kernel.limits import limit_value
from verify.kernel.special import SPECIAL
from verify.search.counterexamples import balls, floats

X, Y = variable("x"), variable("y")
POINTS = [Fraction(n, 4) for n in (-9, -8, -4, -2, -1, 0, 1, 2, 4, 6, 8, 13, 20)]
STEP = Fraction(1, 10**20)


def counting(function):
    return lambda *args: function(*args) if args[0] >= 0 and all(map(mpmath.isint, args)) else None


#: What mpmath does not have under the same name and with the same real domain.
REFERENCE = {
    **{op: getattr(operator, op) for op in ("add", "neg", "mul", "pow", "abs")},
    "div": operator.truediv,
    "min": min,
    "max": max,
    "normal_cdf": mpmath.ncdf,
    "gamma": lambda x: mpmath.gamma(x) if x > 0 else None,
    "factorial": counting(mpmath.factorial),
    "binomial": counting(mpmath.binomial),
}
NUMERIC = [entry.name for entry in scalar.ENTRIES] + ["add", "neg", "mul", "div", "pow", "min", "max"]


@pytest.fixture(autouse=True)
def _precision():
    with mpmath.workdps(70), ctx.workprec(128), np.errstate(all="ignore"):
        yield


def number(q):
    return mpmath.mpf(q.numerator) / q.denominator


def reference(op, *args):
    """None where it is undefined."""
    with suppress(ZeroDivisionError):
        found = (REFERENCE.get(op) or getattr(mpmath, op))(*args)
        return found if isinstance(found, mpmath.mpf) and mpmath.isfinite(found) else None
    return None


def at(expr, point):
    if expr.rational is not None:
        return number(expr.rational)
    if not expr.args:
        return +mpmath.pi if expr.op == "pi" else number(point[expr])
    args = [at(arg, point) for arg in expr.args]
    while len(args) > 2:
        args[:2] = [reference(expr.op, *args[:2])]
    return reference(expr.op, *args)


def close(a, b, digits=12):
    return abs(float(a) - float(b)) <= 10**-digits * (1 + abs(float(b)))


def inside(enclosure, expected):
    ball = arb(mpmath.nstr(expected, 60), 1e-50)
    return not (ball < enclosure.lo or ball > enclosure.hi)


def applied(op):
    return call(op, X) if call(op, X).sort != ILL and op != "mul" else call(op, X, Y)


def cases(op):
    node = applied(op)
    for values in product(POINTS[:: 1 + (op not in SPECIAL and len(node.args) > 1)], repeat=len(node.args)):
        point = dict(zip(node.args, values, strict=True))
        yield node, point, {x: term(q) for x, q in point.items()}, at(node, point)


def run(node, operations, values):
    return compile_program([node], node.args, operations)(values)[0]


@pytest.mark.parametrize("op", NUMERIC)
def test_values_and_domains(op):
    for node, point, exact, expected in cases(op):
        closed, in_balls = node.substitute(exact), [interval.ball(q) for q in point.values()]
        in_floats = run(node, floats.OPERATIONS, [floats.number(q) for q in point.values()])
        assert all(map(holds, own_conditions(closed))) == (expected is not None), closed
        if expected is None:
            assert math.isnan(in_floats) and not run(node, balls.RIGOROUS, in_balls).is_finite(), closed
            continue
        pinned = Algebra.of([compare(x, "==", q) for x, q in exact.items()], [node])
        algebras = ((Algebra.of((), [closed]), closed), (Algebra.of((), [node]), node), (pinned, node))
        enclosure = run(node, interval.OPERATIONS, list(map(interval.around, in_balls)))
        found = [
            in_floats,
            run(node, balls.RIGOROUS, in_balls),
            *(enclosure if op != "pow" or point[X] > 0 else ()),
            at(value(closed), {}),
            to_sympy(closed).evalf(20),
            at(from_sympy(to_sympy(node)), point),
            at(meaning(node) or node, point),
            *(at(algebra.expr(algebra.normal(e)), point) for algebra, e in algebras),
        ]
        assert inside(enclosure, expected) and all(close(one, expected) for one in found), (closed, found)
        assert mpmath.isint(expected) or not closed.is_integer, closed


@pytest.mark.parametrize("op", NUMERIC)
def test_wide_intervals(op):
    ends = [-interval.INF, *map(interval.ball, POINTS[1::2]), interval.INF]
    for node, point, _, expected in cases(op):
        for lo, hi in product(ends, ends) if expected is not None else ():
            if all(lo <= interval.ball(q) <= hi for q in point.values()):
                box = [interval.Interval(lo, hi)] * len(point)
                assert inside(run(node, interval.OPERATIONS, box), expected), (point, lo, hi)


def check_calculus(op):
    for node, point, exact, expected in cases(op):
        nearby = [at(node, point | {X: point[X] + side * STEP}) for side in (-1, 1)]
        if expected is not None and is_continuous(node, X):
            assert all(close(near, expected, 8) for near in nearby if near is not None), ("jumps", point)
        try:
            conditions, slope = smoothness(node, X), derivative(node, X)
        except Rejected:
            assert op in SPECIAL and not node.operator.calculus
            continue
        if all(holds(condition.substitute(exact)) for condition in conditions):
            assert None not in (expected, *nearby), ("is not defined around", point)
            quotients = (
                (near - expected) / number(side * STEP) for near, side in zip(nearby, (-1, 1), strict=True)
            )
            assert all(close(q, at(value(slope.substitute(exact)), {})) for q in quotients), ("slope", point)


@pytest.mark.parametrize("op", NUMERIC)
def test_derivatives_continuity_and_analyticity(op):
    check_calculus(op)


@pytest.mark.parametrize(
    ("op", "slip"),
    [
        ("ceil", {"continuous": True}),
        ("abs", {"analytic": lambda u: []}),
        ("erf", {"derivative": "exp(-u**2)"}),
    ],
)
def test_a_wrong_entry_is_noticed(op, slip, monkeypatch):
    entry = OPERATORS[op]
    monkeypatch.setitem(OPERATORS, op, dataclasses.replace(entry, calculus=entry.calculus._replace(**slip)))
    with pytest.raises(AssertionError):
        check_calculus(op)


@pytest.mark.parametrize("op", [op for op in NUMERIC if not applied(op).is_integer])
def test_taylor_forms(op):
    answered = 0
    for node, point, _, expected in cases(op):
        series = [arb_series([interval.ball(q), int(x == X)]) for x, q in point.items()]
        with suppress(analytic.NotAnalytic):
            head, slope = analytic.coefficients(run(node, analytic.OPERATIONS, series), 2)
            for step in (STEP, -STEP):
                quotient = (at(node, point | {X: point[X] + step}) - expected) / number(step)
                assert close(head, expected) and close(slope, quotient), point
            answered += 1
    assert answered


@pytest.mark.parametrize("op", [entry.name for entry in scalar.ENTRIES])
def test_limits(op):
    answered = 0
    for (node, point, exact, expected), side in product(cases(op), "+-"):
        step = STEP if side == "+" else -STEP
        near, body = at(node, point | {X: point[X] + step}), node.substitute({Y: exact.get(Y, Y)})
        with suppress(Rejected):
            found = limit_value(Expr("limit", (body, X, exact[X]), side), ())
            assert near is not None and (close(at(found, {}), near, 8) if found.is_scalar else abs(near) > 40)
            answered += 1
            quotient = (body - body.substitute(exact)) / (X - exact[X])
            found = limit_value(Expr("limit", (quotient, X, exact[X]), side), ())
            assert not found.is_scalar or close(at(found, {}), (near - expected) / number(step), 8), point
    assert answered or not SPECIAL[op].start


@pytest.mark.parametrize(("op", "side"), [(op, side) for op in SPECIAL for side in SPECIAL[op].asymptotes])
def test_asymptotes(op, side):
    main, error = (template_at(text, X) for text in SPECIAL[op].asymptotes[side])
    with mpmath.workdps(500):
        for x in (10, 30) if op != "lambertw" else (10**9, 10**300):
            point = {X: Fraction(side * x)}
            assert abs(at(call(op, X), point) - at(main, point)) < 2 * abs(at(error, point))


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ("x > 0", "gamma(x + 2) == x*(x + 1)*gamma(x)"),
        ("n >= 1", "gamma(n + 1/2)/gamma(n - 1/2) == n - 1/2 and factorial(n) == n*gamma(n)"),
        ("1 <= k <= n and n >= 1", "binomial(n + 1, k) == binomial(n, k) + binomial(n, k - 1)"),
        ("x > 0", "normal_cdf(x) + normal_cdf(-x) == 1 and erf(x/sqrt(2)) == erf(sqrt(2)*x/2)"),
    ],
)
def test_identities_of_the_normal_form(given, show):
    claim = Claim.read(show, [given], "n k")
    assert Algebra.of(claim.given, [claim.show]).truth(claim.show)


def test_gamma_is_not_shifted_out_of_its_domain():
    node = parse("gamma(x + 3)")
    algebra = Algebra.of([parse("x > -3")], [node])
    assert close(at(algebra.expr(algebra.normal(node)), {X: Fraction(-5, 2)}), mpmath.sqrt(mpmath.pi))


K, V = variable("k", INTEGER), variable("v", VECTOR)
POOL = [X, K, compare(X, ">"), INFINITY, V, variable("A", MATRIX), variable("S", SET)]
POOL += [variable("f", mapping([REAL], REAL)), variable("a", mapping([INTEGER], REAL))]
V_SIZE = Expr("dim", (), MAIN)
BACK_ENDS = {
    "normal form": lambda node: Algebra.of((), [node]).normal(node),
    "intervals": lambda node: interval.enclose(node, dict.fromkeys(node.variables, interval.WHOLE)),
    "derivative": lambda node: (derivative(node, X), smoothness(node, X)),
    "limit": lambda node: limit_value(call("limit", node, X, INFINITY), ()),
    "evaluation": lambda node: value(node.substitute({X: ONE, K: ONE})),
    "sympy": to_sympy,
}


def sample(op):
    """The operator with the fewest arguments that fit, and with x free in it if that can be."""
    for count in range(1, 6):
        fitting = [node for args in product(POOL, repeat=count) if _fits(node := Expr(op, args))]
        if fitting or count == 4:
            return min(fitting, key=lambda node: X not in node.variables, default=None)
    return None


def _fits(node):
    with suppress(IndexError, ValueError, TypeError):
        return len(node.args) >= len(node.operator.roles) and node.sort != ILL
    return False


@pytest.mark.parametrize("op", [op for op in OPERATORS if op not in (*VARIABLES, *NUMERIC)])
def test_each_other_operator_is_printed_and_is_taken_or_refused(op):
    if op in ("num", "pi", "oo", "dim", "zero", "identity", "tuple", "draw", "subgrad", "O"):
        return  # leaves, which the others hold, and notation that reading removes
    node = call(op, X, K, V_SIZE) if op == "vector" else sample(op)
    assert to_latex(node) and to_mathml(node)
    assert parse_stored(to_stored(node, node.variables), node.variables) == node
    if (simpler := meaning(node)) is not None:
        assert simpler.sort.widened == node.sort.widened and {*simpler.variables} <= {*node.variables}
    for name, back_end in BACK_ENDS.items() if node.is_scalar else ():
        with suppress(Rejected, ClaimError):
            back_end(node)
            is_moved = X in node.variables and op not in ELEMENTARY
            assert not (is_moved and name in ("intervals", "derivative", "limit")), f"{name} guesses"
    assert op in ELEMENTARY or not floats.is_supported(node)
