"""What the parser reads, what it refuses, and its stated limits."""

import subprocess
import sys
from fractions import Fraction

import pytest

from verify.claims import Claim, ClaimError, parse


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("x^2", "x**2"),
        ("x² + y⁻¹ + z¹⁰", "x**2 + y**-1 + z**10"),
        ("ln(x) + arcsin(x) + arccos(x) + arctan(x)", "log(x) + asin(x) + acos(x) + atan(x)"),
        ("a ≤ b ≥ c ≠ d ⩽ e", "a <= b >= c != d <= e"),
        ("a − b·c × d ÷ e – 1e−3", "a - b*c*d/e - 1e-3"),
        ("x = 1", "x == 1"),
        ("¬ x > 0 ∧ y > 0 ∨ z > 0", "((not x > 0) and y > 0) or z > 0"),
        ("π + 𝜋 + √(x)", "pi + pi + sqrt(x)"),
        ("\ufeffx\u00a0+\u200b\ty\r\n", "x + y"),
        ("limit(1/x, x, 0, “−”) = −∞", 'limit(1/x, x, 0, "-") == -oo'),
        ("0 < x <= 1", "0 < x and x <= 1"),
        ("-x**2", "-(x**2)"),
        ("2**3**x", "2**(3**x)"),
        ("2**-x*3", "(2**(-x))*3"),
        ("a/b*c/d", "((a/b)*c)/d"),
        ("a - b + c", "a + (-b) + c"),
    ],
)
def test_spellings_and_precedence(typed, plain):
    assert parse(typed) == parse(plain)


@pytest.mark.parametrize("text", ["0.1", ".5", "2.", "1e-30", "1E+3", "1_000", "0.30000000000000004"])
def test_numbers_are_exact_and_keep_their_spelling(text):
    assert (parse(text).rational, str(parse(text))) == (Fraction(text), text)


def test_every_other_name_is_a_variable():
    names = ["e", "E", "I", "N", "beta", "gamma", "lambda", "η", "x_1", "x₂", "True", "__import__"]
    assert [v.value for v in parse(" + ".join([*names, "pi"])).variables] == names


@pytest.mark.parametrize(
    ("text", "place", "hint"),
    [
        ("2x", 2, "2*x"),
        ("1/2x", 4, "(1/2)*x or 1/(2*x)"),
        ("(a)(b)", 4, "operator is missing"),
        ("x(1 + y)", 1, "x*(...)"),
        ("sqr(x)", 1, "sqrt(x)"),
        ("sin^2(x)", 1, "sin(x)"),
        (r"x \le 1", 3, "LaTeX"),
        ("x^{2}", 3, "round brackets"),
        ("|x|", 1, "abs(x)"),
        ("eˣ", 2, "^x"),
        ("1 + xⁿ", 6, "^n"),
        ("x' > 0", 2, "prime"),
        ("n!", 2, "factorial"),
        ("x => 0", 3, ">="),
        ("x > 0, y > 0", 6, "'and'"),
        ("max(x, 1,000)", 10, "1000"),
        ("log(x, 2)", 1, "log(x)/log(b)"),
        ("min(x)", 1, "min(a, b, ...)"),
        ("diff(x**3, x, 2)", 1, "diff(diff(f, x), x)"),
        ("diff(n**2, n)", 1, "take n out of 'integers'"),
        ("limit(x, x, inf)", 1, "write oo"),
        ("limit(x, x, oo) == Infinity", 17, "write oo"),
        ("x < oo", 3, "limit"),
        ("limit(x, x, oo) == oo + 1", 20, "limit"),
        ("(x > 0)*2", 1, "piecewise"),
        ("x and y", 1, "comparisons"),
        ("piecewise((1, x > 0))", 1, "otherwise"),
        ("u + 1", 1, "'vectors'"),
        ("u*u", 1, "dot(u, v)"),
        ("u**2", 2, "norm(u)**2"),
        ("u < u", 3, "no order"),
        ("norm(x^2)", 1, "vectors"),
        ("(x + 1", 7, "expected ')'"),
        ("x +", 4, "the end"),
        ("", 1, "the end"),
        ("x.real", 2, "not part of"),
    ],
)
def test_an_error_points_at_the_place_and_shows_the_spelling(text, place, hint):
    with pytest.raises(ClaimError) as caught:
        parse(text, integers=["n"], vectors=["u"])
    cause, _, caret = str(caught.value).splitlines()
    assert hint in cause
    assert cause.endswith(f"(at character {place})") and caret.index("^") == place + 3


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"show": "ϵ > 0", "given": "ε > 0"}, "look alike"),
        ({"show": "η > eta"}, "look alike"),
        ({"show": "n >= 0", "integers": "N"}, "one spelling"),
        ({"show": "limit(x, x, 0) == 0", "given": "x > 0"}, "binds"),
        ({"show": "sum(k, k, 1, 3) > 0", "given": "k > 0"}, "binds"),
        ({"show": "x + 1"}, "not a statement"),
        ({"show": "x > 0", "given": ["x >"]}, "in 'given'"),
        ({"show": "x > 0", "given": 3}, "as text"),
        ({"show": None}, "as text"),
        ({"show": "x > 0", "integers": "x", "vectors": "x"}, "both"),
        ({"show": "x > 0", "integers": "pi"}, "name of a variable"),
        ({"show": "x > 0", "integers": 1}, "must be text"),
    ],
)
def test_a_bad_claim_names_the_cause(fields, cause):
    with pytest.raises(ClaimError, match=cause):
        Claim.read(**fields)


