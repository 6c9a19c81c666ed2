"""The degree of a positively homogeneous function, and Euler's identity for it."""

from __future__ import annotations

from typing import Any, NamedTuple

from verify.claims import ClaimError, Expr
from verify.claims.domain import OPAQUE, conditions
from verify.claims.expr import ONE, ZERO, add, call, compare, fresh
from verify.claims.reading.forms import shown
from verify.claims.symbolic import from_sympy, to_sympy
from verify.kernel.calculus import smoothness

from .derivation import Derivation, Formulas, Part, assume, goal, joined
from .inputs import Reader


class Homogeneity(NamedTuple):
    degree: Expr
    #: Euler's identity, and where it is claimed: away from every kink.
    euler: Expr
    smooth: Formulas


class _Mixed(ClaimError):
    """A term has no degree, as far as its form shows."""


def homogeneity(model: Any, variables: Any, *, given: Any = (), vectors: Any = ()) -> Derivation[Homogeneity]:
    """The r with f(c*variables) == c**r*f(variables) for all c > 0. Raises ClaimError if it finds none."""

    def work() -> tuple[Homogeneity, list[Part]]:
        reader = Reader(vectors)
        f, scaled = reader.term(model, "model"), reader.variables(variables, "variables")
        for x in scaled:
            if x not in f.variables:
                raise ClaimError(f"the variable {x} does not occur in the model")
        if opaque := f.ops & OPAQUE:
            raise ClaimError(f"in 'model': {min(opaque)} is not supported; write pieces with max, min or abs")
        return _derive(f, scaled, reader.hypotheses(given, scaled))

    return Derivation("The degree of homogeneity", work)


def _derive(f: Expr, variables: Formulas, given: Formulas) -> tuple[Homogeneity, list[Part]]:
    degree, c = from_sympy(_degree(f, variables)), fresh("c", (f, *given))
    ray = f.substitute({x: c * x for x in variables})
    scaling = compare(ray, "==", c**degree * f)
    if any(x.is_vector for x in variables):  # a vector has no partial derivative, so follow the ray
        slope = call("diff", ray, c, ONE)
    else:
        slope = add(x * call("diff", f, x, x) for x in variables)
    smooth = tuple(smoothness(f, *variables))
    euler = compare(slope, "==", degree * f)
    parts: list[Part] = [
        *assume(given),
        f"The model is {f}.",
        f"Multiplying {shown(variables)} by any {c} > 0 multiplies it by {c**degree}.",
        goal(f"The degree is {degree}", (*given, compare(c, ">"), *conditions(f)), [scaling]),
        f"Euler's identity: the gradient times {shown(variables)} is {degree} times the model.",
        *([f"It is claimed where {joined(smooth)}."] if smooth else []),
        goal("Euler's identity", (*given, *smooth), [euler]),
    ]
    return Homogeneity(degree, euler, smooth), parts


def _degree(node: Expr, variables: Formulas) -> Any:
    """From its form or, where terms of different degrees may cancel, from a simpler one."""
    import sympy

    if not set(node.variables) & set(variables):
        return sympy.S.Zero
    try:
        return sympy.expand(_by_form(node, variables))
    except _Mixed:
        if "vec" in node.ops:
            raise
        simpler = from_sympy(sympy.logcombine(to_sympy(node).expand(), force=True))
        if simpler.size >= node.size:
            raise
        return _degree(simpler, variables)


def _by_form(node: Expr, variables: Formulas) -> Any:
    def of(part: Expr) -> Any:
        return _degree(part, variables)

    def common(*parts: Expr) -> Any:
        degrees = {of(part): part for part in parts if part.rational != 0} or {0: ZERO}
        if len(degrees) > 1:
            found = " and ".join(f"{part} has degree {degree}" for degree, part in list(degrees.items())[:2])
            raise _Mixed(f"no degree was found for {node}, in which {found}")
        return next(iter(degrees))

    match node.op, node.args:
        case "var" | "vec", _:
            return 1
        case "mul" | "dot", parts:
            return sum(map(of, parts))
        case "div", [top, bottom]:
            return of(top) - of(bottom)
        case "sqrt", [base]:
            return of(base) / 2
        case "pow", [base, exponent] if not set(exponent.variables) & set(variables):
            return of(base) * to_sympy(exponent)
        case "add" | "neg" | "abs" | "norm" | "min" | "max", parts:
            return common(*parts)
        case "sign", parts:
            return 0 * common(*parts)
    for part in node.args:
        if of(part) != 0:
            raise _Mixed(f"no degree was found for {node}, since {part} changes with the scale")
    return 0
