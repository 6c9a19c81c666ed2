"""A lemma and its checks. They only record what the author wrote: it is read when a check runs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, TypedDict, Unpack, get_args

from verify.records import CheckResult, ErratumKind, LemmaResult, Role, Severity

from .errors import LemmaError, reject_unknown
from .origins import announce

Names = str | Sequence[str]


class Declared(TypedDict, total=False):
    """The keys of a claim that say what its names are."""

    integers: Names
    vectors: Names
    matrices: Names
    functions: Names
    sets: Names
    random: Names
    constants: Names
    dimension: str
    shapes: Mapping[str, Names]


class Options(Declared, total=False):
    """What any check accepts. docs/lemmas.md describes each."""

    given: Any
    let: Mapping[str, Any]
    form: Any
    hints: Any
    proof: Any
    witness: Any
    assuming: str | Sequence[str] | Mapping[str, Any]
    special_case: bool
    reading: str
    erratum: str
    kind: ErratumKind
    severity: Severity
    same_as: str | Check
    repairs: Check
    derivation: Any
    figure: Any


@dataclass(eq=False)
class Check:
    """One check of a lemma. Used as a decorator, it makes the function its instance test."""

    lemma: Lemma
    id: str
    role: Role
    title: str
    show: Any
    options: Options
    test: Callable[..., Iterable[Any]] | None = None
    line: int = 0

    def __call__(self, test: Callable[..., Iterable[Any]]) -> Check:
        self.test = test
        return self

    def at(self, **values: Any) -> dict[str, Any]:
        """As a hint: apply this check at these values of its variables."""
        return {"use": self, "at": values}

    def pending(self) -> CheckResult:
        """Its record before it has run. Wrong options are left for the run to report."""
        note, kind, repairs = map(self.options.get, ("erratum", "kind", "repairs"))
        severity, same = self.options.get("severity"), self.options.get("same_as", "")
        erratum = bool(note) and self.role != "correction"
        usual: ErratumKind = "false step" if self.role == "step" else "false statement"
        return CheckResult(
            self.id,
            self.role,
            "undecided",
            title=str(self.title),
            message="not run",
            erratum=erratum,
            erratum_kind=next((k for k in get_args(ErratumKind) if k == kind), usual) if erratum else None,
            erratum_note=note if erratum and isinstance(note, str) else "",
            severity=next((grade for grade in get_args(Severity) if grade == severity), None),
            same_as=f"::{same.id}" if isinstance(same, Check) else str(same),
            repairs=repairs.id if isinstance(repairs, Check) else "",
            reading=str(self.options.get("reading", "")),
            special_case=bool(self.options.get("special_case")),
        )


class Lemma:
    """One numbered result. `given` and the keys that declare names hold in each of its checks."""

    def __init__(
        self,
        title: str,
        *,
        source: str = "",
        paper: str = "",
        uses: Names = (),
        unaffected_by: Mapping[str, str] | None = None,
        given: Any = (),
        let: Mapping[str, Any] | None = None,
        **declared: Unpack[Declared],
    ) -> None:
        own = ("source", "paper", "uses", "unaffected_by", "given", "let")
        reject_unknown(declared, [*Declared.__annotations__, *own], "argument")
        self.title, self.source, self.paper, self.uses = title, source, paper, uses
        self.unaffected_by, self.given, self.declared = unaffected_by or {}, given, declared
        self.file, _ = announce(self)
        self.checks: dict[str, Check] = {}
        self.definitions: list[tuple[str, Any]] = list((let or {}).items())
        self.functions: list[tuple[str, dict[str, Any]]] = []
        self.distributions: list[tuple[Sequence[Any] | None, dict[str, Sequence[Any]]]] = []
        self.typos: list[str] = []

    def let(self, definitions: Mapping[str, Any] | None = None, /, **named: Any) -> None:
        """Define names, as in `let(b="1 - eps")`, or functions, as in `let({"f(x)": "x^2"})`."""
        self.definitions += [*(definitions or {}).items(), *named.items()]

    def function(self, name: str, **properties: Any) -> None:
        """Declare an abstract function: convex, strongly_convex=mu, smooth=L, lipschitz=G, minimiser="xs"."""
        self.functions.append((name, properties))

    def random(self, probabilities: Sequence[Any] | None = None, /, **outcomes: Sequence[Any]) -> None:
        """Declare names that are drawn together from their lists of outcomes, uniformly by default."""
        self.distributions.append((probabilities, outcomes))

    def typo(self, note: str) -> None:
        """List a plain typo, which the checks read as meant."""
        self.typos.append(str(note))

    def statement(self, title: str, show: Any = None, **options: Unpack[Options]) -> Check:
        """The result as printed, whole or on instances."""
        return self._add("statement", title, show, options)

    def step(self, title: str, show: Any = None, **options: Unpack[Options]) -> Check:
        """One step of the printed proof."""
        return self._add("step", title, show, options)

    def correction(self, title: str, show: Any = None, **options: Unpack[Options]) -> Check:
        """A repaired statement or step."""
        return self._add("correction", title, show, options)

    def evidence(self, title: str, show: Any = None, **options: Unpack[Options]) -> Check:
        """A numeric cross-check or an experiment beside the statement."""
        return self._add("evidence", title, show, options)

    def _add(self, role: Role, title: str, show: Any, options: Options) -> Check:
        stem = "-".join(re.findall(r"\w+", str(title).lower())[:8]) or role
        name = next(name for n in count(1) if (name := f"{stem}-{n}" if n > 1 else stem) not in self.checks)
        self.checks[name] = Check(self, name, role, title, show, options, line=announce(self)[1])
        return self.checks[name]

    def describe(self, lemma_id: str, prose: str = "") -> LemmaResult:
        """Its record before any check has run. A name in `uses` with no dot is a lemma beside this one."""
        package = lemma_id[: lemma_id.rfind(".") + 1]
        uses = self.uses.replace(",", " ").split() if isinstance(self.uses, str) else self.uses
        if not all(isinstance(name, str) for name in uses):
            raise LemmaError("'uses' lists the ids of lemmas, as text")
        spared = self.unaffected_by
        if not isinstance(spared, Mapping) or not all(
            isinstance(t, str) for t in (*spared, *spared.values())
        ):
            raise LemmaError("'unaffected_by' maps the id of a refuted lemma to the reason, both as text")
        return LemmaResult(
            lemma_id,
            str(self.title),
            prose,
            str(self.source),
            tuple(dict.fromkeys(name if "." in name else package + name for name in uses)),
            tuple(self.typos),
            tuple(check.pending() for check in self.checks.values()),
            paper=str(self.paper),
            unaffected_by={name if "." in name else package + name: why for name, why in spared.items()},
        )
