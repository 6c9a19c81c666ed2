"""Exchange the order of two sums, over a rectangle or a triangle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, ZERO, call, compare, fresh, variables_of
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.sums import linearly

from ...script import Script
from ..logic.indices import slope
from ..logic.patterns import open_binders
from .inside import Inside, at, from_fact
from .ranges import has_the_terms_of


def exchanged(script: Script, node: Expr) -> Theorem | None:
    """An equation for a sum whose terms are linear in another sum."""
    if node.op != "sum" or "sum" not in node.args[0].ops:
        return None
    inside = Inside(script, [node])
    i, [body] = inside.k, inside.bodies
    for inner in (n for n in open_binders(script, [body]) if i in n.variables):
        j, (c, d) = fresh(inner.args[1].value, (i, *script.goal.variables), "int"), inner.args[2:]
        if (entry := linearly(body, (c, d), lambda total, j=j: at(total, j))) is None:  # type: ignore[misc]
            continue
        name, values = "exchange of sums", {"c": c, "d": d}
        if i not in c.variables and slope(d, i) == 1:
            name, values["d"] = f"{name} below a diagonal", tidied(d - i)
        elif i not in d.variables and slope(c, i) == 1:
            name, values["c"] = f"{name} above a diagonal", tidied(c - i)
        elif i in (*c.variables, *d.variables):
            continue
        with suppress(Rejected):
            double = inside.total(call("sum", entry, j, c, d))
            first = script.showing(compare(node, "==", double)).close("termwise", (i, *node.args[2:]))
            table = call("fun", call("fun", entry, j), i)
            second = from_fact(
                script.fork().know(first), name, x=table, a=inside.first, b=inside.last, **values
            )
            chain = script.showing(compare(node, "==", second.claim.show.args[1])).know(first, second)
            return chain.step("replace", node, second.claim.show.args[0], False).finish()
    return None


def windows(script: Script, node: Expr, totals: Sequence[Expr]) -> Iterator[Theorem]:
    """A sum of sums over windows of bounded length, against one of `totals` that has the same terms."""
    if node.op != "sum" or node.args[0].op != "sum" or not node.is_scalar:
        return
    inside = Inside(script, [node])
    i, [inner] = inside.k, inside.bodies
    body, j, first, last = inner.args
    if i not in first.variables or i in body.variables:
        return
    widths = [v for v in script.goal.variables if v.op == "int" and v not in variables_of(node.args[2:])]
    starts = [tidied(start) for width in widths for start in (1 - width, -width)]
    p = next((p for p in (ONE, ZERO, *starts) if inside.gives(compare(i + p, "<=", first))), None)
    stops = [tidied(stop) for width in widths for stop in (width - 1, width)]
    q = next((q for q in (-ONE, ZERO, *stops) if inside.gives(compare(last, "<=", i + q))), None)
    if p is None or q is None:
        return
    for total in (total for total in totals if has_the_terms_of(inner, total)):
        ends = {"a": inside.first, "b": inside.last, "c": total.args[2], "d": total.args[3], "p": p, "q": q}
        maps = {"x": call("fun", body, j), "u": call("fun", first, i), "v": call("fun", last, i)}
        with suppress(Rejected):
            yield from_fact(script, "overlapping windows", **ends, **maps)


def by_exchange(script: Script, depth: int) -> Theorem | None:
    """Then compare term by term."""
    from .termwise import by_terms

    for node in open_binders(script, [script.goal.show])[:2]:
        if equation := exchanged(script, node):
            with suppress(Rejected):
                trial = script.fork().put(equation)
                return trial.finish(lambda goal: by_terms(Script(script.search, goal), depth))
    return None
