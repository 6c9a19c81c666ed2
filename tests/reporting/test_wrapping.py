import re

import pytest

from verify.claims import parse
from verify.claims.mathml import to_mathml
from verify.reporting.wrapping import wrapped

SUM = " + ".join(f"a_{n}*b" for n in range(15))


def signs(markup):
    return re.sub(r"<[^>]*>|√", "", markup)


@pytest.mark.parametrize(
    "frame", ["max(A, -(A))^2", "abs(A)/(1 - (A))", "exp(sqrt(A))", "x*" + "1234567" * 9, "sum(A, k, 1, n)"]
)
def test_breaking_keeps_every_sign_in_its_order(frame):
    whole = to_mathml(parse(frame.replace("A", SUM) + " <= 1"))
    broken = wrapped(whole)
    assert signs(broken) == signs(whole)
    assert broken.count("<math") > whole.count("<math") + 2
    assert broken.count("<msup>") == whole.count("<msup>")
    assert broken.count("√") + broken.count("<msqrt>") == whole.count("<msqrt>")


def test_a_narrow_formula_is_left_alone():
    whole = to_mathml(parse("max(x, 1/y) <= sqrt(z)"))
    assert wrapped(whole) == whole
