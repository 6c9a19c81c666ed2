"""What can only be seen across lemmas: their names in the report, and which lean on weaker ones."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator

from verify.records import STATUS, CheckResult, LemmaResult, Report, Verdict

from .document import Badge, Code, Inline, Line, Link, joined, slug

#: How many of the weak results under a lemma are named, for each verdict. Naming all is quadratic.
_NAMED = 4
WEAKNESS: dict[Verdict, str] = {
    "refuted": "refuted",
    "error": "broken",
    "undecided": "undecided",
    "tested": "tested",
}


class Survey:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.lemmas = {lemma.id: lemma for lemma in report.lemmas}
        self.collections: dict[str, list[LemmaResult]] = defaultdict(list)
        self.users: dict[str, list[str]] = defaultdict(list)
        for lemma in report.lemmas:
            self.collections[collection(lemma)].append(lemma)
            for used in dict.fromkeys(lemma.uses):
                self.users[used].append(lemma.id)
        self._weak = {verdict: self._spread(verdict) for verdict in STATUS if verdict in WEAKNESS}

    def _spread(self, verdict: Verdict) -> dict[str, list[str]]:
        """For each lemma, the nearest results with this verdict that it uses, directly or not."""
        found: dict[str, list[str]] = {}
        weak = [id for id in self.users if id in self.lemmas and self.lemmas[id].verdict == verdict]
        queue = deque((id, id) for id in weak)
        while queue:
            origin, reached = queue.popleft()
            for user in self.users.get(reached, ()):
                origins = found.setdefault(user, [])
                if origin != user and origin not in origins and len(origins) <= _NAMED:
                    origins.append(origin)
                    queue.append((origin, user))
        return found

    def leans_on(self, lemma: LemmaResult) -> Verdict | None:
        """The worst verdict among all that the lemma rests on, unless that is `proved`."""
        return next((verdict for verdict, found in self._weak.items() if found.get(lemma.id)), None)

    def weak_supports(self, lemma: LemmaResult) -> Iterator[tuple[Verdict, Line]]:
        for verdict, found in self._weak.items():
            if ids := found.get(lemma.id):
                links = joined([self.link(id, lemma)] for id in ids[:_NAMED])
                yield verdict, [*links, " and others" if len(ids) > _NAMED else ""]

    def link(self, id: str, within: LemmaResult | None = None) -> Inline:
        """Names the collection too, unless that is clear from where the link stands."""
        if not (lemma := self.lemmas.get(id)):
            return Code(id)
        group = collection(lemma)
        is_clear = not group or len(self.collections) == 1 or (within and collection(within) == group)
        return Link(name(lemma) if is_clear else f"{name(lemma)} ({group})", anchor(lemma))


def name(lemma: LemmaResult) -> str:
    return lemma.title or lemma.id


def collection(lemma: LemmaResult) -> str:
    """The paper or folder of a lemma module, in words. A claim in a claim file has none."""
    folder = lemma.id.rpartition(".")[0] if name(lemma) != lemma.id else ""
    return folder.replace("_", " ")


def anchor(lemma: LemmaResult) -> str:
    return f"lemma-{slug(lemma.id)}"


def assumptions(lemma: LemmaResult) -> list[str]:
    """What the verdict of the lemma's statement assumes."""
    statements = (check for check in lemma.checks if check.role == "statement")
    return list(dict.fromkeys(text for check in statements for text in check.assumptions))


def badge(record: LemmaResult | CheckResult) -> Badge:
    """The verdict, which is never shown without its conditions."""
    assumed = record.assumptions if isinstance(record, CheckResult) else assumptions(record)
    is_special = isinstance(record, CheckResult) and record.special_case and record.verdict == "proved"
    text = record.verdict + (" in a special case" if is_special else "")
    return Badge(record.verdict, text + (", with assumptions" if assumed else ""))


def is_open(check: CheckResult) -> bool:
    """Whether it is unsettled: undecided, broken, or declared an erratum and yet passed."""
    return check.status != "fail" and check.exit_code() != 0
