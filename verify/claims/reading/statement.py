"""A statement as its author wrote it, and the claim that it makes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..claim import Claim
from ..errors import ClaimError
from ..expr import Expr, compare, conjuncts, variables_of
from ..sorts import Sort
from ..syntax import Node, parse_syntax
from ..tex import is_latex
from . import forms, laws
from .declarations import LISTS, Declarations
from .finishing import Subgradients, almost_surely, plain, with_constants
from .inference import Inference
from .lookalikes import reject_lookalikes
from .nodes import settled
from .notation import Law, Notation, listed
from .terms import Reader
from .tuples import flatten

if TYPE_CHECKING:
    from ..tex.front import Translation

KEYS = ("show", "given", *LISTS, "dimension", "shapes", "let", "laws", "form", "released")


class Statement:
    """Reads the keys of a claim. Raises ClaimError, which names the key and points at the place.

    Nothing that is read afterwards, such as a hint, changes `claim`.
    """

    claim: Claim
    _reader: Reader

    def __init__(self, table: Mapping[str, Any], *, vectors_as: str = "vector") -> None:
        """With `vectors_as` "real" or "matrix", each name that would be a vector is of that kind instead."""
        if unknown := [key for key in table if key not in KEYS]:
            raise ClaimError(f"a claim has no key {unknown[0]!r:.60}")
        table = {key: list(value) if isinstance(value, Iterator) else value for key, value in table.items()}
        self._table = table
        let = table.get("let")
        formulas = (
            table.get("show"),
            *listed(table.get("given", ())),
            *(let.values() if isinstance(let, Mapping) else ()),
        )
        table = self._latex.table if any(map(is_latex, formulas)) else table
        self._declared, self._form = Declarations(table, vectors_as), table.get("form") or None
        self._notation = Notation(_table_of(table, "let"), list(map(_law, listed(table.get("laws", ())))))
        #: It was stored in format 1, whose language allowed a name such as `a_t` under a sum over `t`.
        self._is_released = bool(table.get("released"))
        self._texts: dict[str, Any] = {"given": listed(table.get("given", ())), "show": [table.get("show")]}
        places = {**self._texts, "form": list(forms.texts(self._form)) if self._form else []}
        self._inference = Inference(self._declared.kinds, self._declared.lists["functions"], self._notation)
        self._syntax: list[Node] = []
        for place, texts in places.items():
            with _in(place):
                for text in texts:
                    self._syntax.append(parse_syntax(text))
                    self._inference.visit(self._syntax[-1], {})
        self._inference.settle()
        self._mentioned = self._notation.mentioned(self._syntax)
        # In convex(F), the declared sort of F's parameter is part of what is claimed.
        shaped = (name for name, kind in self._declared.kinds.items() if kind != "real")
        self._mentioned |= dict.fromkeys(name for name in shaped if name in self._inference.cells)
        self._read_with(protected=set(), arguments={})
        self.subgradients.closed = True
        self._validate()
        #: Each definition that was written out, as a use and its meaning, with #0, #1, ... for arguments.
        self.definitions = self._reader.definitions
        self._reader = Reader(self._reader.names, self._notation)
        self._reader.protected = {v.value for v in self.claim.variables}

    @cached_property
    def _latex(self) -> Translation:
        from ..tex.front import Translation

        return Translation(self._table)

    def _read_with(self, protected: set[str], arguments: Mapping[str, list[Sort]]) -> None:
        """Read it, and again if that shows which names are free, or where a function's argument lies."""
        names = {**self._mentioned, **self._inference.cells, **self._declared.kinds}
        names |= dict.fromkeys(name for key in LISTS for name in self._declared.lists[key])
        leaves = {n: self._declared.leaf(n, self._inference, arguments.get(n, ())) for n in names}
        reader = self._reader = Reader(leaves, self._notation, stored=self._is_released)
        reader.protected = protected
        try:
            self._read()
        except ClaimError:
            if reader.moved.keys() <= arguments.keys():
                raise
        if not reader.moved.keys() <= arguments.keys():
            self._read_with(protected, {**reader.moved, **arguments})
        elif twofold := self._twofold():
            self._read_with(protected | twofold, arguments)

    def _twofold(self) -> set[str]:
        """The free variables of the claim that some definition took from a binder around its use."""
        found = {v.value for v in self.claim.variables} & self._reader.captured.keys()
        for name, (node, has_parameters) in self._reader.captured.items():
            if name in found and not has_parameters:
                raise node.error(
                    f"{name} is free in the claim, and bound where this definition is used: "
                    f"make {name} a parameter of the definition, or rename the bound one"
                )
        return found

    def _read(self) -> None:
        self.subgradients = Subgradients()
        given, [show] = (self.formulas(self._texts[key], key) for key in ("given", "show"))
        #: The hypotheses that the author wrote.
        self.given = tuple(map(almost_surely, given))
        drawn = sorted(
            {self._notation.drawn[name] for name in self._mentioned if name in self._notation.drawn}
        )
        given += tuple(h for n in drawn for h in laws.hypotheses(self._notation.laws[n], self._reader))
        #: Numbers that are chosen before all else, and what `range` allows them to be.
        self.constants = [self._reader.names[name] for name in self._declared.lists["constants"]]
        self.constants = [c for c in self.constants if c.value in self._mentioned]
        show = with_constants(show, [*given, show], self.constants)
        self.range = tuple(compare(constant, ">") for constant in self.constants)
        #: What must exist for the statement to say anything.
        self.trusts: tuple[str, ...] = ()
        self.form: forms.Choice | forms.Run | forms.Existence | None = None
        with _in("form"):
            claim = self._with_form(Claim(tuple(dict.fromkeys(given)), show))
        self.claim = Claim(tuple(map(almost_surely, claim.given)), almost_surely(claim.show))

    def _with_form(self, claim: Claim) -> Claim:
        data = self._form or {}
        if data.get("kind") == "iterates":
            self.form = forms.read_run(data, self, claim)
            self.trusts = (forms.ITERATES_EXIST,) * self.form.may_end
            return self.form.claim
        if data.get("kind") == "exists":
            self.form = forms.read_existence(data, self, claim)
            return self.form.claim
        if data.get("kind") == "minimiser":
            self.form, self.trusts = forms.Choice.read(data, self), (forms.MINIMISER_EXISTS,)
            forms.require_free_of(
                self.form.variables, claim.given, "'given': a constraint goes in 'subject_to'"
            )
            claim = claim.assuming(*self.form.conditions)
        elif data:
            over, allowed, _ = forms.Choice.read(data, self)
            self.constants, self.range = [*self.constants, *over], (*self.range, *allowed)
            if others := [v for v in variables_of(allowed) if v not in self.constants]:
                raise ClaimError(f"the range may use only the constants, and {others[0]} is not one")
        return claim.assuming(*self.subgradients.hypotheses())

    def _validate(self) -> None:
        claim = self.claim
        for part in (*claim.formulas, *self.range):
            with_constants(part, [], [], grows=False)
        if any(c.op not in ("var", "int") for c in self.constants):
            raise ClaimError("the constants must be numbers")
        if "random" in claim.ops and any(name in self._notation.drawn for name in self._mentioned):
            raise ClaimError("names in 'random' cannot be mixed with names that a finite law draws")
        convex = {p.args[0] for h in claim.given for p in conjuncts(h) if p.op.endswith("convex")}
        for f in (f for f in self.subgradients.functions if f not in convex):
            raise ClaimError(f"subgrad needs {f} to be convex")
        calls = (n for node in self._syntax for n in node.walk() if n.head in ("limit", "sum"))
        bound = {n.parts[2].text: n.head for n in calls if len(n.parts) > 2}
        for v in (v for v in variables_of(claim.given) if v.value in bound and not self.form):
            raise ClaimError(f"a hypothesis is about {v}, which {bound[v.value]}(...) binds: rename one")
        used = [name for name in self._mentioned if any(name in part.names for part in claim.formulas)]
        declared = [name for key in LISTS for name in self._declared.lists[key]]
        reject_lookalikes(
            used, [] if self._is_released else [n for n in declared if n not in self._mentioned or n in used]
        )

    @property
    def table(self) -> dict[str, Any]:
        """The keys again, with inferred sorts written in and what is not used left out."""
        notation, used = self._notation, self._mentioned
        drawn = [
            {"probabilities": list(law.probabilities), "outcomes": outcomes}
            for law in notation.laws
            if (outcomes := {name: list(values) for name, values in law.outcomes.items() if name in used})
        ]
        let = {d.head: d.text for name, d in notation.definitions.items() if name in used}
        extra = {
            key: value
            for key, value in (
                ("let", let),
                ("laws", drawn),
                ("form", self._form),
                ("released", self._is_released),
            )
            if value
        }
        declared = self._declared.table(self._reader.names, used)
        return {"given": self._texts["given"], "show": self._texts["show"][0], **declared, **extra}

    @property
    def notes(self) -> list[str]:
        """What a reader could mistake."""
        note = "The argument of grad is a real number, since nothing says otherwise: list it in 'vectors'."
        nodes = (node for formula in self.claim.formulas for node in formula.walk() if "index" in node.ops)
        ends = (end for node in nodes if node.is_binder and node.args[1].op == "int" for end in node.args[3:])
        return [note] * self._inference.gradient_by_default + [
            f"{end} ends a range but is a real number, since nothing says otherwise: list it in 'integers'."
            for end in variables_of(end for end in ends if not end.is_integer)
            if end.op == "var" and end in self.claim.variables
        ]

    def term(self, text: str, place: str) -> Expr:
        """Any further text in the statement's own names. It may be a tuple."""
        with _in(place):
            node = parse_syntax(self._latex.text(text, place) if is_latex(text) else text)
            if self.subgradients.closed:
                self._learn_names(node)
            found = self.subgradients.named(plain(settled(self._reader.read(node))))
            for big in [part for part in node.walk() if part.head == "O" and "O" in found.ops][:1]:
                try:
                    with_constants(found, [], [], grows=place == "show")
                except ClaimError as error:
                    raise big.error(str(error)) from None
            return found

    def _learn_names(self, node: Node) -> None:
        """Infer the sorts of the names that the statement itself does not have, such as bound ones."""
        known = {name: self._inference.kind(name) for name in self._mentioned}
        inference = Inference(self._declared.kinds | known, self._declared.lists["functions"], self._notation)
        inference.usage |= self._inference.usage
        inference.visit(node, {})
        inference.settle()
        new = (name for name in inference.cells if name not in self._mentioned)
        self._reader.names |= {name: self._declared.leaf(name, inference) for name in new}

    def point(self, text: str | None, place: str) -> tuple[Expr, ...]:
        """The entries of a point, which may be written "x, y" as well as "(x, y)"."""
        entries = flatten(self.term(f"({text})", place)) if text else ()
        if formulas := [entry for entry in entries if entry.is_formula]:
            raise ClaimError(f"in '{place}': '{formulas[0]}' is not a term")
        return tuple(entries)

    def formulas(self, texts: Sequence[str], place: str) -> tuple[Expr, ...]:
        found = tuple(self.term(text, place) for text in texts)
        for text in (text for text, expr in zip(texts, found, strict=True) if not expr.is_formula):
            raise ClaimError(
                f"in '{place}': '{text:.200}' is a term, not a statement: compare it, as in 'x >= 0'"
            )
        return found

    def hints(self, texts: Sequence[str]) -> list[Expr]:
        with _in("hints"):
            found = self.formulas(texts, "hints")
            return [almost_surely(with_constants(part, [], [], grows=False)) for part in found]


@contextmanager
def _in(place: str) -> Iterator[None]:
    try:
        yield
    except ClaimError as error:
        raise ClaimError(str(error) if str(error).startswith("in '") else f"in '{place}': {error}") from None
    except RecursionError:
        raise ClaimError(f"in '{place}': the definitions nest too deeply") from None


def _table_of(table: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    if not isinstance(found := table.get(key) or {}, Mapping):
        raise ClaimError(f"'{key}' must be a table, not {found!r:.60}")
    return found


def _law(data: Any) -> Law:
    if not isinstance(data, Mapping):
        raise ClaimError(f"this is not a law: {data!r:.60}")
    outcomes = {name: tuple(listed(values)) for name, values in _table_of(data, "outcomes").items()}
    return Law(tuple(listed(data.get("probabilities", ()))), outcomes)
