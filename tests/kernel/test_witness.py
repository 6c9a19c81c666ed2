"""The meaning of claims at a point, which is all that a refutation rests on."""

import pytest

from verify.claims import Claim, parse
from verify.kernel import Rejected, Undefined, refute
from verify.kernel.evaluation import holds
from verify.kernel.witness import approximate, witness_from_json, witness_to_json

TRUE = """
0.1 + 0.2 == 0.3; 1e-30 == 1/10**30; 0**0 == 1; 0**0.5 == 0; (-2)**3 == -8; (-2)**(4/2) == 4; sign(0) == 0
(-1)**log(exp(2)) == 1; floor(-0.5) == -1; ceil(sqrt(2)**2) == 2; floor(1 - exp(-1000)) == 0; asin(1) == pi/2
max(1, 3, 2) == 3; sum(k, k, 3, 2) == 0; sum(1/k, k, 1, 0) == 0; sum(k, k, 0.5, 2.5) == 3; sin(pi) == 0
piecewise((1/0, 1 < 0), 2) == 2; piecewise((1, 0 < 1), (2, 1/0 > 0), 3) == 1; atan(1/2) + atan(1/3) == pi/4
diff_at(x*abs(x), x, 0) == 0; diff_at(diff(x**3, x), x, 2) == 12; exp(pi*sqrt(163)) < 262537412640768744
diff_at(piecewise((x**2*sin(1/x), x != 0), 0), x, 0) == 0; 2**(10**18) > 1; 1 + 1e-3000 > 1
limit(sin(x)/x, x, 0) == 1; limit((1 + 1/x)**x, x, oo) == exp(1); limit(1/x, x, 0, "-") == -oo
limit(x*log(x), x, 0, "+") == 0; limit(x**x, x, 0, "+") == 1; limit(floor(1 - exp(-x)), x, oo) == 0
limit(x*sin(1/x), x, 0) == 0; limit(1/x**2, x, 0) > 1e100; limit(log(log(x))/log(x), x, oo) == 0
limit(exp(x + exp(-x)) - exp(x), x, oo) == 1; limit(sqrt(x**2 + x) + x, x, -oo) == -1/2
"""
UNDEFINED = """
1/0 > 0; 0*log(0) == 0; sqrt(-1e-100) >= 0; 0**(-1) > 0; (-8)**(1/3) < 0; (-1)**pi != 0; tan(pi/2) > 0
acos(1 + 1e-100) >= 0; 1 > 0 or 1/0 > 0; 1/(sqrt(2)**2 - 2) != 0; (1/0)**0 == 1; sum(1/k, k, 0, 1) > 0
diff_at(abs(x), x, 0) == 0; diff_at(sqrt(x), x, 0) > 0; diff_at(x/x, x, 0) == 0; diff_at(floor(x), x, 1) == 0
limit(1/x, x, 0) == oo; limit(sqrt(x), x, 0) == 0; limit(sin(x), x, oo) <= 1; limit(x, x, oo) + 1 > 0
limit(x*sin(x), x, oo) == oo; limit(0*log(-x), x, oo) == 0; piecewise((1, 1/0 > 0), 1) == 1
"""


def formulas(text):
    return [formula for line in text.strip().splitlines() for formula in line.split("; ")]


@pytest.mark.parametrize("text", formulas(TRUE))
def test_true_closed_formulas(text):
    assert holds(parse(text)) is True
    assert holds(parse(f"not ({text})")) is False


@pytest.mark.parametrize("text", formulas(UNDEFINED))
def test_undefined_closed_formulas(text):
    for formula in (text, f"not ({text})"):
        with pytest.raises(Undefined):
            holds(parse(formula))


@pytest.mark.parametrize(
    ("show", "given", "witness"),
    [
        ("x > 0", [], {"x": "1"}),
        ("x > 0", [], {}),
        ("x > 0", ["x != 0"], {"x": "0"}),
        ("x > 0", ["1/x < 1 or x == 0"], {"x": "0"}),
        ("x > y", [], {"x": "y", "y": "0"}),
        ("x > 0", [], {"x": "limit(y - y, t, 0)"}),
        *(("x > 0", [], {"x": bad}) for bad in ("-oo", "log(0)", "0 > 1", ["0"], 0, None, "-")),
        ("x > 0", [], ["0"]),
        ("n**2 >= n", [], {"n": "1/2"}),
        ("n**2 > 2", [], {"n": "sqrt(2)"}),
        ("dot(u, v) > 0", [], {"u": ["0"], "v": ["0", "0"]}),
        ("norm(u) > 0", [], {"u": []}),
        ("norm(u) > 0", [], {"u": "0"}),
        ("norm(u) > 0", [], {"u": [["0"]]}),
    ],
)
def test_a_bad_witness_is_rejected(show, given, witness):
    with pytest.raises(Rejected):
        refute(Claim.read(show, given, "n", "u v"), witness_from_json(witness))


@pytest.mark.parametrize(
    ("show", "witness", "reason"),
    [
        ("x**2 > x", {"x": "1/2"}, "the left side is 1/4 and the right side is 1/2"),
        ("exp(x) <= 1", {"x": "1e-30"}, "left minus right is about 1.0000000e-30"),
        ("log(x) < x", {"x": "0"}, "log(0) is undefined: its argument is not positive"),
        ("limit(sqrt(t), t, 0) == 0", {}, 'add "+" or "-"'),
        ("limit(sign(t), t, 0) == 1", {}, "it is 1 from the right, -1 from the left"),
        ("limit(t, t, oo) < oo", {}, "the left side is oo"),
        ("u == v", {"u": ["1", "0"], "v": ["1", "1"]}, "u == v is false"),
        ("x < 1", {"x": "exp(exp(100))"}, "too large or small to print"),
    ],
)
def test_a_counterexample_says_why(show, witness, reason):
    found = refute(Claim.read(show, vectors="u v"), witness_from_json(witness))
    assert reason in found.reason()
    assert witness_to_json(found.witness) == witness


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("sqrt(2)*sqrt(8)", "4"),
        ("sin(pi)", "0"),
        ("4 + exp(-300)", "about 4.0000000"),
        ("pi", "about 3.1415927"),
    ],
)
def test_a_side_is_shown_as_a_whole_number_only_if_it_is_one(text, shown):
    assert approximate(parse(text)) == shown
