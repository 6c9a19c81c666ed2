"""Follow the `steps` that a fact of the library gives for its own proof. The search fills in what is left.

A step is a formula to prove and then use, or a list that starts with one of these:

- `apply`, a fact, and a table of values for its variables. One that is left out keeps its name. What the
  fact says to exist is obtained, under its bound name.
- `at`, and values at which to take each quantified hypothesis that fits them.
- `introduce`, and a name for each `forall`.
- Any other rule, and its arguments as text. A last list holds the steps for the subgoal that branches off.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any

from verify import library
from verify.claims import Claim, Expr
from verify.kernel import Rejected, Theorem
from verify.kernel.rules import RULES
from verify.kernel.rules.base import conform
from verify.kernel.rules.quantifiers import instance

from .decide import proof_of
from .engine import Search
from .script import Script
from .tactics.logic.structure import obtain_the_last


class Guide:
    def __init__(self, search: Search, fact: library.Fact) -> None:
        self._search, self._fact = search, fact

    def prove(self, claim: Claim, steps: Sequence[Any] = ()) -> Theorem | None:
        """Raises Stuck, with the subgoal that was not proved."""
        if not steps:
            return proof_of(self._search, claim)
        script = Script(self._search, claim)
        for step in steps:
            name, *args = ["cut", step] if isinstance(step, str) else step
            if name == "apply":
                self._apply(script, *args)
            elif name == "at":
                self._instantiate(script, tuple(map(self._term, args)))
            elif name == "introduce":
                for variable in args:
                    script.step(name, variable, side=self.prove)
            else:
                inner = args.pop() if args and isinstance(args[-1], list) else ()
                kinds = RULES[name].parameters.values()
                read = map(conform, args, kinds, repeat(lambda text, _: self._term(text)))
                script.step(name, *read, side=lambda goal, inner=inner: self.prove(goal, inner))  # type: ignore[misc]
        return script.finish(self.prove)

    def _term(self, text: str) -> Expr:
        return self._fact.statement.term(text, "steps")

    def _apply(self, script: Script, name: str, values: dict[str, str] | None = None) -> None:
        variant = name + self._fact.id.removeprefix(self._fact.entry["id"])
        at = {v.value: v for v in script.goal.variables}
        at |= {key: self._term(text) for key, text in (values or {}).items()}
        variables = library.facts()[variant].claim.variables if variant in library.facts() else ()
        fits = variables and all(
            bool(v.sort.spaces) == bool(at.get(v.value, v).sort.spaces) for v in variables if v.sort.is_linear
        )
        script.use(variant if fits else name, at, self.prove)
        obtain_the_last(script)

    def _instantiate(self, script: Script, values: tuple[Expr, ...]) -> None:
        for hypothesis in script.goal.hypotheses:
            with suppress(Rejected):
                if instance(hypothesis, values)[1].op != "forall" or not values:
                    script.attempt("instantiate", ((hypothesis, values),), side=self._search.at(1))
