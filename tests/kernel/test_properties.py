"""The pieces beneath the rules, on seeded random terms, against the independent evaluator."""

import random
from fractions import Fraction
from itertools import product

import pytest
from mpmath import mp

from verify import library
from verify.claims import Claim, parse
from verify.claims.domain import conditions
from verify.claims.expr import all_of, variable
from verify.kernel import Rejected, Undefined, interval
from verify.kernel.algebra import Algebra
from verify.kernel.calculus import derivative, smoothness
from verify.kernel.evaluation import extended_value, holds
from verify.kernel.limits import limit_value

from ..soundness import generator
from ..soundness.evaluator import oracle
from ..soundness.evaluator.oracle import Oracle, look, real

X = variable("x")
UNDEFINED, UNSURE = "undefined", "unsure"


def read(text):
    return parse(text, integers="n")


def value(expr, point):
    try:
        return Oracle(60).evaluate(str(expr), point)
    except oracle.Undefined:
        return UNDEFINED
    except oracle.Unsure:
        return UNSURE


def is_number(x):
    return not isinstance(x, str)


def close(a, b):
    with mp.workdps(40):
        return is_number(b) and (a == b or abs(real(a) - real(b)) <= 1e-15 * (1 + abs(real(a))))


def cases(seed, count, depth=3):
    """Terms without branches in x, y and the integer n, with hypotheses and points that meet them."""
    rng = random.Random(seed)
    while count:
        table = generator.within_domain(rng, generator.term(rng, ["x", "x", "y", "n"], depth), "xyn")
        if "piecewise" not in table["show"]:
            domain = {**table, "show": "x + y + n == x + y + n"}
            inside = [p for p in generator.points(rng, domain, 10) if look(domain, p, 40)[0] == "holds"]
            yield read(table["show"]), [read(text) for text in table["given"]], inside
            count -= 1


@pytest.mark.parametrize("expand", [True, False])
def test_the_normal_form_keeps_the_value_and_bounds_the_sign(expand):
    checked = 0
    for term, given, points in cases(f"normal {expand}", 350):
        try:
            algebra = Algebra.of(given, [term], expand=expand)
            normal, signs = algebra.expr(algebra.normal(term)), algebra.sign_of(term)
        except Rejected:
            continue
        for point in points:
            if is_number(x := value(term, point)) and (y := value(normal, point)) != UNSURE:
                assert close(x, y), (term, normal, point)
                assert abs(x) < 1e-18 or (1 if x > 0 else -1) in signs, (term, given, point)
                assert not isinstance(x, Fraction) or x or 0 in signs, (term, given, point)
                checked += 1
    assert checked > 700


def test_the_conditions_say_exactly_where_a_term_is_defined():
    seen = set()
    for term, _, points in cases("conditions", 250):
        for point in points:
            if (x := value(term, point)) != UNSURE:
                assert is_number(x) == all(value(c, point) is True for c in conditions(term)), (term, point)
                seen.add(is_number(x))
    assert seen == {True, False}


def test_evaluation_agrees():
    checked = 0
    for term, _, points in cases("evaluation", 300):
        for point in points[:2]:
            closed = term.substitute({v: parse(str(point[v.value])) for v in term.variables})
            x = value(term, point)
            if x == UNDEFINED:
                with pytest.raises(Undefined):
                    extended_value(closed)
            elif is_number(x) and abs(x) < 1e6:
                assert holds(parse(f"abs({closed} - ({float(x)!r})) < 1e-9")), closed
                checked += 1
    assert checked > 200


def test_an_interval_holds_every_value_in_its_box():
    rng, checked = random.Random("intervals"), 0

    def side(x):
        ends = [interval.ball(x + s * rng.choice([0, 0, Fraction(1, 8), 1, 5])) for s in (-1, 1)]
        return interval.between(*(interval.INF if rng.random() < 0.1 else end for end in ends))

    for term, _, points in cases("intervals", 400):
        for point in points:
            if is_number(x := value(term, point)) and (x == 0 or 1e-18 < abs(x) < 1e100):
                lo, hi = interval.enclose(term, {v: side(point[v.value]) for v in term.variables})
                margin = 1e-15 * abs(float(x))
                assert float(lo) - margin <= float(x) <= float(hi) + margin, (term, point)
                checked += 1
    assert checked > 1000


def test_the_derivative_is_right_wherever_its_conditions_hold():
    checked = 0
    for term, _, points in cases("derivatives", 150, depth=2):
        for point in points[:3]:
            smooth = value(all_of(smoothness(term, X)), point) is True
            if smooth and (expected := value(f"diff({term}, x)", point)) != UNSURE:
                assert is_number(expected), (term, point)
                assert close(expected, value(derivative(term, X), point)), (term, point)
                checked += 1
    assert checked > 150


def test_limits_agree():
    rng, seen = random.Random("limits"), []
    for _ in range(250):
        point = rng.choice(["0", '0, "+"', '1, "-"', "oo", "-oo"])
        text = f"limit({generator.term(rng, ['t'], 3)}, t, {point})"
        try:
            found = limit_value(parse(text), ())
            agrees = value(f"{text} == {found}", {})
            assert agrees in (True, UNSURE), (text, found)
        except Undefined:
            agrees = value(f"{text} >= -oo", {})
            assert agrees in (UNDEFINED, UNSURE), text
        except Rejected:
            continue
        seen.append(agrees)
    assert seen.count(True) > 80 and seen.count(UNDEFINED) > 20


FACTS = {
    fact.id: fact.entry["show"]
    for fact in library.facts().values()
    if fact.theory == "elementary" and {*fact.claim.given} <= {*conditions(fact.claim.show)}
}


@pytest.mark.parametrize("name", FACTS)
def test_a_fact_holds_wherever_it_is_defined(name):
    rng, fact = random.Random(name), Claim.read(FACTS[name], vectors="u v")
    table = {"given": [], "show": FACTS[name], "integers": [], "vectors": ["u", "v"]}
    scalars = [v.value for v in fact.variables if v.op == "var"]
    grid = product(map(Fraction, ("-3", "-1", "0", "1/2", "1", "3")), repeat=len(scalars))
    points = list(generator.points(rng, table, 120))
    points += [{**points[0], **dict(zip(scalars, row, strict=True))} for row in grid]
    truths = []
    for point in points:
        try:
            truths.append((Oracle(200).evaluate(FACTS[name], point), point))
        except (oracle.Undefined, oracle.Unsure):
            continue
    assert len(truths) >= 10
    assert [point for true, point in truths if not true] == []
