"""Write a claim about sequences, functions and sets in SMT-LIB, with quantifiers and recursive definitions.

Vectors are either an abstract sort with the laws of an inner product, which serves for proofs, or
coordinates in a fixed dimension, which serve for counterexamples. A function class is given by the
inequalities that a textbook derives for it, so the solver is spared their proofs.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from smt_text import applied

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.domain import conditions
from verify.claims.expr import RELATIONS, TRUE, all_of, call, compare, fresh, variable, zero
from verify.claims.reading.meanings import meaning
from verify.claims.sorts import Sort

_SPACE = """(declare-sort V 0) (declare-const origin V)
(declare-fun plus (V V) V) (declare-fun times (Real V) V) (declare-fun dot (V V) Real)
(assert (forall ((u V) (v V)) (! (= (dot u v) (dot v u)) :pattern ((dot u v)))))
(assert (forall ((u V)) (! (and (>= (dot u u) 0.0) (= (= (dot u u) 0.0) (= u origin))) :pattern ((dot u u)))))
(assert (forall ((u V)) (! (= (dot origin u) 0.0) :pattern ((dot origin u)))))
(assert (forall ((u V) (v V) (w V))
  (! (= (dot (plus u v) w) (+ (dot u w) (dot v w))) :pattern ((dot (plus u v) w)))))
(assert (forall ((a Real) (u V) (w V))
  (! (= (dot (times a u) w) (* a (dot u w))) :pattern ((dot (times a u) w)))))"""
#: What a script starts with, if it has the operator. All but the last three say less than the truth.
_PRELUDES = {
    "exp": """(declare-fun Exp (Real) Real)
(assert (forall ((x Real)) (and (> (Exp x) 0.0) (>= (Exp x) (+ 1.0 x)) (=> (= x 0.0) (= (Exp x) 1.0)))))
(assert (forall ((x Real) (y Real))
  (! (>= (Exp y) (* (Exp x) (+ 1.0 (- y x)))) :pattern ((Exp x) (Exp y)))))""",
    "log": """(declare-fun Log (Real) Real) (assert (= (Log 1.0) 0.0))
