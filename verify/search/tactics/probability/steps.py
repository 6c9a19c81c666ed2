"""Short pieces of proof that the methods for probability share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from verify import library
from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import FALSE, all_of, call, compare, conjuncts, fresh
from verify.kernel import Rejected, Theorem
from verify.kernel.premises import from_library
from verify.kernel.rules.means import surely
from verify.kernel.rules.theorems import instance_of

from ...script import Prove, Script
from ..logic.closing import with_what_it_has
from ..logic.instances import enriched

MEANS = ("expect", "expect_at", "prob")
#: Empty for plain means, or the time whose history they are given.
Time = tuple[Expr, ...]
#: From a script and a number, to a theorem `expect(number) == ...`. It may raise Rejected.
ValueOf = Callable[[Script, Expr], Theorem]


def value(equation: Theorem) -> Expr:
    return equation.claim.show.args[1]


def evidently(script: Script, goal: Claim) -> Theorem | None:
    """For a goal that is expected to follow by algebra."""
    with suppress(Rejected):
        return Script(script.search, goal).close("evident")
    return script.search.routine(goal)


def fact(script: Script, name: str, side: Prove | None = None, /, **values: Expr) -> Theorem:
    """The conclusion of a fact of the library, in the variant for the sort of the first value."""
    kind = next(iter(values.values())).sort.value.widened.kind
    premise = from_library(f"{name} ({kind})" if f"{name} ({kind})" in library.facts() else name)
    conclusion = instance_of(premise.claim, tuple(values.items()))[1]
    return script.showing(conclusion).use(premise, values, side).finish()


def by_fact(script: Script, name: str, side: Prove | None = None, /, **values: Expr) -> Theorem:
    """Close the goal with a fact that says the same."""
    return script.fork().know(fact(script, name, side, **values)).finish()


def proved(script: Script, formula: Expr, depth: int = -1) -> Theorem:
    """`formula`, almost surely, from the script's hypotheses. Raises Stuck."""
    return script.showing(surely(formula)).finish(script.search.at(depth))


def averaged(script: Script, op: str, term: Expr, bound: Expr) -> Theorem:
    """That the mean of `term` has a deterministic bound, since `term` has it. Raises Stuck."""
    pair = compare(call("expect", term), op, bound), compare(term, op, bound)
    return script.showing(pair[0]).know(proved(script, pair[1], 0)).step("average", (pair,)).finish()


def holds(script: Script, formula: Expr, depth: int = -1) -> bool:
    return script.search.prove(script.goal.showing(surely(formula)), depth) is not None


def concluded(script: Script, depth: int) -> Theorem:
    """The goal from the facts that have been gathered. Raises Stuck."""
    from .runs import as_sequences

    def close(goal: Claim) -> Theorem | None:
        own = Script(script.search, goal)
        return with_what_it_has(own.fork(), depth) or (as_sequences(own, 0) if "sum" in goal.ops else None)

    return script.finish(close)


def successes(attempts: Iterable[Callable[[], Theorem]]) -> Iterator[Theorem]:
    for attempt in attempts:
        with suppress(Rejected):
            yield attempt()


def at_an_outcome(script: Script, formula: Expr = FALSE) -> Script:
    """A new script that shows `formula` almost surely, with the outcome fixed."""
    return script.showing(call("surely", formula)).step("introduce")


def pointwise(script: Script, about: Sequence[Expr] = ()) -> list[Expr]:
    """The hypotheses without quantifiers that hold at almost every outcome, with instances for `about`."""
    inner = at_an_outcome(script, all_of(call("defined", term) for term in about))
    found = (enriched(inner) if about else inner).goal.hypotheses
    return [h for h in found if not h.is_binder and h.op != "surely"]


def looking_at(script: Script, *terms: Expr) -> Script:
    """A fork with the instances of hypotheses for these terms."""
    from ..logic.instances import add_instances
    from ..logic.patterns import terms_at_hand
    from .laws import spell_out, two_point_laws

    script = script.fork()
    add_instances(script, terms_at_hand(script.goal, terms))
    if not script.goal.ops.isdisjoint(("bernoulli", "uniform")) or any(two_point_laws(script.goal)):
        spell_out(script, ())
    return script


