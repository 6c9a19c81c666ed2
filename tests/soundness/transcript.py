"""The kernel's goals as tables for the evaluator. It reads their trees, and uses no printer of verify."""

import re

_MAIN = "_"
_INFIX = {"add": "+", "mul": "*", "matmul": "*", "div": "/", "pow": "**", "matpow": "**"}
_INFIX |= {op: op for op in ("and", "or", "in", "<", "<=", ">", ">=", "==", "!=")}
_INFIX |= {f"matrix{op}": op for op in ("<", "<=", ">", ">=")}
_CALLS = {"forall_in": "forall", "exists_in": "exists", "independent_over": "independent"}
_CALLS |= {"series": "sum", "seq_limit": "limit", "matsqrt": "sqrt"}
_KEYS = {"integer": "integers", "vector": "vectors", "matrix": "matrices", "set": "sets"}


def tables(*claims):
    """One for each claim. They share their names, and two variables that differ in sort have two names."""
    writer = _Writer()
    written = list(map(writer.claim, claims))
    return [table | writer.keys for table in written]


class _Writer:
    def __init__(self):
        self.names, self.keys = {}, {"dimension": "size_"}

    def claim(self, claim):
        """A random hypothesis of a goal is about one outcome, so it becomes a premise of the conclusion."""
        given, premises = (
            [self.text(h) for h in claim.given if h.is_random == kind] for kind in (False, True)
        )
        show = self.text(claim.show)
        for premise in reversed(premises):
            show = f"implies(defined({premise}), implies({premise}, {show}))"
        return {"given": given, "show": show, "guesses": [" and ".join(premises)] * bool(premises)}

    def size(self, space):
        if space == _MAIN:
            return "size_"
        self.keys.setdefault("shapes", {})[f"space_{space}"] = f"size_{space}"
        return f"size_{space}"

    def name(self, variable):
        if variable not in self.names:
            name = self.names[variable] = f"{re.sub('[^A-Za-z]', '', variable.value)[:4]}_{len(self.names)}"
            sort, keys = variable.sort, ["random"] * variable.is_random
            while sort.kind == "map":
                keys += ["functions"] * (sort.parts[0].kind != "integer")
                sort = sort.parts[1]
            for key in filter(None, [*keys, _KEYS.get(sort.kind)]):
                self.keys.setdefault(key, []).append(name)
            if {*sort.spaces} - {_MAIN}:
                sizes = ", ".join(map(self.size, sort.spaces))
                self.keys["shapes"][name] = sizes
        return self.names[variable]

    def text(self, node):
        if node.is_variable:
            return self.name(node)
        op, parts = node.op, list(map(self.text, node.args))
        match op:
            case _ if op in _INFIX:
                return f"({f' {_INFIX[op]} '.join(parts)})"
            case "num":
                return f"({node.value})"
            case "pi" | "oo":
                return op
            case "dim":
                return self.size(node.value)
            case "neg" | "not":
                return f"({'-' if op == 'neg' else 'not '}{parts[0]})"
            case "zero" | "identity":
                rows = [f"vector({int(op == 'identity')}, i_, {self.size(s)})" for s in node.sort.spaces]
                return (
                    rows[0]
                    if len(rows) == 1
                    else f"outer({', '.join(rows)})"
                    if op == "zero"
                    else f"diag({rows[0]})"
                )
            case "index" | "apply" if node.args[0].op == "fun":
                return parts[0] + "".join(f"({part})" for part in parts[1:])
            case "index":
                return f"{parts[0]}[{', '.join(parts[1:])}]"
            case "apply":
                return f"{parts[0]}({', '.join(parts[1:])})"
            case "diff":
                return f"put(diff({parts[0]}, {parts[1]}), {parts[1]}, {parts[2]})"
            case "piecewise":
                parts = [*(f"({a}, {b})" for a, b in zip(parts[::2], parts[1::2], strict=False)), parts[-1]]
            case "limit" if node.value:
                parts.append(f'"{node.value}"')
        return f"{_CALLS.get(op, op)}({', '.join(parts)})"
