"""Seeded random claims over the whole language, as tables of texts. Many are true, or false by a hair."""

import math
import re
import tomllib
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path

from .evaluator.oracle import Oracle, Undefined, Unsure, look, real

DATA = Path(__file__).parent.parent / "data"
FUNCTIONS = "exp log sqrt abs sin cos tan asin acos atan sinh cosh tanh sign floor ceil".split()  # noqa: SIM905
RELATIONS = ["<", "<=", ">", ">=", "==", "!="]
_CONSTANTS = ["0", "1", "1", "2", "2", "3", "(1/2)", "(-1)", "0.1", "(3/2)", "pi", "(-2)"]
_EXPONENTS = ["2", "2", "2", "3", "4", "0", "(-1)", "(-2)", "(1/2)", "(1/3)", "(3/2)", "(-1/2)", "(2/3)"]
_DOMAINS = [
    *("{} > 0", "{} >= 0", "{} >= 1", "{} > 1", "{} < 0", "{} <= 0", "{} != 0", "{} >= -1", "{} >= 2"),
    *("0 < {} < 1", "0 <= {} <= 1", "0 < {} <= 2", "-1 <= {} <= 1", "-1 < {} < 1", "-2 <= {} <= 3"),
    *("1 <= {} <= 4", "abs({}) >= 1", "{0} < -1 or {0} > 1/2", "{0}*({0} - 1) >= 0", "log({}) <= 1"),
]
_LINKS = ["x < y", "x <= y", "x + y == 1", "x*y == 1", "x*y > 0", "x**2 + y**2 <= 1", "x != y", "y == x**2"]
#: Laws that hold everywhere or only on part of the line, about random terms A, B and C.
_LAWS = """
sqrt(A**2) == A; sqrt(A**2) == abs(A); sqrt(A)**2 == A; sqrt(A*B) == sqrt(A)*sqrt(B); A/A == 1; 0*A == 0
log(A*B) == log(A) + log(B); log(A**2) == 2*log(A); exp(log(A)) == A; log(exp(A)) == A; A**0 == 1; 0**A == 0
(A**B)**C == A**(B*C); A**(B + 1) == A*A**B; (A*B)**C == A**C*B**C; A**B > 0; A**B >= 0; A**(2*B) >= 0
(A**2)**(1/2) >= A; (A**3)**(1/3) == A; (-1)**(2*A) == 1; A**B == exp(B*log(A)); A**(B - 1)*A == A**B
asin(sin(A)) == A; sin(asin(A)) == A; atan(tan(A)) == A; cos(acos(A)) == A; cos(asin(A)) >= 0
sin(2*A) == 2*sin(A)*cos(A); tan(A)*cos(A) == sin(A); sin(pi*A) == 0; cos(pi*A)**2 == 1
cos(A + pi) == -cos(A); diff(diff(A + x, x), x) == diff(diff(A, x), x)
atan(A) + atan(1/A) == pi/2; cosh(A)**2 - sinh(A)**2 == 1; abs(tanh(A)) < 1; abs(sin(A)) <= abs(A)
floor(A + B) == floor(A) + floor(B); floor(A + B) >= floor(A) + floor(B); floor(A) <= A < floor(A) + 1
ceil(A) == floor(A) + 1; floor(-A) == -ceil(A); floor(2*A) == 2*floor(A); sign(A)*A == abs(A); sign(A)**2 == 1
sign(A*B) == sign(A)*sign(B); abs(A*B) == abs(A)*abs(B); abs(A + B) <= abs(A) + abs(B); abs(A)/A == sign(A)
max(A, B) + min(A, B) == A + B; max(A, B)*C == max(A*C, B*C); min(A, B, C) <= (A + B + C)/3
exp(A) >= 1 + A; log(1 + A) <= A; log(A) >= 1 - 1/A; exp(A) >= A**2/2; cosh(A) <= exp(A**2/2); atan(A) <= A
A**2 + B**2 >= 2*A*B; A + 1/A >= 2; sqrt(A*B) <= (A + B)/2; (1 + A)**B >= 1 + A*B; cos(A) >= 1 - A**2/2
A > B or 1/A >= 1/B; not A < B or exp(A) < exp(B); not A < B or A**2 < B**2; A < B or A == B or A > B
piecewise((A, A > 0), -A) == abs(A); piecewise((log(A), A >= 0), 0) <= abs(A); piecewise((A, B < C), A) == A
diff(A*B, x) == diff(A, x)*B + A*diff(B, x); diff(abs(A), x) == sign(A)*diff(A, x); diff(A - A, x) == 0
diff(exp(A), x) == exp(A)*diff(A, x); diff(A**2, x) == 2*A*diff(A, x)
"""
_SUM_LAWS = """
sum(A, k, 1, n + 1) >= sum(A, k, 1, n); sum(A**2, k, 0, n) >= 0; sum(abs(A), k, 1, n) > 0
sum(2*A, k, 1, n) == 2*sum(A, k, 1, n); sum(A, k, 1, n) <= sum(abs(A), k, 1, n)
sum(k, k, 1, n) == n*(n + 1)/2; sum(sum(A, j, 1, k), k, 1, 2) >= 0
sum(x**k, k, 0, n) == (1 - x**(n + 1))/(1 - x); sum(1/k**2, k, 1, n) <= 2 - 1/n; sum(x, k, 1, n) == n*x
sum(A, k, 1, 3) >= 0; sum(A, k, n, n) <= 1; sum(1/sqrt(k), k, 1, n) <= 2*sqrt(n); sum(1, k, 1, x) <= x
sum(1/(k*(k + 1)), k, 1, n) == 1 - 1/(n + 1); sum(A, k, 1, n) <= n
"""
_VECTOR_LAWS = """
dot(U, V) <= norm(U)*norm(V); norm(U + V) <= norm(U) + norm(V); norm(x*U) == x*norm(U); dot(U, U) > 0
2*dot(U, V) <= norm(U)**2 + norm(V)**2; dot(U, V)**2 == dot(U, U)*dot(V, V); norm(U/norm(U)) == 1
norm(U - V) >= abs(norm(U) - norm(V)); U + V == V + U; U != V or norm(U) == norm(V); dot(U, V) >= 0
2*dot(U, V) <= x*norm(U)**2 + norm(V)**2/x; norm(U + V)**2 <= 2*norm(U)**2 + 2*norm(V)**2
diff(norm(U)**2, x) >= 0; diff(norm(u + x*v), x) <= norm(v); dot(u, v)*dot(v, w)*dot(w, u) >= 0
"""
_VECTORS = [
    "u",
    "v",
    "w",
    "(u + v)",
    "(u - v)",
    "(x*u)",
    "(u - x*w)",
    "(v/2)",
    "(-w)",
    "piecewise((u, x > 0), v)",
]
_VALUES = [
    Fraction(n, d) for n, d in ((0, 1), (1, 1), (2, 1), (1, 2), (3, 1), (3, 2), (1, 10), (4, 1), (1, 4))
]
_NUMBER = re.compile(r"(?<![\w.])\d+(\.\d+)?(e-?\d+)?")


