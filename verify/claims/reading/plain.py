"""Read one term or formula that stands outside any statement."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ..expr import Expr
from ..syntax import parse_syntax
from .declarations import Declarations
from .finishing import plain
from .inference import Inference
from .nodes import settled
from .notation import Notation
from .terms import Reader

_NOTATION = frozenset({"tuple", "draw", "subgrad", "O"})


def parse(text: str, *, integers: Collection[str] = (), vectors: Collection[str] = ()) -> Expr:
    """The term or formula that `text` spells. Raises ClaimError, which points at the place."""
    declared, notation = Declarations({"integers": integers, "vectors": vectors}, "vector"), Notation({})
    inference = Inference(declared.kinds, (), notation)
    inference.visit(parse_syntax(text), {})
    inference.settle()
    names = {name: declared.leaf(name, inference) for name in (*inference.cells, *declared.kinds)}
    return _finished(Reader(names, notation), text, stored=False)


def parse_stored(text: str, known: Iterable[Expr]) -> Expr:
    """What `to_stored` printed, in a proof whose goal has these variables."""
    return _finished(Reader({v.value: v for v in known}, Notation({}), stored=True), text, stored=True)


def _finished(reader: Reader, text: str, stored: bool) -> Expr:
    node = parse_syntax(text, stored=stored)
    expr = plain(settled(reader.read(node)))
    if left := expr.ops & _NOTATION:
        raise node.error("unexpected comma" if "tuple" in left else f"{min(left)}(...) cannot be used here")
    return expr