(assert (forall ((x Real) (y Real))
  (! (=> (and (> x 0.0) (> y 0.0)) (<= (* x (- (Log y) (Log x))) (- y x))) :pattern ((Log x) (Log y)))))""",
    "power": "(define-fun-rec Power ((x Real) (n Int)) Real (ite (<= n 0) 1.0 (* x (Power x (- n 1)))))",
    "binomial": """(define-fun-rec Binomial ((n Int) (k Int)) Real (ite (or (< k 0) (> k n)) 0.0
  (ite (= n 0) 1.0 (+ (Binomial (- n 1) k) (Binomial (- n 1) (- k 1))))))""",
    "sqrt": "(define-fun Sqrt ((x Real)) Real {root})",
}
_ENDLESS = ("seq_limit", "series")
_STEPS = {"sum": "add", "prod": "mul", "min_over": "min", "max_over": "max"}


class NotStated(Exception):
    """The claim has an operator that is not translated."""


class Translation:
    """Solvable if the claim is false, in this `dimension` or, with 0, in any. If `is_exact`, only then."""

    def __init__(self, claim: Claim, dimension: int) -> None:
        self._dimension, self._claim = dimension, claim
        self._lines: dict[str, str] = {}
        self._recursions: dict[Expr, str] = {}
        self._bound: set[Expr] = set()
        self._used: set[str] = set()
        self._is_assumed = True
        formulas = [*map(self._one, claim.given), *map(self._one, self._definitions())]
        self._is_assumed = False
        self._formulas = [*formulas, f"(not {self._one(claim.show)})"]
        self._is_abstract = not dimension and has_vectors(claim)
        self.is_exact = not self._is_abstract and self._used.isdisjoint({"exp", "log", "differentiable"})

    def script(self, solver: str) -> str:
        root = "(^ x 0.5)" if solver == "z3" else "(sqrt x)"
        preludes = [text.replace("{root}", root) for op, text in _PRELUDES.items() if op in self._used]
        asserted = (f"(assert {formula})" for formula in self._formulas)
        return "\n".join([_SPACE * self._is_abstract, *preludes, *self._lines.values(), *asserted])

    def _definitions(self) -> Iterable[Expr]:
        """Sets are convex, and each projection and proximal map meets its first-order condition."""
        nodes = [node for formula in self._claim.formulas for node in formula.walk()]
        for K in (v for v in self._claim.variables if v.sort.kind == "set"):
            x, y, a = *(variable(n, Sort("vector", K.sort.spaces)) for n in ("#x", "#y")), variable("#a")
            p, ends = call("project", K, x), call("and", call("in", x, K), call("in", y, K))
            between = call("and", ends, compare(a, ">="), compare(a, "<=", 1))
            yield _for_all([x, y, a], call("implies", between, call("in", a * x + (1 - a) * y, K)))
            yield _for_all([x], call("in", p, K))
            yield _for_all([x, y], call("implies", call("in", y, K), compare(_dot(x - p, y - p), "<=")))
        for f in dict.fromkeys(node.args[0] for node in nodes if node.op == "prox"):
            x, a = variable("#x", f.sort.parts[0]), variable("#a")
            p, free = call("prox", f, x, a), [v for v in f.variables if v not in self._claim.variables]
            is_defined = call("and", call("convex", f), compare(a, ">")) if free else compare(a, ">")
            yield _for_all([*free, x, a], call("implies", is_defined, call("subgradient", (x - p) / a, f, p)))

    def _sorts(self, sort: Sort) -> list[str]:
        if sort.kind == "vector":
            return ["Real"] * self._dimension or ["V"]
        if sort.kind not in ("real", "integer", "formula"):
            raise NotStated(sort)
        return [{"real": "Real", "integer": "Int", "formula": "Bool"}[sort.kind]]

    def _names(self, v: Expr) -> list[tuple[str, str]]:
        return [(f"|?{v.value}.{n}|", sort) for n, sort in enumerate(self._sorts(v.sort))]

    def _declared(self, variables: Iterable[Expr]) -> str:
        return " ".join(f"({name} {sort})" for v in variables for name, sort in self._names(v))

    def _under(self, variables: Iterable[Expr], expr: Expr) -> list[str]:
        outer, self._bound = self._bound, self._bound | {*variables}
        found, self._bound = self._parts(expr), outer
        return found

    def _one(self, expr: Expr) -> str:
        [text] = self._parts(expr)
        return text

    def _whole(self, expr: Expr) -> str:
        """As a term of sort Int."""
        if expr.rational is not None:
            return str(n) if (n := int(expr.rational)) >= 0 else f"(- {-n})"
        if expr.op in ("add", "neg", "mul") and expr.is_integer:
            return applied(expr, list(map(self._whole, expr.args)))
        text = self._one(expr)
        return text[9:-1] if text.startswith("(to_real ") else f"(to_int {text})"

    def _unknown(self, role: str, head: Expr, arguments: Iterable[Expr], value: Sort) -> list[str]:
        """An uninterpreted function, for each coordinate of its value. Indices are its first arguments."""
        arguments = list(arguments)
        texts, sorts = list[str](), list[str]()
        while head.op == "index":
            texts, head = [*map(self._whole, head.args[1:]), *texts], head.args[0]
        sorts += ["Int"] * len(texts)
        if not head.is_variable or head in self._bound:
            raise NotStated(head)
        for argument in arguments:
            texts += self._parts(argument)
            sorts += self._sorts(argument.sort.widened)
        found = []
        for n, sort in enumerate(self._sorts(value)):
            name = f"|{role}?{head.value}.{n}|"
            self._lines.setdefault(name, f"(declare-fun {name} ({' '.join(sorts)}) {sort})")
            found.append(_real(f"({name} {' '.join(texts)})" if texts else name, sort))
        return found

    def _parts(self, expr: Expr) -> list[str]:
        """A term or formula, or the coordinates of a vector."""
        op, args = expr.op, expr.args
        if expr in self._bound:
            return [_real(name, sort) for name, sort in self._names(expr)]
        if expr.is_variable or op == "index":
            return self._unknown("", expr, (), expr.sort)
        if op in ("apply", "grad", "prox", "project"):
            return self._unknown(op, args[0], args[1:], expr.sort)
        if op == "in":
            return self._unknown(op, args[1], args[:1], expr.sort)
        if op in _STEPS:
            return self._recursion(expr)
        if expr.is_vector:
            return self._vector(expr)
        return [self._formula(expr) if expr.is_formula else self._number(expr)]

    def _vector(self, expr: Expr) -> list[str]:
        if expr.op == "zero":
            return ["0.0"] * self._dimension or ["origin"]
        vectors = [self._parts(arg) for arg in expr.args if arg.is_vector]
        if expr.op == "add":
            return reduce(self._plus, vectors)
        if expr.op not in ("neg", "mul", "div"):
            raise NotStated(expr.op)
        scale = applied(expr, ["1.0" if arg.is_vector else self._one(arg) for arg in expr.args])
        return [f"({'*' if self._dimension else 'times'} {scale} {entry})" for entry in vectors[0]]

    def _plus(self, u: list[str], v: list[str]) -> list[str]:
        return [f"({'+' if self._dimension else 'plus'} {a} {b})" for a, b in zip(u, v, strict=True)]

    def _number(self, expr: Expr) -> str:
        op, args = expr.op, expr.args
        if expr.rational is not None:
            return applied(expr, [])
        if op == "dot" and args[0].is_vector:
            pairs, times = zip(*map(self._parts, args), strict=True), "*" if self._dimension else "dot"
            return "(+ 0.0 " + " ".join(f"({times} {a} {b})" for a, b in pairs) + ")"
        if op == "norm" and self._dimension == 1:
            return applied(call("abs", 1), self._parts(args[0]))
        if op == "norm":
            return self._one(call("sqrt", _dot(*args, *args)) if args[0].is_vector else call("abs", *args))
        if op == "pow":
            return self._power(*args)
        if op == "indicator":
            return f"(ite {self._one(args[0])} 1.0 0.0)"
        if op in _PRELUDES:
            self._used.add(op)
            return (
                f"({op.capitalize()} {' '.join(map(self._whole if op == 'binomial' else self._one, args))})"
            )
        if op not in ("add", "neg", "mul", "div", "abs", "sign", "min", "max", "floor"):
            raise NotStated(op)
        return applied(expr, list(map(self._one, args)))

    def _power(self, base: Expr, exponent: Expr) -> str:
        if exponent.rational == 2 and base.op == "norm":
            return self._one(_dot(*base.args, *base.args))
        if exponent.is_integer and (exponent.rational or 0) > 1:
            return applied(call("pow", base, exponent), [self._one(base)])
        if not exponent.is_integer:
            return self._one(call("exp", exponent * call("log", base)))
        self._used.add("power")
        x, n = self._one(base), self._whole(exponent)
        return f"(ite (>= {n} 0) (Power {x} {n}) (/ 1.0 (Power {x} (- {n}))))"

    def _recursion(self, expr: Expr) -> list[str]:
        """One recursive function of the two ends, and of the outer bound variables, for each body."""
        body, k, first, last = expr.args
        outer = [v for v in body.variables if v in self._bound and v != k]
        ends, key = f"{self._whole(first)} {self._whole(last)}", canonical(call(expr.op, body, k, 0, 0))
        passed, sorts = " ".join(n for v in outer for n, _ in self._names(v)), self._sorts(expr.sort.widened)
        if key not in self._recursions:
            name, at = self._recursions.setdefault(key, f"over{len(self._recursions)}"), self._names(k)[0][0]
            terms = self._under([k], body)
            earlier = [f"({name}.{n} first (- {at} 1) {passed})" for n in range(len(sorts))]
            if expr.op == "sum":
                starts = self._vector(zero(expr.sort)) if expr.is_vector else ["0.0"]
                steps = self._plus(earlier, terms) if expr.is_vector else [f"(+ {earlier[0]} {terms[0]})"]
            else:
                starts = ["1.0"] if expr.op == "prod" else terms
                steps = [applied(call(_STEPS[expr.op], k, k), [*earlier, *terms])]
            stops = f"({'<' if expr.op in ('sum', 'prod') else '<='} {at} first)"
            for n, (sort, start, step) in enumerate(zip(sorts, starts, steps, strict=True)):
                heading = f"{name}.{n} ((first Int) {self._declared([k, *outer])}) {sort}"
                self._lines[f"{name}.{n}"] = f"(define-fun-rec {heading} (ite {stops} {start} {step}))"
        return [f"({self._recursions[key]}.{n} {ends} {passed})" for n in range(len(sorts))]

    def _formula(self, expr: Expr) -> str:
        op, args = expr.op, expr.args
        if op in RELATIONS and any(side.op in _ENDLESS for side in args):
            return self._formula(_without_a_limit(expr))
        if op in RELATIONS:
            return self._relation(expr)
        if op in ("and", "or", "not", "implies"):
            neutral = {"and": "true ", "or": "false "}.get(op, "")
            return f"({'=>' if op == 'implies' else op} {neutral}{' '.join(map(self._one, args))})"
        if op in ("forall_in", "exists_in"):
            body, k, first, last = args
            ends = [compare(first, "<=", k), *([] if last.op == "oo" else [compare(k, "<=", last)])]
            return self._formula(call(op[:6], body, k, all_of(ends)))
        if op in ("forall", "exists"):
            bound, guards = [], []
            while expr.op == op:
                bound, guards, expr = [*bound, expr.args[1]], [*guards, expr.args[2]], expr.args[0]
            inside = call("implies" if op == "forall" else "and", all_of(guards), expr)
            return f"({op} ({self._declared(bound)}) {self._under(bound, inside)[0]})"
        return self._formula(self._property(expr))

    def _relation(self, expr: Expr) -> str:
        """A hypothesis also says that its divisions and logarithms are defined."""
        left, right = expr.args
        if left.is_integer and right.is_integer:
            return applied(expr, [self._whole(left), self._whole(right)])
        pairs = [
            applied(expr, list(pair)) for pair in zip(self._parts(left), self._parts(right), strict=True)
        ]
        needs = [c for c in conditions(expr) if c.op in ("!=", ">", ">=")] if self._is_assumed else []
        joined = f"(or false {' '.join(pairs)})" if expr.op == "!=" else " ".join(pairs)
        return f"(and true {joined} {' '.join(map(self._one, needs))})"

    def _property(self, expr: Expr) -> Expr:
        f = expr.args[0] if expr.args else expr
        if expr.op == "subgradient":
            g, f, x = expr.args
            y = fresh("#v", [expr], f.sort.parts[0])
            return _for_all([y], compare(call("apply", f, y), ">=", call("apply", f, x) + _dot(g, y - x)))
        if expr.op not in ("differentiable", "smooth", "convex", "strongly_convex"):
            if (found := meaning(expr)) is None:
                raise NotStated(expr.op)
            return found
        x, y = (fresh(name, [expr], f.sort.parts[0]) for name in ("#u", "#v"))
        gap = call("apply", f, y) - call("apply", f, x) - _dot(call("grad", f, x), y - x)
        curve = (expr.args[1] if expr.args[1:] else 0) * _dot(y - x, y - x) / 2
        if expr.op == "differentiable":
            self._used.add(expr.op)
            return TRUE
        if expr.op == "smooth":
            change = call("grad", f, x) - call("grad", f, y)
            bounds = (
                compare(call("abs", gap), "<=", curve),
                compare(_dot(change, change), "<=", 2 * expr.args[1] * curve),
            )
            return call("and", compare(expr.args[1], ">"), *(_for_all([x, y], bound) for bound in bounds))
        # Where there is no gradient, `grad` stands for some subgradient.
        return call(
            "and",
            *(compare(mu, ">=") for mu in (*expr.args[1:], 0)),
            _for_all([x, y], compare(gap, ">=", curve)),
        )


def _without_a_limit(relation: Expr) -> Expr:
    """A comparison of a limit or a series with a value, or `== oo`, by the definition of a limit."""
    left, right = relation.args
    if left.op not in _ENDLESS or relation.op not in ("==", "<=", "<"):
        raise NotStated(relation)
    c, start, n = variable("#c"), variable("#m", "int"), variable("#n", "int")
    body, k = left.args[:2]
    value = call("sum", body, k, left.args[2], n) if left.op == "series" else body.substitute({k: n})

    def eventually(formula: Expr) -> Expr:
        later = call("forall", formula, n, compare(n, ">=", start))
        return call("forall", call("exists", later, start, TRUE), c, compare(c, ">"))

    if right.op == "oo" and relation.op == "==":
        return eventually(compare(value, ">", c))
    end = right if relation.op == "==" else variable("#end")
    converges = eventually(compare(call("norm" if value.is_vector else "abs", value - end), "<", c))
    bounded = TRUE if right.op == "oo" else compare(end, relation.op, right)
    return converges if relation.op == "==" else call("exists", converges, end, bounded)


def has_vectors(claim: Claim) -> bool:
    return any(node.is_vector for formula in claim.formulas for node in formula.walk())


def _dot(u: Expr, v: Expr) -> Expr:
    return call("dot" if u.is_vector else "mul", u, v)


def _for_all(variables: list[Expr], body: Expr) -> Expr:
    return reduce(lambda inner, v: call("forall", inner, v, TRUE), reversed(variables), body)


def _real(text: str, sort: str) -> str:
    return f"(to_real {text})" if sort == "Int" else text
