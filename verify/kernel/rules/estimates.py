"""Bound one part of an inequality, inside functions that are monotone in it."""

from __future__ import annotations

from verify.claims import Claim, Expr
from verify.claims.domain import own_conditions
from verify.claims.expr import all_of, compare, finite, mul

from ..errors import Rejected
from .base import Scalar, as_gap, rule

#: Each increases, in every argument, on the interval where it is defined.
STRICTLY_RISING = frozenset({"add", "exp", "log", "sqrt", "sinh", "tanh", "atan", "asin"})
RISING = STRICTLY_RISING | {"min", "max", "floor", "ceil"}
#: From a side of the conclusion down to a subterm: which argument, and whether the node rises with it.
Path = tuple[tuple[int, bool], ...]


@rule("Bound {old} by {new}.")
def estimate(
    goal: Claim, old: Scalar, new: Scalar, side: int, path: Path, sharp: bool = False
) -> list[Claim]:
    """Put `new` for one occurrence of `old`, which moves that side of the inequality towards the other.

    The subgoals: `new` bounds `old`; each node above it is defined and monotone between its two arguments;
    the new inequality. If `sharp`, the first two are strict, and so the third need not be.
    """
    as_gap(goal.show)
    if side not in (0, 1):
        raise Rejected("an inequality has two sides")
    nodes, above = [goal.show.args[side]], [(side == 0) == (goal.show.op[0] == "<")]
    for index, rises in path:
        if not (0 <= index < len(nodes[-1].args) and all(arg.is_scalar for arg in nodes[-1].args)):
            raise Rejected("the path does not lead through numbers")
        nodes.append(nodes[-1].args[index])
        above.append(above[-1] == rises)
    if nodes[-1] != old:
        raise Rejected(f"the path does not lead to {old!s:.200}")
    equal, moved, needed = "" if sharp else "=", finite(new), []
    for depth, (index, rises) in reversed(list(enumerate(path))):
        node, lower = nodes[depth], nodes[depth + 1] if above[depth + 1] else moved
        needed += [*own_conditions(node), *monotonicity(node, index, rises, lower, equal)]
        moved = node.with_args((*node.args[:index], moved, *node.args[index + 1 :]))
    sides = (moved, goal.show.args[1]) if side == 0 else (goal.show.args[0], moved)
    return [
        goal.showing(compare(old, ("<" if above[-1] else ">") + equal, new)),
        goal.showing(all_of(dict.fromkeys(needed))),
        goal.showing(Expr(goal.show.op[0] + "=" if sharp else goal.show.op, sides)),
    ]


def monotonicity(node: Expr, index: int, rises: bool, lower: Expr, equal: str) -> list[Expr]:
    """What makes `node` rise, or fall, with one argument from `lower` up: strictly, unless `equal`."""
    along, against = (">" + equal, "<" + equal) if rises else ("<" + equal, ">" + equal)
    match node.op, node.args, index:
        case "mul", args, _:
            return [compare(mul([*args[:index], *args[index + 1 :]]), along)]
        case "div", [_, bottom], 0:
            return [compare(bottom, along[0])]
        case "div", [top, _], 1:
            return [compare(lower, ">"), compare(top, against)]
        case "pow", [_, exponent], 0:
            return [compare(lower, ">=" if rises else ">"), compare(exponent, along)]
        case "pow", [base, _], 1:  # where it is defined, 0**y is 1 and then 0
            return [compare(base, ">" + equal), compare(base, along, 1)]
    if (node.op in (RISING if equal else STRICTLY_RISING)) if rises else node.op == "neg":
        return []
    raise Rejected(f"{node.op} is not known to {'rise' if rises else 'fall'} with its argument")
