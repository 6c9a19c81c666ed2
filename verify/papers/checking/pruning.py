"""Restate a link's proof with only those parts of its context that it uses."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf

from verify.claims import Claim, ClaimError, Expr
from verify.claims.expr import conjuncts
from verify.kernel import Rejected, Theorem
from verify.kernel.clock import at_most
from verify.search.engine import Search
from verify.search.explaining import Trimmer

from .attempts import Attempt, Attempts
from .claims import hypotheses
from .guards import moved, pieces
from .tasks import Offer

#: The most seconds for proving that one of the link's terms is defined.
_DEFINED = 0.12


def with_what_it_uses(attempts: Attempts, proof: Attempt, trimmer: Trimmer) -> Attempt:
    """A condition for a term to be defined is proved, where that is routine, and else stays a hypothesis."""
    theorem, claim = proof.decision.theorem, proof.statement.claim
    assert theorem
    written = dict(zip(proof.statement.table["given"], proof.statement.given, strict=True))
    texts = hypotheses(proof.show, proof.offers, attempts.vocabulary, lets=proof.mode != "focused")
    says = {offer: {*conjuncts(written[text])} for offer, text in texts.items()}
    stated = {h for offer in says if offer.kind != "presupposed" for h in says[offer]}
    granted = {h for parts in says.values() for h in parts} - stated
    doubtful = {h for offer in says if offer.kind == "printed" for h in says[offer]} | granted
    parts = [_lean(trimmer, part) for part in pieces(theorem)]
    search, firm = Search(inf), tuple(h for h in claim.hypotheses if h not in doubtful)
    lemmas: list[Theorem] = []
    for condition in (h for h in claim.hypotheses if h in granted & _used(parts)):
        with at_most(_DEFINED):
            found = search.routine(Claim(firm, condition))
            lemmas += [_lean(trimmer, found)] if found else []
    used = _used([*parts, *lemmas]) - {lemma.claim.show for lemma in lemmas}
    kept = _with_definitions(proof, [offer for offer in says if says[offer] & used], says)
    with suppress(Rejected, ClaimError):
        statement, offers = attempts.statement(proof.show, kept, lets=proof.mode != "focused")
        decision = replace(proof.decision, theorem=moved(theorem, statement.claim, lemmas, parts))
        return proof._replace(offers=offers, statement=statement, decision=decision)
    return proof


def _lean(trimmer: Trimmer, theorem: Theorem) -> Theorem:
    short = trimmer.trimmed(theorem)
    return short.premises[0] if short.rule.name in ("keep", "restate") and _only_drops(short) else short


def _only_drops(theorem: Theorem) -> bool:
    return len(theorem.premises) == 1 and {*theorem.premises[0].claim.hypotheses} <= {
        *theorem.claim.hypotheses
    }


def _used(theorems: Sequence[Theorem]) -> set[Expr]:
    return {h for theorem in theorems for h in theorem.claim.hypotheses}


def _with_definitions(proof: Attempt, used: Sequence[Offer], stated: Collection[Offer]) -> list[Offer]:
    """And the definitions that are written out in them or in the link."""
    kept, lets = set(used), [offer for offer in proof.offers if offer not in stated]
    for _ in lets:
        symbols = proof.show.symbols.union(*(offer.term.symbols for offer in kept))
        kept.update(offer for offer in lets if offer.defines in symbols)
    return [offer for offer in proof.offers if offer in kept]
