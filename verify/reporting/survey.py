"""What can only be seen across lemmas: their papers, their errors, and which lean on weaker ones."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from verify.records import STATUS, CheckResult, LemmaResult, Report, Verdict

from .counts import assumptions
from .document import Badge, Code, Grade, Heading, Inline, Line, Link, joined, slug
from .slips import GRADES, slips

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
        self._paper, self.short = _papers(report.lemmas)
        #: The results of each paper, by its title. Those that belong to none are under "".
        self.papers: dict[str, list[LemmaResult]] = defaultdict(list)
        self.users: dict[str, list[str]] = defaultdict(list)
        for lemma in report.lemmas:
            self.papers[self.paper(lemma)].append(lemma)
            for used in dict.fromkeys(lemma.uses):
                self.users[used].append(lemma.id)
        self._weak = {verdict: self._spread(verdict) for verdict in STATUS if verdict in WEAKNESS}
        self.slips = {paper: slips(lemmas) for paper, lemmas in self.papers.items()}
        self._grades: dict[tuple[str, str], str] = {
            (lemma.id, check.id): slip.grade
            for found in self.slips.values()
            for slip in found
            for lemma, check in slip.findings
        }

    def paper(self, lemma: LemmaResult) -> str:
        return self._paper[lemma.id]

    def heading(self, paper: str) -> str:
        return paper or ("Other results" if len(self.papers) > 1 else "")

    def subheading(self, paper: str) -> list[Heading]:
        return [Heading(3, self.heading(paper))] if len(self.papers) > 1 else []

    def grade(self, lemma: LemmaResult) -> Line:
        """The worst grade among the errors in its statement, to follow its verdict."""
        found = (self._grades.get((lemma.id, c.id)) for c in lemma.checks if c.role == "statement")
        worst = min(filter(None, found), key=GRADES.index, default="ungraded")
        return [] if worst == "ungraded" else [" ", Grade(worst, worst)]

    def _spread(self, verdict: Verdict) -> dict[str, list[str]]:
        """For each lemma, the nearest results with this verdict that it uses, directly or not."""
        found: dict[str, list[str]] = {}
        weak = [id for id in self.users if id in self.lemmas and self.lemmas[id].verdict == verdict]
        # Origins that a later lemma is spared must not crowd out one that it leans on.
        room = _NAMED + len({id for lemma in self.report.lemmas for id in lemma.unaffected_by})
        queue = deque((id, id) for id in weak)
        while queue:
            origin, reached = queue.popleft()
            for user in self.users.get(reached, ()):
                if verdict == "refuted" and origin in self.lemmas[user].unaffected_by:
                    continue
                origins = found.setdefault(user, [])
                if origin != user and origin not in origins and len(origins) <= room:
                    origins.append(origin)
                    queue.append((origin, user))
        return found

    def leans_on(self, lemma: LemmaResult) -> Verdict | None:
        """The worst verdict among all that the lemma rests on, unless that is `proved`."""
        return next((verdict for verdict, found in self._weak.items() if found.get(lemma.id)), None)

    def taints(self, used: str, user: str) -> bool:
        """Whether `user` leans on a refuted result by way of `used`."""
        origins = {*self._weak["refuted"].get(used, ()), *[used] * (self.lemmas[used].verdict == "refuted")}
        return bool(origins - self.lemmas[user].unaffected_by.keys())

    def weak_supports(self, lemma: LemmaResult) -> Iterator[tuple[Verdict, Line]]:
        for verdict, found in self._weak.items():
            if ids := found.get(lemma.id):
                links = joined([self.link(id, lemma)] for id in ids[:_NAMED])
                yield verdict, [*links, " and others" if len(ids) > _NAMED else ""]

    def link(self, id: str, within: LemmaResult | None = None) -> Inline:
        """Names the paper too, unless that is clear from where the link stands."""
        if not (lemma := self.lemmas.get(id)):
            return Code(id)
        paper = self.paper(lemma)
        is_clear = not paper or len(self.papers) == 1 or (within and self.paper(within) == paper)
        return Link(name(lemma) if is_clear else f"{name(lemma)} ({self.short[paper]})", anchor(lemma))


def _papers(lemmas: Sequence[LemmaResult]) -> tuple[dict[str, str], dict[str, str]]:
    """The title of each lemma's paper, by default after its folder, and a short name for each paper."""
    named: dict[str, set[str]] = defaultdict(set)
    for lemma in lemmas:
        if lemma.paper:
            named[_folder(lemma)].add(lemma.paper)
    titles, short = {}, dict[str, str]()
    for lemma in lemmas:
        folder = _folder(lemma)
        shared = min(named[folder]) if folder and len(named[folder]) == 1 else ""
        titles[lemma.id] = title = lemma.paper or shared or folder[:1].upper() + folder[1:]
        short.setdefault(title, folder if shared or not lemma.paper else title)
    return titles, short


def name(lemma: LemmaResult) -> str:
    return lemma.title or lemma.id


def _folder(lemma: LemmaResult) -> str:
    """The folder of a lemma module, in words. A claim in a claim file has none."""
    folder = lemma.id.rpartition(".")[0] if name(lemma) != lemma.id else ""
    return folder.replace("_", " ")


def anchor(lemma: LemmaResult) -> str:
    return f"lemma-{slug(lemma.id)}"


def badge(record: LemmaResult | CheckResult) -> Badge:
    """The verdict, which is never shown without its conditions."""
    if isinstance(record, LemmaResult) and not record.is_checked:
        return Badge("undecided", "statement not checked")
    is_special = isinstance(record, CheckResult) and record.special_case and record.verdict == "proved"
    text = record.verdict + (" in a special case" if is_special else "")
    return Badge(record.verdict, text + (", with assumptions" if assumptions(record) else ""))


def is_open(check: CheckResult) -> bool:
    """Whether it is unsettled: undecided, broken, or declared an erratum and yet passed."""
    return check.status != "fail" and check.exit_code() != 0
