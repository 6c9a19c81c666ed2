"""The reason for one step, as a sentence. Formulas stand between backticks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, compare
from verify.kernel import Premise, Theorem

#: The number of a line, or a quotation.
Cite = int | str
Quote = Callable[[Expr], str]
#: For rules that only gather what has been shown.
_GATHERING = {
    **dict.fromkeys(("assumption", "evident", "split", "domain", "introduce", "unfold"), "By {}."),
    "absurd": "This case cannot occur, by {}.",
    "cases": "In both cases, by {}.",
    "either": "In each case, by {}.",
    "branches": "In each branch, by {}.",
    "termwise": "Add up {}, term by term.",
    "estimate": "Chain {}.",
}


def listed(cites: Iterable[Cite]) -> str:
    *most, last = [f"({cite})" if isinstance(cite, int) else cite for cite in dict.fromkeys(cites)] or [""]
    return f"{', '.join(most)} and {last}" if most else last


def citing(template: str, cites: Iterable[Cite], otherwise: str = "") -> str:
    return template.format(text) if (text := listed(cites)) else otherwise


def said(theorem: Theorem, quote: Quote) -> str:
    """The rule's own words, with its arguments."""
    values = dict(zip(theorem.rule.parameters, theorem.args, strict=False))
    facts = [f"“{name}” at {', '.join(map(quote, terms))}" for name, terms in values.get("known", ())]
    texts = {key: quote(value) if isinstance(value, Expr) else value for key, value in values.items()}
    text = theorem.rule.says.format_map({**texts, "known": f"Use {'; '.join(facts)}. Then " if facts else ""})
    return text.replace(" equals `1` times ", " equals ")


def reason(rule: str, says: Sequence[str], cites: Sequence[Cite], is_leaf: bool = False) -> str:
    if rule in _GATHERING and cites:
        return citing(_GATHERING[rule], cites)
    return (
        " ".join(says) + citing(" It needs {}." if is_leaf else " Then use {}.", cites) or "This is evident."
    )


def applying(
    theorem: Premise | Cite, values: Sequence[tuple[str, Expr]], cites: Sequence[Cite], quote: Quote
) -> str:
    name = str(theorem).removeprefix("./").removesuffix(" (real)").removesuffix(" (matrix)")
    at = (f"`{x} = {quote(value)[1:]}" for x, value in values if f"`{x.strip('{}')}`" != quote(value))
    source = f"“{name}”" if isinstance(theorem, Premise) else listed([theorem])
    return f"By {source}{citing(' at {}', at)}{citing(', since {}', cites)}."


def combination(
    factor: Expr, parts: Sequence[tuple[Expr, Sequence[Cite]]], others: Sequence[Cite], quote: Quote
) -> str:
    """Each part is a weight and the relations that it multiplies. `others` give the weights their signs."""

    def part(weight: Expr, relations: Sequence[Cite]) -> str:
        if not relations:
            return quote(compare(weight, ">="))
        return " times ".join([quote(weight)] * (weight != ONE) + [listed([cite]) for cite in relations])

    texts = [part(*pair) for pair in parts if pair[1] or pair[0].variables] or [part(*pair) for pair in parts]
    is_single = len(texts) == 1 and " times " not in texts[0]
    verb = "Rearrange" if is_single else "Add" if texts[1:] else "Take"
    end = (
        ""
        if factor == ONE
        else ", which cannot be"
        if factor == ZERO
        else f", which gives {quote(factor)} times this"
    )
    return f"{verb} {listed(texts)}{end}{citing(', using {}', others)}."
