"""Whatever the parser accepts, the kernel settles or rejects: no other exception, and no endless work."""

from contextlib import suppress

import pytest
from flint import fmpq_mpoly_ctx

from verify.claims import Claim, parse
from verify.kernel import OutOfBudget, Rejected, Step, refute
from verify.kernel.limits import vanishing_order
from verify.kernel.ratio import Ratio


def nested(template, times, core="x"):
    for _ in range(times):
        core = template.format(core)
    return core


TERMS = {
    "functions": nested("sin({})", 58),
    "roots": nested("sqrt(1 + {})", 58),
    "quotients": "x" + "/(x + 2)" * 145,
    "continued fraction": nested("1/(1 + {})", 58),
    "tower": "**".join("x" * 58),
    "squares": nested("({})**2", 58),
    "squares of sums": nested("({} + y + z + 1)**2", 58),
    "squares of a number": nested("({})**2", 58, "3"),
    "powers of powers": nested("({})**1999", 20),
    "huge coefficient": "(1e100000*x + 1)**1999",
    "huge exponent": "(x + 1)**(10**18) + 2**(10**18 - 1/2) + (3/2)**(10**18)",
    "huge numbers": "log(1e100000 + 7) + sqrt(1e99999 + 1) + sin(1e100000)",
    "tiny number": "floor(exp(-10**11)) + floor(x*exp(-10**11))",
    "exponentials": nested("exp({})", 58, "1"),
    "long sum": "+".join(f"x**{k}" for k in range(400)),
    "long product": "*".join(f"(x + y + {k})**40" for k in range(200)),
    "many arguments": f"diff(max({', '.join(f'{k}*x' for k in range(500))}), x)",
    "many branches": f"limit(piecewise({'(0, t > 9), ' * 3000}1), t, 0)",
    "nested sums": "sum(sum(sum(i*j*k, i, 1, 1e5), j, 1, 1e5), k, 1, 1e5)",
    "sum of huge numbers": "sum(9**99999/k, k, 1, 99999)",
    "nested derivatives": nested("diff({}, x)", 50, "tan(x)/x"),
    "nested limits": nested("limit({} + t, t, 0)", 50),
    "deep limit": f"limit({nested('exp(-{})', 25, 't')}, t, oo)",
}


@pytest.mark.parametrize("point", ["1/2", "sqrt(cos(1)) - 1/7"])
def test_an_expansion_with_growing_coefficients_is_given_up(point):
    with pytest.raises(OutOfBudget, match="coefficients"):
        vanishing_order(parse("acos(x**2)"), parse("x"), parse(point), 10)


@pytest.mark.parametrize("body", ["exp(10**7*x)", "exp(-10**7*x)"])
def test_an_enclosure_with_a_huge_exponent_is_not_written_out(body):
    claim = Claim.read(f"integral({body}, x, 1, 2) <= 1")
    with pytest.raises(OutOfBudget, match="fraction"):
        Step(claim, "quadrature", claim.show.args[0], parse("0"), parse("1"), 4)


@pytest.mark.parametrize("name", TERMS)
def test_a_large_claim_is_settled_or_rejected(name):
    claim = Claim.read(f"{TERMS[name]} >= -1", "x >= 1")
    proved = refuted = None
    for rule, args, budget in [
        ("evident", (), {}),
        ("polynomial", (), {"budget": 1000}),
        ("enclose", [()], {"budget": 3}),
    ]:
        with suppress(Rejected):
            proved = Step(claim, rule, *args, **budget).conclude()
    with suppress(Rejected):
        refuted = refute(claim, dict.fromkeys("xyz", parse("3/2"))).reason()
    assert not (proved and refuted)


def test_hashing_and_factoring_never_print_a_polynomial():
    """python-flint leaks the text, 12 kB each time in a ring of this size."""
    resource = pytest.importorskip("resource")
    ring = fmpq_mpoly_ctx.get(("a", 1024), "deglex")
    polynomial = (ring.gen(0) + 1) * (ring.gen(7) - ring.gen(900))
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    assert len({factor for _ in range(3000) for factor, _ in Ratio(polynomial + 0).factors}) == 2
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 10_000
