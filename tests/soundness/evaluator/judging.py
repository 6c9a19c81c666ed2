"""Find models that meet a table's hypotheses, and judge its conclusion on them."""

import ast
import math
import random
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from mpmath import mp

from . import linear
from .chance import Evaluator
from .linear import Identity, add, minus, times
from .models import LAWS, Continuum, Model, Term, Varying
from .operators import PROPERTIES
from .oracle import Oracle, Undefined, Unsure, real, tree
from .scope import Scope
from .shapes import HALF, ONE, ZERO, Function, Ridge
from .values import Unwitnessed
from .witnesses import Witness

_DIGITS, _QUICK = 40, 24
_MARGINS = [ZERO, ZERO, ZERO, HALF, ONE, ONE, Fraction(2)]


class _Meeting:
    """Chooses values as the hypotheses first read them. It only proposes: `look` judges the result afresh."""

    def __init__(self, scope, model, fuel):
        self.model, self.rng = model, model.rng
        self.evaluator = Evaluator(scope, model, _DIGITS, fuel=fuel, assuming=True)

    def meet(self, node, names, tries=4):
        """Whether the formula holds, after some tries at the values that it is the first to read."""
        cells, mark = self.model.cells, len(self.model.cells)
        for _ in range(tries):
            with suppress(Undefined):
                if self._attempt(node, names):
                    return True
            if len(cells) == mark:
                break
            while len(cells) > mark:
                cells.popitem()
        return False

    def _attempt(self, node, names):
        match node:
            case ast.BoolOp(ast.And(), parts):
                return all(self.meet(part, names, 2) for part in parts)
            case ast.BoolOp(ast.Or(), parts):
                return self.meet(self.rng.choice(parts), names, 1)
            case ast.Compare(first, [_, _, *_] as ops, rest):
                pairs = zip(ops, pairwise([first, *rest]), strict=True)
                links = [ast.Compare(a, [op], [b]) for op, (a, b) in pairs]
                return all(self.meet(link, names, 2) for link in self.rng.sample(links, len(links)))
            case ast.Call(ast.Name("forall"), [body, *ends]) if len(ends) == 3:
                return all(self.meet(body, inner) for inner in self.evaluator.scopes(names, *ends))
            case ast.Call(
                ast.Name("forall"), [ast.Compare(ast.Call(f, [y]), [ast.Eq()], [body]), ast.Name(x)]
            ):
                if getattr(y, "id", None) == x and self._unset(f, names):
                    self.evaluator.value(body, {**names, x: self.model.value(x)})
                    if key := self._unset(f, names):
                        self.model.cells[key] = Function(lambda inner, z: inner.value(body, {**names, x: z}))
            case ast.Compare(a, [op], [b]):
                side = {ast.Eq: 0, ast.Lt: -1, ast.LtE: -1, ast.Gt: 1, ast.GtE: 1}.get(type(op))
                if isinstance(op, ast.In):
                    self._solve(a, _call("project", b, a), 0, names, again=True)
                elif side is not None and (not side or self.rng.random() < 0.8):
                    _ = self._solve(a, b, side, names) or self._solve(b, a, -side, names)
            case ast.Call(ast.Name(name), args):
                self._property(name, args, names)
        return self.evaluator.holds(node, names)

    def _unset(self, node, names):
        """The key of the value that the node names, if it has none yet."""
        name = node.value.id if isinstance(node, ast.Subscript) else getattr(node, "id", "pi")
        if name in (*names, "pi", "oo", "I") or self.evaluator.is_defined(name):
            return None
        if isinstance(node, ast.Subscript) and self.model.is_endless:
            return None
        key = (name, *self.evaluator.indices(node, names)) if isinstance(node, ast.Subscript) else (name,)
        return None if key in self.model.cells else key

    def _solve(self, target, other, side, names, again=False):
        """Give `target` the value of `other`, or one to that side of it. A mean is moved to the value."""
        evaluator, model, cell = self.evaluator, self.model, target
        if isinstance(target, ast.Call) and getattr(target.func, "id", "") in ("expect", "expect_at"):
            cell, again = target.args[0], True
            other = ast.BinOp(cell, ast.Add(), ast.BinOp(other, ast.Sub(), target))
        if not (key := self._unset(cell, names)) or (again and isinstance(model.space, Continuum)):
            return False
        if getattr(other, "id", "") == "oo":
            return False
        evaluator.forget()
        values = evaluator.at_outcomes(other, names)
        if key in model.cells and not again:
            return False
        zero, is_random = model.zero(key[0]), model.has("random", key[0])
        if side:
            values = [self._beyond(value, side, zero, key[0]) for value in values]
        values = [add(zero, x) for x in values]
        if not is_random:
            is_ordered = side and not isinstance(zero, list)
            model.cells[key] = max(values, key=lambda x: side * real(x)) if is_ordered else values[0]
        elif not isinstance(model.space, Continuum):
            if not side or self.rng.random() < 0.4:
                model.cells[key] = Varying(values.__getitem__)
        elif not side and key not in model.cells:
            model.cells[key] = Varying(lambda _: Term(other, names))
        if model.has("integers", key[0]) and any(x != int(x) for x in values):
            raise Undefined
        return True

    def _beyond(self, value, side, zero, name):
        margin = side * self.rng.choice(_MARGINS)
        if linear.is_matrix(zero):
            direction = self.model.numbers(zero[0])
            spread = [linear.outer(direction, direction), Identity(ONE).of_size(len(zero))]
            return add(value, times(margin, self.rng.choice(spread)))
        scale = 1 if self.model.has("integers", name) else 1 << 12
        if type(value) is not Fraction or scale == 1:
            value = Fraction(side * math.ceil(side * real(value) * scale), scale)
        return value + (math.ceil(abs(margin)) * side if scale == 1 else margin)

    def _property(self, name, args, names):
        evaluator, cells = self.evaluator, self.model.cells
        if name in LAWS and self.model.space is LAWS[name] and (key := self._unset(args[0], names)):
            shift, scale = (evaluator.value(part, names) for part in args[1:])
            scale = minus(scale, shift) if name == "uniform" else scale
            if not type(shift) is type(scale) is Fraction or scale <= 0:
                raise Undefined
            cells[key] = Varying(lambda outcome: add(shift, times(scale, outcome)), (name, shift, scale))
        elif name == "bernoulli":
            self._solve(args[1], _call("expect", args[0]), 0, names)
        elif name == "subgaussian" and (key := self._unset(args[1], names)):
            values = evaluator.at_outcomes(args[0], names)
            cells[key] = times(HALF, minus(max(values, key=real), min(values, key=real)))
        elif name == "subgradient" and (key := self._unset(args[0], names)):
            f, x = (evaluator.value(part, names) for part in args[1:])
            if isinstance(f, Ridge) and not self.model.has("random", key[0]):
                cells[key] = f.slope(x, self.rng.choice([-1, 0, 1]))
        elif name in PROPERTIES and len(args) == 2 and (key := self._unset(args[1], names)):
            f = evaluator.value(args[0], names)
            if isinstance(f, Ridge) and (best := f.constant(name)) is not None:
                cells[key] = best * self.rng.choice([1, 1, HALF if name == "strongly_convex" else 2])


