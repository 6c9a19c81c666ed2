"""Say in the claim language what was read, now that the sorts are known."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..errors import ClaimError
from ..table import OPERATORS
from .sorts import LIKE_FIRST, MATRIX, REAL, ROW, SIGNATURES, VECTOR, Sorts, is_transpose
from .terms import COMPARISONS, Symbol, Term, name, number

_LOGIC, _RELATION, _SUM, _PRODUCT, _POWER, _ATOM = range(6)
_KEYWORDS = frozenset(("pi", "oo", "and", "or", "not", "in", "for", "all"))


class SortError(ClaimError):
    """The sorts of a term's parts do not fit."""

    def __init__(self, term: Term, cause: str) -> None:
        super().__init__(cause)
        self.term = term

    def __reduce__(self) -> tuple[type, tuple[Term, str]]:
        return SortError, (self.term, str(self))


class Written(NamedTuple):
    """A row is written as the vector whose transpose it is."""

    text: str
    sort: str = REAL
    level: int = _ATOM

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def spellings(symbols: Iterable[Symbol]) -> dict[Symbol, str]:
    """A name of its own for each symbol. Where several share a letter, the simplest keeps it."""
    reserved = {operator.written for operator in OPERATORS.values()} | {"O", "ln"}
    found: dict[Symbol, str] = {}
    for symbol in sorted(set(symbols)):
        text = symbol.name
        if text in found.values() or text in _KEYWORDS or (symbol.arguments and text in reserved):
            text += "_" + ("seq" + str(symbol.indices)).removesuffix("1") * bool(symbol.indices)
            text += ("fn" + str(symbol.arguments)).removesuffix("1") * bool(symbol.arguments)
        found[symbol] = f"{text}var" if text.endswith("_") else text
    return found


