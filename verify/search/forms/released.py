"""Join the proofs that a report of format 1 stores for a form into one that today's kernel replays."""

from __future__ import annotations

import math
from typing import Any

from verify.claims import Claim, ClaimError, Statement
from verify.kernel import Rejected, Theorem, replay

from ..engine import Search
from . import Argument, argue


def with_one_proof(check: dict[str, Any]) -> dict[str, Any]:
    """The check as `records.migration` left it, with its `proof` in today's shape. Raises Rejected."""
    try:
        stored = list(check["proof"]["obligations"])
        if check["verdict"] == "refuted":  # the first only showed that the constants have a value
            is_example = len(stored) > 1 and check["outline"][0]["reason"].startswith("The range contains")
            return {**check, "proof": [proof for _, proof in stored[is_example:]]}

        def solve(title: str, claim: Claim) -> Theorem:
            text, proof = stored.pop(0)
            theorem = replay(Statement({**text, "released": True}).claim, proof)
            return argument.use(argument.script(claim), theorem).finish()

        argument = Argument(Search(math.inf), solve)
        return {
            **check,
            "proof": argue(Statement(check["claim"]), check["proof"]["form"], argument).to_json(),
        }
    except (ClaimError, KeyError, IndexError, TypeError, ValueError) as error:
        raise Rejected(f"the stored form cannot be read: {error}") from None
