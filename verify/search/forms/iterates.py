"""Every sequence of moves keeps an invariant, by induction, and the conclusion follows from it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from verify.claims import Claim, Expr, Statement
from verify.claims.canonical import tidied
from verify.claims.expr import ZERO, all_of, call, compare, fresh, variable
from verify.claims.reading.forms import Move, Run
from verify.claims.sorts import INTEGER
from verify.kernel import Theorem

from ..script import Script
from .argument import Argument, having_values, unwrap
from .choices import competitors, of_a_choice


def by_the_invariant(statement: Statement, run: Run, idea: Mapping[str, Any], argument: Argument) -> Theorem:
    """With no invariant, the conclusion is its own."""
    texts = idea["invariant"]
    held = all_of(
        statement.formulas([texts] if isinstance(texts, str) else texts, "invariant") or [run.written.show]
    )
    proof = _Induction(run, held, argument, is_timed=bool(statement.table["form"].get("time")))
    start = proof.at_the_start()
    steps, ends = [], []
    for number, (move, part) in enumerate(zip(run.moves, idea["steps"], strict=True), 1):
        step, end = proof.after(move, number, competitors(statement, move.choice, part))
        steps.append(step)
        ends += end
    return proof.joined(
        start, steps, ends or [argument.solve("The invariant gives the conclusion", proof.before)]
    )


class _Induction:
    """The lemmas are about plain variables: the state, and `later` ones for the state after a move."""

    def __init__(self, run: Run, held: Expr, argument: Argument, is_timed: bool) -> None:
        self.run, self.held, self.argument = run, held, argument
        counted = [compare(run.clock, ">=")] * is_timed
        self.before = run.written.assuming(*counted, held, *run.following.values())
        self.later: dict[Expr, Expr] = {}
        for x in (*run.state, *run.following):
            taken = [*run.claim.formulas, held, *self.later.values()]
            is_label = x in run.following
            self.later[x] = (
                variable(f"{x.value[:-1]}'}}", x.sort) if is_label else fresh(x.value, taken, x.sort)
            )

    def _arriving(self, theorem: Theorem, show: Expr, values: Sequence[Expr]) -> Theorem:
        """From a theorem about `values`, the one that shows `show` of a later state that equals them."""
        pairs = [(self.later[x], value) for x, value in zip(self.run.state, values, strict=True)]
        equations = (compare(x, "==", value) for x, value in pairs)
        next_ = [h.substitute(self.later) for h in self.run.following.values()]
        own = [h for h in theorem.claim.given if {*h.variables}.isdisjoint(self.later.values())]
        script = self.argument.script(Claim((*own, *next_, *equations), show))
        for x, value in pairs:
            script.step("replace", x, value)
        return self.argument.use(script, theorem).finish()

    def _next(self, values: Sequence[Expr], time: Expr) -> tuple[dict[Expr, Expr], dict[Expr, Expr]]:
        """The variables at the later state: in terms of `values`, and by the names in `later`."""
        named = self.later | {self.run.clock: time}
        return named | dict(zip(self.run.state, values, strict=True)), named

    def at_the_start(self) -> Theorem:
        run, argument = self.run, self.argument
        there, named = self._next(run.start, ZERO)
        given = (*run.written.given, *(h.substitute(there) for h in run.following.values()))
        argument.premises.append([given])
        parts = [*having_values(run.start), self.held.substitute(there)]
        [theorem] = argument.solve_all("The invariant holds at the start", given, parts)
        return self._arriving(theorem, self.held.substitute(named), run.start)

    def after(self, move: Move, number: int, rivals: Sequence[Any]) -> tuple[Theorem, list[Theorem]]:
        """That the move keeps the invariant and, if the conclusion needs a move, that it then holds."""
        run, argument, choice = self.run, self.argument, move.choice
        there, named = self._next(move.after, run.clock + 1)
        kept = list(dict.fromkeys([*having_values(move.after), self.held.substitute(there)]))
        before = self.before.assuming(*(h.substitute(there) for h in run.following.values()))
        argument.prefix = f"Move {number} keeps the invariant. "
        step = of_a_choice(choice, rivals, before.showing(all_of(kept)), argument)
        argument.prefix = ""
        if not choice.variables:
            argument.premises.pop()
        ends = []
        if run.since:
            then = before.assuming(*choice.constraints, *kept).showing(run.written.show.substitute(there))
            end = argument.solve(f"The conclusion holds after move {number}", then)
            both = argument.use(argument.script(step.claim.showing(then.show)), step, end).finish()
            ends.append(self._arriving(both, run.written.show.substitute(named), move.after))
        return self._arriving(step, self.held.substitute(named), move.after), ends

    def _values(self, now: Expr, later: Expr) -> dict[str, Expr]:
        then = self.run.at(later)
        return {x.value: value for x, value in self.run.at(now).items()} | {
            name.value: then[x] for x, name in self.later.items()
        }

    def _at(self, script: Script, *times: Expr) -> Script:
        """What defines each subgradient, at these times."""
        following = self.run.claim.given[len(self.run.claim.given) - len(self.run.following) :]
        instances = tuple((hypothesis, (time,)) for hypothesis in following for time in times)
        return script.step("instantiate", instances) if instances else script

    def _through_a_move(self, script: Script, time: Expr, lemmas: Sequence[Theorem]) -> Theorem:
        run = self.run
        steps = run.claim.given[-1 - len(run.following)]
        self._at(script, time, time + 1).step("instantiate", ((steps, (time,)),))
        options = tidied(steps.args[0].substitute({steps.args[1]: time}))
        proofs = {}
        for move, lemma, option in zip(
            run.moves, lemmas, options.args if len(lemmas) > 1 else [options], strict=True
        ):
            case, values = self.argument.script(script.goal.assuming(option)), self._values(time, time + 1)
            start = case.goal
            for x in move.choice.variables:
                values[x.value] = fresh(x.value, case.goal.variables, x.sort)
                case.step("obtain", option, values[x.value].value)
                option = tidied(option.args[0].substitute({option.args[1]: values[x.value]}))
            proofs[start] = unwrap(case).use(lemma, values).finish()
        return (
            script.close("either", options, each=proofs.get) if len(lemmas) > 1 else script.finish(proofs.get)
        )

    def joined(self, start: Theorem, steps: Sequence[Theorem], ends: Sequence[Theorem]) -> Theorem:
        run, argument = self.run, self.argument
        m = fresh("m", [*run.claim.formulas, self.held], INTEGER)
        always = call("forall_in", self.held.substitute(run.at(m)), m, 0, run.clock)

        def by_induction(goal: Claim) -> Theorem:
            script = argument.script(goal).step("introduce", m.value)
            _, base, _, step = script.prepared("induction", m, ZERO).subgoals
            proofs = {
                base: self._at(argument.script(base), ZERO).use(start, self._values(ZERO, ZERO)).finish(),
                step: self._through_a_move(argument.script(step), m, steps),
            }
            return script.close(
                "induction", m, ZERO, each=lambda g: proofs.get(g) or argument.search.routine(g)
            )

        time = run.clock - 1 if run.since else run.clock
        script = (
            argument.script(run.claim).have(always, by_induction).step("instantiate", ((always, (time,)),))
        )
        if run.since:
            return self._through_a_move(script, time, ends)
        return self._at(script, time).use(ends[0], self._values(time, time)).finish()