class Writer:
    def __init__(self, sorts: Sorts, terms: Sequence[Term], defined: Collection[Symbol] = ()) -> None:
        """The symbols that are `defined` by `let` take their indices as arguments."""
        self.sorts, self._defined = sorts, defined
        self.names = spellings(part.symbol for term in terms for part in term.walk() if part.kind == "name")

    def text(self, term: Term) -> str:
        return self.write(term).text

    def write(self, term: Term) -> Written:
        args = term.args
        match term.kind:
            case "number":
                return Written(term.value)
            case "name" | "apply":
                return self._symbol(term)
            case "neg":
                inner = self.write(args[0])
                return Written(f"-{inner.within(_PRODUCT)}", inner.sort, _SUM)
            case "add":
                parts = self._alike(term, args)
                signed = (
                    p.text if p.level >= _PRODUCT or a.kind == "neg" else f"({p.text})"
                    for a, p in zip(args, parts, strict=True)
                )
                text = " ".join(
                    t if not n else f"- {t[1:]}" if t[0] == "-" else f"+ {t}" for n, t in enumerate(signed)
                )
                return Written(text, _common(parts), _SUM)
            case "div":
                top, bottom = self.write(args[0]), self._number(args[1])
                return Written(f"{top.within(_PRODUCT)}/{bottom.within(_POWER)}", top.sort, _PRODUCT)
            case "mul":
                return self._product(term)
            case "pow":
                return self._power(term)
        return self._call(term)

    def _symbol(self, term: Term) -> Written:
        head, arguments = (term.args[0], term.args[1:]) if term.kind == "apply" else (term, ())
        text, indices = self.names[head.symbol], head.args
        if head.symbol in self._defined:
            indices, arguments = (), (*indices, *arguments)
        text += f"[{', '.join(self._number(index).text for index in indices)}]" if indices else ""
        text += f"({', '.join(self._column(part).text for part in arguments)})" if arguments else ""
        return Written(text, self.sorts[head.symbol])

    def _number(self, term: Term) -> Written:
        if (found := self.write(term)).sort != REAL:
            raise SortError(term, f"{found.text:.60} is a {found.sort}, where a number must stand")
        return found

    def _column(self, term: Term) -> Written:
        if (found := self.write(term)).sort == ROW:
            raise SortError(term, f"the transpose of {found.text:.60} stands alone")
        return found

    def _alike(self, whole: Term, terms: Sequence[Term]) -> list[Written]:
        parts = list(map(self.write, terms))
        sorts = {part.sort: part.text for part in parts if part.text != "0"}
        if len(sorts) > 1:
            (one, first), (other, second), *_ = sorts.items()
            raise SortError(whole, f"{first:.40} was read as a {one}, but {second:.40} as a {other}")
        return parts

    def _power(self, term: Term) -> Written:
        base, exponent = self.write(term.args[0]), term.args[1]
        if base.sort != REAL and is_transpose(term):
            return _transposed(base)
        if base.sort == MATRIX:
            negative = exponent.args[0] if exponent.kind == "neg" else None
            if exponent.kind == "div" and exponent.args[0].kind == "neg":
                negative = Term("div", args=(exponent.args[0].args[0], exponent.args[1]))
            if negative:
                base, exponent = Written(f"inv({base.text})", MATRIX), negative
            if exponent == number(1):
                return base
            if exponent == name("T"):
                return _transposed(base)
            if exponent == Term("div", args=(number(1), number(2))):
                return Written(f"sqrt({base.text})", MATRIX)
        elif base.sort != REAL:
            raise SortError(term, f"{base.text:.60} is a vector, and has no powers")
        return Written(f"{base.within(_ATOM)}**{self._number(exponent).within(_ATOM)}", base.sort, _POWER)

    def _product(self, term: Term) -> Written:
        """Numbers move to the front. A row and the next vector make an inner product."""
        numbers: list[Written] = []
        arrays: list[Written] = []
        for factor in map(self.write, term.args):
            row = next((i for i in reversed(range(len(arrays))) if arrays[i].sort != MATRIX), None)
            if factor.sort == VECTOR and row is not None and (arrays[row].sort == ROW or term.value):
                right = _joined([*arrays[row + 1 :], factor], VECTOR)
                first = row
                while arrays[row].sort == VECTOR and first and arrays[first - 1].sort == MATRIX:
                    first -= 1  # as in Ax \cdot y
                numbers.append(Written(f"dot({_joined(arrays[first : row + 1], VECTOR).text}, {right.text})"))
                del arrays[first:]
            else:
                (numbers if factor.sort == REAL else arrays).append(factor)
        while len(arrays) > 1:
            left, right = arrays[:2]
            if left.sort == MATRIX and right.sort in (MATRIX, VECTOR):
                arrays[:2] = [_joined([left, right], right.sort)]
            elif (left.sort, right.sort) == (VECTOR, ROW):
                arrays[:2] = [Written(f"outer({left.text}, {right.text})", MATRIX)]
            elif (left.sort, right.sort) == (ROW, MATRIX):
                arrays[:2] = [_joined([_transposed(right), left], ROW)]
            else:
                raise SortError(
                    term, f"the {left.sort} {left.text:.40} cannot multiply the {right.sort} {right.text:.40}"
                )
        return _joined(numbers + arrays, arrays[0].sort if arrays else REAL)

    def _call(self, term: Term) -> Written:
        function, args = term.value, term.args
        if function in ("as_vector", "as_matrix"):
            return self.write(args[0])
        if function == "transpose":
            return _transposed(self.write(args[0]))
        if function in (*COMPARISONS, "in"):
            sides = self._alike(term, args) if function != "in" else list(map(self.write, args))
            if function in ("<", "<=", ">", ">=") and _common(sides) in (VECTOR, ROW):
                raise SortError(term, f"vectors cannot be compared with {function}")
            return Written(f" {function} ".join(side.within(_SUM) for side in sides), REAL, _RELATION)
        if function in ("and", "or"):
            return Written(
                f" {function} ".join(self.write(part).within(_RELATION) for part in args), REAL, _LOGIC
            )
        if function == "not":
            return Written(f"not ({self.text(args[0])})", REAL, _LOGIC)
        if not args:
            return Written(function)
        parts = list(map(self.write if function in LIKE_FIRST else self._column, args))
        first = parts[0].sort
        if function == "dot" and first == MATRIX:
            return Written(f"trace(transpose({parts[0].text})*{parts[1].within(_POWER)})")
        if function == "dot" and first == REAL == parts[1].sort:
            return _joined(parts, REAL)
        if function in ("abs", "norm"):
            matrix = "opnorm" if function == "norm" else "det"
            if first == MATRIX and function == "abs":
                raise SortError(term, f"|{parts[0].text:.40}| may be a determinant, a norm or a matrix")
            function = {REAL: "abs", VECTOR: "norm"}.get(first, matrix)
        elif function in SIGNATURES and SIGNATURES[function][0][0] not in ("", first):
            raise SortError(term, f"{function} does not take the {first} {parts[0].text:.40}")
        sort = first if function in LIKE_FIRST else SIGNATURES.get(function, ((), REAL))[1]
        sort = parts[1].sort if function in ("grad", "prox") and len(parts) > 1 else sort
        return Written(f"{function}({', '.join(part.text for part in parts)})", sort)


def _common(parts: Sequence[Written]) -> str:
    return next((part.sort for part in parts if part.sort != REAL), REAL)


def _joined(factors: Sequence[Written], sort: str) -> Written:
    if len(factors) == 1:
        return factors[0]._replace(sort=sort)
    first, *rest = factors
    return Written("*".join([first.within(_PRODUCT), *(f.within(_POWER) for f in rest)]), sort, _PRODUCT)


def _transposed(value: Written) -> Written:
    if value.sort == MATRIX:
        return Written(f"transpose({value.text})", MATRIX)
    return value._replace(sort={VECTOR: ROW, ROW: VECTOR}.get(value.sort, REAL))
