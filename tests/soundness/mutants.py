"""True claims from the tests' data, the examples and the library, and claims one slip away from them."""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
KEYS = ("show", "given", "integers", "vectors", "matrices", "functions", "sets", "random", "dimension")
KEYS += ("shapes", "let")
_RELATIONS = {ast.LtE: [ast.Lt, ast.GtE], ast.GtE: [ast.Gt, ast.LtE], ast.Lt: [ast.LtE], ast.Gt: [ast.GtE]}
_RELATIONS |= {ast.Eq: [ast.LtE, ast.GtE]}
_NEIGHBOURS = {"pd": "psd", "psd": "symmetric", "iid": "independent", "convex": "continuous"}
_NEIGHBOURS |= {"smooth": "lipschitz", "eigmin": "eigmax", "eigmax": "eigmin", "opnorm": "fronorm"}
_NEIGHBOURS |= {"fronorm": "opnorm", "norm1": "norminf", "norminf": "norm1", "max_over": "min_over"}
_NEIGHBOURS |= {"min_over": "max_over", "forall": "exists", "exists": "forall", "sup": "inf", "inf": "sup"}
_NEIGHBOURS |= {"increasing": "decreasing", "inv": "transpose"}


def _parsed(text):
    return ast.parse(" ".join(text.replace("^", "**").split()), mode="eval").body


def over_the_reals(table):
    """The claim with numbers for its vectors."""

    class Flattening(ast.NodeTransformer):
        def visit_Call(self, node):
            name, args = getattr(node.func, "id", ""), self.generic_visit(node).args
            if name == "norm":
                node.func.id = "abs"
            return ast.BinOp(args[0], ast.Mult(), args[1]) if name == "dot" else node

    def flat(text):
        return ast.unparse(Flattening().visit(_parsed(text)))

    let = {head: flat(body) for head, body in table.get("let", {}).items()}
    return {
        **table,
        "vectors": [],
        "show": flat(table["show"]),
        "given": [*map(flat, table["given"])],
        "let": let,
    }


def _table(entry):
    given = entry.get("given", [])
    table = {key: entry[key] for key in KEYS if key in entry}
    return table | {"given": [given] if isinstance(given, str) else given}


def _is_python(table):
    texts = [table["show"], *table["given"], *map(str, table.get("let", {}).values())]
    try:
        return all(map(_parsed, texts)) and not re.search(r"\bO\(|subgrad\(", " ".join(texts))
    except SyntaxError:
        return False


@cache
def facts():
    """Each fact of the library by name, with its entry. One about vectors comes again as `also` says."""
    found = {}
    for path in sorted((ROOT / "verify" / "library").glob("*.toml")):
        for entry in tomllib.loads(path.read_text("utf-8"))["fact"]:
            found[entry["id"]] = (table := _table(entry)), entry
            if "real" in entry.get("also", ()) and "shapes" not in table:
                found[f"{entry['id']} (real)"] = over_the_reals(table), entry
            if "matrix" in entry.get("also", ()) and "shapes" not in table:
                matrices = [*table.get("matrices", ()), *table.get("vectors", ())]
                found[f"{entry['id']} (matrix)"] = table | {"vectors": [], "matrices": matrices}, entry
    return found


@cache
def originals():
    """(name, table) for each claim that goes beyond numbers, or is a fact. A few are false as they stand."""
    found = [(name, table) for name, (table, _) in facts().items() if not name.endswith("(matrix)")]
    for path in sorted([*(ROOT / "tests" / "data").glob("*.toml"), *(ROOT / "examples").glob("*.toml")]):
        entries = tomllib.loads(path.read_text("utf-8")).get("claim", ())
        found += [(f"{path.stem}: {e['id']}", _table(e)) for e in entries if "constants" not in e]
    return [(name, t) for name, t in found if _is_python(t) and (name in facts() or _is_beyond_numbers(t))]


