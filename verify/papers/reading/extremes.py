"""What it says of a point that it minimises or maximises something."""

from __future__ import annotations

from collections.abc import Sequence

from verify.claims.tex.notation import Notation
from verify.claims.tex.reading import Reading, reading_of, unknowns_of
from verify.claims.tex.terms import Term, all_of, call, conjuncts
from verify.claims.tex.tokens import Token

_BOUNDS = {"min": ("inf", "<="), "max": ("sup", ">=")}


def optimality(tokens: Sequence[Token], notation: Notation) -> Reading | None:
    """For `z = \\arg\\min_x f(x)`: that z is allowed, and no allowed x does better."""
    at = next((i for i, token in enumerate(tokens) if token.text in ("=", ":=", "\\in")), 0)
    words = [token.role or token.text[1:] for token in tokens[at + 1 : at + 3]]
    size = 1 + (words[:1] == ["arg"])
    kind = "".join(words[:size]).removeprefix("arg")
    if not at or not words or not words[0].startswith("arg") or kind not in _BOUNDS:
        return None
    head = [tokens[at].reading("="), tokens[at + 1].reading(f"\\{kind}", kind)]
    found = reading_of([*tokens[:at], *head, *tokens[at + 1 + size :]], notation)
    function, sign = _BOUNDS[kind]
    if not isinstance(found, Reading) or not found.term.is_call("==") or unknowns_of(found.term):
        return None
    point, extreme = found.term.args
    if point.kind != "name" or not extreme.is_call(function) or point.symbol == extreme.args[1].symbol:
        return None
    body, variable, *guards = extreme.args

    def there(term: Term) -> Term:
        return term.substituted({variable.symbol: point})

    best = call(sign, there(body), body)
    best = call("forall", call("implies", *guards, best) if guards else best, variable)
    allowed = [there(part) for guard in guards for part in conjuncts(guard)]
    return found._replace(term=all_of([best, *allowed]), guesses=("only the value at the optimum was read",))
