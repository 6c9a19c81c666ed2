"""Write a reduced formula as SMT-LIB, as it stands or with its denominators cleared."""

from __future__ import annotations

from functools import reduce

from verify.claims import Expr
from verify.claims.expr import ONE, RELATIONS, any_of, compare, conjuncts

OPERATORS = {"add": "+", "neg": "-", "mul": "*", "div": "/", "==": "=", "!=": "distinct"}


def script(formula: Expr) -> str:
    """Declarations and assertions. The variable x is called `?x`, so that no name is reserved."""
    declarations = (
        f"(declare-const |?{v.value}| {'Int' if v.op == 'int' else 'Real'})" for v in formula.variables
    )
    return "\n".join([*declarations, *(f"(assert {_text(part)})" for part in conjuncts(formula))])


def _text(expr: Expr) -> str:
    return applied(expr, [_text(arg) for arg in expr.args])


def applied(expr: Expr, args: list[str]) -> str:
    """Its operator on these arguments."""
    if (number := expr.rational) is not None:
        size = f"(/ {abs(number.numerator)}.0 {number.denominator}.0)"
        return size if number >= 0 else f"(- {size})"
    match expr.op:
        case "var":
            return f"|?{expr.value}|"
        case "int":
            return f"(to_real |?{expr.value}|)"
        case "pi":
            return "real.pi"
        case "floor":
            return f"(to_real (to_int {args[0]}))"
        case "pow":
            return f"(let ((x {args[0]})) (* {' '.join('x' * int(expr.args[1].value))}))"
        case "abs":
            return f"(let ((x {args[0]})) (ite (< x 0.0) (- x) x))"
        case "sign":
            return f"(let ((x {args[0]})) (ite (< x 0.0) (- 1.0) (ite (> x 0.0) 1.0 0.0)))"
        case "min" | "max":
            better = "<" if expr.op == "min" else ">"
            return reduce(lambda a, b: f"(let ((x {a}) (y {b})) (ite ({better} x y) x y))", args)
    return f"({OPERATORS.get(expr.op, expr.op)} {' '.join(args)})"


def without_denominators(formula: Expr) -> Expr:
    """The same formula wherever it is defined. A comparison with a zero denominator becomes true."""
    if formula.op not in RELATIONS:
        return formula.with_args(map(without_denominators, formula.args))
    top, bottom = _fraction(formula.args[0] - formula.args[1])
    if bottom == ONE:
        return formula
    same_sign = top if formula.op in ("==", "!=") else top * bottom
    return any_of([compare(same_sign, formula.op), compare(bottom, "==")])


def _fraction(expr: Expr) -> tuple[Expr, Expr]:
    if expr.rational is not None:
        return expr, ONE
    parts = map(_fraction, expr.args)
    match expr.op:
        case "add":
            return reduce(_sum, parts)
        case "mul":
            return reduce(lambda p, q: (p[0] * q[0], p[1] * q[1]), parts)
        case "neg":
            [(a, b)] = parts
            return -a, b
        case "div":
            (a, b), (c, d) = parts
            return (a / c, b) if expr.args[1].rational else (a * d, b * c)
        case "pow":
            (a, b), (n, _) = parts
            return a**n, b if b == ONE else b**n
    return expr, ONE


def _sum(left: tuple[Expr, Expr], right: tuple[Expr, Expr]) -> tuple[Expr, Expr]:
    (a, b), (c, d) = left, right
    return (a + c, b) if b == d else (a * d + c * b, b * d)
