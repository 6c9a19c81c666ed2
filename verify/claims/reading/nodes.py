"""Make one typed node from an operator's written name and its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from ..errors import ClaimError
from ..expr import RELATIONS, TRUE, TWO, ZERO, Expr, call, is_infinite, mul, zero
from ..operators import ELEMENTARY
from ..sorts import ILL, MAIN, Sort
from ..table import OPERATORS, Operator
from . import tuples

#: The space of `I` and of `vector(...)`, until what they meet fixes it.
OPEN = "?"
_INTERNAL = frozenset({"dim", "zero", "identity", "index", "apply", "matmul", "tuple", "draw"})
_OO = "oo can only be an end of a range or a limit's point, or be compared with a limit, series or integral"


@cache
def spellings() -> dict[str, list[Operator]]:
    """The operators that are written with each name."""
    found: dict[str, list[Operator]] = {}
    for operator in OPERATORS.values():
        found.setdefault(operator.written, []).append(operator)
    return found


@cache
def functions() -> dict[str, str]:
    """The usage of each name that is called, as `exp(u)` is."""
    called = ((name, entries[0].usage) for name, entries in spellings().items() if name not in _INTERNAL)
    return {name: usage for name, usage in called if "(" in usage} | {"diff_at": "diff_at(f, x, a)"}


def build(written: str, *args: Expr, value: str | None = None) -> Expr:
    """Raises ClaimError, with no place, if no operator of that name takes such arguments."""
    if any(arg.op == "tuple" for arg in args) and written not in ("tuple", "draw", "norm"):
        return tuples.entrywise(written, args, build)
    if written == "pow" and args[0].op == "norm" and args[0].args[0].op == "tuple" and args[1] == TWO:
        return tuples.square(args[0].args[0], build)
    if written == "mul" and sum(not arg.is_scalar for arg in args) > 1:
        return _product(args)
    if written in ("norm", "dot") and len(args) == 1 + (written == "dot") and all(a.is_scalar for a in args):
        return Expr("abs" if written == "norm" else "mul", args)  # a number is a vector on the line
    if written in RELATIONS or written in ("add", "piecewise"):
        args = _with_zeros(written, args)
    for choice in (args, *_placed(args), *_at_the_origin(args)):
        for operator in spellings()[written]:
            node = Expr(operator.name, choice, value)
            if node.sort != ILL and _allows_infinity(node):
                return node if OPEN in node.sort.spaces or node.op == "fun" else settled(node)
    raise ClaimError(_mismatch(written, args))


def settled(expr: Expr, space: str = MAIN) -> Expr:
    """With this space for the one that was still open."""
    if expr.op == "dim" and expr.value == OPEN:
        return Expr("dim", (), space)
    if expr.op in ("zero", "identity"):
        return Expr(expr.op, declared=expr.sort.moved({OPEN: space}))
    if expr.ops.isdisjoint(("dim", "zero", "identity")):
        return expr
    return expr.with_args(settled(arg, space) for arg in expr.args)


def _placed(args: Sequence[Expr]) -> list[tuple[Expr, ...]]:
    """The arguments with the open space set to each of the others' in turn."""
    spaces = [space for arg in args for space in _spaces(arg.sort)]
    choices = dict.fromkeys((*spaces, MAIN)) if OPEN in spaces else ()
    return [tuple(settled(arg, space) for arg in args) for space in choices if space != OPEN]


def _at_the_origin(args: Sequence[Expr]) -> list[tuple[Expr, ...]]:
    """The arguments with a 0 as the zero vector of each space in turn, as in `f(0)` and `0 in K`."""
    spaces = dict.fromkeys(space for arg in args for space in _spaces(arg.sort)) if ZERO in args else ()
    return [tuple(zero(Sort("vector", (space,))) if arg == ZERO else arg for arg in args) for space in spaces]


def _spaces(sort: Sort) -> list[str]:
    return [*sort.spaces, *(space for part in sort.parts for space in _spaces(part))]


def _product(factors: Sequence[Expr]) -> Expr:
    """From the left, as written: `c*A*B*x` is `((c*A)*B)*x`."""
    run: list[Expr] = []
    for factor in factors:
        if factor.is_scalar or all(earlier.is_scalar for earlier in run):
            run.append(factor)
        else:
            run = [build("matmul", Expr("mul", tuple(run)) if len(run) > 1 else run[0], factor)]
    return mul(run) if len(run) == 1 else Expr("mul", tuple(run))