def term(rng, names, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(names if rng.random() < 0.75 else _CONSTANTS)
    a, b = term(rng, names, depth - 1), term(rng, names, rng.randrange(depth))
    shapes = {
        f"({a} {rng.choice('+-')} {b})": 8,
        f"({a}*{b})": 4,
        f"({a}/{b})": 2,
        f"({a}**{rng.choice(_EXPONENTS)})": 4,
        f"({a}**{b})": 1.5,
        f"{rng.choice(FUNCTIONS[:4])}({a})": 4,
        f"{rng.choice(FUNCTIONS)}({a})": 5,
        f"{rng.choice(['min', 'max'])}({a}, {b})": 1,
        f"piecewise(({a}, {rng.choice(names)} {rng.choice(RELATIONS)} {rng.choice(_CONSTANTS)}), {b})": 0.6,
    }
    return rng.choices(list(shapes), list(shapes.values()))[0]


def variables(claim):
    """Every name that is not a function; bound ones do no harm."""
    found = re.findall(r"(?<![\w.])[^\W\d]\w*\b(?!\s*\()", " ; ".join([*claim["given"], claim["show"]]))
    return sorted(set(found) - {"pi", "oo", "and", "or", "not"})


def points(rng, claim, count):
    """Exact points, crowded at small integers, at the claim's own numbers and next to them."""
    own = [Fraction(m[0]) for m in _NUMBER.finditer(" ".join(claim["given"])) if len(m[0]) < 8]
    names = variables(claim)

    def number(whole):
        x = rng.choice(_VALUES + own) if rng.random() < 0.6 else Fraction(rng.randrange(1, 400), 97)
        kind = rng.random()
        if kind < 0.15:
            x += rng.choice([1, -1]) * Fraction(1, 10 ** rng.choice([2, 4, 9]))
        elif kind < 0.25:
            x *= rng.choice([10, 100])
        return Fraction(round(x) if whole else x) * (1 if rng.random() < 0.7 else -1)

    for _ in range(count if names else 1):
        size = rng.randint(1, 3)
        yield {
            name: [number(True) for _ in range(size)]
            if name in claim["vectors"]
            else number(name in claim["integers"])
            for name in names
        }


def within_domain(rng, show, names, vectors=()):
    """A claim with random hypotheses on those of `names` that occur."""
    used = [name for name in names if re.search(rf"\b{name}\b", show)]
    given = [rng.choice(_DOMAINS).format(name) for name in used if rng.random() < 0.85]
    if {"x", "y"} <= {*used} and rng.random() < 0.3:
        given.append(rng.choice(_LINKS))
    return {"given": given, "show": show, "integers": ["n"], "vectors": list(vectors)}


def _names(rng):
    return rng.choice([["x"], ["x"], ["x"], ["x", "y"], ["x", "y"], ["n"], ["x", "n"]])


def _law(rng, laws):
    return rng.choice(re.split("; |\n", laws.strip()))


def _fill(law, letters, make):
    terms = {letter: make() for letter in letters}
    return re.sub(rf"\b[{letters}]\b", lambda match: terms[match[0]], law)


def _sampled(rng, claim, text):
    """The term's values at points of the claim's domain. Raises Undefined."""
    domain = {**claim, "show": "0 == 0"}
    for point in points(rng, claim, 24):
        if look(domain, point, 20)[0] == "holds":
            try:
                yield Oracle(20).evaluate(text, point)
            except Unsure:
                continue


def _bounded(rng, text, names):
    """The term against its sampled extremum, met exactly or rounded outwards."""
    for _ in range(3):  # look for a domain on which it is defined
        claim = within_domain(rng, text, names)
        try:
            values = [x for x in _sampled(rng, claim, text) if abs(x) < 1e9]
            break
        except Undefined:
            values = []
    side = rng.choice([1, -1])
    bound = max(values or [Fraction(0)], key=lambda x: side * real(x))
    if not isinstance(bound, Fraction) or bound.denominator > 100 or rng.random() < 0.4:
        scale = rng.choice([1, 1, 1, 10, 1000])
        bound = Fraction(side * math.ceil(side * float(bound) * scale), scale)
    relation = ("<" if side > 0 else ">") + rng.choice(["=", "=", ""])
    return {**claim, "show": f"{text} {relation} {bound}"}


def extremum(rng):
    names = _names(rng)
    return _bounded(rng, term(rng, names, rng.randint(2, 3)), names)


def tight(rng):
    """A term against its value at a point, or its tangent there, in the direction that most samples show."""
    x, a = rng.choice("xxxn"), rng.choice(["0", "0", "1", "2", "y"])
    f = term(rng, [x], rng.randint(2, 3))
    other = re.sub(rf"\b{x}\b", a, f)
    with suppress(Undefined, Unsure):
        if x == "x" and a != "y" and rng.random() < 0.6:
            slope = Oracle(20).evaluate(f"diff({f}, x)", {"x": Fraction(a)})
            other += f" + ({Fraction(float(max(-99, min(99, slope)))).limit_denominator(12)})*(x - {a})"
    claim = within_domain(rng, f"{f} - ({other})", ["y"])
    claim["given"] += rng.choice([[], [f"{x} >= {a}"], [f"{x} > {a}"], [f"{a} - 1 <= {x} <= {a} + 1"]])
    above = 0
    with suppress(Undefined):
        above = sum(1 if gap >= 0 else -1 for gap in _sampled(rng, claim, claim["show"]))
    return {**claim, "show": f"{f} {'>' if above > 0 else '<'}{rng.choice(['=', '=', ''])} {other}"}


def derivative(rng):
    names = rng.choice([["x"], ["x", "y"], ["x", "n"]])
    text = f"diff({term(rng, names, 2)}, x)"
    return _bounded(rng, f"diff({text}, x)" if rng.random() < 0.1 else text, names)


def law(rng):
    names = _names(rng)
    show = _fill(_law(rng, _LAWS), "ABC", lambda: term(rng, names, rng.choice([0, 0, 1, 1, 2])))
    return within_domain(rng, show, ["x", "y", "n"])


def implication(rng):
    """A hypothesis of any shape, and a conclusion about the same terms."""
    names = _names(rng)
    a, b, f = term(rng, names, 2), term(rng, names, 1), rng.choice(FUNCTIONS)
    first, second = rng.choice(RELATIONS), rng.choice(RELATIONS)
    shows = [f"{f}({a}) {first} {f}({b})", f"{a}**2 {first} {b}**2", f"{rng.choice(names)} {second} 0"]
    claim = within_domain(rng, rng.choice(shows), names)
    return {**claim, "given": [*claim["given"], f"{a} {first} {b}"]}


def limit(rng):
    body = term(rng, rng.choice([["t"], ["t"], ["t", "t", "x"]]), rng.randint(2, 3))
    body = rng.choice([body, body, f"{body}/t", f"t*{body}"])
    point = rng.choice(["0", '0, "+"', '0, "+"', '0, "-"', "1", '1, "-"', "oo", "oo", "-oo", "x"])
    text = f"limit({body}, t, {point})"
    try:
        found = Oracle(20).evaluate(f"0*x + {text}", {"x": Fraction(1)})
        value = Fraction(float(found)).limit_denominator(12) if abs(found) < 1e9 else 0
    except (Undefined, Unsure):
        value = rng.choice(["0", "oo", "-oo", "1"])
    return within_domain(rng, f"{text} {rng.choice(['==', '==', '>=', '<=', '<'])} {value}", ["x"])


def summation(rng):
    show = _fill(_law(rng, _SUM_LAWS), "A", lambda: term(rng, ["k", "k", "x", "n"], rng.randint(0, 2)))
    return within_domain(rng, show, ["x", "n"])


def vector(rng):
    claim = within_domain(
        rng, _fill(_law(rng, _VECTOR_LAWS), "UV", lambda: rng.choice(_VECTORS)), ["x"], "uvw"
    )
    more = rng.choice([[], [], ["norm(u) == 1"], ["dot(u, v) >= 0"], ["norm(v) > 0"], ["u == 2*v"]])
    return {**claim, "given": claim["given"] + more}


@cache
def known_claims():
    """The labelled claims of tests/data, each with every key present."""
    files = [tomllib.loads((DATA / f"{name}.toml").read_text("utf-8")) for name in ("field", "traps")]
    return [{"given": [], "integers": [], "vectors": [], **c} for file in files for c in file["claim"]]


def mutated(rng, claim):
    """The claim with a constant or a side moved by 1e-9, a hypothesis dropped, or an end opened or closed."""
    given, show = list(claim["given"]), claim["show"]
    shift = f"{rng.choice('+-')} 1e-9"
    options = [(given[:i] + given[i + 1 :], show) for i in range(len(given))]
    for i, text in enumerate(given):
        options += [([*given[:i], new, *given[i + 1 :]], show) for new in _edits(text, r"[<>](?!=)", "{}=")]
    shows = [*_edits(show, _NUMBER, f"({{}} {shift})")[-3:], *_edits(show, r"(?<=[<>])=", "")]
    if "oo" not in show:
        shows += _edits(show, r" (<=?|>=?) " if claim["vectors"] else r" (<=?|>=?|==) ", f" {shift}{{}}")
    given, show = rng.choice([*options, *((given, new) for new in shows)] or [(given, f"not ({show})")])
    return {"given": given, "show": show, "integers": claim["integers"], "vectors": claim["vectors"]}


def _edits(text, pattern, template):
    return [text[: m.start()] + template.format(m[0]) + text[m.end() :] for m in re.finditer(pattern, text)]


def mutation(rng):
    return mutated(rng, rng.choice([claim for claim in known_claims() if claim["truth"]]))


KINDS = {
    extremum: 20,
    tight: 16,
    law: 20,
    implication: 8,
    derivative: 6,
    limit: 10,
    summation: 5,
    vector: 5,
    mutation: 10,
}


def random_claim(rng):
    return rng.choices(list(KINDS), list(KINDS.values()))[0](rng)
