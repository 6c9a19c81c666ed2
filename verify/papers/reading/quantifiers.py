"""Free indices, their ranges, and facts that hold for all of them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from verify.claims.tex.terms import INFINITY, RANGED, Symbol, Term, all_of, call, name, number, plus, shifted

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def subscripts(term: Term) -> list[Symbol]:
    """The free small letters that index something. A capital, such as T, is a horizon."""
    holders = (p for p in term.walk() if p.kind == "name" or p.is_call("expect_at", "known"))
    found = {s for p in holders for index in p.args[p.kind == "call" :] for s in index.symbols}
    return sorted(s for s in found & term.symbols if s == Symbol(s.name) and not s.name[0].isupper())


def horizons(term: Term) -> set[Symbol]:
    """The symbols in the limits of its sums and ranges."""
    ranged = (p for p in term.walk() if p.is_call(*RANGED, "forall") and len(p.args) == 4)
    return {s for part in ranged for limit in part.args[2:] for s in limit.symbols} & term.symbols


def bound_on(term: Term, variable: Symbol) -> tuple[str, Term] | None:
    """If it only bounds the variable, as `1 <= t` does: the sign, with that on its left, and the bound."""
    if term.is_call(*_MIRRORED):
        left, right = term.args
        for own, other, sign in ((left, right, term.value), (right, left, _MIRRORED[term.value])):
            if own == name(variable.name) and variable not in other.symbols:
                return sign, other
    return None


def unquantified(term: Term) -> Term:
    while term.is_call("forall"):
        term = term.args[0]
    return term


def ranges_in(term: Term) -> Iterable[tuple[str, Term, Term]]:
    while term.is_call("forall"):
        if len(term.args) == 4:
            yield term.binds, *term.args[2:]
        term = term.args[0]


def for_all(
    body: Term, variables: Sequence[Symbol], guards: Sequence[Term], integers: Collection[Symbol]
) -> Term:
    """`body` under its guards, for all values of the variables. Bounds on an integer become its range."""
    guards = list(dict.fromkeys(guards))
    for variable in reversed(variables):
        own, ends = [guard for guard in guards if variable in guard.symbols], dict[str, Term]()
        guards = [guard for guard in guards if guard not in own]
        bounds = {g: found for g in own if variable in integers and (found := _whole_bound(g, variable))}
        for guard, (side, limit) in bounds.items() if any(s == ">" for s, _ in bounds.values()) else ():
            (base, offset), (old_base, old) = shifted(limit), shifted(ends.setdefault(side, limit))
            if base == old_base:
                ends[side] = limit if (offset > old) == (side == ">") else ends[side]
                own.remove(guard)
        body = call("implies", all_of(own), body) if own else body
        limits = (ends[">"], ends.get("<", INFINITY)) if ends else ()
        body = call("forall", body, name(variable.name), *limits)
    return call("implies", all_of(guards), body) if guards else body


def _whole_bound(guard: Term, variable: Symbol) -> tuple[str, Term] | None:
    """The side, as < or >, and the last integer that the guard allows there."""
    sign, limit = bound_on(guard, variable) or ("", guard)
    is_whole = all(part.kind in ("name", "add", "neg") or part.value.isdecimal() for part in limit.walk())
    return (
        (sign[0], limit if sign[1:] else plus(limit, 1 if sign == ">" else -1)) if sign and is_whole else None
    )


def usual_start(term: Term, variable: Symbol) -> Term:
    """`t >= 0`, or `t >= 1` if the formula looks back from t, sums from 1 up to it, or computes with it."""
    own = name(variable.name)
    erased = term.mapped(
        lambda p: name(p.value) if p.kind == "name" and p.args in ((own,), (plus(own, 1),)) else p
    )
    is_shifted = any(plus(own, 1) in part.args for part in term.walk() if part.kind == "name")
    looks_back = any(plus(own, -1) in part.args for part in term.walk())
    divides = any(p.kind == "div" and variable in p.args[1].symbols for p in erased.walk())
    return call(">=", own, number(int(looks_back or (divides and not is_shifted) or variable.name in "ij")))


def parameters(head: Term) -> list[Symbol]:
    return [*subscripts(head), *(part.symbol for part in head.args[1:] if head.kind == "apply")]
