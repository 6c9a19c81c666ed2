"""The tree: building, substituting, printing and compiling."""

import operator
import pickle
import random
from fractions import Fraction

import pytest

from verify.claims import Claim, parse
from verify.claims.domain import conditions
from verify.claims.expr import conjuncts, fresh, negate, term, variable
from verify.claims.program import compile_program
from verify.claims.vectors import in_coordinates

from ..soundness import generator
from ..soundness.evaluator.oracle import look

X, Y = variable("x"), variable("y")


def read(text):
    return parse(text, integers=["n"], vectors=["u", "v"])


def test_printing_keeps_the_tree_and_the_meaning():
    rng = random.Random("round trip")
    for _ in range(250):
        table = generator.random_claim(rng)
        claim = Claim.read(**table)
        assert Claim.read(**claim.to_json()) == claim == pickle.loads(pickle.dumps(claim))
        point = next(generator.points(rng, table, 1))
        assert look(claim.to_json(), point, 20)[0] == look(table, point, 20)[0], table


@pytest.mark.parametrize(
    "built",
    [
        X - (Y - 1),
        -(X + Y) * -X,
        (-X) ** term(Fraction(-1, 2)),
        (X**Y) ** 2,
        X / (Y * 2) / (X / Y),
        term(10**5000),
    ],
    ids=lambda _: "",
)
def test_a_built_term_prints_as_itself(built):
    assert parse(str(built)) == built


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("x/x", ["x != 0"]),
        ("0*log(sqrt(x))", ["x >= 0", "sqrt(x) > 0"]),
        ("x**3 + x**0 + x/2", []),
        ("x**(-2) + y**0.5", ["x != 0", "y >= 0"]),
        ("x**n", ["x != 0 or n >= 0"]),
        ("tan(x) + asin(y)", ["cos(x) != 0", "y >= -1", "y <= 1"]),
    ],
)
def test_no_domain_condition_is_lost(text, needed):
    assert conditions(read(text)) == list(map(read, needed))


@pytest.mark.parametrize(
    ("text", "values", "result"),
    [
        ("x + 2*y", {"x": "y", "y": "x"}, "y + 2*x"),
        ("limit(x*y, x, x)", {"x": "1"}, "limit(x*y, x, 1)"),
        ("limit(x*y, x, 0)", {"y": "x"}, "limit(x_1*x, x_1, 0)"),
        ("limit(x*y*x_1, x, 0)", {"y": "x"}, "limit(x_2*x*x_1, x_2, 0)"),
        ("sum(k*y, k, 1, y)", {"y": "k"}, "sum(k_1*k, k_1, 1, k)"),
        ("diff(x*y, x)", {"x": "2"}, "diff_at(x*y, x, 2)"),
        ("diff(x*y, x)", {"y": "x"}, "diff_at(x_1*x, x_1, x)"),
    ],
)
def test_substitution_never_captures(text, values, result):
    assert read(text).substitute({read(old): read(new) for old, new in values.items()}) == read(result)


def test_replacing_leaves_the_bodies_of_binders_alone():
    assert read("x**2 + limit(x**2, x, x**2)").replace(X**2, Y) == read("y + limit(x**2, x, y)")


def test_a_fresh_name_differs_from_bound_names_and_other_sorts():
    assert fresh("n", [read("n + limit(n_1, n_1, 0)")]) == variable("n_2")


def test_negation_and_conjuncts():
    assert negate(read("x < 1 or not y == 2")) == read("x >= 1 and y == 2")
    assert conjuncts(read("not (x < 1 or not 0 < y < 2)")) == [read(t) for t in ("x >= 1", "0 < y", "y < 2")]


@pytest.mark.parametrize(
    ("text", "rational", "is_integer"),
    [
        ("0**0", 1, True),
        ("4/2", 2, True),
        ("2**-1", Fraction(1, 2), False),
        ("1/0", None, False),
        ("0**-1", None, False),
        ("4**0.5", None, False),
        ("n**2 - floor(x)", None, True),
        ("2**n", None, False),
        ("n/2", None, False),
    ],
)
def test_what_the_form_shows(text, rational, is_integer):
    assert (read(text).rational, read(text).is_integer) == (rational, is_integer)


def test_vectors_in_coordinates():
    coordinates = {read("u"): [X, Y], read("v"): [term(2), term(3)]}
    assert in_coordinates(read("dot(u, v) <= norm(u)"), coordinates) == read("x*2 + y*3 <= sqrt(x**2 + y**2)")
    assert in_coordinates(read("u != v"), coordinates) == read("x != 2 or y != 3")


def test_a_program_computes_each_subterm_once():
    calls = []
    operations = {"num": int, "add": operator.add, "mul": operator.mul, "exp": lambda x: calls.append(x) or x}
    program = compile_program([read("exp(x)*exp(x) + exp(2) + y")], [X, Y], operations)
    assert (program([3, 1]), program([4, 0]), calls) == ([12], [18], [2, 3, 4])
