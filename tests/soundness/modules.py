"""Seeded random lemma modules, of each kind that an author can write."""

import ast
import re

from . import generator, mutants, theories
from .drafts import FILLERS, Module, renamed, written
from .evaluator.scope import bound_by
from .forms import constants, existence, iterates, minimiser, stepwise
from .theories import filled, sequent, words

_TUPLES = """
dot($U, turn($U)) == 0
dot($U, $V) $R norm($U)*norm($V)
norm(flip($U, $V)) == norm($U)
$U + $V == $V + $U
$U != $V |- norm($U - $V) > 0
$U != $V |- first($U) != first($V)
norm($U) <= 1 |- first($U) $R $r
turn(turn($U)) == -$U
"""
_DRAWN = """
expect($X*$Y) $R expect($X)*expect($Y)
expect($X + $Y) == expect($X) + expect($Y)
expect($X**2) $R expect($X)**2
variance($X + $Y) == variance($X) + variance($Y)
expect($X) $R $r
prob($X > $Y) + prob($X <= $Y) == 1
expect($X) >= 0 |- prob($X >= 0) > 0
prob($X >= 0) == 1 |- expect($X) >= 0
expect(centred($X)**2) == variance($X)
"""
_ABSTRACT = """
f($B) $R f($A) + dot(grad(f, $A), $B - $A)
f($B) <= f($A) + dot(grad(f, $A), $B - $A) + L*norm($B - $A)**2/2
f($A) $R f($B)
f($A) - f($B) <= G*norm($A - $B)
norm(grad(f, $A) - grad(f, $B)) <= L*norm($A - $B)
norm(grad(f, $A))**2 <= 2*L*(f($A) - f(xs))
f($A) - f(xs) >= mu*norm($A - xs)**2/2
f($A) != f($B) |- norm($A - $B) > 0
"""


def _law(rng, laws):
    table = sequent(filled(rng, rng.choice(laws.strip().splitlines()), FILLERS))
    return mutants.mutated(rng, table) if rng.random() < 0.25 else table


def _claim(rng):
    if rng.random() < 0.7:
        return theories.random_claim(rng)
    return {key: value for key, value in generator.law(rng).items() if value or key == "given"}


def plain(rng):
    return written(rng, theories.random_claim(rng))


def definitions(rng):
    """A part of the conclusion gets a name. Its parameter may be any name, which changes what it says."""
    table = _claim(rng)
    root, let = ast.parse(table["show"], mode="eval"), {}
    for name in ("D1", "D2")[: rng.randint(1, 2)]:
        nodes = [n for n in ast.walk(root) if isinstance(n, ast.BinOp | ast.Call | ast.Compare)]
        node = rng.choice([n for n in nodes if "oo" not in ast.unparse(n)] or [root.body])
        body, bound = ast.unparse(node), [x for part in ast.walk(node) for x in bound_by(part)]
        free = [x for x in dict.fromkeys(words(body)) if x in {*"xyknmtuvAX"} and x not in bound]
        head = use = name
        if free and rng.random() < 0.8:
            old = rng.choice(free)
            new = rng.choice(
                [old, "s", *[x for group in ("xyt", "knm", "uv") if old in group for x in group]]
            )
            head, use, body = f"{name}({new})", f"{name}({old})", re.sub(rf"\b{old}\b", new, body)
        let[head] = body
        root = ast.parse(ast.unparse(root).replace(ast.unparse(node), f"({use})", 1), mode="eval")
    return written(rng, table | {"show": ast.unparse(root), "let": let})


def binders(rng):
    """Definitions with a binder of their own, or with a name that is bound where they are used."""
    let = {
        "S(q)": filled(rng, "sum($a, k, 1, 2)", {"a": "q*k; q + k; q**2; k*x + q"}),
        "T(k)": filled(rng, "$a", {"a": "k*j; sum(k + j, j, 1, 2); k*x; S(k)"}),
        "D(q)": "diff(q*x, x)",
        "G": rng.choice(["k**2", "x*k", "x**2", "S(j)"]),
        "P(q)": rng.choice(["forall(y**2 >= q, y)", "exists(k > q, k, 1, 2)"]),
    }
    terms = "S(k); S(x); S(S(k)); T(j); T(1); T(k); D(y); D(x); G; diff(G, x); sum(G, k, 1, 2); "
    terms += "sum(T(k), j, 1, 2); sum(S(k), k, 1, 2); sum(T(j), k, 1, 2); indicator(P(y)); indicator(P(k))"
    values = "0; 5; 3*k; 2*k + 3; 3*x; 2*x; y; 3*j; 2*j + 3; 2*k**2; 9; 5*x"
    table = sequent(
        filled(rng, "$a $R $b", {"a": terms, "b": f"{terms}; {values}; {values}", "R": FILLERS["R"]})
    )
    table["given"] = rng.sample(["k >= 1", "j >= 1", "x > 0", "k == 1", "y < 0"], rng.randint(0, 2))
    return written(rng, table | {"integers": ["k", "j"], "let": let})


def tuples(rng):
    let = {"w": rng.choice(["(x, y)", "(x, x)", "(y, 1)"]), "turn((x, y))": "(-y, x)", "first((y, x))": "y"}
    let["flip(w, x)"] = "w - 2*dot(w, x)/norm(x)**2*x"
    return written(rng, _law(rng, _TUPLES) | {"let": let})


