"""Work out which names are vectors or matrices, and how many indices and arguments each takes.

Each name and each subterm has a cell with the kinds that it may still have, and each operator rules out
combinations. What is left open is real. `terms.Reader` then checks every sort on its own.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from ..errors import ClaimError
from ..sorts import LETTERS, patterns
from ..syntax import Node
from .nodes import binding, functions, spellings
from .notation import Notation, leaves

KINDS = ("real", "vector", "matrix")
_MAX_CELLS = 400_000
_WORDS = {"real": "a number", "vector": "a vector", "matrix": "a matrix"}
_PRODUCTS = [tuple(KINDS["rvm".index(c)] for c in row) for row in "rrr rvv vrv rmm mrm mvv mmm".split()]  # noqa: SIM905
_ALIKE = [(kind, kind) for kind in KINDS]
Rows = Sequence[tuple[str, ...]]
Constraint = tuple[Sequence["Cell | None"], Rows, Node]


class Cell:
    def __init__(self, kinds: Iterable[str] = KINDS, name: str = "") -> None:
        self.kinds, self.name = set(kinds), name
        #: Where it was last narrowed.
        self.place: Node | None = None
        self.constraints: list[Constraint] = []


class Usage(NamedTuple):
    indices: int
    #: For a function, the cell of each argument.
    arguments: list[Cell]
    place: Node


Local = Mapping[str, Cell | None]


class Inference:
    """A cell of None stands for a formula, a tuple or anything else that says nothing about kinds."""

    def __init__(self, declared: Mapping[str, str], applied: Collection[str], notation: Notation) -> None:
        self.declared, self.applied, self.notation = declared, applied, notation
        self.cells: dict[str, Cell] = {}
        self.usage: dict[str, Usage] = {}
        self._expanded: dict[object, Cell | None] = {}
        self._visited: dict[tuple[int, int], tuple[Cell | None, Node, Local]] = {}
        self._waiting: deque[Constraint] = deque()
        self._is_engaged = bool(applied)
        self._count = 0
        #: Whether the argument of some `grad` is real only because nothing says otherwise.
        self.gradient_by_default = False
        self._gradients: list[Cell] = []
        self._called: set[str] = set()

    def cell(self, name: str) -> Cell:
        if name not in self.cells:
            self.cells[name] = Cell([self.declared[name]] if name in self.declared else KINDS, name)
        return self.cells[name]

    def visit(self, node: Node, local: Local) -> Cell | None:
        """Once for each node and scope, since a chain of comparisons shares its middle terms."""
        if (key := (id(node), id(local))) not in self._visited:
            self._visited[key] = self._visit(node, local), node, local
        return self._visited[key][0]

    def _visit(self, node: Node, local: Local) -> Cell | None:
        if node.kind == "number":
            return Cell(KINDS if node.text == "0" else KINDS[:1])
        if node.kind == "operator":
            return self._operation(node, node.text, node.parts, local)
        is_builtin = node.head in functions() and not (
            node.head in self.notation or node.head in self.applied
        )
        if is_builtin:
            return self._operation(node, node.head, node.parts[1:], local)
        if node.kind in ("name", "index", "call"):
            return self._named(node, local)
        for part in node.parts:
            self.visit(part, local)
        return None

    def _named(self, node: Node, local: Local, arguments: Sequence[Cell | None] | None = None) -> Cell | None:
        """The value of `f[i](x)` or a part of it. With `arguments`, `node` is a function applied to those."""
        if node.kind == "call" and arguments is None:
            self._called.add(next(part.text for part in node.walk() if not part.parts))
            return self._named(node.parts[0], local, [self.visit(part, local) for part in node.parts[1:]])
        if node.head == "fun" and len(node.parts) == 3 and arguments:
            return self.visit(node.parts[1], {**local, node.parts[2].text: arguments[0]})
        base, *rest = node.parts if node.kind == "index" else [node]
        indices, name = [self.visit(part, local) for part in rest], base.text
        for index in indices:
            self._constrain([index], [("real",)], node)
        if base.kind != "name" or name in ("pi", "oo"):
            return Cell(KINDS[:1]) if name == "pi" else None
        if name in local and not (indices or arguments):
            return local[name]
        if name in self.notation.definitions:
            return self._expansion(name, [*indices, *(arguments or ())], local)
        if name in self.notation.drawn:
            outcomes = (o for o in self.notation.outcomes(name) if o.text != name or o.kind != "name")
            found = [
                self._named(o, local, arguments) if arguments else self.visit(o, local) for o in outcomes
            ]
            return self._alike(found, node)
        return None if name in local else self._use(name, len(indices), arguments or (), node)

    def _use(self, name: str, indices: int, arguments: Sequence[Cell | None], node: Node) -> Cell:
        first = self.usage.setdefault(name, Usage(indices, [Cell() for _ in arguments], node))
        if arguments and not first.arguments and name in self.applied:
            first.arguments.extend(Cell() for _ in arguments)
        counts = [("index", "indices", indices, first.indices)]
        counts += [("argument", "arguments", len(arguments), len(first.arguments))] * bool(arguments)
        for one, many, here, there in counts:
            if here != there and (one == "index" or name in self.applied):
                cause = f"{name} has {here} {one if here == 1 else many} here"
                raise ClaimError(f"{node.error(cause)}\n{first.place.error(f'but {there} here')}")
        for pair in zip(first.arguments, arguments, strict=False):
            self._alike(pair, node)
        return self.cell(name)

    def _expansion(self, name: str, arguments: Sequence[Cell | None], local: Local) -> Cell | None:
        parameters = self.notation.definitions[name].parameters
        if (key := (name, *arguments)) not in self._expanded:
            self._expanded[key] = None  # a definition in terms of itself is the reader's to report
            own: dict[str, Cell | None] = {leaf.text: None for p in parameters for leaf in leaves(p)}
            own |= {p.text: cell for p, cell in zip(parameters, arguments, strict=False) if p.kind == "name"}
            if f"#{name}" not in local:
                within = {key: None for key in (*local, f"#{name}") if key.startswith("#")}
                self._expanded[key] = self.visit(self.notation.body(name), own | within)
        return self._expanded[key]

    def _operation(self, node: Node, written: str, parts: Sequence[Node], local: Local) -> Cell | None:
        if (how := binding(written, len(parts))) and len(parts) > 1:
            own = {x.text: self.cell(x.text) if how == "z" else Cell(KINDS[:1]) for x in leaves(parts[1])}
            local = {**local, **own}
        if written == "piecewise":
            pairs = [part.parts if part.kind == "tuple" else (part,) for part in parts[:-1]]
            cells = [self.visit(part, local) for part in (*(p for pair in pairs for p in pair), *parts[-1:])]
            return self._alike(cells[::2], node)
        shape, rows = _table(written, len(parts))
        cells = []
        later: list[tuple[Node, Cell, Cell]] = []
        for part, pattern in zip(parts, shape, strict=False):
            if ">" in pattern:
                later.append((part, Cell(), Cell()))
                cells += later[-1][1:]
            else:
                cell = self.visit(part, local)
                cells.append(cell if pattern[0] not in "ps" else None)
        if written == "mul":
            return self._product(cells, node)
        if written == "add":
            return self._alike(cells, node)
        self._constrain([*cells, result := Cell() if shape[-1] != "p" else None], rows, node)
        for function, argument, value in later:
            self._alike([*map(self.cell, self._parameters(function)), argument], node)
            self._alike([self._named(function, local, [argument]), value], node)
            self._gradients += [argument] * (written == "grad")
        return result

    def _parameters(self, function: Node) -> list[str]:
        """A formula that stands for a function binds this name, whose sort is that of its argument."""
        definition = self.notation.definitions.get(function.text) if function.kind == "name" else None
        bound = definition.parameters if definition else function.parts[2:] if function.head == "fun" else ()
        return [part.text for part in bound[:1] if part.kind == "name"]

    def _product(self, factors: Sequence[Cell | None], node: Node) -> Cell | None:
        total = factors[0]
        for factor in factors[1:]:
            self._constrain([total, factor, total := Cell()], _PRODUCTS, node)
        return total

    def _alike(self, cells: Sequence[Cell | None], node: Node) -> Cell | None:
        known = list(filter(None, cells))
        for cell in known[1:]:
            self._constrain([known[0], cell], _ALIKE, node)
        return known[0] if known else None

    def _constrain(self, cells: Sequence[Cell | None], rows: Rows, node: Node) -> None:
        if (count := self._count + len(cells)) > _MAX_CELLS:
            raise node.error(f"written out, the formula has more than {_MAX_CELLS // 2:,} parts")
        self._count = count
        self._waiting += [(cells, rows, node)] if rows else []
        if (
            not self._is_engaged
        ):  # while all may be real, which is the usual case, there is nothing to rule out
            may_be_real = all("real" in cell.kinds for cell in cells if cell)
            self._is_engaged = bool(rows) and not (may_be_real and ("real",) * len(cells) in rows)
        while self._is_engaged and self._waiting:
            constraint = self._waiting.popleft()
            for cell in filter(None, constraint[0]):
                cell.constraints.append(constraint)
            self._propagate([constraint])

    def _propagate(self, pending: list[Constraint]) -> list[Cell]:
        """Returns the cells that can no longer be real."""
        lifted = []
        while pending:
            cells, rows, node = pending.pop()
            left = [
                r for r in rows if all(not c or kind in c.kinds for c, kind in zip(cells, r, strict=True))
            ]
            if not left:
                self._report(cells, rows, node)
            for cell, kinds in zip(cells, map(set, zip(*left, strict=True)), strict=False):
                if cell and kinds < cell.kinds:  # a cell may stand in two places
                    lifted += [cell] * ("real" in cell.kinds - kinds)
                    cell.kinds, cell.place = kinds, node
                    pending += cell.constraints
        return lifted

    def _report(self, cells: Sequence[Cell | None], rows: Rows, node: Node) -> None:
        """Where a name got its kind elsewhere, show both places. The reader explains other conflicts."""
        for cell in cells:
            if cell and cell.name and cell.place and cell.place is not node:
                kind = _WORDS[min(cell.kinds, key=KINDS.index)]
                here = node.error(f"{cell.name} cannot be {kind} here")
                raise ClaimError(f"{here}\n{cell.place.error(f'but it must be {kind} here')}")
        if node.head in ("norm", "dot"):
            raise node.error(f"write {functions()[node.head]}, with vectors as its arguments")

    def settle(self) -> None:
        """Give each name one kind."""
        identity = self.cells.get("I")
        if identity and "matrix" in identity.kinds and self._has_matrices():
            self._choose(identity, "matrix")
        self.gradient_by_default = any({"real", "vector"} <= cell.kinds for cell in self._gradients)
        for cell in self.cells.values():
            if others := [c.name for c in self._choose(cell, min(cell.kinds, key=KINDS.index)) if c.name]:
                cause = f"is it {cell.name} or {others[0]} that is not a number? List it in 'vectors'"
                raise (self.cells[others[0]].place or Node("", "")).error(f"{cause} or 'matrices'")
        for name, usage in self.usage.items():  # a function that is never applied may as well take vectors
            preferred = KINDS if name in self._called else ("vector", *KINDS)
            for cell in usage.arguments:
                self._choose(cell, min(cell.kinds, key=preferred.index))

    def _has_matrices(self) -> bool:
        cells = (c for cell in self.cells.values() for cells, _, _ in cell.constraints for c in cells)
        return any(cell and cell.kinds == {"matrix"} for cell in cells)

    def _choose(self, cell: Cell, kind: str) -> list[Cell]:
        if cell.kinds == {kind}:
            return []
        cell.kinds = {kind}
        return self._propagate(list(cell.constraints))

    def kind(self, name: str) -> str:
        return min(self.cell(name).kinds, key=KINDS.index)


@cache
def _table(written: str, count: int) -> tuple[list[str], Rows]:
    """Patterns for a call's arguments and result, and each way of giving them kinds. A map has two."""
    operators = () if written in ("add", "mul") else spellings().get(written, ())
    signatures = [s for o in operators if not callable(o.sorts) for s in o.sorts if s[0] not in "to"]
    shapes = [shape for signature in signatures if (shape := patterns(signature, count))]
    if written == "vector" and count == 2:
        shapes = [["r", "k", "va"]]
    rows = []
    for shape in shapes:
        letters = [half[0] for pattern in shape for half in pattern.split(">")]
        free = sorted({letter for letter in letters if letter in "XYZz"})
        for kinds in product(*(LETTERS[letter] for letter in free)):
            chosen = {"v": "vector", "m": "matrix"} | dict(zip(free, kinds, strict=True))
            rows.append(tuple(chosen.get(letter, "real") for letter in letters))
    return shapes[0] if shapes else ["r"] * count + ["p" if written in ("forall", "exists") else "r"], rows
