"""Infer from their use which symbols are numbers, vectors and matrices."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from .ranges import SORT_MARKS
from .terms import COMPARISONS, UNKNOWN, Symbol, Term

REAL, VECTOR, MATRIX, ROW = "real", "vector", "matrix", "row"
#: The sorts of a call's arguments and of its value. "" is any, and the last argument's repeats.
SIGNATURES: dict[str, tuple[tuple[str, ...], str]] = {
    **dict.fromkeys(
        [
            "exp",
            "log",
            "sin",
            "cos",
            "tan",
            "asin",
            "acos",
            "atan",
            "sinh",
            "cosh",
            "tanh",
            "sign",
            "floor",
            "ceil",
            "min",
            "max",
            "factorial",
            "binomial",
            "gamma",
            "erf",
            "normal_cdf",
            "lambertw",
            "variance",
            "max_over",
            "min_over",
            "prod",
            "pi",
        ],
        ((REAL,), REAL),
    ),
    **dict.fromkeys(
        ["trace", "det", "opnorm", "fronorm", "eigmin", "eigmax", "symmetric", "psd", "pd"], ((MATRIX,), REAL)
    ),
    **dict.fromkeys(
        ("abs", "norm", "norm1", "norminf", "prob", "indicator", "entry", "sup", "inf"), (("",), REAL)
    ),
    **dict.fromkeys(("smooth", "lipschitz", "strongly_convex", "subgaussian"), (("", REAL), REAL)),
    "dot": (("",), REAL),
    "outer": ((VECTOR,), MATRIX),
    "inv": ((MATRIX,), MATRIX),
    "diag": (("",), MATRIX),
    "project": (("", VECTOR), VECTOR),
    "in": ((VECTOR, ""), REAL),
    "vector": ((REAL,), VECTOR),
    "as_vector": ((VECTOR,), VECTOR),
    "as_matrix": ((MATRIX,), MATRIX),
    **{mark: ((REAL if sort == "integer" else sort,), REAL) for mark, sort in SORT_MARKS.items()},
}
#: Calls whose value has the sort of their first argument.
LIKE_FIRST = ("sum", "expect", "expect_at", "integral", "limit", "sqrt", "piecewise", "")


def is_capital(symbol: Symbol) -> bool:
    return symbol.name[0].isupper()


class Sorts:
    """What is certain spreads first; then come sorts seen `elsewhere`, and last the conventions."""

    def __init__(
        self,
        terms: Iterable[Term],
        declared: Mapping[str, str],
        elsewhere: Mapping[Symbol, str] | None,
        settled: Mapping[Symbol, str] = {},
    ) -> None:
        """With no `elsewhere`, only what is evident is found."""
        self.known: dict[Symbol, str] = {}
        #: Symbols that are raised to a power where a vector must stand, so that it is really an index.
        self.raised_vectors: set[str] = set()
        self._terms, self._capitals, self._guessing = list(terms), False, False
        self._done: set[int] = set()
        #: The sort of each function's first argument.
        self._takes: dict[str, str] = {}
        symbols = sorted(frozenset[Symbol]().union(*(term.mentioned for term in self._terms)))
        self.known |= {s: settled[s] for s in symbols if s in settled}
        self.known |= {s: declared[s.name] for s in symbols if s.name in declared}
        self.known |= {s: REAL for term in self._terms for s in term.indices if s not in self.known}
        self._spread()
        self.evident = dict(self.known)
        if elsewhere is None:
            return
        self.known = {s: elsewhere[s] for s in symbols if s in elsewhere} | self.known
        self._spread()
        self._capitals = True
        self._spread()
        self._guessing = True
        self._spread()

    def __getitem__(self, symbol: Symbol) -> str:
        return self.known.get(symbol, REAL)

    def _spread(self) -> None:
        size = -1
        while size < (size := len(self.known) + len(self._takes)):
            for term in self._terms:
                self._visit(term)

    def of(self, term: Term) -> str:
        """The sort as far as it is known, or else ""."""
        match term.kind:
            case "number":
                return REAL
            case "name" | "apply":
                return (
                    ""
                    if term.symbol == Symbol("I") and term.symbol not in self.known
                    else self.known.get(term.symbol, "")
                )
            case "add":
                found = [self.of(part) for part in term.args if part.kind != "number"]
                return next((s for s in (MATRIX, VECTOR, ROW, REAL) if s in found), "" if found else REAL)
            case "mul":
                return self._of_product([self.of(part) for part in term.args])
            case "pow":
                base = self.of(term.args[0])
                return ROW if base == VECTOR and is_transpose(term) else "" if base == VECTOR else base
            case "neg" | "div":
                return self.of(term.args[0])
        if term.value in LIKE_FIRST and term.args:
            return self.of(term.args[0])
        if term.value == "transpose":
            return {VECTOR: ROW, ROW: VECTOR}.get(inner := self.of(term.args[0]), inner)
        if term.value in ("grad", "prox"):
            return self.of(term.args[1])
        return SIGNATURES.get(term.value, ((), ""))[1]

    @staticmethod
    def _of_product(sorts: list[str]) -> str:
        arrays = [sort for sort in sorts if sort and sort != REAL]
        if not arrays:
            return REAL if all(sorts) else ""
        first, last = arrays[0], arrays[-1]
        if first == ROW:
            return REAL if last == VECTOR else ROW if all(sorts) else ""
        if last == VECTOR:
            return REAL if arrays == [VECTOR, VECTOR] else VECTOR
        return MATRIX if last == ROW or all(sorts[sorts.index(last) :]) else ""

    def _need(self, term: Term, sort: str) -> None:
        if not sort or (self.of(term) and not (term.kind == "add" or (term.kind == "mul" and sort == REAL))):
            if sort == VECTOR and term.kind == "pow" and self.of(term) == REAL:
                self._note_raised(term)
            return
        if term.kind in ("name", "apply"):
            if sort != ROW:
                self.known[term.symbol] = sort
        elif term.kind == "add":
            for part in term.args:
                self._need(part, sort)
        elif term.kind == "mul":
            self._need_product(term, sort)
        elif term.is_call("transpose") or (is_transpose(term) and sort == ROW):
            self._need(term.args[0], {ROW: VECTOR, VECTOR: ROW}.get(sort, sort))
        elif term.is_call("grad", "prox"):
            self._need(term.args[1], sort)
        elif term.kind == "pow" and sort == VECTOR:
            self._note_raised(term)
        elif term.kind in ("neg", "div", "pow") or (term.is_call(*LIKE_FIRST) and term.args):
            self._need(term.args[0], sort)

    def _note_raised(self, power: Term) -> None:
        base, exponent = power.args
        if base.kind == "name" and exponent.symbols and self.known.get(base.symbol) != REAL:
            self.raised_vectors.add(base.value)

    def _need_product(self, term: Term, sort: str) -> None:
        sorts = [self.of(part) for part in term.args]
        open_ = [part for part, found in zip(term.args, sorts, strict=True) if not found]
        if any(found not in ("", REAL) for found in sorts) or not open_:
            return
        if sort == REAL:
            if not any(map(_may_be_row, term.args)) and not term.value:
                for part in open_:
                    self._need(part, REAL)
        elif len(open_) == 1 or self._guessing or (self._capitals and sort == MATRIX):
            latin = [part for part in open_ if part.kind != "name" or len(part.value.split("_")[0]) == 1]
            capitals = [part for part in open_ if sort == MATRIX and any(map(is_capital, part.symbols))]
            self._need((capitals or latin or open_)[-1], sort)

    def _array(self, term: Term, capital: str) -> None:
        """Make a term a vector, or if its letters are capitals a `capital`."""
        names = [s for s in term.symbols if self.known.get(s) != REAL and not s.name.startswith(UNKNOWN)]
        self._need(term, capital if names and all(map(is_capital, names)) else VECTOR)

    def _visit(self, term: Term) -> None:
        if not term.args or id(term) in self._done:
            return
        if term.mentioned <= self.known.keys():
            self._done.add(id(term))
        for part in term.args:
            self._visit(part)
        args = term.args
        if term.kind == "add" or term.is_call("==", "!="):
            is_shifted = self._capitals and Symbol("I") not in self.known and Term("name", "I") in args
            found = [MATRIX] * (is_shifted and len(term.symbols) > 1)
            found += [self.of(part) for part in args if part.kind != "number" or part.value != "0"]
            for part in args:
                self._need(part, next((s for s in (MATRIX, VECTOR, REAL) if s in found), ""))
        elif term.is_call(*COMPARISONS):
            for part in args:
                self._need(part, MATRIX if term.takes or MATRIX in map(self.of, args) else REAL)
        elif term.kind == "div" or term.kind == "pow":
            self._need(args[1], REAL if not is_transpose(term) else "")
            if (
                term.kind == "pow"
                and args[0].kind == "name"
                and self.of(args[0]) == VECTOR
                and not is_transpose(term)
            ):
                self._note_raised(term)
            elif (
                term.kind == "pow"
                and self._guessing
                and not args[1].symbols
                and not any(map(is_capital, args[0].symbols))
            ):
                self._need(args[0], REAL)
        elif term.kind == "apply" and len(args) == 2:
            self._argument(args[0], args[1])
        elif term.kind == "mul":
            self._visit_product(term)
        elif term.kind == "call":
            self._visit_call(term)

    def _argument(self, function: Term, argument: Term) -> None:
        if sort := self.of(argument):
            self._takes.setdefault(function.value, sort)
        self._need(argument, self._takes.get(function.value, ""))

    def _visit_call(self, term: Term) -> None:
        args = term.args
        if term.value in SIGNATURES:
            wanted = SIGNATURES[term.value][0]
            for index, part in enumerate(args):
                self._need(part, wanted[min(index, len(wanted) - 1)])
        if term.value in ("grad", "prox") and len(args) > 1:
            self._need(args[0], REAL)
            self._argument(args[0], args[1])
            if self._guessing and not term.takes:
                self._need(args[1], VECTOR)
        elif term.value == "subgradient" and len(args) == 3:
            self._need(args[0], self.of(args[2]))
            self._argument(args[1], args[2])
        elif term.value == "dot":
            for part, other in zip(args, args[::-1], strict=True):
                self._need(
                    part, MATRIX if self.of(other) == MATRIX else VECTOR if self._guessing else self.of(other)
                )
                if not any(map(is_capital, part.symbols)):
                    self._need(part, VECTOR)
        elif term.value in ("norm", "norm1", "norminf", "entry", "diag") and args:
            if term.value == "entry":
                self._need(args[0], MATRIX if len(args) > 2 else VECTOR)
            elif self._guessing or not any(map(is_capital, args[0].symbols)):
                self._array(args[0], MATRIX if any("_bold" in s.name for s in args[0].symbols) else VECTOR)
        elif term.value == "transpose":
            self._array(args[0], MATRIX)
        elif term.value == "abs" and self._guessing:
            self._need(args[0], REAL)

    def _visit_product(self, term: Term) -> None:
        """After a row comes a vector, and a capital that stands before a vector is a matrix."""
        factors = term.args
        for index, factor in enumerate(factors):
            rest = [part for part in factors[index + 1 :] if self.of(part) != REAL]
            if (
                (
                    is_transpose(factor)
                    and rest
                    and self._guessing
                    and not self.of(factor)
                    and factor.args[0].kind == "name"
                )
                and len(rest[-1].symbols)
                and not any(s.name in _GREEK_NUMBERS for s in factor.args[0].symbols)
            ):
                self._array(factor.args[0], MATRIX)
            if self.of(factor) == ROW and rest and VECTOR not in map(self.of, rest):
                self._need(rest[-1], VECTOR)
            elif self._capitals and factor.kind in ("name", "pow", "add") and not self.of(factor) and rest:
                names = [
                    s
                    for s in factor.symbols
                    if (self.known.get(s) != REAL and len(s.name) == 1) or is_capital(s)
                ]
                if names and all(map(is_capital, names)) and self.of(rest[0]) in (VECTOR, MATRIX):
                    self._need(factor, MATRIX)
            elif self._guessing and index and not self.of(factor) and self.of(factors[index - 1]) == MATRIX:
                self._array(factor, MATRIX)


_GREEK_NUMBERS = ("gamma", "eta", "rho", "alpha", "beta", "lambda", "delta", "kappa", "tau", "q", "c", "r")


def is_transpose(term: Term) -> bool:
    """Whether it is raised to T, which is a transposition if the base is not a number."""
    return term.kind == "pow" and term.args[1] == Term("name", "T")


def _may_be_row(term: Term) -> bool:
    return any(part.is_call("transpose") or is_transpose(part) for part in term.walk())
