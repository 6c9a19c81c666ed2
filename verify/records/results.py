"""Checks, lemmas and runs, with the rules that give a lemma's verdict and a run's exit code."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

from .figures import Figure
from .migration import from_format_1
from .plain import Record, ReportError
from .witnesses import validate

FORMAT = 2

Role = Literal["statement", "step", "correction", "evidence"]
Verdict = Literal["refuted", "error", "undecided", "tested", "proved"]
Status = Literal["pass", "fail", "undecided", "error"]
ErratumKind = Literal["false statement", "false step", "typo"]
Finding = Literal["false", "suspect", "needs context", "open", "unread", "follows"]
Severity = Literal["grave", "repairable", "harmless"]

ROLES: tuple[Role, ...] = get_args(Role)
#: The status of each verdict, worst verdict first.
STATUS: dict[Verdict, Status] = {
    "refuted": "fail",
    "error": "error",
    "undecided": "undecided",
    "tested": "pass",
    "proved": "pass",
}


@dataclass(frozen=True)
class LawText(Record):
    """Names that are drawn together from their lists of outcomes."""

    probabilities: tuple[str, ...]
    outcomes: dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class FormText(Record):
    """What a statement is about, or one move of its iterates. `verify.claims.reading.forms` has the keys."""

    kind: str = ""
    over: str = ""
    objective: str = ""
    subject_to: tuple[str, ...] = ()
    to: str = ""
    state: str = ""
    start: str = ""
    moves: tuple[FormText, ...] = ()
    time: str = ""
    since: int = 0
    every: str = ""
    where: tuple[str, ...] = ()


@dataclass(frozen=True)
class ClaimText(Record):
    """A statement as its author wrote it: the keys of `verify.claims.Statement`."""

    always = ("given", "integers", "vectors")

    show: str
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    matrices: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    sets: tuple[str, ...] = ()
    random: tuple[str, ...] = ()
    constants: tuple[str, ...] = ()
    dimension: str = ""
    shapes: dict[str, str] = field(default_factory=dict)
    let: dict[str, str] = field(default_factory=dict)
    laws: tuple[LawText, ...] = ()
    form: FormText | None = None
    #: It comes from a report of format 1.
    released: bool = False


@dataclass(frozen=True)
class HintResult(Record):
    """What became of one of the author's hints."""

    text: str
    verdict: Verdict
    seconds: float = 0.0
    message: str = ""


@dataclass(frozen=True)
class ProofLine(Record):
    """`show` holds for `reason`, which cites lines by their numbers from 1.

    A line with no `show` opens a block of deeper lines, which assume `given`. Its `reason` is their title.
    """

    depth: int
    given: tuple[str, ...]
    show: str
    reason: str

    def __post_init__(self) -> None:
        if not 0 <= self.depth <= 10_000:
            raise ReportError("the depth must be between 0 and 10000")


@dataclass(frozen=True)
class Obligation(Record):
    """One claim that a check needs proved."""

    title: str
    claim: ClaimText
    verdict: Verdict
    message: str = ""
    proof: Any = None
    outline: tuple[ProofLine, ...] = ()


@dataclass(frozen=True)
class DerivationText(Record):
    """Lines of plain text that show where a formula comes from, and the claims that vouch for them."""

    title: str
    lines: tuple[str, ...]
    obligations: tuple[Obligation, ...] = ()


@dataclass(frozen=True)
class Trial(Record):
    """What an instance or limit test saw. Sizes are text, since they can lie outside the range of floats."""

    instances: int
    #: Instances drawn that did not meet the hypotheses.
    skipped: int = 0
    smallest_slack: str = ""
    #: The smallest change to the comparison that the test rejects.
    smallest_rejected: str = ""


@dataclass(frozen=True)
class Place(Record):
    """Where a check was written. The file's path is relative."""

    file: str
    line: int


@dataclass(frozen=True)
class LinkText(Record):
    """One link of a displayed chain. Its sides and sign are LaTeX, with the author's macros expanded."""

    #: The number of its chain in the paper.
    chain: int
    left: str
    sign: str
    right: str
    #: The link in the claim language.
    read_as: str = ""
    #: How doubtful notation was read, and what each unknown stands for.
    notes: tuple[str, ...] = ()
    #: The parts of the context that its proof used, each as "FILE:LINE: formula".
    used: tuple[str, ...] = ()
    #: The edit that makes it follow, and the point at which it fails without.
    mend: str = ""
    point: str = ""
    #: The `% verify:` lines that would settle it.
    settle: tuple[str, ...] = ()


