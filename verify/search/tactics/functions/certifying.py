"""Hand chosen facts to the certificate search, which takes the parameters to be independent of each other."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from verify.claims.expr import compare, variables_of
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import by_powers

from ...certificates import Options, prove_by_certificate
from ...script import Script
from ..logic.closing import as_elementary
from ..logic.equations import eliminate, is_an_argument
from ..logic.indices import is_about_indices
from .parameters import AT_A_POINT


def by_a_certificate(script: Script) -> Theorem | None:
    with suppress(Rejected):
        eliminate(script, lambda claim, x: not x.is_scalar or x.op == "sum" or is_an_argument(claim, x))
        nodes = (node for formula in script.goal.formulas for node in formula.subterms)
        has_real_points = any(node.op in AT_A_POINT and node.args[1].is_scalar for node in nodes)
        prove = partial(prove_by_certificate, options=Options(script.search.at(0), not has_real_points))
        script = as_elementary(script)
        _forget_ranges(script)
        _solve_for_squares(script)
        with suppress(Rejected):
            return script.finish(prove)
        _name_roots(script)
        _solve_for_squares(script)
        return script.finish(prove)
    return None


def _forget_ranges(script: Script) -> None:
    """Go on without the hypotheses about integers that no other formula has."""
    given = script.goal.hypotheses
    used = {*variables_of([script.goal.show, *(h for h in given if not is_about_indices(h))])}
    script.step("restate", tuple(h for h in given if used.issuperset(h.variables)))


def _name_roots(script: Script) -> None:
    """Go on with a new parameter for each square root of parameters. Raises Rejected if there is none."""
    nodes = (node for formula in script.goal.formulas for node in formula.subterms)
    roots = list(dict.fromkeys(node for node in nodes if node.op == "sqrt" and "vec" not in node.ops))
    if not roots:
        raise Rejected("no parameter is a root")
    for root in roots:
        script.have(compare(root**2, "==", root.args[0]))
        if not script.attempt("cut", compare(root, ">")):
            script.have(compare(root, ">="))
    script.step("generalise", tuple((root,) for root in roots))


def _solve_for_squares(script: Script) -> None:
    """Put its value for a square of the conclusion, where an equation has that parameter only squared."""
    for equation in (h for h in script.goal.hypotheses if h.op == "==" and "vec" not in h.ops):
        squares = (n for n in script.goal.show.subterms if n.op == "pow" and n.args[1].rational == 2)
        for square in [n for n in squares if n.args[0] in equation.variables and n.args[0].op == "var"]:
            algebra = Algebra.of(script.goal.given, [script.goal.show])
            with suppress(Rejected):
                index = algebra.normal(square.args[0]).generators[0]
                parts = by_powers(algebra.difference(equation).top, index)
                if parts.keys() == {0, 2} and parts[2].constant is not None:
                    script.step("replace", square, algebra.expr(-parts[0] / parts[2]), False)
                    break
