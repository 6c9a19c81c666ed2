"""Which arguments each operator accepts: scalars, vectors or formulas."""

from __future__ import annotations

from .expr import BINDERS, CONNECTIVES, INFINITY, RELATIONS, UNARY_FUNCTIONS, Expr

#: Each function's arguments: s scalar, v vector, x variable; "+" repeats the last.
SIGNATURES = {
    **dict.fromkeys(UNARY_FUNCTIONS, "s"),
    "min": "ss+",
    "max": "ss+",
    "dot": "vv",
    "norm": "v",
    "diff": "sxs",
    "limit": "sxs",
    "sum": "sxss",
}
USAGE = {
    **{name: f"{name}(x)" for name in UNARY_FUNCTIONS},
    "log": "log(x), or log(x)/log(b) in base b",
    "min": "min(a, b, ...)",
    "max": "max(a, b, ...)",
    "dot": "dot(u, v), with u and v listed in 'vectors'",
    "norm": "norm(u), with u listed in 'vectors'",
    "diff": "diff(f, x), or diff(diff(f, x), x) for a second derivative",
    "diff_at": "diff_at(f, x, a)",
    "limit": 'limit(f, x, a) or limit(f, x, a, "+")',
    "sum": "sum(f, k, a, b)",
    "piecewise": "piecewise((value, condition), ..., otherwise)",
}
_OO = "oo can only be a limit's point, or be compared with a limit"


def is_infinite(expr: Expr) -> bool:
    return expr in (INFINITY, -INFINITY)


def _sort(expr: Expr) -> str:
    return "f" if expr.is_formula else "v" if expr.is_vector else "s"


def mismatch(node: Expr) -> str | None:
    """What is wrong with the sorts of `node`'s own arguments, if anything."""
    op, args = node.op, node.args
    sorts = "".join(map(_sort, args))
    if any(map(is_infinite, args)) and not _allows_infinity(node):
        return _OO
    if op in CONNECTIVES:
        return None if set(sorts) == {"f"} else f"'{op}' joins comparisons such as x > 0, not terms"
    if op == "piecewise":
        branch = sorts[-1:]
        fits = len(args) >= 3 and branch != "f" and sorts == (branch + "f") * (len(args) // 2) + branch
        return None if fits else f"write {USAGE[op]}"
    if "f" in sorts:
        return "a comparison is not a number: write piecewise((1, x > 0), 0) for an indicator"
    if op in SIGNATURES:
        return None if _fits(node, sorts) else f"write {USAGE[op]}"
    return _vector_mismatch(op, sorts) if "v" in sorts else None


def _allows_infinity(node: Expr) -> bool:
    if node.op == "limit":
        return not is_infinite(node.args[0])
    if node.op in RELATIONS:
        return any(arg.op == "limit" for arg in node.args)
    return node == -INFINITY


def _fits(node: Expr, sorts: str) -> bool:
    wanted = SIGNATURES[node.op].replace("x", "s")
    if wanted.endswith("+"):
        wanted = wanted[:-1].ljust(len(sorts), "s")
    bound = "int" if node.op == "sum" else "var"
    return sorts == wanted and (node.op not in BINDERS or node.args[1].op == bound)


def _vector_mismatch(op: str, sorts: str) -> str | None:
    if op in ("add", "neg", "==", "!="):
        return "a vector and a scalar do not mix here: is 'vectors' complete?" if "s" in sorts else None
    if op == "mul":
        return "write dot(u, v) for the product of two vectors" if sorts.count("v") > 1 else None
    if op == "div":
        return None if sorts == "vs" else "cannot divide by a vector"
    return "write norm(u)**2 or dot(u, u)" if op == "pow" else "vectors have no order: compare their norms"
