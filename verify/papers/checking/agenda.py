"""Which links can be checked next, and the lemmas that their answers add up to."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.claims.tex.cleaning import is_letter
from verify.claims.tex.reading import Reading, unknowns_of
from verify.claims.tex.sorts import is_transpose
from verify.claims.tex.tokens import TexError, Token, spelled
from verify.claims.tex.writing import SortError
from verify.records import CheckResult, LemmaResult, LinkText, Place

from ..reading.model import Context, Fact, Link, Paper
from ..source.structure import Unit
from .claims import written
from .context import Selection
from .fitting import Fitting
from .lines import Standing, index_bounds
from .tasks import Answer, Offer, Task, Vocabulary

NOT_RUN = "not run"


def located(token: Token) -> str:
    return f"{token.file}:{token.line}"


def vocabulary_of(paper: Paper, unit: Unit, context: Context) -> Vocabulary:
    return Vocabulary(
        context.notation.declared, context.shapes, paper.sorts.get(unit, {}), frozenset(paper.constants)
    )


class Agenda:
    """A link waits for the earlier ones that it may use, so the findings do not depend on the workers."""

    def __init__(self, paper: Paper, name: str, units: Sequence[Unit]) -> None:
        """`name` is the main file's. Only the links of these units are checked."""
        self.paper, self._name = paper, name
        self._units, wanted = units, set(units)
        self.links = [link for link in paper.links if link.unit in wanted]
        self._order = {link: number for number, link in enumerate(self.links)}
        self.results: dict[Link, CheckResult] = {}
        self._pending = dict(self._unchecked())
        self._standings: dict[Link, Standing] = {}
        self._selections: dict[Link, Selection] = {}
        self._used: dict[Link, list[Fact]] = {}
        self._waiting: dict[Link, list[Link]] = defaultdict(list)

    def _unchecked(self) -> Iterator[tuple[Link, CheckResult]]:
        counts = Counter[str]()
        for link in self.links:
            place, tokens = link.place, link.tokens
            counts[title := located(place)] += 1
            text = LinkText(
                link.chain, spelled(tokens[: link.sign]), place.text, spelled(tokens[link.sign + 1 :])
            )
            name = title if counts[title] == 1 else f"{title}#{counts[title]}"
            source = Place(place.file, place.line)
            yield (
                link,
                CheckResult(
                    name, "step", "undecided", name, NOT_RUN, source=source, finding="open", link=text
                ),
            )

    def begin(self) -> Iterator[tuple[Link, Task]]:
        """The first link of each unit."""
        previous: dict[object, Link] = {}
        first: list[Link] = []
        for link in self.links:
            (self._waiting[previous[link.unit]] if link.unit in previous else first).append(link)
            previous[link.unit] = link
        return self._ready(first)

    def _ready(self, links: list[Link]) -> Iterator[tuple[Link, Task]]:
        while links:
            link = links.pop(0)
            if isinstance(task := self._task(link), Task):
                yield link, task
            elif isinstance(task, Link):
                self._waiting[task].append(link)
            else:
                self.results[link] = task
                links += self._waiting.pop(link, ())

    def answered(self, link: Link, answer: Answer) -> Iterator[tuple[Link, Task]]:
        """Note an answer, and give the links that waited for it."""
        selection, check = self._selections.pop(link), self._after_a_slip(link, answer.check)
        numbers = (n for number in answer.used for n in (*selection.rests_on.get(number, ()), number))
        offers = [selection.offers[number] for number in dict.fromkeys(numbers)]
        used = [(offer, selection.facts[offer.number]) for offer in offers]
        printed = self._used[link] = [fact for offer, fact in used if fact and offer.kind == "printed"]
        follows = check.finding == "follows"
        bounds = (
            [o.term for o in offers if o.kind == "bound"]
            if follows
            else index_bounds(selection.term, link.context.hypotheses)
        )
        is_flawed = check.finding in ("false", "suspect") or any(map(selection.is_flawed, printed))
        is_proved = follows and all(map(selection.is_proved, printed))
        needs = frozenset(fact for _, fact in used if fact) if follows and not printed else None
        defined = tuple(offer.term for offer in offers if offer.kind == "presupposed")
        self._standings[link] = Standing(is_proved, is_flawed, tuple(bounds), needs, defined)
        self.results[link] = self._explained(link, check, used) if follows else check
        return self._ready(self._waiting.pop(link, []))

    def _slip_before(self, link: Link) -> CheckResult | None:
        before = self.links[max(self._order[link] - 1, 0)]
        found = self.results.get(before) if before.chain == link.chain else None
        return found if found and found.finding in ("false", "suspect") else None

    def _after_a_slip(self, link: Link, check: CheckResult) -> CheckResult:
        """A link whose left side was mistyped may fail for that reason alone."""
        if not ((slip := self._slip_before(link)) and slip.link and check.link):
            return check
        if check.finding == "needs context" or (
            check.finding == "suspect" and check.link.mend == slip.link.mend
        ):
            message = f"It fails, perhaps only because its left side holds the slip at {slip.id}."
            return replace(
                check, finding="needs context", message=message, link=replace(check.link, mend="", settle=())
            )
        return check

    def _explained(
        self, link: Link, check: CheckResult, used: list[tuple[Offer, Fact | None]]
    ) -> CheckResult:
        assert check.link and isinstance(link.reading, Reading)
        beside = [link.reading.term, *(offer.term for offer, _ in used)]
        texts = [
            (offer, fact, written(offer.term, vocabulary_of(self.paper, link.unit, link.context), beside))
            for offer, fact in used
        ]
        lines = [f"{located(fact.place)}: {text}" for _, fact, text in texts if fact]
        ranges = " and ".join(text for offer, _, text in texts if offer.kind == "bound")
        assumed = tuple(
            f"its terms are defined: {text}" for offer, _, text in texts if offer.kind == "presupposed"
        )
        places = ", ".join(dict.fromkeys(located(fact.place) for _, fact, _ in texts if fact))
        message = (
            f"It follows {f'from {places}' if places else 'on its own'}{f', for {ranges}' if ranges else ''}."
        )
        check = replace(check, assumptions=(*check.assumptions, *assumed), trusts=(*check.trusts, *assumed))
        return replace(check, message=message, link=replace(check.link, used=tuple(lines)))  # type: ignore[type-var]

    def _task(self, link: Link) -> Task | Link | CheckResult:
        """Its task, or a link that it must wait for, or its finding if it cannot be read."""
        pending, reading, vocabulary = (
            self._pending[link],
            link.reading,
            vocabulary_of(self.paper, link.unit, link.context),
        )
        assert pending.link
        if isinstance(reading, TexError):
            return _unread(
                pending,
                f"{located(reading.token)}: {reading}" if reading.token.file else str(reading),
                reading.settle,
            )
        try:
            text = replace(
                pending.link,
                read_as=written(reading.term, vocabulary),
                notes=tuple(self._notes(link, reading)),
            )
        except SortError as error:
            transposes = {part.args[1] for part in error.term.walk() if is_transpose(part)}
            letters = ", ".join(
                dict.fromkeys(
                    link.tokens[p.span[0]].text
                    for p in error.term.walk()
                    if p.kind == "name" and p.span[1] and p.symbol in error.term.symbols - error.term.indices
                    if is_letter(link.tokens[p.span[0]]) and p not in transposes
                )
            )
            return _unread(
                pending, f"its sorts do not fit: {error}", f"% verify: vectors, matrices or reals {letters}"
            )
        selection = Fitting(link, vocabulary.sorts, self._standings)
        for other in (other for fact in selection.lines for other in fact.links):
            if self._order.get(other, len(self.links)) < self._order[link] and other not in self.results:
                return other
        self._selections[link], pending = selection, replace(pending, link=text, message="")
        self._pending[link] = replace(pending, message=NOT_RUN)
        in_one_file = len({token.file for token in link.tokens}) == 1
        start, end = min(t.start for t in link.tokens), max(t.end for t in link.tokens)
        source = self.paper.texts[link.place.file][start:end] if in_one_file else ""
        context = link.context
        is_annotated = any(fact.declared for fact in context.hypotheses)
        return Task(
            pending,
            tuple(link.tokens),
            link.sign,
            source,
            start,
            reading._replace(guesses=selection.unsettled(reading.term, reading.guesses)),
            context.notation,
            vocabulary,
            selection.tiers(),
            tuple(selection.gaps()),
            context.complete,
            is_annotated,
            selection.is_self_contained(),
            bool(self._slip_before(link)),
            selection.matches(),
            selection.restated(),
            not link.in_proof,
        )

    def _notes(self, link: Link, reading: Reading) -> Iterator[str]:
        yield from (
            f"{doubt.taken[0].upper()}{doubt.taken[1:]}." if doubt.taken[0] == "t" else f"{doubt.taken}."
            for doubt in reading.doubts
        )
        yield from (f"{guess}." for guess in reading.guesses if not guess.startswith("%"))
        keys = (
            {f"unknown{number}": key for key, number in link.context.notation.unknowns.items()}
            if unknowns_of(reading.term)
            else {}
        )
        for name in dict.fromkeys(part.value for part in unknowns_of(reading.term)):
            yield f"{name} stands for {keys.get(name, name):.200}."
        sorts = self.paper.sorts.get(link.unit, {})
        if any(sorts.get(s) == "matrix" and s.name not in link.context.shapes for s in reading.term.symbols):
            yield "Matrices were read as square."

    def _trusted(self, link: Link, seen: set[Link]) -> Iterator[str]:
        """The printed lines that its proof rests on in the end."""
        for fact in self._used.get(link, ()):
            for other in fact.links:
                result = self.results.get(other)
                if other in seen or not result or result.finding != "follows":
                    yield located(other.place)
                elif other not in self._trusts:
                    self._trusts[other] = list(dict.fromkeys(self._trusted(other, seen | {other})))
                yield from self._trusts.get(other, ())
            if not fact.links:
                yield located(fact.place)

    def _final(self, link: Link) -> CheckResult:
        check = self.results.get(link, self._pending[link])
        if check.finding != "follows":
            return check
        self._trusts[link] = list(dict.fromkeys(self._trusted(link, {link})))
        inherited = [
            name
            for fact in self._used[link]
            for other in fact.links
            if other in self._finals
            for name in self._finals[other].trusts
        ]
        trusts = (*check.trusts, *inherited, *(f"printed {place}" for place in self._trusts[link]))
        return replace(check, trusts=tuple(dict.fromkeys(trusts)))

    def lemmas(self) -> list[LemmaResult]:
        paper, self._trusts, self._finals = self.paper, dict[Link, list[str]](), dict[Link, CheckResult]()
        checks: dict[object, list[CheckResult]] = defaultdict(list)
        for link in self.links:
            self._finals[link] = self._final(link)
            checks[link.unit].append(self._finals[link])
        shown = [unit for unit in self._units if checks[unit] or unit.kind in ("result", "assumption")]
        owners = {label: unit.id for unit in shown for label in unit.labels}
        owners |= {
            label: fact.unit.id
            for link in self.links[-1:]
            for fact in link.context.results
            for label in fact.labels
            if fact.unit in shown
        }
        position = {unit.id: number for number, unit in enumerate(shown)}
        found = [_problems(self._name, paper.problems)] if paper.problems else []
        for unit in shown if self.links or not found else ():
            uses = {owners[label] for label in paper.cites.get(unit, ()) if label in owners} - {unit.id}
            statement = re.sub(r"\s+", " ", paper.statements.get(unit, ""))
            used = tuple(sorted(uses, key=position.__getitem__))
            found.append(
                LemmaResult(
                    unit.id,
                    unit.title,
                    statement,
                    located(unit.place),
                    used,
                    checks=tuple(checks[unit]),
                    paper=paper.title,
                )
            )
        return found


def _unread(pending: CheckResult, cause: str, settle: str) -> CheckResult:
    assert pending.link
    cause = cause.removeprefix(f"{pending.id.partition('#')[0]}: ")
    link = replace(pending.link, settle=(settle,) * bool(settle))
    return replace(
        pending,
        finding="unread",
        message=f"{cause[0].upper()}{cause[1:]}." if ":" not in cause.split()[0] else f"{cause}.",
        link=link,
    )


def _problems(name: str, problems: list[TexError]) -> LemmaResult:
    checks = (
        CheckResult(
            f"problem-{number}",
            "statement",
            "error",
            message=f"{error}{f'; try {error.settle}' if error.settle else ''}",
            source=Place(error.token.file or name, error.token.line),
        )
        for number, error in enumerate(problems, 1)
    )
    return LemmaResult(name, "Problems in the source", checks=tuple(checks))