def _call(name, *args):
    return ast.Call(ast.Name(name), list(args), [])


def _truth(scope, model, text, digits, **options):
    """(true, false, "unsure" or "unwitnessed"; the evaluator that says so). Undefined counts as false."""
    evaluator = Evaluator(scope, model, digits, **options)
    try:
        with mp.workdps(digits):
            return evaluator.holds(tree(text), {}), evaluator
    except Undefined:
        return False, evaluator
    except Unsure as error:
        return "unwitnessed" if isinstance(error, Unwitnessed) else "unsure", evaluator


def look(scope, model, fuel=20_000):
    """One of "outside", "holds", "unsure", "unwitnessed" and "fails". A failure is looked at twice."""
    table = model.table
    outcome = _truth(scope, model, table["show"], _QUICK, fuel=fuel)[0]
    if outcome is not False:
        return "holds" if outcome is True else outcome
    for text in (*table["given"], None):
        options = {"thorough": True, "fuel": 5 * fuel, "assuming": bool(text)}
        true, evaluator = _truth(scope, model, text or table["show"], _DIGITS, **options)
        if evaluator.tied or not isinstance(true, bool):
            return "unsure"
        if true != bool(text):
            return "outside" if text else "holds"
    return "fails"


def models(rng, table, count, space=None, start=None, fuel=8000):
    """Of `count` tries, those that seem to meet the hypotheses. The table's `guesses` are tried first.

    Each try keeps the values of the model `start`, if there is one.
    """
    scope = Scope(table)
    for _ in range(count):
        model = start.extended(table) if start else Model(table, rng, space)
        given = list(map(tree, table["given"]))
        if rng.random() < 0.3:
            rng.shuffle(given)
        meeting, is_met = _Meeting(scope, model, fuel), False
        with suppress(Unsure), mp.workdps(_DIGITS):
            for guess in rng.sample(guesses := table.get("guesses", []), min(1, len(guesses))):
                meeting.meet(tree(guess), {})
            is_met = all(meeting.meet(node, {}) for node in given)
        if is_met:
            yield scope, model


def counterexample(rng, table, count, fuel=2000):
    """A model on which the hypotheses hold and the conclusion does not, or None."""
    found = models(rng, table, count, fuel=fuel)
    return next((model for scope, model in found if look(scope, model, 2 * fuel) == "fails"), None)


def objection(table, stored):
    """(the formula that shows a stored witness to be no counterexample, if any; whether all was judged)."""
    scope, is_whole = Scope(table), True
    model = Witness(table, random.Random(0), stored, Oracle(3 * _DIGITS).evaluate)
    for text in (*table["given"], None):
        formula = text or table["show"]
        for digits in (_QUICK, 3 * _DIGITS):
            true, evaluator = _truth(scope, model, formula, digits)
            is_certain = not (evaluator.tied or evaluator.close or (true and evaluator.sampled))
            if true is not (not text):
                is_whole &= isinstance(true, bool)
                break
        else:
            if is_certain:
                return formula, is_whole
            is_whole = False
    return None, is_whole
