"""`recheck` rejects a record that is incomplete, and needs no search."""

import subprocess
import sys

import pytest

from verify.kernel import Rejected
from verify.kernel.recheck import recheck


@pytest.mark.parametrize(
    "check",
    [
        {"verdict": "proved"},
        {"verdict": "proved", "claim": {"show": "1 < 2"}},
        {"verdict": "proved", "claim": {"show": "x^2 >= 0"}, "proof": [["polynomial", [], True, 3, False]]},
        {"verdict": "refuted", "claim": {"show": "x > 0"}, "witness": {"x": "1"}},
        {"verdict": "refuted", "claim": {"show": "x > 0"}},
    ],
)
def test_recheck_rejects_what_is_missing(check):
    with pytest.raises(Rejected):
        recheck(check)


def test_recheck_loads_nothing_that_searches():
    script = (
        "import sys, verify.kernel.recheck; assert not {'numpy', 'sympy', 'verify.search'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
