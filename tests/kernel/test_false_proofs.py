"""Complete proofs of false claims, each aimed at one side condition. The kernel must reject them all."""

import pytest

from verify.claims import Claim, parse
from verify.kernel import Rejected, refute, replay

INFINITE = "limit(1/t**2, t, 0)"
SECOND = "diff(diff(x**n, x), x)"

ATTEMPTS = {
    "an infinite limit inside a term": (
        Claim.read(f"{INFINITE} > {INFINITE} + 1"),
        [["take_limit", INFINITE], ["evaluate"]],
    ),
    "an infinite limit as a constant under a derivative": (
        Claim.read(f"diff(x + {INFINITE}, x) == 1"),
        [["differentiate", f"diff(x + {INFINITE}, x)"], ["evaluate"], ["evaluate"]],
    ),
    "a second derivative that the table leaves undefined": (
        Claim.read("x != 0 or n >= 2", ["n >= 1", f"{SECOND} == {SECOND}"], "n"),
        [["differentiate", SECOND], ["polynomial"], ["polynomial"]],
    ),
    "a derivative at an undefined point": (
        Claim.read("diff_at(1, x, log(0)) == 0"),
        [["by_definition", "diff_at(1, x, log(0))"], ["evaluate"]],
    ),
}


@pytest.mark.parametrize("name", ATTEMPTS)
def test_the_claim_is_false_and_its_proof_is_rejected(name):
    claim, proof = ATTEMPTS[name]
    refute(claim, {"x": parse("0"), "n": parse("1")})
    with pytest.raises(Rejected):
        replay(claim, proof)
