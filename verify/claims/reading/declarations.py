"""The keys of a statement that declare names, and the variable that each name then is."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ..errors import ClaimError
from ..expr import Expr, variable
from ..operators.matrices import size
from ..sorts import INTEGER, MAIN, MATRIX, REAL, VECTOR, Sort, mapping
from .inference import Inference
from .nodes import OPEN
from .notation import names

LISTS = ("integers", "vectors", "matrices", "functions", "sets", "random", "constants")
_KINDS = {"integers": "real", "constants": "real", "vectors": "vector", "matrices": "matrix"}
_SORTS = {"real": REAL, "vector": VECTOR, "matrix": Sort("matrix", (MAIN, "columns"))}


class Declarations:
    def __init__(self, table: Mapping[str, Any], vectors_as: str) -> None:
        self._sorts = {"real": REAL, "vector": _SORTS[vectors_as], "matrix": MATRIX}
        self.lists = {key: names(table.get(key, ())) for key in LISTS}
        self.dimension = names(table.get("dimension") or ())
        shapes = table.get("shapes") or {}
        if not isinstance(shapes, Mapping) or len(self.dimension) > 1:
            raise ClaimError("""'dimension' is one name, and 'shapes' a table such as { X = "n, d" }""")
        self.shapes = {name: names(sizes) for key, sizes in shapes.items() for name in names(key)}
        self.sizes = dict.fromkeys([*self.dimension, *(n for sizes in self.shapes.values() for n in sizes)])
        listed = [(key, name) for key in _KINDS for name in self.lists[key]]
        listed += [("integers", name) for name in self.sizes]
        for name, sizes in self.shapes.items():
            if not 1 <= len(sizes) <= 2 or MAIN in sizes:
                raise ClaimError(f"the shape of {name} must be the names of one or two sizes")
            if name not in self.lists["sets"]:
                listed.append(("vectors" if len(sizes) == 1 else "matrices", name))
        keys: dict[str, str] = {}
        for key, name in (*listed, *(("sets", name) for name in self.lists["sets"])):
            if (first := keys.setdefault(name, key)) != key:
                raise ClaimError(f"{name} is listed both in '{first}' and in '{key}'")
        for name in self.lists["random"]:
            if name in self.sizes or name in self.lists["constants"]:
                raise ClaimError(f"{name} is a size or a constant, so it cannot be random")
        self.kinds = {name: _KINDS[key] for name, key in keys.items() if key in _KINDS}

    def leaf(self, name: str, inference: Inference, arguments: Sequence[Sort] = ()) -> Expr:
        """`arguments` replace the sorts that were inferred for a function's."""
        if name in self.sizes:
            return size(MAIN if name in self.dimension else name, name)
        kind, usage = "set" if name in self.lists["sets"] else inference.kind(name), inference.usage.get(name)
        if name == "I" and kind == "matrix" and name not in self.kinds and not (usage and usage.indices):
            return Expr("identity", declared=Sort("matrix", (OPEN, OPEN)))
        sort = INTEGER if name in self.lists["integers"] else self._sorts.get(kind, Sort(kind, (MAIN,)))
        if name in self.shapes:
            sort = Sort(kind, tuple(MAIN if n in self.dimension else n for n in self.shapes[name]))
        if name in self.lists["functions"]:
            inferred = [self._sorts[min(cell.kinds)] for cell in (usage.arguments if usage else ())]
            sort = mapping(arguments or inferred or [self._sorts["vector"]], sort)
        sort = mapping([INTEGER] * (usage.indices if usage else 0), sort)
        return variable(name, sort, random=name in self.lists["random"])

    def table(self, leaves: Mapping[str, Expr], mentioned: Collection[str]) -> dict[str, Any]:
        """The declarations of the names that are mentioned, with every sort that was inferred."""
        variables = {name: v for name, v in leaves.items() if name in mentioned and v.is_variable}
        lists = {key: [name for name in self.lists[key] if name in variables] for key in LISTS}
        for key, kind in (("vectors", "vector"), ("matrices", "matrix")):
            lists[key] = [name for name, v in variables.items() if v.sort.value.kind == kind]
        shapes = {name: ", ".join(sizes) for name, sizes in self.shapes.items() if name in variables}
        used = {n for name in shapes for n in self.shapes[name]} | set(self.dimension)
        if spare := [name for name in self.sizes if name in mentioned and name not in used]:
            shapes |= {n: ", ".join(sizes) for n, sizes in self.shapes.items() if {*sizes} & {*spare}}
        lists["integers"] += [name for name in self.sizes if name in mentioned]
        found = {**lists, "dimension": "".join(self.dimension), "shapes": shapes}
        return {key: value for key, value in found.items() if value or key in ("integers", "vectors")}
