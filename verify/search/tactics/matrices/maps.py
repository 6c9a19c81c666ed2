"""A map that acts on each coordinate of a product is guessed to make no distance longer."""

from __future__ import annotations

from verify.claims import Claim, Expr
from verify.claims.expr import call, compare
from verify.kernel import Theorem

from ...script import Script
from .coordinates import in_coordinates


def with_short_maps(script: Script, depth: int) -> Script:
    """A fork with `norm(f(a) - f(b)) <= norm(a - b)` or `norm(f(a)) <= norm(a)`, where that is proved."""
    script, search = script.fork(), script.search
    for node in (t for t in script.goal.show.subterms if t.op == "norm" and {"vector", "matmul"} <= t.ops):
        maps = [t for t in node.subterms if t.op == "vector"][:2]
        inner = list(
            dict.fromkeys(
                t.args[0]
                for m in maps
                for t in m.args[0].subterms
                if t.op == "entry" and m.args[1] == t.args[1]
            )
        )
        if 0 < len(inner) == len(maps) and all(a.sort == node.args[0].sort for a in inner):

            def by_names(goal: Claim, inner: list[Expr] = inner) -> Theorem | None:
                named = Script(search, goal).step("generalise", tuple((a,) for a in inner))
                return in_coordinates(named, depth)

            guess = compare(node, "<=", call("norm", inner[0] - inner[1] if inner[1:] else inner[0]))
            script.attempt("cut", guess, side=by_names)
    return script
