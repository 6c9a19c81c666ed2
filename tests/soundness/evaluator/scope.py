"""Which names of a table are defined, drawn, bound or free, for the evaluator."""

import ast

from .oracle import tree

BINDERS = {"sum", "prod", "max_over", "min_over", "forall", "exists", "limit", "integral", "sup", "inf"}
BINDERS |= {"vector", "fun", "iid", "independent"}
OF_MATRICES = {"transpose", "inv", "trace", "det", "opnorm", "fronorm", "symmetric", "psd", "pd"}
OF_MATRICES |= {"eigmin", "eigmax"}


def bound_by(node):
    """The names that a call binds."""
    if not (isinstance(node, ast.Call) and getattr(node.func, "id", "") in BINDERS):
        return []
    if node.func.id == "independent" and len(node.args) == 2:
        return []
    return [part.id for part in getattr(node.args[1], "elts", [node.args[1]])]


class Scope:
    """What a table says of its names."""

    def __init__(self, table):
        self.definitions, self.drawn, self.laws = {}, {}, []
        for head, body in table.get("let", {}).items():
            node = tree(head)
            name = getattr(node, "func", None) or getattr(node, "value", node)
            parameters = getattr(node.slice, "elts", [node.slice]) if hasattr(node, "slice") else None
            self.definitions[name.id] = parameters or getattr(node, "args", []), tree(str(body))
        laws = table.get("laws", ())
        self._outcomes = {name: list(map(tree, x)) for law in laws for name, x in law["outcomes"].items()}
        #: The names that are free somewhere, those that take indices, and all that are mentioned.
        self.free, self.indexed, self.words = set(), set(), set()
        for text in (*table["given"], table["show"]):
            self._visit(tree(text), frozenset(), frozenset())
        for law in (law for law in laws if self.words & {*law["outcomes"]}):
            self.drawn |= {name: (len(self.laws), self._outcomes[name]) for name in law["outcomes"]}
            self.laws.append(list(map(tree, law["probabilities"])))
            for weight in self.laws[-1]:
                self._visit(weight, frozenset(), frozenset())
        self._functions = {*table.get("functions", ()), *self.drawn}
        has_matrices = table.get("matrices") or table.get("shapes")
        has_matrices = has_matrices or self.words & {*OF_MATRICES, "outer", "diag"}
        self.has_arrays = has_matrices or table.get("vectors")
        declared = (name for key in ("integers", "vectors", "matrices") for name in table.get(key, ()))
        self.has_identity = has_matrices and "I" not in declared

    def is_function(self, name):
        return name in self._functions

    def draws(self, node, hidden=()):
        """Whether it names something that a finite law draws, itself or through definitions."""
        names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}.difference(hidden)
        return any(name in self.drawn for name in names) or any(
            self.draws(
                body, [part.id for pattern in own for part in ast.walk(pattern) if hasattr(part, "id")]
            )
            for own, body in (self.definitions[name] for name in names if name in self.definitions)
        )

    def _visit(self, node, bound, parameters):
        if isinstance(node, ast.Subscript):
            self.indexed.add(node.value.id)
        if isinstance(node, ast.Name) and node.id not in bound | parameters:
            self.words.add(node.id)
            if node.id in self.definitions:
                own, body = self.definitions[node.id]
                names = (
                    part.id for pattern in own for part in ast.walk(pattern) if isinstance(part, ast.Name)
                )
                self._visit(body, bound, frozenset(names))
            for outcome in self._outcomes.get(node.id, ()):
                self._visit(outcome, bound, frozenset())
            self.free.add(node.id)
        inner = bound.union(bound_by(node))
        for child in ast.iter_child_nodes(node):
            is_an_end = inner != bound and len(node.args) == 4 and child in node.args[2:]
            self._visit(child, bound if is_an_end else inner, parameters)