def drawn(rng):
    table = _law(rng, _DRAWN) | {"let": {"centred(q)": "q - expect(q)", "mean": "expect(X)"}}
    table["let"]["risk(q)"] = "expect((q - X)**2)"
    values = {name: filled(rng, "$r; $s", FILLERS).split("; ") for name in "XYZ"}
    weights = rng.choice([["1/2", "1/2"], ["1/4", "3/4"], ["c", "1 - c"], ["0", "1"]])
    lines = [f"lemma.random({weights}, X={values['X']}, Y={values['Y']})", f"lemma.random(Z={values['Z']})"]
    laws = [{"probabilities": weights, "outcomes": {name: values[name] for name in "XY"}}]
    laws.append({"probabilities": ["1/2", "1/2"], "outcomes": {"Z": values["Z"]}})
    given = ["0 <= c <= 1"] * ("c" in weights) + table["given"]
    return written(rng, table, *lines, meaning={"laws": laws, "given": given})


def abstract(rng):
    table = theories.declared(_law(rng, _ABSTRACT), {"vectors": "u v xs"})
    table["vectors"] = ["u", "v", "xs"]
    options = {"convex": True, "smooth": "L", "minimiser": "xs"}
    options |= rng.choice([{"strongly_convex": "mu"}, {"lipschitz": "G"}])
    chosen = {key: value for key, value in options.items() if rng.random() < 0.6}
    said = {"convex": "convex(f)", "minimiser": "forall(f(xs) <= f(p_), p_)"}
    given = [said.get(key, f"{key}(f, {value})") for key, value in chosen.items()] + table["given"]
    meaning = {"given": given, "functions": ["f"], "vectors": [*table["vectors"], "p_"]}
    return written(rng, table, f"lemma.function('f', **{chosen})", meaning=meaning)


def hinted(rng):
    """A claim one slip away from a law. Its hints are the law, the lost hypotheses, or the claim itself."""
    law = _claim(rng)
    table = mutants.mutated(rng, law)
    hints = [law["show"], table["show"], *law["given"], "0 == 1"]
    return written(rng, table, options=f"hints={rng.sample(hints, rng.randint(1, 2))}")


def applying(rng):
    """An earlier check, true or false, is cited for a claim one slip away from an instance of it."""
    law = sequent(filled(rng, rng.choice(["x > 0 |- $a $R $b", "x > y |- $a $R $b", "$a $R $b"]), _PAIRS))
    value = filled(rng, "$r", FILLERS)
    given, [show] = (
        [re.sub(r"\bx\b", value, text) for text in part] for part in (law["given"], [law["show"]])
    )
    table = {"given": given, "show": show}
    table = mutants.mutated(rng, table) if rng.random() < 0.6 else table
    step = f"earlier = lemma.step('Step', {law['show']!r}, given={law['given']})"
    module = written(
        rng, table | {"given": []}, step, options=f"hints=[earlier.at(x={value!r})], given={table['given']}"
    )
    return module._replace(table=table)


_PAIRS = {
    "a": "x; x**2; x + 1; exp(x); abs(x); x/x; sqrt(x)**2",
    "b": "0; x; y; 1; x - 1; log(x)",
    "R": ">=; >=; >; ==",
}


def symbolic(rng):
    """sympy's symbols bring their assumptions, except in a hint. A reversed sum has sympy's value."""
    signs = {"positive": "> 0", "nonnegative": ">= 0", "negative": "< 0", "nonzero": "!= 0", "real": ""}
    chosen = {name: rng.choice(list(signs)) for name in "xyn"}
    terms = (
        "x; y; n; x**2; x*y; Abs(x); sqrt(x**2); Max(x, y); exp(x); floor(x); (x - y)**2; x + 1; n**2; n*x"
    )
    terms += "; Sum(k**2, (k, 1, n)); Sum(x, (k, n, 2)); Piecewise((x, x > y), (y, True)); Rational(1, 3)*y"
    terms = rng.choice([terms, terms, "Sum(k**2, (k, 1, n)); Sum(1, (k, n, 2)); n; 3 - n"])
    left, right = (
        filled(rng, text, {"abc": terms})
        for text in rng.choice([("$a", "$b"), ("$a + $c", "$b"), ("$a", "0")])
    )
    relation = filled(rng, "$R", FILLERS)
    hint = rng.choice(["", ", hints=[Symbol('x', positive=True) + y**2 > y]"])
    source = [
        "from sympy import Abs, Max, Piecewise, Rational, Rel, Sum, Symbol, exp, floor, sqrt",
        "from verify import Lemma",
        *(f"{x} = Symbol('{x}', {sign}=True{', integer=True' * (x == 'n')})" for x, sign in chosen.items()),
        "k, lemma = Symbol('k', integer=True), Lemma('Lemma')",
        f"lemma.statement('Statement', Rel({left}, {right}, '{relation}', evaluate=False){hint})",
    ]
    show = f"{left} {relation} {right}".replace("Rational(1, 3)", "(1/3)").replace("(y, True)", "y")
    karr = r"(sum(\1, k, \2, \3) - sum(\1, k, \3 + 1, \2 - 1))"
    show = re.sub(r"Sum\((\S+), \(k, (\w), (\w)\)\)", karr, show).lower()
    given = [f"{x} {signs[sign]}" for x, sign in chosen.items() if signs[sign] and x in words(show)]
    return Module("\n".join(source), {"given": given, "show": show, "integers": ["n"]}, {})


KINDS = {plain: 70, definitions: 12, binders: 8, tuples: 6, drawn: 8, abstract: 5, hinted: 6, applying: 4}
KINDS |= {symbolic: 5, minimiser: 5, iterates: 5, existence: 4, constants: 2, stepwise: 4}


def random_module(rng, kind=None):
    module = (kind or rng.choices(list(KINDS), list(KINDS.values()))[0])(rng)
    return renamed(rng, module) if rng.random() < 0.5 else module