@pytest.mark.parametrize("integers", ["n, k", "n k", ["n", "k"], ["n,\u00a0k"], ["\ufeffn", "k\u200b"]])
def test_lists_may_be_one_string(integers):
    claim = Claim.read("n + k > x", "n > 0", integers)
    assert claim.to_json() == {"given": ["n > 0"], "show": "n + k > x", "integers": ["n", "k"], "vectors": []}


def doubling(times):
    """Each chain repeats its middle term."""
    return "0 < piecewise((1, " * times + "x > 0" + "), 0) < 1" * times


PAST_A_LIMIT = [
    ("9**9**9**9", "1e18"),
    ("x**(10**19)", "1e18"),
    ("x**(2**(10**18))", "1e18"),
    ("1e100001", "exponent"),
    ("1e" + "9" * 5000, "exponent"),
    ("(" * 20_000 + "x" + ")" * 20_000, "levels deep"),
    ("-" * 20_000 + "x", "levels deep"),
    ("not " * 20_000 + "x > 0", "levels deep"),
    ("x" + "**x" * 20_000, "levels deep"),
    ("x" + "/x" * 20_000, "operations deep"),
    ("+".join(["1e100000"] * 10_000), "digits in all"),
    ("x**(" + "+".join(["9**99999"] * 10_000) + ")", "digits in all"),
    (doubling(55), "parts"),
    ("x+" * 50_000 + "x", "characters"),
]
_CAPPED = """
import resource, sys
from verify.claims import ClaimError, parse
resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
for line in sys.stdin:
    try:
        parse(line.strip())
    except ClaimError as error:
        print(str(error).splitlines()[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap")
def test_input_past_a_limit_is_refused_under_a_memory_cap():
    texts = "\n".join(text for text, _ in PAST_A_LIMIT)
    run = subprocess.run(
        [sys.executable, "-c", _CAPPED], input=texts, capture_output=True, text=True, check=True
    )
    for (_, cause), message in zip(PAST_A_LIMIT, run.stdout.splitlines(), strict=True):
        assert cause in message


@pytest.mark.parametrize(
    "text",
    [
        "(" * 60 + "x" + ")" * 60,
        "exp(" * 60 + "x" + ")" * 60,
        "x" + "/x" * 148,
        "x+" * 20_000 + "x",
        "1e100000 + 1e-100000 + " + "7" * 10_000,
        "x**(10**18)",
    ],
    ids=lambda text: text[:12],
)
def test_input_within_the_limits_is_read_and_stored(text):
    claim = Claim.read(f"{text} > 0")
    assert Claim.read(**claim.to_json()) == claim
