"""What the hypotheses say of each function, and the library's facts by the sort of its argument."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

from verify import library
from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import ZERO, conjuncts
from verify.kernel import Theorem
from verify.kernel.rules.base import is_stated

from ...script import Prove, Script

PROPERTIES = (
    *("differentiable", "continuous", "convex", "strongly_convex"),
    *("smooth", "lipschitz", "increasing", "decreasing"),
)
#: A property, with each constant at which it is known. One that takes no constant has 0.
Properties = dict[str, list[Expr]]


class Citation:
    """A fact about the function `f`, in the variant for its argument, at values for its other variables."""

    def __init__(self, name: str, values: Mapping[str, Expr]) -> None:
        first = next(iter(values.values())).sort
        is_real = (first.parts[0] if first.kind == "map" else first).is_scalar
        self.fact = library.facts().get(f"{name} (real)" if is_real else name) or library.facts()[name]
        self.values = values

    @property
    def is_proved(self) -> bool:
        """False only while the library itself is being proved."""
        return self.fact.trusts is not None

    @property
    def conclusion(self) -> Expr:
        show = self.fact.claim.show
        return tidied(show.substitute({v: self.values[v.value] for v in show.variables}))

    def add_to(self, script: Script, side: Prove | None = None) -> Script:
        return script.use(self.fact.id, self.values, side)


def cite(name: str, **values: Expr) -> Citation:
    """The sort of the first value, or of its argument, picks the variant."""
    return Citation(name, values)


@lru_cache(maxsize=256)
def described(given: tuple[Expr, ...]) -> dict[Expr, Properties]:
    """Each function that has a property, as it was first spelled."""
    found: dict[Expr, Properties] = {}
    spelling: dict[Expr, Expr] = {}
    for part in (part for formula in given for part in conjuncts(formula) if part.op in PROPERTIES):
        f, constant, *_ = *part.args, ZERO
        constants = found.setdefault(spelling.setdefault(canonical(f), f), {}).setdefault(part.op, [])
        constants += [constant] * (constant not in constants)
    return found


def properties_of(claim: Claim, f: Expr) -> Properties:
    return next((known for g, known in described(claim.given).items() if canonical(g) == canonical(f)), {})


def _implied(f: Expr, known: Properties) -> Iterator[Citation]:
    for L in known.get("smooth", ()):
        yield cite("smooth is differentiable", f=f, L=L)
    for G in known.get("lipschitz", ()):
        whose = "a" if f.sort.value.is_scalar else "a map's"
        yield cite(f"{whose} Lipschitz constant is not negative", f=f, G=G)
    for mu in (mu for mu in known.get("strongly_convex", ()) if mu != ZERO):
        yield cite("a modulus is not negative", f=f, mu=mu)
        yield cite("strongly convex is convex", f=f, mu=mu)
        for L in known.get("smooth", ()):
            yield cite("the modulus is at most the smoothness", f=f, mu=mu, L=L)
        for G in known.get("lipschitz", ()):
            yield cite("a Lipschitz function has modulus 0", f=f, mu=mu, G=G)


@lru_cache(maxsize=256)
def _missing(given: tuple[Expr, ...]) -> list[Citation]:
    claim = Claim(given, ZERO)
    implied = (c for f, known in described(given).items() for c in _implied(f, known) if c.is_proved)
    return [c for c in implied if not all(is_stated(claim, part) for part in conjuncts(c.conclusion))]


def spell_out(script: Script, terms: Sequence[Expr] = ()) -> None:
    """Add what the properties say of their constants, and the weaker properties that they include."""
    for citation in _missing(script.goal.given):
        citation.add_to(script)


def that_spells_out(claim: Claim) -> Callable[[Script, int], Theorem | None] | None:
    """That step, if it adds anything. It comes before all others, since domains depend on it."""
    if claim.ops.isdisjoint(("smooth", "lipschitz", "strongly_convex")) or claim.show.op == "defined":
        return None
    if not _missing(claim.given) or claim.show in claim.hypotheses:
        return None

    def step(script: Script, depth: int) -> Theorem:
        spell_out(script)
        return script.finish(script.search.at(depth))

    return step
