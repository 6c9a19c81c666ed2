"""A proof that `verify prove --format latex` prints is read back, and every link of it follows."""

import pytest

from verify.claims import Statement
from verify.lemmas.deciding import decided
from verify.lemmas.stating import stating
from verify.lemmas.writeup import Writeup
from verify.records import CheckResult
from verify.reporting.pasting import align
from verify.search.decide import decide

CLAIMS = {
    "descent": {
        "show": "F_1 <= F_0 - eta/2*norm(g)^2",
        "given": ["F_1 <= F_0 + dot(g, -eta*g) + L/2*norm(eta*g)^2", "L > 0", "0 < eta <= 1/L"],
    },
    "cases": {"show": "abs(x + y) <= abs(x) + abs(y)"},
    "tangent": {"show": "log(1 + x) >= x/(1 + x)", "given": ["x > -1"]},
    "maximum": {"show": "(a + b)^2 + c <= 2*a^2 + 2*b^2 + max(a, c)"},
    "definition": {"show": "h(x) + h(-x) >= 2", "let": {"h(u)": "exp(u)"}},
    "convexity": {
        "show": "f(x) - f(y) <= G*norm(x - y)",
        "functions": ["f"],
        "given": ["convex(f)", "norm(grad(f, x)) <= G"],
    },
    "sum": {
        "show": "sum(a[t], t, 1, T) <= T*c",
        "integers": ["T"],
        "given": ["T >= 1", "forall(a[t] <= c, t, 1, T)"],
    },
    "induction": {
        "show": "a[T] <= q^T*a[0]",
        "integers": ["T"],
        "given": ["T >= 0", "q > 0", "forall(a[t + 1] <= q*a[t], t, 0, oo)"],
    },
    "mean": {"show": "expect(X)^2 <= expect(X^2)", "random": ["X"]},
    "matrix": {"show": "dot(x, A*x) <= c*norm(x)^2", "matrices": ["A"], "given": ["A <= c*I"]},
}


def printed(table):
    statement = Statement(table)
    check = stating(CheckResult("claim", "statement", "undecided"), statement)
    return align(decided(check, decide(statement.claim), Writeup(statement, 0)))


@pytest.mark.parametrize("name", CLAIMS)
def test_every_link_follows(draft, name):
    proof = printed(CLAIMS[name])
    found = draft(f"\\begin{{proof}}\n{proof}\n\\end{{proof}}")
    checks = found.checked()
    assert found.problems == []
    assert {line: check.message for line, check in checks.items() if check.finding != "follows"} == {}, proof
    assert not any(name.startswith("printed") for check in checks.values() for name in check.trusts)
    assert len(checks) >= proof.count(r"\notag") > 0, proof