def _with_zeros(written: str, args: Sequence[Expr]) -> tuple[Expr, ...]:
    """A 0 beside vectors or matrices is the zero of their sort."""
    other = next((arg for arg in args if arg.sort.kind in ("vector", "matrix")), None)
    if other is None or ZERO not in args:
        return tuple(args)
    if written in ("==", "!=") and other.is_vector and other.ops <= ELEMENTARY:
        return tuple(arg if arg == ZERO else build("norm", arg) for arg in args)
    return tuple(zero(other.sort) if arg == ZERO else arg for arg in args)


def _allows_infinity(node: Expr) -> bool:
    if node.op in RELATIONS and any(map(is_infinite, node.args)):
        return any(arg.may_be_infinite for arg in node.args)
    if node.op in ("series", "seq_limit"):
        return node.args[-1].op == "oo"
    return node.op != "neg" or not is_infinite(node) or node.args[0].op == "oo"


def _mismatch(written: str, args: Sequence[Expr]) -> str:
    kinds, usage = [arg.sort.widened.kind for arg in args], functions().get(written, "")
    if "infinite" in kinds and not usage.startswith(("limit", "forall", "exists", "integral")):
        return _OO
    if written in ("and", "or", "not"):
        return f"'{written}' joins comparisons such as x > 0, not terms"
    if "formula" in kinds and not (
        usage and any("p" in " ".join(_signatures(o)) for o in spellings()[written])
    ):
        return "a comparison is not a number: write indicator(x > 0), or piecewise((1, x > 0), 0)"
    if spellings()[written][0].roles[0] in "wWc" and any(arg.is_random for arg in args[1:]):
        return f"in {usage}, the parameters, the time and the range cannot be random"
    if len({space for arg in args for space in _spaces(arg.sort)}) > 1:
        shapes = " and ".join(f"{arg!s:.40} is {_described(arg.sort)}" for arg in args if arg.sort.spaces)
        return f"the shapes do not fit: {shapes}. Give sizes in 'shapes', and name the 'dimension'"
    if written == "apply" and args[0].sort.kind == "map":
        takes, got = (
            " and a ".join(s.widened.kind for s in sorts)
            for sorts in (args[0].sort.parts[:-1], [a.sort for a in args[1:]])
        )
        return f"{args[0]} takes a {takes} elsewhere, but here a {got}".replace("a real", "a number")
    if "map" in kinds and not usage:
        return "a sequence or a function is not a value: give it its index or its argument"
    if usage.startswith(f"{written}(f") and _is_no_function(written, args):
        return f"write {usage}, and list {args[0]} in 'functions'"
    if usage and written not in RELATIONS:
        return f"write {usage}"
    advice = {
        "matmul": "write dot(u, v) for the product of two vectors, and a matrix before a vector",
        "div": "cannot divide by a vector or a matrix: for a matrix, write inv(A)",
        "pow": "write norm(u)**2 or dot(u, u); a matrix takes an integer power",
        "index": "only a sequence takes an index: write x[t, i] for two, and entry(x, i) for a coordinate",
        "in": "write x in K, with K listed in 'sets'",
    }
    if written in ("<", "<=", ">", ">=") and "vector" in kinds:
        return "vectors have no order: compare their norms"
    mixed = " and a ".join(dict.fromkeys(kind.replace("real", "scalar") for kind in kinds))
    return advice.get(written, f"a {mixed} do not mix here: are 'vectors' and 'matrices' complete?")


def _is_no_function(written: str, args: Sequence[Expr]) -> bool:
    takes_a_function = all(operator.roles[1:2] != "x" for operator in spellings()[written])
    return takes_a_function and bool(args) and args[0].is_variable and args[0].sort.kind != "map"


def _signatures(operator: Operator) -> list[str]:
    return ["p"] if callable(operator.sorts) else [s.partition("->")[0] for s in operator.sorts]


def _described(sort: Sort) -> str:
    return "×".join("(the dimension)" if space in (MAIN, OPEN) else space for space in sort.spaces)


def quantified(op: str, body: Expr, bound: Sequence[Expr], guard: Expr = TRUE) -> Expr:
    """Over all values of several variables at which `guard` holds."""
    if not bound:
        from ..domain import holds

        return body if guard == TRUE else call("implies", holds(guard), body)
    for x in reversed(bound):
        body, guard = call(op, body, x, guard), TRUE
    return body


def binding(written: str, count: int) -> str:
    """How a call binds its second argument: as an integer "k", a real "x", by its own sort "z", or not."""
    if written in ("forall", "exists", "sup", "inf", "fun", "limit"):
        return "k" if count == 4 and written in ("forall", "exists") else "z"
    if written in ("diff", "diff_at", "integral"):
        return "x"
    ranges = count == 4 and any(operator.roles[1:2] == "x" for operator in spellings().get(written, ()))
    return "k" if ranges or written == "vector" else ""
