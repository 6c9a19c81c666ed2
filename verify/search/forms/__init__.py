"""Prove a statement with a form from its author's idea: competitors, an invariant or a witness.

The idea reduces it to obligations over plain variables, and their theorems are joined by the kernel's rules.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from verify.claims import Claim, Statement
from verify.claims.reading.forms import Choice, Existence, Run
from verify.kernel import Theorem

from .argument import Argument
from .choices import competitors, existence, of_a_choice
from .iterates import by_the_invariant


def argue(statement: Statement, idea: Mapping[str, Any], argument: Argument) -> Theorem:
    """Raises Rejected if an obligation is not proved, and ClaimError if the idea cannot be read."""
    form = statement.form
    if isinstance(form, Run):
        return by_the_invariant(statement, form, idea, argument)
    if isinstance(form, Existence):
        return existence(statement, form, idea, argument)
    assert isinstance(form, Choice)
    rest = tuple(h for h in statement.claim.given if h not in form.conditions)
    theorem = of_a_choice(
        form, competitors(statement, form, idea), Claim(rest, statement.claim.show), argument
    )
    return argument.use(argument.script(statement.claim), theorem).finish()


__all__ = ["Argument", "argue"]
