"""Changes of variable that leave the conclusion with fewer variables."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, compare, fresh
from verify.kernel import Rejected

from ..goal import Goal
from ..plans import BY_Z3, EVIDENT, By, Open, having
from ..solving import zeros
from . import connectives, polynomial

_FUNCTIONS = (
    "exp",
    "log",
    "sqrt",
    "sin",
    "cos",
    "tan",
    "atan",
    "asin",
    "acos",
    "tanh",
    "sinh",
    "cosh",
    "pow",
)
_DIRECTLY = Open(0, (connectives.definedness, connectives.evident, polynomial.direct))


def fewer_variables(goal: Goal) -> Iterator[By]:
    if not goal.is_inequality or len(goal.show.variables) < 2:
        return
    name = fresh("z", goal.claim.formulas)
    if "vec" in goal.show.ops:
        yield from _without_vectors(goal, name)
    elif not goal.is_algebraic:
        yield from _by_argument(goal, name)


def _signed(goal: Goal, name: Expr, meaning: Expr) -> list[Expr]:
    """What is evident about the new variable's place relative to 0 and 1."""
    found = []
    for pivot in (ZERO, ONE):
        ops = [op for op in (">", "<", ">=", "<=") if goal.is_evident(compare(meaning, op, pivot))]
        found += [compare(name, op, pivot) for op in ops[:1]]
    return found


def _without_vectors(goal: Goal, name: Expr) -> Iterator[By]:
    """Treat a norm or an inner product as a number."""
    nodes = [node for node in goal.show.subterms if node.op in ("norm", "dot")]
    if not goal.is_algebraic:
        node = nodes[0]
        known = having(_signed(goal, name, node), By("replace", node, name, then=(EVIDENT, Open())), BY_Z3)
        yield By("define", name, node, then=known)


def _by_argument(goal: Goal, name: Expr) -> Iterator[By]:
    arguments = [node.args[0] for node in goal.show.subterms if node.op in _FUNCTIONS]
    reals = [x for x in goal.show.variables if x.op == "var"]
    quotients = [x / y for x in reals for y in reals if str(x) < str(y) and goal.is_evident(compare(y, ">"))]
    for meaning in [u for u in dict.fromkeys([*arguments, *quotients]) if len(u.variables) > 1][:8]:
        for x in (v for v in meaning.variables if v.op == "var"):
            with suppress(Rejected):
                named = goal.related(goal.claim.assuming(*_signed(goal, name, meaning)))
                line = named.linear(named.algebra.normal(meaning) - named.algebra.normal(name), x)
                for value in (
                    zeros(named.algebra, line[0] * named.algebra.normal(x) + line[1], x) if line else ()
                ):
                    after = goal.related(named.claim.substitute({x: value}))
                    if len(after.variables_in(after.core)) < len(goal.variables_in(goal.core)):
                        put = By("replace", x, value, then=(_DIRECTLY, Open()))
                        yield By(
                            "define", name, meaning, then=having(_signed(goal, name, meaning), put, BY_Z3)
                        )
                        return
