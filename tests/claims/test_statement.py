"""Reading a whole statement: sorts, shapes, places of errors, and the text that a proof stores."""

import pytest

from verify.claims import ClaimError, Statement
from verify.claims.printing.text import to_stored
from verify.claims.reading.plain import parse_stored


def read(show, *given, **keys):
    return Statement({"show": show, "given": given, **keys})


@pytest.mark.parametrize(
    ("statement", "vectors", "matrices"),
    [
        (read("norm(x - eta*g) >= 0", "eta > 0"), ["x", "g"], []),
        (read("dot(x, A*x) >= 0", "psd(A)"), ["x"], ["A"]),
        (read("S + lam*I >= 0", "psd(S)", "lam > 0"), [], ["S"]),
        (read("f(y) >= 0", "f(x[0]) <= norm(x[1])", functions="f"), ["x", "y"], []),
        (read("I*x > 0"), [], []),
        (read("f(0) < f(x)", "norm(x) > 0", functions="f"), ["x"], []),
        (read("f(0) < f(x)", functions="f"), [], []),
        (read("gap(u) >= 0", let={"gap(z)": "norm(z - w)"}), ["u", "w"], []),
    ],
)
def test_sorts_are_inferred(statement, vectors, matrices):
    table = statement.table
    assert (sorted(table["vectors"]), table.get("matrices", [])) == (sorted(vectors), matrices)
    assert Statement(table).claim == statement.claim


@pytest.mark.parametrize(
    ("show", "keys", "causes"),
    [
        ("a[1] + a[1, 2] > 0", {}, ["2 indices here", "but 1 here"]),
        ("a[1] + a > 0", {}, ["0 indices here", "but 1 here"]),
        ("a[t] > 0", {}, ["t is used as an index", "'integers'"]),
        ("norm(x) > exp(x)", {}, ["x cannot be a vector here", "must be a vector here"]),
        ("norm(a*b) > 0", {}, ["is it a or b"]),
        ("f(x) > f(x, y)", {"functions": "f"}, ["2 arguments here"]),
        ("X*y == y", {"shapes": {"X": "n, d", "y": "n"}}, ["shapes do not fit"]),
        ("trace(A + I) > I + 1", {"matrices": "A"}, ["I cannot be"]),
        ("forall(X > y, y) or 1 < 0", {"random": "X"}, ["only a leading forall"]),
        ("normal(X, Y, 1)", {"random": "X, Y"}, ["cannot be random"]),
        ("erfc(x) > 0", {}, ["no function 'erfc'", "erf(x)"]),
        ("sum(a_t, t, 1, 3) > 0", {}, ["a[t]"]),
        ("x in K", {}, ["'sets'"]),
        ("x > 0", {"givn": "x > 1"}, ["no key 'givn'"]),
    ],
)
def test_a_mistake_is_named(show, keys, causes):
    with pytest.raises(ClaimError) as raised:
        read(show, **keys)
    assert all(cause in str(raised.value) for cause in causes), raised.value


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a[t] > 0 for t in 1..T", "forall(a[t] > 0, t, 1, T)"),
        ("a[s] > t for s in 1..t for t in 1..oo", "forall(forall(a[s] > t, s, 1, t), t, 1, oo)"),
        ("x < y for all x, y", "forall(x < y, (x, y))"),
        ("x > 0 -> y > 0 -> x*y > 0", "implies(x > 0, implies(y > 0, x*y > 0))"),
        ("norm(y) < 1 for y in K", "forall(norm(y) < 1, y, y in K)"),
        ("for + all > in*prod", "(for) + (all) > (in)*(prod)"),
    ],
)
def test_other_spellings(typed, meant):
    assert read(typed, sets="K").claim == read(meant, sets="K").claim


def test_a_hint_fixes_no_sort():
    statement = read("x + y > 0")
    before = statement.claim
    with pytest.raises(ClaimError, match="in 'hints'"):
        statement.hints(["norm(x) > 0"])
    assert statement.claim == before
    assert statement.hints(["forall(norm(z) >= 0, z)"])[0].args[1].is_vector


def test_a_gradient_that_is_real_by_default_is_noted():
    assert read("grad(f, x) == grad(f, x)", functions="f").notes
    assert not read("grad(f, x) > 0", "x > 1", functions="f").notes


def test_random_formulas_hold_almost_surely_inside_leading_quantifiers():
    claim = read("forall(X[t] > y and known(X[t], t), t, 1, 3) for all y", random="X").claim
    assert str(claim.show) == "forall(forall(surely(X[t] > y) and known(X[t], t), t, 1, 3), y)"


@pytest.mark.parametrize(
    ("show", "keys"),
    [
        (
            "norm(X*w - y) >= sum(entry(y, i), i, 1, n)/d",
            {"shapes": {"X": "n, d", "y": "n"}, "dimension": "d"},
        ),
        ("inv(A + 2*I)*vector(1, i) != 0 and A - A == 0", {"matrices": "A"}),
        ("convex(F) and grad(f[1], x) in K", {"functions": "f", "sets": "K", "let": {"F(z)": "norm(z)"}}),
        ("expect_at(g[1], 0) == expect(g[0]) and iid(g[i], i, 1, 3)", {"random": "g", "vectors": "g"}),
        ("limit(a[n], n, oo) < sup(integral(exp(-x*c), x, 0, oo), c, c > 1)", {"integers": "n"}),
    ],
)
@pytest.mark.parametrize("is_known", [False, True])
def test_stored_text_is_read_back(show, keys, is_known):
    claim = read(show, **keys).claim
    known = claim.variables if is_known else ()
    assert parse_stored(to_stored(claim.show, known), known) == claim.show
