import pytest
import sympy

from verify.claims import ClaimError, parse
from verify.claims.symbolic import assumptions, from_sympy, to_sympy

x, y, k = sympy.symbols("x y k")


@pytest.mark.parametrize(
    "text",
    [
        "x - 2*y/3",
        "-1/sqrt(x)",
        "x**(3/2)",
        "exp(1)*pi",
        "abs(x) <= ceil(y)",
        "max(x, y) != 0",
        "x > 0 or y > 0",
        "piecewise((x, x > 0), y)",
        "diff(diff(sin(x), x), x)",
        "diff_at(x**2, x, 3)",
        "limit(1/x, x, oo)",
        "limit(sign(x), x, 0)",
        'limit(sign(x), x, 0, "-")',
        "sum(k**2, k, 1, 4)",
    ],
)
def test_round_trip(text):
    assert str(from_sympy(to_sympy(parse(text)))) == text


def test_an_empty_sum_is_zero():
    assert to_sympy(parse("sum(k, k, 5, 1)")) == 0


def test_floats_are_the_decimals_they_print_as():
    assert str(from_sympy(0.1 * x)) == "1/10*x"


def test_a_piecewise_with_no_last_branch_is_undefined_there():
    assert str(from_sympy(sympy.Piecewise((1, x > 0)))) == "piecewise((1, x > 0), 1/0)"


@pytest.mark.parametrize(
    "expr",
    [
        sympy.I,
        sympy.nan,
        sympy.zoo,
        sympy.zeta(x),
        sympy.Function("exp")(x),
        *sympy.symbols("pi x+1 ln"),
        "x",
    ],
)
def test_what_cannot_be_expressed(expr):
    with pytest.raises(ClaimError):
        from_sympy(expr)


@pytest.mark.parametrize(
    ("declared", "hypotheses"),
    [
        ({}, []),
        ({"real": True}, []),
        ({"positive": True, "integer": True}, ["x > 0"]),
        ({"nonpositive": True}, ["x <= 0"]),
        ({"nonzero": True}, ["x != 0"]),
        ({"even": True}, ["floor(x/2)*2 == x"]),
    ],
)
def test_assumptions(declared, hypotheses):
    assert list(map(str, assumptions(sympy.Symbol("x", **declared) + y))) == hypotheses


@pytest.mark.parametrize("expr", [sympy.Symbol("x", prime=True), x + sympy.Symbol("x", positive=True)])
def test_an_assumption_is_never_dropped(expr):
    with pytest.raises(ClaimError):
        assumptions(expr)
