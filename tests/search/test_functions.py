"""Each method for functions and sets proves a claim that needs it, and a slip in that claim is refuted."""

import tomllib
from pathlib import Path

import pytest

from verify.claims import Statement
from verify.kernel import replay
from verify.search import decide

ROWS = tomllib.loads((Path(__file__).parents[1] / "data" / "methods.toml").read_text("utf-8"))["claim"]
#: A claim, and the change to its conclusion or to one hypothesis that makes it false.
SLIPS = [
    ("fista-step", "(a**2 - a)*", "(a**2 - 2*a)*"),
    ("mirror-step", "norm(g)**2/2", "norm(g)**2/4"),
    ("extragradient-step", "(1 - eta**2*L**2)", "2"),
    ("averaged-subgradient", "<= R*G/sqrt(T)", "<= R*G/(4*sqrt(T))"),
    ("gd-stability", "<= eta*d*T", "<= eta*d"),
    ("erm-stability", "2*G/mu", "G/(2*mu)"),
    ("gd-optimal-step", "((L - mu)/(L + mu))**T", "((L - mu)/(2*L + mu))**T"),
    ("variance-at-optimum", "<= 2*L*", "<= L*"),
    ("optimistic-regret", "eta/2*sum", "0*sum"),
    ("weakly-convex-prox", "== (x - p)/lam", "== (p - x)/lam"),
    ("armijo-accepts", "2*(1 - c)/L", "2/L"),
    ("exact-line-search", "(1 - mu/L)**T*", "0*"),
    ("distance-lipschitz", "+ norm(x - y)", "+ norm(x - y)/2"),
    ("average-in-set", "/n in K", " in K"),
    ("scalar-gd-monotone", "<= 1/L", "<= 2/L"),
]


def read(name, old=None, new=None):
    [row] = (row for row in ROWS if row["id"] == name)
    table = {key: value for key, value in row.items() if key not in ("id", "kind", "truth", "hints")}
    if old:
        *given, show = (text.replace(old, new) for text in (*row.get("given", ()), row["show"]))
        table |= {"given": given, "show": show}
    statement = Statement(table)
    return statement.claim, statement.hints(row.get("hints", []))


@pytest.mark.parametrize(
    "name", [*(slip[0] for slip in SLIPS), "ftrl-regret", "sum-is-smooth", "polyak-rate"]
)
def test_proves(name):
    claim, hints = read(name)
    theorem = decide(claim, seconds=60, hints=hints, may_be_vacuous=True).theorem
    assert theorem is not None
    assert replay(claim, theorem.to_json()).claim == claim


@pytest.mark.parametrize(("name", "old", "new"), SLIPS, ids=[slip[0] for slip in SLIPS])
def test_refutes_a_slip(name, old, new):
    claim, _ = read(name, old, new)
    assert decide(claim, seconds=60).verdict == "refuted"
