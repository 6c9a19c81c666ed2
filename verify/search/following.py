"""Follow a proof that its author wrote out. A step is one rule, and only plain formulas are searched for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, product

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import conjuncts, variable
from verify.kernel import Premise, Rejected, Theorem
from verify.kernel.rules.base import is_stated
from verify.kernel.rules.quantifiers import instance

from .engine import GLANCE, ROUTINE, Search
from .explaining.adding import by_adding
from .script import Script, Stuck, weakened
from .tactics.functions.definitions import by_definition
from .tactics.functions.properties import PROPERTIES
from .tactics.logic.closing import with_what_it_has
from .tactics.logic.equations import is_opaque
from .tactics.logic.instances import add_instances
from .tactics.logic.patterns import terms_at_hand
from .tactics.logic.structure import new_name
from .tactics.scalar.binders import UNFOLDED
from .terms import EXISTENTIAL, UNIVERSAL

#: A formula is tried from so many of the latest facts of its block, and then from them all.
_WINDOWS = (4, 8)
#: A hypothesis of this size, such as a sign or a range, does not get in the way.
_SMALL = 5
#: Nor does one of this size, such as the sign of every term, where a domain condition is to be shown.
_SHORT = 30
_LEVELS = 3


@dataclass(frozen=True)
class Line:
    """One step, read. `kind` is the name of a method of `Follower`, and `label` is the step as written."""

    kind: str
    label: str
    terms: tuple[Expr, ...] = ()
    names: tuple[str, ...] = ()
    inner: tuple[Line, ...] = ()
    theorem: Premise | None = None


class Stalled(Exception):
    """A step does not follow. The message names it."""


@dataclass
class _Block:
    """A goal on its way: the facts that its own steps gave, and the names that may be used."""

    script: Script
    #: Each name, with what was said of it when it was obtained.
    names: dict[Expr, list[Expr]]
    facts: list[Expr] = field(default_factory=list)


class Follower:
    def __init__(self, search: Search) -> None:
        self._search = search

    def prove(self, claim: Claim, lines: Sequence[Line]) -> Theorem:
        """Raises Stalled, or OutOfTime."""
        names: dict[Expr, list[Expr]] = {v: [] for v in claim.variables}
        try:
            return self._follow(claim, lines, names)
        except Stuck as error:
            raise Stalled(f"The proof's steps hold, but {error.goal.show!s:.600} was not proved.") from None

    def _follow(
        self, goal: Claim, lines: Sequence[Line], names: dict[Expr, list[Expr]], facts: Sequence[Expr] = ()
    ) -> Theorem:
        block = _Block(Script(self._search, goal), dict(names), list(facts))
        for line in lines:
            before = set(block.script.goal.hypotheses)
            try:
                for v in (v for term in line.terms for v in term.variables if v not in block.names):
                    raise Rejected(f"{v} has not been introduced, or is declared with another sort")
                getattr(self, line.kind)(block, line)
            except Rejected as error:
                cause = f"{error.goal.show!s:.600} was not proved" if isinstance(error, Stuck) else error
                raise Stalled(f"The proof stalls at {line.label:.300}: {cause}.") from None
            block.facts += [h for h in block.script.goal.hypotheses if h not in before]
        return block.script.finish(lambda rest: self._plain(rest, block.facts))

    def have(self, block: _Block, line: Line) -> None:
        [formula] = line.terms
        if is_stated(block.script.goal, formula):
            block.facts += conjuncts(formula)
        elif line.inner:
            block.script.have(formula, lambda goal: self._follow(goal, line.inner, block.names))
        else:
            block.script.have(formula, lambda goal: self._plain(goal, block.facts))

    def fix(self, block: _Block, line: Line) -> None:
        script = block.script
        for name in line.names:
            self._assume(block)
            show = script.goal.show
            if show.op in UNIVERSAL:
                self._step(block, "introduce", name)
                block.names[variable(name, show.args[1].sort)] = []
                continue
            sums = [node for node in show.subterms if node.op == "sum"]
            if not sums:
                raise Rejected(f"{show!s:.200} is not about all values, and compares no sums")
            self._step(block, "termwise", (variable(name, "int"), *sums[-1].args[2:]))
            block.names[variable(name, "int")] = []
        self._assume(block)

    def _assume(self, block: _Block) -> None:
        while block.script.goal.show.op == "implies":
            self._step(block, "introduce", "")

    def induction(self, block: _Block, line: Line) -> None:
        show, [name] = block.script.goal.show, line.names
        if show.op != "forall_in":
            raise Rejected(f"{show!s:.200} is not about a range of integers")
        self._step(block, "introduce", name)
        block.names[n := variable(name, "int")] = []
        self._step(block, "induction", n, show.args[2])
        self._step(block, "tidy")

    def take(self, block: _Block, line: Line) -> None:
        for value in line.terms:
            self._step(block, "exhibit", value)

    def let(self, block: _Block, line: Line) -> None:
        self._step(block, "define", name := variable(line.names[0]), line.terms[0])
        block.names[name] = []

    def obtain(self, block: _Block, line: Line) -> None:
        for name in line.names:
            before = block.script.goal.hypotheses
            found = [h for h in (*before, *block.facts) if h.op in EXISTENTIAL]
            if not found:
                raise Rejected("nothing is known to exist")
            self._step(block, "obtain", found[-1], name)
            said = [h for h in block.script.goal.hypotheses if h not in before]
            block.names[variable(name, found[-1].args[1].sort)] = said
            block.facts += said

    def at(self, block: _Block, line: Line) -> None:
        source, *values = line.terms
        parts = conjuncts(source) if source.is_formula else block.names.get(source, [])
        fitting = [(part, tuple(values)) for part in parts if _fits(part, tuple(values))]
        if not fitting:
            raise Rejected(f"nothing that is said of {source!s:.200} takes those values")
        self._step(block, "instantiate", tuple(fitting))
        block.facts += [part for pair in fitting for part in conjuncts(instance(*pair)[1])]

    def use(self, block: _Block, line: Line) -> None:
        assert line.theorem
        values = dict(zip(line.names, line.terms, strict=True))
        block.script.use(line.theorem, values, lambda goal: self._side(goal, block))

    def case(self, block: _Block, line: Line) -> None:
        [condition] = line.terms
        block.script.step(
            "cases", condition, side=lambda goal: self._follow(goal, line.inner, block.names, [condition])
        )

    def _step(self, block: _Block, rule: str, *args: object) -> None:
        block.script.step(rule, *args, side=lambda goal: self._side(goal, block))

    def _side(self, goal: Claim, block: _Block) -> Theorem | None:
        """Most side conditions need none of the latest facts."""
        return self._quickly(goal, islice(_narrowed(goal, ()), 1)) or self._plain(goal, block.facts)

    def _plain(self, goal: Claim, facts: Sequence[Expr]) -> Theorem | None:
        """From the fewest facts that suffice. The whole search has its turn only if no quick way does."""
        for fact in (fact for fact in facts if fact.op == "==" and _is_an_argument(fact.args[0], goal.show)):
            script = Script(self._search, goal)
            if is_stated(goal, fact) and script.attempt("replace", *fact.args, False):
                theorem = self._plain(script.goal, [other for other in facts if other != fact])
                if theorem:
                    return script.above(theorem)
        narrow = list(dict.fromkeys(_narrowed(goal, facts))) if goal.show.ops.isdisjoint(UNFOLDED) else []
        if theorem := self._quickly(goal, narrow):
            return theorem
        for level, claim in product(range(_LEVELS), (*narrow, goal)):
            if theorem := self._search.attempt(claim, level):
                return weakened(theorem, goal)
        return None

    def _quickly(self, goal: Claim, narrow: Iterable[Claim]) -> Theorem | None:
        script = Script(self._search, goal)
        if is_stated(goal, goal.show):
            return script.close("assumption")
        if goal.show.op in PROPERTIES:
            with suppress(Rejected):
                return by_definition(script, ROUTINE)
        self._search.level, self._search.plans = 0, 2
        if _says_defined(goal.show):
            with suppress(Rejected):
                return self._defined(goal)
        narrow = list(narrow) if goal.show.ops.isdisjoint((*UNIVERSAL, *EXISTENTIAL)) else []
        if narrow and (theorem := by_adding(self._search, goal, narrow[:2][-1].given)):
            return theorem
        for claim in narrow:
            with suppress(Rejected):
                if theorem := with_what_it_has(Script(self._search, claim), GLANCE):
                    return weakened(theorem, goal)
        return None

    def _defined(self, goal: Claim) -> Theorem:
        """Open the quantifiers, down to each condition. That gets instances of the short hypotheses only."""
        script, show = Script(self._search, goal), goal.show
        if is_stated(goal, show):
            return script.close("assumption")
        if show.op in (*UNIVERSAL, "implies"):
            name = new_name(goal, show.args[1]) if show.is_binder else ""
            return script.step("introduce", name, side=self._defined).finish(self._defined)
        if show.op in ("defined", "and"):
            return script.close("domain" if show.op == "defined" else "split", each=self._defined)
        short = (h for h in goal.hypotheses if h.size <= _SHORT and h.op not in EXISTENTIAL)
        script.step("restate", tuple(h for h in short if not {*h.variables}.isdisjoint(show.variables)))
        add_instances(script, terms_at_hand(script.goal, [show]))
        return script.finish(self._search.glance)


def _says_defined(formula: Expr) -> bool:
    while formula.op in (*UNIVERSAL, "implies"):
        formula = formula.args[formula.op == "implies"]
    return formula.op == "defined"


def _fits(formula: Expr, values: tuple[Expr, ...]) -> bool:
    with suppress(Rejected):
        return instance(formula, values)[1] != formula
    return False


def _is_an_argument(term: Expr, formula: Expr) -> bool:
    """Of a function, where the algebra cannot use an equation about it."""
    return not term.is_variable and any(n.op == "apply" and term in n.args[1:] for n in formula.subterms)


@lru_cache(maxsize=4096)
def _atoms(formula: Expr) -> frozenset[Expr]:
    """Its variables, and the terms in it that the algebra can only name."""
    named = (canonical(node) for node in formula.subterms if not node.is_formula and is_opaque(node))
    return frozenset((*formula.variables, *named))


def _narrowed(goal: Claim, facts: Sequence[Expr]) -> Iterator[Claim]:
    """With ever more of the block's facts, and the hypotheses that speak of nothing else."""
    stated = goal.hypotheses
    plain = [h for h in stated if h.op not in (*UNIVERSAL, *EXISTENTIAL)]
    own = [h for h in dict.fromkeys(reversed(facts)) if h in plain]
    for count in (*_WINDOWS, len(own)):
        atoms = _atoms(goal.show).union(*map(_atoms, own[:count]))
        near = [h for h in plain if _atoms(h) <= atoms]
        if count == _WINDOWS[0]:
            yield Claim(tuple(h for h in near if h.size <= _SMALL or h in own[:count]), goal.show)
        yield Claim(tuple(near), goal.show)
    yield Claim(tuple(plain), goal.show)
