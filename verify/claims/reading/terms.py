"""Give a syntax tree its sorts, and write out the definitions in it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..errors import ClaimError, PlacedError
from ..expr import INFINITY, PI, TRUE, Expr, fresh, variable
from ..operators.matrices import size
from ..sorts import INTEGER, MAIN, REAL, Sort, patterns
from ..syntax import Node
from . import laws
from .annotations import annotated, sort_of
from .arguments import require_plain_expansion, stand_ins
from .lacking import lacking
from .limits import Budget
from .nodes import OPEN, binding, build, functions, quantified, settled, spellings
from .notation import Notation, leaves
from .tuples import flatten

_INFINITY_NAMES = ("inf", "infty", "infinity")


@dataclass(frozen=True)
class Scope:
    """What the names mean at one place, apart from the statement's own."""

    #: Parameters, and variables that are bound in the same text.
    local: Mapping[str, Expr] = field(default_factory=dict)
    #: Variables that are bound around the use of the definition that is being read.
    outer: Mapping[str, Expr] = field(default_factory=dict)
    parameters: frozenset[str] = frozenset()
    #: The definitions that are being read, outermost first.
    within: tuple[str, ...] = ()


class Reader:
    """`names` holds the leaf for each name, and any other is a real variable.

    A `stored` text was printed for a proof, so the checks for an author's slips do not apply to it.
    """

    def __init__(self, names: Mapping[str, Expr], notation: Notation, *, stored: bool = False) -> None:
        self.names, self.notation, self.stored = dict(names), notation, stored
        #: Names that a definition takes from a binder around its use, and whether it has parameters.
        self.captured: dict[str, tuple[Node, bool]] = {}
        #: Names that a definition never takes from such a binder.
        self.protected: set[str] = set()
        #: For a function, the sorts of arguments that lie in another space than was supposed.
        self.moved: dict[str, list[Sort]] = {}
        self.definitions: list[tuple[Expr, Expr]] = []
        self._bodies: dict[object, Expr] = {}
        self._budget = Budget()
        self._read_before: dict[tuple[int, int], tuple[Expr, Node, Scope]] = {}

    def read(self, node: Node, local: Mapping[str, Expr] | None = None) -> Expr:
        self._budget = Budget()
        return self._read(node, Scope(local or {}))

    def _read(self, node: Node, scope: Scope) -> Expr:
        if (key := (id(node), id(scope))) in self._read_before:  # the middle of a chain is in two links
            return self._read_before[key][0]
        try:
            self._read_before[key] = self._budget.checked(self._node(node, scope)), node, scope
            return self._read_before[key][0]
        except PlacedError:
            raise
        except ClaimError as error:
            raise node.error(str(error)) from None

    def _node(self, node: Node, scope: Scope) -> Expr:
        match node.kind:
            case "number":
                return self._budget.number(node.text)
            case "name":
                return self._name(node, scope)
            case "sort":
                return annotated(*node.parts)
            case "side":
                raise ClaimError(f'"{node.text}" can only be the last argument of a limit')
            case "call" | "index":
                return self._application(node, scope)
        args = [self._read(part, scope) for part in node.parts]
        if node.kind == "tuple" and any(arg.is_formula for arg in args):
            raise ClaimError("join formulas with 'and', not with commas")
        if any(arg.may_be_infinite for arg in args) and node.text not in ("add", "mul", "div", "pow", "neg"):
            self._require_no_other_infinity(args)
        if node.text == "pow":
            self._budget.power(*args)
        return self._built(node.text or node.kind, args)

    def _built(self, written: str, args: Sequence[Expr], value: str | None = None) -> Expr:
        node = build(written, *args, value=value)
        if self.stored:
            return node
        for index in _indices(node):
            if real := [v for v in index.variables if v.op == "var" and not index.is_integer]:
                name = real[0].value.partition("#")[0] or "this argument"
                raise ClaimError(f"{name} is used as an index or a count: list it in 'integers'")
        return laws.averaged(node, self) if node.op == "tuple" or node.is_probabilistic else node

    def _require_no_other_infinity(self, args: Sequence[Expr]) -> None:
        for v in (arg.args[0] if arg.op == "neg" else arg for arg in args):
            if v.is_variable and v.value.lower() in _INFINITY_NAMES:
                raise ClaimError("write oo for infinity")

    def _name(self, node: Node, scope: Scope) -> Expr:
        name = node.text
        if name in scope.local:
            return scope.local[name]
        if name in self.notation:
            return self._notation(node, None, scope)
        if name in scope.parameters:
            raise ClaimError(
                f"{scope.within[-1]} uses {name}, which is also a parameter: rename the parameter"
            )
        if name in scope.outer and name not in self.protected:
            defining = self.notation.definitions.get(scope.within[-1])
            if not (defining and defining.parameters) or name not in self.captured:
                self.captured[name] = node, bool(defining and defining.parameters)
            return scope.outer[name]
        return {"pi": PI, "oo": INFINITY}.get(name) or self.names.get(name) or variable(name)

    def _application(self, node: Node, scope: Scope) -> Expr:
        head, *parts = node.parts
        name = head.text if head.kind == "name" else ""
        if name in self.notation and name not in scope.local:
            return self._notation(head, [self._read(part, scope) for part in parts], scope)
        known = scope.local.get(name) or self.names.get(name)
        if node.head and not (known and known.sort.kind == "map" and known.sort.parts[0] != INTEGER):
            return self._call(name, parts, scope)
        args = [self._read(head, scope), *(settled(self._read(part, scope)) for part in parts)]
        if node.kind == "index":
            return self._built("index", args)
        if any(arg.op == "tuple" for arg in args):
            raise ClaimError("an abstract function takes numbers or names listed in 'vectors', not (a, b)")
        if any(space != MAIN for arg in args[1:] for space in arg.sort.spaces) and args[0].variables:
            self.moved.setdefault(args[0].variables[0].value, [arg.sort.widened for arg in args[1:]])
        return self._built("apply", args)

    def _call(self, name: str, parts: Sequence[Node], scope: Scope) -> Expr:
        if name == "dim" and self.stored and len(parts) == 1:
            return size(parts[0].text)
        if name not in functions():
            raise ClaimError(lacking(name))
        if (how := binding(name, len(parts))) and len(parts) > 1:
            return self._binder(name, how, parts, scope)
        if name in ("max", "min") and len(parts) == 4 and self._is_an_index(parts[1], parts[0], scope):
            raise ClaimError(f"over a range, write {functions()[f'{name}_over']}")
        if name == "diff_at" or all(operator.roles[1:2] == "x" for operator in spellings()[name]):
            raise ClaimError(f"write {functions()[name]}")
        if name == "piecewise" and len(parts) == 1:
            raise ClaimError(f"write {functions()[name]}")
        if name == "piecewise":
            pairs = (part.parts if part.kind == "tuple" else [part] for part in parts[:-1])
            parts = [*(part for pair in pairs for part in pair), parts[-1]]
        return self._built(name, [self._read(part, scope) for part in parts])

    def _is_an_index(self, name: Node, body: Node, scope: Scope) -> bool:
        """Whether it stands as an index in `body`, though it is no integer."""
        indices = (part for node in body.walk() if node.kind == "index" for part in node.parts[1:])
        is_used = name.kind == "name" and any(part.text == name.text for part in indices)
        return is_used and not self._name(name, scope).is_integer

    def _binder(self, name: str, how: str, parts: Sequence[Node], scope: Scope) -> Expr:
        side = parts[-1].text if name == "limit" and parts[-1].kind == "side" else None
        body, head, *rest = parts[:-1] if side else parts
        if name == "diff":
            rest = [*rest, head]
        several = name in ("forall", "exists") and how == "z"
        bound = [self._bound(leaf, name, how, scope) for leaf in leaves(head)]
        lacks_an_end = several and [part.kind for part in rest] == ["number"]
        if len(set(bound)) != len(bound) or (len(bound) > 1 and not several) or lacks_an_end:
            raise ClaimError(f"write {functions()[name]}")
        apart = [_marked(x) if x.value in self.protected and name != "diff" else x for x in bound]
        own = {x.value: leaf for x, leaf in zip(bound, apart, strict=True)}
        is_free = name == "diff" and own.keys().isdisjoint(scope.local)  # and stays so, at the point taken
        inside = scope if is_free else replace(scope, local={**scope.local, **own})
        is_guarded = how == "z" and name != "limit"
        scoped = [self._read(part, inside) for part in (body, *(rest if is_guarded else ()))]
        outside = [] if is_guarded else [self._read(part, scope) for part in rest]
        for position, (x, leaf) in enumerate(zip(bound, apart, strict=True)):
            self._require_plain_binding(x, leaf, scoped)
            if leaf != x:
                bound[position] = fresh(x.value, scoped, x.sort)
                scoped = [part.substitute({leaf: bound[position]}) for part in scoped]
        self._require_no_other_infinity(outside if name == "limit" else ())
        if name == "vector" and not outside:
            outside = [size(next(_spaces_indexed(scoped[0], bound[0]), OPEN))]
        guard = scoped[1:] or [TRUE] * (is_guarded and name != "fun")
        node = self._built(name.removesuffix("_at"), [scoped[0], bound[-1], *guard, *outside], side)
        return quantified(name, node, bound[:-1])

    def _bound(self, node: Node, binder: str, how: str, scope: Scope) -> Expr:
        if node.kind == "sort":
            return variable(node.parts[0].text, sort_of(node.parts[1]))
        if node.kind != "name" or node.text in ("pi", "oo"):
            raise ClaimError(f"write {functions()[binder]}")
        known = scope.local.get(node.text) or self.names.get(node.text)
        if node.text in self.notation.definitions and node.text not in scope.local:
            raise ClaimError(
                f"{node.text} is a definition, so {binder}(...) cannot bind it: use another name"
            )
        sort = known.sort.value if known and known.is_variable else REAL
        if known and _stand_ins(known) and (sort == INTEGER or how != "z"):
            sort = REAL  # a parameter of the same name may stand for an integer
        if how == "x" and sort == INTEGER:
            raise ClaimError(f"{binder} runs over the reals: take {node.text} out of 'integers'")
        return variable(node.text, INTEGER if how == "k" else sort)

    def _require_plain_binding(self, x: Expr, leaf: Expr, scoped: Sequence[Expr]) -> None:
        free = {v.value for part in scoped for v in part.variables}
        if leaf != x and x.value in free and leaf.value not in free:
            raise ClaimError(
                f"a definition here uses {x}, which is bound here and free elsewhere: rename one"
            )
        for name in () if self.stored else sorted(free):
            if name.endswith(f"_{x.value}"):
                stem = name.removesuffix(f"_{x.value}")
                raise ClaimError(
                    f"{name} is one variable, the same for every {x}: write {stem}[{x}] if it varies"
                )

    def _notation(self, node: Node, args: Sequence[Expr] | None, scope: Scope) -> Expr:
        """A defined or a drawn name, with its arguments if it has any."""
        name = node.text
        if name in scope.within:
            raise ClaimError(f"{name} is defined in terms of itself")
        outer = {**scope.outer, **{n: x for n, x in scope.local.items() if not x.names <= _stand_ins(x)}}
        inner = Scope({}, outer, scope.parameters | (scope.local.keys() - outer), (*scope.within, name))
        if name in self.notation.drawn:
            drawn = laws.drawn(
                [self._read(o, inner) for o in self.notation.outcomes(name)], self.notation, name
            )
            return drawn if args is None else self._built("apply", [drawn, *args])
        definition = self.notation.definitions[name]
        if args is None and definition.parameters:  # the function itself, as in convex(F)
            [x, *others] = (self._bound(p, "fun", "z", Scope()) for p in definition.parameters)
            if others:
                raise ClaimError(f"the arguments do not fit {definition.head}")
            body = self._notation(node, [marked := _marked(x)], scope)
            x = fresh(x.value, [body], x.sort)
            return self._built("fun", [body.substitute({marked: x}), x])
        if args is not None and not definition.parameters:
            raise ClaimError(f"{name} takes no arguments: write {name}*(...) for a product")
        local, values = stand_ins(definition, args or ())
        key = name, *local.values(), *outer.values(), inner.parameters
        if key not in self._bodies:  # or definitions that each use the last one twice take exponential time
            try:
                self._bodies[key] = self._read(self.notation.body(name), replace(inner, local=local))
            except ClaimError as error:
                raise PlacedError(f"in the definition of {name}: {str(error)[-1000:]}") from None
            if len(local) == len(args or ()):
                head, op = variable(name), "index" if definition.head.endswith("]") else "apply"
                self.definitions.append(
                    (Expr(op, (head, *local.values())) if local else head, self._bodies[key])
                )
        self._budget.expanded = True
        require_plain_expansion(name, self._bodies[key], values)
        return laws.averaged(self._bodies[key].substitute(values), self)


def _stand_ins(x: Expr) -> set[str]:
    return {v.value for v in flatten(x) if v.is_variable and v.value.startswith("#")}


def _marked(x: Expr) -> Expr:
    """A variable that no text can name."""
    return variable(f"{x.value}#", x.sort)


def _indices(node: Expr) -> Sequence[Expr]:
    if node.op == "index":
        return node.args[1:]
    signatures = () if node.op == "tuple" or callable(node.operator.sorts) else node.operator.sorts
    shapes = (patterns(signature, len(node.args)) or () for signature in signatures if " i " in signature)
    return [arg for shape in shapes for arg, pattern in zip(node.args, shape, strict=False) if pattern == "i"]


def _spaces_indexed(body: Expr, i: Expr) -> Iterator[str]:
    """The spaces in which `body` takes coordinate `i`."""
    for node in (node for node in body.walk() if node.op == "entry"):
        yield from (space for space, j in zip(node.args[0].sort.spaces, node.args[1:], strict=True) if j == i)
