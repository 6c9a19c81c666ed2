"""Gather a check's statement from its own options and its lemma's notation.

Nothing here is trusted: a report shows the keys that result, and `verify recheck` reads them again.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, count
from typing import Any

from verify.claims import Claim, ClaimError, Statement
from verify.claims.reading import forms
from verify.claims.reading.declarations import LISTS
from verify.claims.reading.notation import definition, leaves, names
from verify.claims.syntax import Node, parse_syntax
from verify.claims.syntax.parser import RESERVED_FUNCTIONS
from verify.claims.tex import is_latex

from .classes import FunctionClass
from .errors import LemmaError
from .lemma import Check
from .writing import Writer, several


class Draft:
    """One check's statement, with as much of its lemma's notation as it mentions."""

    def __init__(self, check: Check, assumed: Iterable[Any] = ()) -> None:
        self._check, self._writer, lemma = check, Writer(), check.lemma
        shared = [(definition(str(head), "")[0], (str(head), body)) for head, body in lemma.definitions]
        own = {definition(str(h), "")[0]: (str(h), body) for h, body in check.options.get("let", {}).items()}
        drawn = [name for _, outcomes in lemma.distributions for name in outcomes]
        declared = names([*(name for name, _ in (*shared, *lemma.functions)), *drawn])
        for name in (name for name in declared if declared.count(name) > 1):
            raise LemmaError(f"{name} is defined twice; a check's own let= may replace a definition")
        self._definitions, self._defined = dict(shared) | own, {*declared, *own}
        self._functions = {name: properties for name, properties in lemma.functions if name not in own}
        self._let: dict[str, str] = {}
        self._laws: dict[int, dict[str, Any]] = {}
        self._mentioned: set[str] = set()
        self._bound: dict[str, str] = {}
        self._assumed, self._own = list(assumed), own
        #: The statement's `show` and `given`, beside which any LaTeX is read.
        self._stated: dict[str, Any] = {}

    def statement(self, form: Any, further: Iterable[str]) -> Statement:
        """`further` are the texts of its hints and the like, which may use definitions but assume nothing."""
        check, writer = self._check, self._writer
        stated, parts = [check.lemma.given, check.options.get("given"), *self._assumed], several(check.show)
        if not parts:
            raise LemmaError("'show' is empty")
        if len(parts) == 1 and isinstance(whole := parts[0], Claim):
            stated, parts = [*stated, whole.given], [whole.show]
        given, show = [text for part in stated for text in writer.texts(part)], writer.texts(parts)
        if len(show) > 1 and any(map(is_latex, show)):
            raise LemmaError("LaTeX in 'show' must be one formula, and not part of a list")
        conclusion = show[0] if len(show) == 1 else " and ".join(f"({part})" for part in show)
        data = form.stated(writer) if form else None
        self._stated = {"show": conclusion, "given": given}
        self._mention([*given, *show, *(forms.texts(data) if data else ())], writer)
        given += self._implied()
        self._reject_respelt()
        declarations = self._declarations()
        given = list(dict.fromkeys((*given, *writer.given)))
        for text in further:
            with suppress(ClaimError):  # it is reported when it is read in earnest
                self._mention([text], Writer())
        for key in LISTS:  # what the lemma declares for its other checks does not concern this one
            own = names(dict(check.options).get(key, ()))  # type: ignore[arg-type]
            declarations[key] = [name for name in declarations[key] if name in self._mentioned or name in own]
        laws = [self._laws[number] for number in sorted(self._laws)]
        return Statement(
            {"show": conclusion, "given": given, "let": self._let, "laws": laws, "form": data, **declarations}
        )

    def _reject_respelt(self) -> None:
        """Python changes the name of a keyword argument, so that `let(ℓ=...)` defines l."""
        for name in sorted(self._mentioned - self._defined):
            if (changed := unicodedata.normalize("NFKC", name)) in self._defined:
                raise LemmaError(f"{name} is not defined, while {changed} is: use one spelling")

    def _mention(self, texts: Iterable[str], writer: Writer) -> None:
        """Write the definitions and laws of the names in `texts`."""
        pending: list[tuple[str, Sequence[str]]] = [(text, ()) for text in texts]
        for text, parameters in pending:  # it grows
            for name in self._names_in(text):
                if name not in parameters and name not in self._mentioned:
                    self._mentioned.add(name)
                    pending += self._texts_behind(name, writer)

    def _names_in(self, text: str) -> list[str]:
        """A definition that stands alone for a function, as in `convex(F)`, names its parameter too."""
        nodes = _nodes(self._translated(text) if is_latex(text) else text)
        applied = {id(node.parts[0]) for node in nodes if node.kind in ("call", "index")}
        named = [node for node in nodes if node.kind == "name"]
        alone = (n.text for n in named if n.text in self._definitions and id(n) not in applied)
        parameters = (p for name in alone for p in _parameters(self._definitions[name][0]))
        taken = {*self._definitions, *self._functions}
        return [*(node.text for node in named), *(name for name in parameters if name not in taken)]

    def _translated(self, latex: str) -> str:
        """With all of the lemma's names in view, since it is not yet known which of them it mentions."""
        from verify.claims.tex.front import Translation

        let = {head: "0" for head, _ in self._definitions.values()} | self._let
        return str(Translation({**self._declarations(), **self._stated, "let": let}).text(latex, "let"))

    def _texts_behind(self, name: str, writer: Writer) -> list[tuple[str, Sequence[str]]]:
        if name in self._definitions:
            head, body = self._definitions[name]
            self._let[head] = writer.text(body)
            return [(self._let[head], _parameters(head))]
        for number, (probabilities, outcomes) in enumerate(self._check.lemma.distributions):
            if name in outcomes:
                if not all(
                    isinstance(values, list | tuple) for values in (*outcomes.values(), probabilities or ())
                ):
                    raise LemmaError(
                        "lemma.random needs lists of one length, for outcomes and probabilities alike"
                    )
                size = len(outcomes[name])
                weights = writer.texts([f"1/{size}"] * size if probabilities is None else list(probabilities))
                law = self._laws.setdefault(number, {"probabilities": weights, "outcomes": {}})
                law["outcomes"][name] = list(map(writer.text, outcomes[name]))
                return [(text, ()) for text in (*weights, *law["outcomes"][name])]
        return []

    def _implied(self) -> list[str]:
        """What the lemma declares about the functions, constants and probabilities that are mentioned."""
        found: dict[str, None] = {}
        classes = [FunctionClass.read(name, properties) for name, properties in self._functions.items()]
        laws = [
            (n, p) for n, (p, _) in enumerate(self._check.lemma.distributions) if isinstance(p, list | tuple)
        ]
        size = -1
        while size < (size := len(found)):
            for kind in classes:
                if kind.name in self._mentioned:
                    found |= dict.fromkeys(kind.hypotheses(self._writer, self._unused_name))
                if kind.name in self._mentioned or self._mentions(kind.ranges(Writer())):
                    found |= dict.fromkeys(kind.ranges(self._writer))
            for number, probabilities in laws:
                if number not in self._laws and self._mentions(Writer().texts(probabilities)):
                    weights = self._writer.texts(probabilities)
                    found |= dict.fromkeys(
                        [*(f"{p} >= 0" for p in weights), f"({') + ('.join(weights)}) == 1"]
                    )
            self._mention(found, self._writer)
        return list(found)

    def _mentions(self, texts: Iterable[str]) -> bool:
        """Whether the statement so far has a name of these texts, or of the definitions that they use."""
        probe = Draft(self._check)
        probe._mention(texts, Writer())
        return not (probe._mentioned - {"pi", *RESERVED_FUNCTIONS}).isdisjoint(self._mentioned)

    def _unused_name(self, function: str) -> str:
        """For a bound variable in a hypothesis about this function."""
        if function not in self._bound:
            declared = self._declarations()
            taken = {*self._mentioned, *self._definitions, *self._bound.values()}
            taken.update(name for key in LISTS for name in declared[key])
            options = chain("yzu", (f"y{number}" for number in count()))
            self._bound[function] = next(name for name in options if name not in taken)
        return self._bound[function]

    def _declarations(self) -> dict[str, Any]:
        sources: list[Any] = [self._check.lemma.declared, self._check.options, *self._writer.declared]
        found: dict[str, Any] = {key: [n for s in sources for n in names(s.get(key, ()))] for key in LISTS}
        found["functions"] = [
            name for name in (*found["functions"], *self._functions) if name not in self._own
        ]
        found["dimension"] = list({name for s in sources for name in names(s.get("dimension") or ())})
        for shapes in (s["shapes"] for s in sources if s.get("shapes")):
            found["shapes"] = {**found.get("shapes", {}), **shapes} if isinstance(shapes, Mapping) else shapes
        return found


def _parameters(head: str) -> list[str]:
    return [leaf.text for pattern in definition(head, "")[1].parameters for leaf in leaves(pattern)]


def _nodes(text: str) -> list[Node]:
    try:
        return list(parse_syntax(text).walk())
    except ClaimError:
        return []  # the statement's reader reports it, with the key that it stands under
