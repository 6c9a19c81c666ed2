"""`lemma.function`, as the hypotheses that it is another spelling of."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from verify.claims.syntax import parse_syntax

from .errors import LemmaError, reject_unknown
from .writing import Writer

_CONSTANTS = ("strongly_convex", "smooth", "lipschitz")


class FunctionClass(NamedTuple):
    name: str
    properties: Mapping[str, Any]

    @classmethod
    def read(cls, name: str, properties: Mapping[str, Any]) -> FunctionClass:
        reject_unknown(properties, ("convex", *_CONSTANTS, "minimiser"), f"property of {name}:")
        if "strongly_convex" in properties and "lipschitz" in properties:
            raise LemmaError(f"{name} cannot be both strongly convex and Lipschitz on the whole space")
        return cls(name, properties)

    def hypotheses(self, writer: Writer, bound_name: Callable[[str], str]) -> list[str]:
        f, properties = self
        found = [f"convex({f})"] * bool(properties.get("convex"))
        found += [f"{key}({f}, {writer.text(properties[key])})" for key in _CONSTANTS if key in properties]
        if "minimiser" in properties:
            y = bound_name(f)
            found.append(f"forall({f}({writer.text(properties['minimiser'])}) <= {f}({y}), {y})")
        return found

    def ranges(self, writer: Writer) -> list[str]:
        """What its constants must satisfy for such a function to exist."""
        mu, L, G = (writer.text(self.properties[key]) if key in self.properties else "" for key in _CONSTANTS)
        found = [L and f"{L} > 0", G and f"{G} >= 0", mu and f"{mu} >= 0", mu and L and f"{mu} <= {L}"]
        return [text for text in found if text and any(n.kind == "name" for n in parse_syntax(text).walk())]