def for_each(script: Script, binder: Expr) -> tuple[Script, Expr, Expr]:
    """A script with a new index in the binder's range, that index, and the binder's body there."""
    body, k, first, last = binder.args
    index = fresh(k.value, script.goal.variables, "int")
    inside = script.showing(call("forall_in", FALSE, index, first, last)).step("introduce", index.value)
    return Script(script.search, inside.goal), index, body.substitute({k: index})


def for_all(script: Script, theorem: Theorem, index: Expr, binder: Expr) -> Theorem:
    """From a theorem in the context that `for_each` gave, the same at each index."""
    each = script.showing(call("forall_in", theorem.claim.show, index, *binder.args[2:]))
    return each.step("introduce", index.value).know(theorem).finish()


def integrand(mean: Expr) -> Expr:
    return call("indicator", mean.args[0]) if mean.op == "prob" else mean.args[0]


def is_mean(node: Expr, time: Time = ()) -> bool:
    return (node.op == "expect_at" and node.args[1:] == time) if time else node.op in ("expect", "prob")


def means_in(formulas: Iterable[Expr], time: Time = ()) -> list[Expr]:
    """Those that are defined wherever the formulas are."""
    parts = (f.args[0] if f.op == "defined" else f for f in formulas)
    return list(dict.fromkeys(n for part in parts for n in part.subterms if is_mean(n, time)))


@lru_cache(maxsize=20_000)
def is_about_means(expr: Expr) -> bool:
    return not expr.ops.isdisjoint((*MEANS, "variance"))


def swapped(expr: Expr, old: Expr, new: Expr) -> Expr:
    """With `new` for `old`, under binders too but not under means. Only a proposal."""
    if canonical(expr) == canonical(old):
        return new
    return expr if expr.is_probabilistic else expr.with_args(swapped(arg, old, new) for arg in expr.args)


def leaves(expr: Expr) -> list[Expr]:
    """The random names in it, with their indices."""
    if not expr.is_random:
        return []
    if expr.op in ("random", "expect_at") or (expr.op == "index" and expr.args[0].op == "random"):
        return [expr]
    if expr.op == "entry" and leaves(expr.args[0]) == [expr.args[0]] and not expr.args[1].is_random:
        return [expr]
    return list(dict.fromkeys(leaf for arg in expr.args for leaf in leaves(arg)))


def stated(claim: Claim, *ops: str) -> list[Expr]:
    return [h for h in claim.hypotheses if h.op in ops]


def zero_or_one(script: Script, indicator: Expr) -> Theorem:
    """What an indicator means, in a form that z3 can use. The script is at an outcome."""
    event = indicator.args[0]
    meaning = call(
        "or",
        call("and", event, compare(indicator, "==", 1)),
        call("and", call("not", event), compare(indicator, "==", 0)),
    )
    own = script.showing(meaning).have(call("defined", event))
    own.step("restate", (call("defined", event),))
    return own.above(script.search.remember((zero_or_one, event), lambda: _meaning(own, event)))


def _meaning(script: Script, event: Expr) -> Theorem:
    def value(goal: Claim) -> Theorem:
        own = Script(script.search, goal)
        is_true = goal.given[-1] == event
        equation = compare(call("indicator", event), "==", int(is_true))
        side = own.showing(equation).step("unfold", "indicator", False)
        side_theorem = side.close("branches", side.goal.show.args[0], each=by_z3)
        return own.know(side_theorem).close("polynomial")

    def by_z3(goal: Claim) -> Theorem:
        return Script(script.search, goal).close("polynomial")

    return Script(script.search, script.goal).close("cases", event, each=value)


def parts_of(formulas: Iterable[Expr]) -> list[Expr]:
    return list(dict.fromkeys(part for formula in formulas for part in conjuncts(formula)))
