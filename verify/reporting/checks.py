"""What a report says about one check: the claim in full, the verdict's grounds, and the proof."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from verify.records import CheckResult, ClaimText, Obligation, ProofLine, Trial, sentences, witnesses

from .document import (
    Badge,
    Block,
    Code,
    Facts,
    Fold,
    Inline,
    Items,
    Line,
    Paragraph,
    Steps,
    Verbatim,
    counted,
    joined,
)
from .formulas import Scope

Rows = list[tuple[str, Line]]
_SHORT = 40

#: The folders in the absolute path of a file.
_FOLDERS = re.compile(r"""(?<![^\s"'(])(?:/|[A-Z]:\\)(?:[^\s/\\][^/\\\n"':]*[/\\])+(?=[^/\\\n]*\.[A-Za-z])""")


class Detail(NamedTuple):
    """How much a format shows."""

    #: The most steps of one proof.
    steps: int = 400
    #: The proofs of all checks, and of the claims behind their derivations.
    full: bool = True
    #: Nothing that depends on the machine or the moment.
    reproducible: bool = False
    graph: bool = True


class Account:
    """The parts of a check's description, which its own card and the errata arrange differently."""

    def __init__(self, check: CheckResult, detail: Detail) -> None:
        self.check, self.detail, self.scope = check, detail, Scope.of([check])

    def whole(self) -> list[Block]:
        check = self.check
        is_short = len(check.outline) == 1
        proof = [("Proof", self.scope.printed(check.outline[0].reason))] if is_short else []
        rows = [*self.statement(), *self.outcome(), *proof, *self.grounds()]
        return [
            Facts(rows),
            *self.listing(),
            *([] if is_short else self.proof(check.outline)),
            *self.working(),
        ]

    def brief(self) -> list[Block]:
        """One paragraph, with all that it asserts and trusts but no proof."""
        rows = [*self.statement(), *self.outcome(with_tables=False), *self.grounds()]
        return [Paragraph(joined(([f"{label}: ", *_stopped(line)] for label, line in rows), " "))]

    def statement(self) -> Rows:
        """All that the check asserts, so that a reader can compare it with the paper."""
        check, printed = self.check, self.scope.printed
        rows: Rows = [("Reading", self.scope.prose(check.reading))] if check.reading else []
        rows += self.variables()
        if claim := check.claim:
            rows += [("Where", printed(sentence)) for sentence in sentences.notation(claim)]
            rows += (
                [("States", printed(s)) for s in sentences.stated(claim)] if claim.form else self.claim(claim)
            )
        rows += [("Constants", self.witness(check.constants))] * bool(check.constants)
        return rows + [("Remark, not rechecked", printed(sentence)) for sentence in check.remarks]

    def variables(self) -> Rows:
        sorts = sentences.sorts(self.check.variables, self.check.claim) if self.check.claim else {}
        groups = [
            [f"{sort} ", *joined([self.scope.formula(n)] for n in names)] for sort, names in sorts.items()
        ]
        return [("Variables", joined(groups, "; "))] if groups else []

    def claim(self, claim: ClaimText) -> Rows:
        """Short hypotheses share a row, and a long one has its own."""
        rows: Rows = []
        for is_long, run in groupby(claim.given, lambda text: len(text) > _SHORT):
            parts = [[self.scope.formula(text, display=True)] for text in run]
            rows += [("Given", line) for line in (parts if is_long else [joined(parts, ",\u2003")])]
        return [*rows, ("Claim", [self.scope.formula(claim.show, display=True)])]

    def outcome(self, with_tables: bool = True) -> Rows:
        check, printed = self.check, self.scope.printed
        rows: Rows = [("Counterexample", self.witness(check.witness, with_tables))] if check.witness else []
        if check.sides:
            rows.append(("Fails because", printed(check.sides)))
        if check.verdict != "error":
            label = "Note" if check.status in ("pass", "fail") else "Why"
            lines = self.message.splitlines()
            rows += [(label, printed(line)) for line in lines if line.strip() and line != check.sides]
        return rows + (_trial(check.trial) if check.trial else [])

    @property
    def message(self) -> str:
        text = self.check.message.strip()
        return _FOLDERS.sub("", text) if self.detail.reproducible and self.check.verdict == "error" else text

    def listing(self) -> list[Block]:
        """What keeps its layout: a counterexample's tables, and an error, which may point at a place."""
        if self.check.verdict == "error" and self.message:
            return [Verbatim(self.message)]
        return [Verbatim(str(grid)) for grid in witnesses.laid_out(self.check.witness or {}).grids]

    def witness(self, values: Mapping[str, Any], with_tables: bool = False) -> Line:
        """`with_tables`, it leaves out what `listing` shows."""
        pairs, grids = witnesses.laid_out(values) if with_tables else (witnesses.assignments(values), [])
        formula = self.scope.formula
        lines: list[Line] = [
            [f"{n} = {t}"] if n.startswith("the ") else [formula(n), "\xa0=\xa0", formula(t)]
            for n, t in pairs
        ]
        return joined(
            [*lines, *[["and as tabulated below" if lines else "as tabulated below"]] * bool(grids)],
            ",\u2003",
        )

    def grounds(self) -> Rows:
        """What the verdict rests on outside the kernel."""
        check, prose = self.check, self.scope.prose
        rows: Rows = [("Assuming", prose(text)) for text in check.assumptions]
        if check.unused:
            rows.append(("Not needed", joined([self.scope.formula(text)] for text in check.unused)))
        if check.applies:
            rows.append(("Applies", joined([Code(premise)] for premise in check.applies)))
        trusted = [prose(text) for text in check.trusts if text not in check.assumptions]
        return [*rows, ("Trusts", joined(trusted, "; "))] if trusted else rows

    def proof(self, outline: Sequence[ProofLine]) -> list[Block]:
        if not outline:
            return []
        shown = outline[: self.detail.steps]
        blocks: list[Block] = [Steps([(line.depth, self.step(line)) for line in shown])]
        if left := len(outline) - len(shown):
            blocks.append(Paragraph([f"The other {counted(left, 'step')}: see report.json."], "aside"))
        return [Fold([f"Proof in {counted(len(outline), 'step')}"], blocks)]

    def step(self, line: ProofLine) -> Line:
        formula, reason = self.scope.formula, self.scope.printed(line.reason)
        given: list[Inline] = joined([formula(text)] for text in line.given)
        if not line.show:
            return [*reason, sentences.before_assumptions(line), *given, "."]
        goal = "A contradiction" if line.show == sentences.CONTRADICTION else formula(line.show)
        return [*(["Given ", *given, ": "] if given else []), goal, ". ", *reason]

    def working(self) -> list[Block]:
        """The derivations, with the claims that vouch for them."""
        check, blocks = self.check, list[Block]()
        for derivation in check.derivations:
            lines = Items([self.scope.printed(line) for line in derivation.lines])
            title = ["Derivation: ", *self.scope.prose(derivation.title)]
            blocks.append(Fold(title, [lines, *self.obligations(derivation.obligations)]))
        return blocks

    def obligations(self, parts: Sequence[Obligation]) -> list[Block]:
        prose = self.scope.prose
        titles: list[Line] = [[Badge(part.verdict, part.verdict), " ", *prose(part.title)] for part in parts]
        if not self.detail.full:
            return [Items(titles)]
        blocks: list[Block] = []
        for title, part in zip(titles, parts, strict=True):
            note = [("Result", prose(part.message))] if part.message and part.verdict != "proved" else []
            blocks.append(Fold(title, [Facts([*self.claim(part.claim), *note]), *self.proof(part.outline)]))
        return blocks


def _stopped(line: Line) -> Line:
    return line if line and isinstance(line[-1], str) and line[-1].endswith(".") else [*line, "."]


def _trial(trial: Trial) -> Rows:
    skipped = f"; {trial.skipped:,} more did not meet the hypotheses" if trial.skipped else ""
    rows = [
        ("Instances", f"{trial.instances:,}{skipped}"),
        ("Least slack", trial.smallest_slack),
        ("Least change rejected", trial.smallest_rejected),
    ]
    return [(label, Scope().prose(text)) for label, text in rows if text]
