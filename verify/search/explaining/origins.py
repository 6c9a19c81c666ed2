"""Which of a goal's hypotheses each hypothesis of a subgoal comes from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import conjuncts
from verify.claims.reading.meanings import unfolded
from verify.kernel.rules.quantifiers import at_an_outcome, instance

Origins = dict[Expr, tuple[Expr, ...]]


def origins(goal: Claim, rule: str, args: Sequence[Any], subgoal: Claim) -> Origins:
    """For those that the rule rewrote, or took an instance of. What it assumes or proves is left out."""
    old = set(goal.hypotheses)
    if not (new := [h for h in subgoal.hypotheses if h not in old]):
        return {}
    if rule == "generalise":
        terms, by_form = named_terms(args[0], subgoal), {canonical(h): h for h in goal.hypotheses}
        found = {h: by_form.get(canonical(h.substitute(terms))) for h in new}
        rest = tuple(h for h in goal.hypotheses if h not in found.values() and h not in subgoal.hypotheses)
        return {h: (source,) if source else _alike(h, rest) for h, source in found.items()}
    if rule in ("instantiate", "tidy", "unfold", "introduce"):
        images = [(part, (h,)) for h, image in _images(goal, rule, args) for part in conjuncts(image)]
        return {part: source for part, source in reversed(images) if part not in old}
    return (
        dict(_in_place(goal.hypotheses, subgoal.hypotheses)) if rule not in ("restate", "specialise") else {}
    )


def named_terms(groups: Sequence[Sequence[Expr]], subgoal: Claim) -> dict[Expr, Expr]:
    """The term that each new variable of the rule `generalise` stands for."""
    terms = {f"{{{group[0]}}}": group[0] for group in groups}
    return {v: terms[v.value] for v in subgoal.variables if v.value in terms}


def _alike(formula: Expr, candidates: Sequence[Expr]) -> tuple[Expr, ...]:
    plain = {v for v in formula.variables if not v.value.startswith("{")}
    return tuple(h for h in candidates if h.op == formula.op and plain <= {*h.variables})


def _images(goal: Claim, rule: str, args: Sequence[Any]) -> Iterator[tuple[Expr, Expr]]:
    if rule == "instantiate":
        yield from ((h, instance(h, values)[1]) for h, values in args[0])
    elif rule == "unfold":
        yield from ((h, unfolded(h, args[0])) for h in goal.hypotheses if args[0] in h.ops)
    elif rule == "tidy" or goal.show.op == "surely":
        yield from ((h, (tidied if rule == "tidy" else at_an_outcome)(h)) for h in goal.hypotheses)


def _in_place(old: Sequence[Expr], new: Sequence[Expr]) -> Iterator[tuple[Expr, tuple[Expr, ...]]]:
    """Most rules keep the order of the hypotheses, and put what they assume last."""
    if new[: len(old)] == old:
        return
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "replace" and d - c >= b - a:
            yield from (
                (h, (source,)) for h, source in zip(new[c:d], old[a:b], strict=False) if h.op == source.op
            )
        elif kind == "replace":
            yield from ((h, tuple(source for source in old[a:b] if source.op == h.op)) for h in new[c:d])
