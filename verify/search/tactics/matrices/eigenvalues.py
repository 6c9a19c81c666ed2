"""In a basis of eigenvectors of one matrix, traces and forms are sums, and determinants are products."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, call, compare, conjuncts, fresh, variable
from verify.claims.operators.matrices import identity, size
from verify.claims.sorts import INTEGER, REAL, Sort, mapping
from verify.kernel import Rejected, Theorem

from ...script import Script
from ..logic.structure import obtain_the_last
from ..sums.inside import Inside, at, from_fact
from . import known
from .forms import stated, with_forms
from .inequalities import is_about_numbers
from .terms import algebra_of, commute, ground, is_symmetric, letters, nodes, once, times

_MEASURES = ("trace", "fronorm", "dot", "norm", "det")
_EXTREMES = ("eigmin", "eigmax", "opnorm")


def by_eigenvalues(script: Script, depth: int) -> Theorem | None:
    goal, search = script.goal, script.search
    if not is_about_numbers(goal.show) or "random" in goal.ops or not (base := _base(script)):
        return None
    sorts = {"u": Sort("vector", base.sort.spaces[:1]), "h": REAL}
    u, h = (variable(fresh(x, goal.formulas).value, mapping([INTEGER], sort)) for x, sort in sorts.items())
    with once(script, by_eigenvalues) as is_first:
        general = is_first and search.remember((by_eigenvalues, goal), lambda: _opened(script, base, u, h))
        if not general:
            return None
        theorem = general.finish(search.at(max(depth, 1)))
    obtain_the_last(script.use("spectral theorem", {"H": base}))
    each, i = conjuncts(script.goal.given[-1])[0].args[:2]
    value, vector = conjuncts(each)[1].args[1].args
    return script.use(theorem, {u.value: call("fun", vector, i), h.value: call("fun", value, i)}).finish()


def _base(script: Script) -> Expr | None:
    """The symmetric matrix of which those in the conclusion seem to be functions."""
    algebra, parts = algebra_of(script), script.goal.show.subterms
    found = (x for t in parts if t.sort.kind == "matrix" for x in letters(algebra, t))
    plain = {x.args[0] if x.op == "transpose" else x for x in found if x.op not in known.FUNCTIONS}
    if len(plain) != 1:
        return None
    [x] = plain
    arguments = [t.args[0] for t in parts if t.op in (*known.FUNCTIONS, "det")]
    options = x, times(call("transpose", x), x), times(x, call("transpose", x))
    fitting = (m for m in options if all(commute(algebra, m, a) for a in arguments))
    return next((m for m in fitting if is_symmetric(algebra, m)), None)


def _opened(outer: Script, base: Expr, u: Expr, h: Expr) -> Script | None:
    """The claim with eigenvectors `u` and eigenvalues `h`, reduced to one without matrices."""
    goal, space = outer.goal, base.sort.spaces[0]
    i = fresh("i", goal.formulas, "int")
    z, ends = call("index", u, i), (i, ONE, size(space))
    each = compare(call("norm", z), "==", 1), compare(times(base, z), "==", call("index", h, i) * z)
    whole = compare(call("sum", call("outer", z, z), *ends), "==", identity(space))
    given = (*ground(goal), call("forall_in", call("and", *each), *ends), whole)
    script = Script(outer.search, Claim(given, goal.show))
    script.prepared("cases", goal.show)  # the conclusion is defined
    basis, values = _Basis(script := with_forms(script), u), []
    for node in nodes(goal, *_MEASURES):
        with suppress(Rejected):
            values.append(basis.value(node))
    script.know(*basis.ranges(), *values)
    for theorem in reversed(values):
        script.step("replace", *theorem.claim.show.args)
    extremes = filter(algebra_of(script).is_defined, nodes(script.goal, *_EXTREMES))
    script.have(compare(size(space), ">=", 1))
    script.step("generalise", tuple((node,) for node in (*extremes, size(space))))
    kept = (part for formula in script.goal.given for part in conjuncts(formula) if _is_plain(part))
    script.step("restate", tuple(dict.fromkeys(f for f in kept if f.op != "==" or f.args[0] != f.args[1])))
    return script if _is_plain(script.goal.show) else None


def _is_plain(expr: Expr) -> bool:
    return expr.op in _EXTREMES or (expr.sort.kind != "matrix" and all(map(_is_plain, expr.args)))


class _Basis:
    def __init__(self, script: Script, u: Expr) -> None:
        self.script, self.u, [self.space] = script, u, u.sort.value.spaces
        i = fresh("i", script.goal.formulas, "int")
        self.inside = Inside(script, [call("sum", call("index", u, i), i, ONE, size(self.space))])
        [self.z] = self.inside.bodies
        functions = filter(algebra_of(script).is_defined, nodes(script.goal, *known.FUNCTIONS))
        known.at_eigenvectors(self.inside.script, list(functions))

    def _plain(self, expr: Expr) -> Expr:
        algebra = self.inside.algebra(expr)
        if not _is_plain(found := algebra.expr(algebra.normal(expr))):
            raise Rejected("it is no function of the eigenvalues")
        return found

    def _eigenvalue(self, matrix: Expr) -> Expr:
        if matrix.sort.spaces != (self.space, self.space):
            raise Rejected("it is in another space")
        return self._plain(call("dot", self.z, times(matrix, self.z)))

    def _for_all(self, formula: Expr, steps: Script) -> Theorem:
        inside = self.inside
        whole = self.script.showing(call("forall_in", formula, inside.k, inside.first, inside.last))
        return whole.step("introduce", inside.k.value).finish(lambda goal: steps.again(goal).finish())

    def ranges(self) -> Iterator[Theorem]:
        """What each form says of the eigenvalues."""
        for form, is_strict in stated(self.script.goal).items():
            name, op = ("a form is positive", ">") if is_strict else ("a form is not negative", ">=")
            with suppress(Rejected):
                sign = compare(self._eigenvalue(form), op)
                yield self._for_all(sign, self.inside.script.fork().use(name, {"A": form, "u": self.z}))

    def value(self, node: Expr) -> Theorem:
        """An equation for it."""
        if node.op == "det":
            return self._determinant(node)
        inside, is_a_norm = self.inside, node.op in ("norm", "fronorm")
        x, y = node.args[0], node.args[-1]
        if x.is_vector:
            opened = from_fact(self.script, "inner product in a basis", x=x, y=y, u=self.u)
        else:
            matrix = x if node.op == "trace" else times(call("transpose", x), y)
            opened = from_fact(self.script, "trace in a basis", A=matrix, u=self.u)
        total = opened.claim.show.args[1]
        plain = inside.total(self._plain(at(total, inside.k)))
        script = self.script.showing(compare(node, "==", call("sqrt", plain) if is_a_norm else plain))
        script.know(opened, inside.summed(compare(plain, "==", total)))
        script.step("replace", plain, total, False).step("replace", total, opened.claim.show.args[0], False)
        return script.finish()

    def _determinant(self, node: Expr) -> Theorem:
        inside, [matrix] = self.inside, node.args
        h = self._eigenvalue(matrix)
        script = self.script.showing(
            compare(node, "==", call("prod", h, inside.k, inside.first, inside.last))
        )
        script.know(self._for_all(compare(times(matrix, self.z), "==", h * self.z), inside.script))
        values = {"A": matrix, "u": self.u, "h": call("fun", h, inside.k)}
        return script.use("product of the eigenvalues", values).finish()