def _is_beyond_numbers(table):
    has_binders = re.search(r"\[|forall|integral|sum\(|sup\(", " ".join([table["show"], *table["given"]]))
    return has_binders or {"matrices", "functions", "sets", "random", "shapes"} & {*table}


def _moved(node):
    return [ast.BinOp(node, op(), ast.Constant(1)) for op in (ast.Add, ast.Sub)]


def _slips(node):
    """(kind, the node with a slip at its top)."""
    match node:
        case ast.Constant(int() | float() as x):
            yield from (("constant", ast.Constant(y)) for y in (x + 1, x - 1 if x > 1 else x + 0.5))
        case ast.BinOp(left, ast.Mult(), right):
            yield "order", ast.BinOp(right, ast.Mult(), left)
            yield from (("factor", part) for part in (left, right))
        case ast.BinOp(left, ast.Add() | ast.Sub(), _):
            yield "term", left
        case ast.Subscript(name, ast.Tuple([i, j])):
            yield "index", ast.Subscript(name, ast.Tuple([j, i]))
        case ast.Subscript(name, index) if not isinstance(index, ast.Tuple):
            yield from (("index", ast.Subscript(name, other)) for other in _moved(index))
        case ast.BoolOp(ast.And(), parts):
            for i in range(len(parts)):
                rest = parts[:i] + parts[i + 1 :]
                yield "hypothesis", ast.BoolOp(ast.And(), rest) if rest[1:] else rest[0]
        case ast.Compare(first, ops, rest):
            for i, op in enumerate(ops):
                for other in _RELATIONS.get(type(op), ()):
                    yield "relation", ast.Compare(first, [*ops[:i], other(), *ops[i + 1 :]], rest)
            if ops[1:]:
                yield "hypothesis", ast.Compare(first, ops[:-1], rest[:-1])
                yield "hypothesis", ast.Compare(rest[0], ops[1:], rest[1:])
        case ast.Call(ast.Name(name) as head, args):
            if name in _NEIGHBOURS:
                yield "operator", ast.Call(ast.Name(_NEIGHBOURS[name]), args, [])
            if name in ("transpose", "abs"):
                yield "operator", args[0]
            ends = (2, 3) if len(args) == 4 else (1,) * (name in ("known", "expect_at"))
            for i in (i for i in ends if "oo" not in ast.unparse(args[i])):
                yield from (
                    ("index", ast.Call(head, [*args[:i], x, *args[i + 1 :]], [])) for x in _moved(args[i])
                )


def _edits(node):
    """(kind, the tree with one slip anywhere). Parts that do not change are shared."""
    yield from _slips(node)
    fields = dict(ast.iter_fields(node))
    for field, value in fields.items():
        for i, child in enumerate(value if isinstance(value, list) else [value]):
            for kind, new in _edits(child) if isinstance(child, ast.expr) else ():
                part = [*value[:i], new, *value[i + 1 :]] if isinstance(value, list) else new
                yield kind, type(node)(**{**fields, field: part})


def without_each_hypothesis(table):
    given = table["given"]
    return [{**table, "given": given[:i] + given[i + 1 :]} for i in range(len(given))]


def mutated(rng, table):
    """The claim with one slip. Each kind of slip is as likely as another, and a lost hypothesis more so."""
    given = list(table["given"])
    if given and rng.random() < 0.35:
        return rng.choice(without_each_hypothesis(table))
    place = rng.randrange(len(given)) if given and rng.random() < 0.4 else None
    kinds = {}
    for kind, node in _edits(_parsed(table["show"] if place is None else given[place])):
        kinds.setdefault(kind, []).append(node)
    if not kinds:
        return {**table, "show": f"not ({table['show']})"}
    text = ast.unparse(rng.choice(kinds[rng.choice(sorted(kinds))]))
    if place is None:
        return {**table, "show": text}
    return {**table, "given": [*given[:place], text, *given[place + 1 :]]}
