"""A lemma module as Python source, with a table that says what its last check states."""

import ast
import re
from typing import NamedTuple

from .theories import words

#: Names that the product makes for itself, or that mean something elsewhere.
_AWKWARD = "f_0 df_1 x_1 k_1 y_1 t_1 u_1 m_1 y0 z i d e E N step gamma beta dim real m y u k t x".split()  # noqa: SIM905
FILLERS = {
    "rs": "x; x; y; y; 0; 1; 2; (-1); (1/2); (x + y); (x*y); (1/x); abs(y); (x**2)",
    "R": "<=; <=; >=; >=; ==; <; >",
    "UV": "w; w; (x, y); (y, x); (1, 0); (0, 0); (x, 1/y); turn(w); (w/2); (w - (1, 2)); (x*w); "
    "flip(w, (1, 1))",
    "XY": "X; X; Y; Y; Z; (X + Z); (X*Y); (X**2); (1/X); centred(X); centred(X + Z); (x*X); mean; risk(X)",
    "AB": "u; u; v; v; xs; (u - x*grad(f, u)); ((u + v)/2); (u - grad(f, u)/L)",
    "g": "p; p; p; (p + 1); (2*p); (p/2); (-p); (p**2); (p - x); (x*p); (1/p); abs(p); (p + t); "
    "(1 - p); sqrt(p)",
    "o": "(p - x)**2; (p - x)**2; p**2 + x*p; abs(p - x); p; x*p; -p**2; (p**2 - 1)**2; 0*p; 1/p; "
    "p**2 + 0/(p - 1)",
    "c": "p >= 0; p >= 0; p > 0; 0 <= p <= 1; p >= y; p**2 >= 1; p != 0; log(p) >= 0; p == p",
}


class Module(NamedTuple):
    source: str
    table: dict
    #: The table's name for each of the module's, where they differ.
    aliases: dict


def written(rng, table, *lines, options="", meaning=None, aliases=None):
    """Each key and hypothesis goes to the lemma or its check. `meaning` replaces keys for the evaluator."""
    cut = rng.randint(0, len(table["given"]))
    shared, own = {"given": table["given"][:cut]}, {"given": table["given"][cut:]}
    for key in (key for key in table if key not in ("given", "show")):
        rng.choice([shared, own])[key] = table[key]
    shared, own = ("".join(f", {k}={v!r}" for k, v in part.items() if v) for part in (shared, own))
    source = [
        "from verify import AnyPoint, Constants, Exists, Iterates, Lemma, Minimiser",
        "from verify import At, Case, Fix, Have, Induction, Let, Obtain, Take",
        f"lemma = Lemma('Lemma'{shared})",
        *lines,
        f"lemma.statement('Statement', {table['show']!r}{own}{options and f', {options}'})",
    ]
    return Module("\n".join(source), table | (meaning or {}), aliases or {})


def renamed(rng, module):
    """With some variables, free or bound, called by awkward names."""
    taken = set(words(module.source + str(module.table)))
    old = [x for x in "xykjnmtuvabAXLqc" if x in taken and rng.random() < 0.6]
    new = rng.sample([x for x in _AWKWARD if x not in taken or x in old], len(old))
    names = dict(zip(old, new, strict=True))

    def changed(text):
        return re.sub(r"[^\W\d]\w*", lambda match: names.get(match[0], match[0]), text)

    return Module(changed(module.source), ast.literal_eval(changed(repr(module.table))), module.aliases)
