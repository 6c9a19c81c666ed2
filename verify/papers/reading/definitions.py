"""What a formula defines, and what it presupposes."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from verify.claims.tex.terms import BINDERS, RANGED, Symbol, Term, call, moved, number, shifted


def head_of(term: Term, at_any_point: bool = False) -> Term | None:
    """The left side of an equation that could define it: a name, perhaps with plain indices and arguments."""
    if not term.is_call("==") or (left := term.args[0]).kind not in ("name", "apply"):
        return None
    arguments = left.args[1:] if left.kind == "apply" and not at_any_point else ()
    if left.symbol.name.startswith("unknown") or any(part.kind != "name" or part.args for part in arguments):
        return None
    return None if left in term.args[1].walk() else left


def definable(term: Term) -> Symbol | None:
    """The symbol that it defines for all arguments, if it does so outright."""
    bound = []
    while term.is_call("forall") and len(term.args) == 2:
        bound.append(term.args[1])
        term = term.args[0]
    head = head_of(term)
    if not head or head.symbol in term.args[1].symbols:
        return None
    slots = [*head.args[0].args, *head.args[1:]] if head.kind == "apply" else list(head.args)
    return head.symbol if len(slots) == len(bound) and set(slots) == set(bound) else None


def as_smoothness(term: Term, points: Collection[Symbol]) -> Term | None:
    """`smooth(f, L)`, if the term is its defining inequality at two of these arbitrary points."""
    gradients = [part for part in term.walk() if part.is_call("grad") and len(part.args) == 2]
    if len(gradients) != 2 or not term.is_call("<=") or len(term.args[1].args) != 2:
        return None
    (function, x), (other, y), size = gradients[0].args, gradients[1].args, term.args[1].args[0]

    def distance(a: Term, b: Term) -> Term:
        return call("norm", Term("add", args=(a, Term("neg", args=(b,)))))

    is_arbitrary = all(
        p.kind == "name" and p.symbol in points and p.symbol not in size.symbols for p in (x, y)
    )
    bounds = (Term("mul", dot, (size, distance(*pair))) for pair in ((x, y), (y, x)) for dot in ("", "."))
    is_it = function == other and x != y and term.args[0] == distance(*gradients) and term.args[1] in bounds
    return call("smooth", function, size) if is_arbitrary and is_it else None


def presuppositions(term: Term) -> Iterator[Term]:
    """What must hold for a printed formula to mean anything, where its form does not ensure it."""
    if term.is_call(*BINDERS):
        if term.is_call(*RANGED) and term.args[2] == number(1) and term.args[3].kind == "name":
            yield call(">=", term.args[3], number(1))
        elif term.is_call(*RANGED) and term.args[2].kind == "number":
            top, offset = shifted(term.args[3])
            if top and top.kind == "name" and not top.args:  # as n is a count, in a sum from 0 to n or n - 1
                yield call(">=", top, moved(term.args[2], -offset - (offset < 0)))
        inner = list(presuppositions(term.args[0]))
        yield from (part for part in inner if Symbol(term.binds) not in part.symbols)
        is_filled = call(">=", term.args[1], number(1))  # an inner sum may well start out empty
        bound = [part for part in inner if Symbol(term.binds) in part.symbols and part != is_filled]
        if term.is_call(*RANGED) and term.args[3].symbols:
            yield from (call("forall", part, *term.args[1:]) for part in bound)
        elif bound or not term.is_call(*RANGED) or term.args[3].is_call("oo"):
            yield call("==", Term("add", args=(term, number(0))), term)
        return
    if term.is_call("piecewise", "prob"):
        return
    for part in term.args:
        yield from presuppositions(part)
    if term.is_call("grad") and term.args:
        yield call("differentiable", term.args[0])
    if not term.args or not term.args[-1].symbols | (term.args[0].symbols if term.kind == "pow" else set()):
        return
    if term.kind == "div" and term.args[1].symbols:
        yield call("!=", term.args[1], number(0))
    elif term.is_call("log", "gamma"):
        yield call(">", term.args[0], number(0))
    elif term.is_call("sqrt"):
        yield call(">=", term.args[0], number(0))
    elif term.is_call("inv") or (
        term.kind == "pow" and term.args[1].kind != "number" and term.args[0].symbols
    ):
        yield call("==", term, term)
