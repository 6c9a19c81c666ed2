"""A context without end, cut off a little after the last index that the link can speak of.

A point that meets the rest is far easier to find. It does not show the link false, since it may not go on.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.claims.tex.terms import INFINITY, Symbol, Term, call, name, number

from .tasks import Offer

_BEYOND = 2


def within_a_horizon(show: Term, offers: Sequence[Offer]) -> list[Offer] | None:
    """None if nothing is without end, or if a series or a limit could feel the cut."""
    terms = [show, *(offer.term for offer in offers)]
    parts = [part for term in terms for part in term.walk()]
    if any(INFINITY in part.args and not part.is_call("forall") for part in parts) or INFINITY in show.walk():
        return None
    ends = sorted({s for term in terms for s in term.indices if s == Symbol(s.name)})
    listed = (index for part in parts if part.kind == "name" for index in part.args)
    largest = max((int(p.value) for index in listed for p in index.walk() if p.value.isdecimal()), default=0)
    last = Term("add", args=(*(name(end.name) for end in ends), number(max(largest, _BEYOND))))

    def cut(part: Term) -> Term:
        if part.is_call("forall") and part.args[3:] == (INFINITY,):
            return call("forall", *part.args[:3], last if ends else last.args[0])
        return part

    found = [offer._replace(term=offer.term.mapped(cut)) for offer in offers]
    return found if found != list(offers) else None