@dataclass(frozen=True)
class CheckResult(Record):
    always = ("erratum", "trusts", "seconds", "message")

    #: Unique within its lemma.
    id: str
    role: Role
    verdict: Verdict
    title: str = ""
    message: str = ""
    seconds: float = 0.0
    source: Place | None = None
    erratum: bool = False
    erratum_kind: ErratumKind | None = None
    erratum_note: str = ""
    #: The author's judgement of an erratum.
    severity: Severity | None = None
    #: The erratum whose slip this one repeats, as LEMMA or LEMMA::CHECK. A name with no dot is beside it.
    same_as: str = ""
    #: For a correction, the id of the check in the same lemma that it repairs.
    repairs: str = ""
    reading: str = ""
    special_case: bool = False
    claim: ClaimText | None = None
    #: What a report of format 1 said of the claim's notation. `recheck` cannot check it, and reports say so.
    remarks: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    #: The value that a proof gives each of the claim's constants.
    constants: dict[str, str] = field(default_factory=dict)
    witness: dict[str, Any] | None = None
    #: Why the conclusion fails at the witness, with both sides evaluated.
    sides: str = ""
    #: The kernel's stored proof or, beside a witness, the proofs that it needs. Only the kernel reads it.
    proof: Any = None
    outline: tuple[ProofLine, ...] = ()
    #: The hypotheses that the proof does without.
    unused: tuple[str, ...] = ()
    hints: tuple[HintResult, ...] = ()
    #: Everything outside the kernel that the verdict rests on: "z3" and each of `assumptions`.
    trusts: tuple[str, ...] = ()
    #: Named assumptions, shown as "proved, assuming ...".
    assumptions: tuple[str, ...] = ()
    #: Each premise that the proof used, as "lemma id/check id", with "." for the id of its own lemma.
    applies: tuple[str, ...] = ()
    derivations: tuple[DerivationText, ...] = ()
    trial: Trial | None = None
    figures: tuple[Figure, ...] = ()
    #: For a link of a paper's LaTeX source.
    finding: Finding | None = None
    link: LinkText | None = None

    def __post_init__(self) -> None:
        if self.erratum and self.role == "correction":
            raise ReportError("a correction cannot be an erratum")
        validate(self.witness or {})

    @property
    def status(self) -> Status:
        return STATUS[self.verdict]

    def exit_code(self, strict: bool = False) -> int:
        if self.finding == "suspect":
            return 1
        if self.status == "fail":
            return int(strict or not self.erratum)
        return {"error": 2, "undecided": 3}.get(self.status, int(self.erratum))


@dataclass(frozen=True)
class LemmaResult(Record):
    always = ("title", "uses", "checks")
    derived = ("status", "verdict")

    id: str
    title: str = ""
    #: The result in prose.
    statement: str = ""
    #: The citation.
    source: str = ""
    #: Full lemma ids.
    uses: tuple[str, ...] = ()
    #: Plain typos, which are read as meant.
    typos: tuple[str, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    #: The title of the paper that it belongs to.
    paper: str = ""
    #: By full id, the refuted lemmas of which it needs only what is true, and why.
    unaffected_by: dict[str, str] = field(default_factory=dict)

    @property
    def is_checked(self) -> bool:
        """Whether its statement has a check. If not, it is undecided and does not change the exit code."""
        return any(check.role == "statement" for check in self.checks)

    def spellings(self, same_as: str) -> tuple[str, ...]:
        """The whole names that a `same_as` of its checks may stand for, nearest first."""
        own = self.id if same_as.startswith("::") else self.id[: self.id.rfind(".") + 1]
        return own + same_as, same_as

    @property
    def verdict(self) -> Verdict:
        """The worst among the statement checks, where a proved special case counts as tested."""
        verdicts = {
            "tested" if check.special_case and check.verdict == "proved" else check.verdict
            for check in self.checks
            if check.role == "statement"
        }
        return next((verdict for verdict in STATUS if verdict in verdicts), "undecided")

    @property
    def status(self) -> Status:
        return STATUS[self.verdict]

    def exit_code(self, strict: bool = False) -> int:
        return worst_exit_code(check.exit_code(strict) for check in self.checks)


@dataclass(frozen=True)
class Report(Record):
    always = ("lemmas", "seed", "partial")
    derived = ("format",)

    lemmas: tuple[LemmaResult, ...]
    command: str = ""
    seed: int = 0
    #: The version of each library, by name.
    versions: dict[str, str] = field(default_factory=dict)
    #: The run was interrupted.
    partial: bool = False

    @property
    def format(self) -> int:
        return FORMAT

    @classmethod
    def from_json(cls, data: Any, place: str = "report") -> Self:
        if isinstance(data, dict) and (
            type(data.get("format")) is not int or not 1 <= data["format"] <= FORMAT
        ):
            found = f"{data['format']!r:.20}" if "format" in data else "missing"
            raise ReportError(
                f"{place}.format is {found}, and this version of verify reads formats 1 to {FORMAT}"
            )
        is_old = isinstance(data, dict) and data["format"] == 1
        return super().from_json(from_format_1(data, place) if is_old else data, place)

    def exit_code(self, strict: bool = False) -> int:
        """2 if there is no check, and 1 for a slip in a LaTeX source. An interrupted run never gives 0."""
        if any(check.finding in ("false", "suspect") for lemma in self.lemmas for check in lemma.checks):
            return 1
        codes = [lemma.exit_code(strict) for lemma in self.lemmas if lemma.checks] or [2]
        return worst_exit_code([*codes, 3 if self.partial else 0])


def worst_exit_code(codes: Iterable[int]) -> int:
    """2 outranks 1, and 1 outranks 3."""
    return max(codes, key=(0, 3, 1, 2).index, default=0)
