"""Put a claim to z3 or cvc5 as a practised user would: in several encodings that share the time limit.

A solver is asked for a point in the domain where the conclusion is false or undefined. Its time is the
processor's in its attempts: building the formulas and starting the processes are free.
"""

from __future__ import annotations

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from multiprocessing.connection import Connection
from typing import NamedTuple

import cvc5
import z3
from smt_functions import NATIVE_TO_CVC5, abstracted, reduced
from smt_quantified import NotStated, Translation, has_vectors
from smt_text import script, without_denominators
from smt_vectors import MAX_GRAM_VECTORS, by_coordinates, by_gram_matrix, triangular_coordinates

from verify.claims import Claim, Expr
from verify.claims.domain import OPAQUE, conditions
from verify.claims.expr import ZERO, all_of, negate, term, variable
from verify.kernel.errors import Rejected, Undefined
from verify.kernel.witness import refute

#: Returns "proved", "refuted" or "undecided".
Attempt = Callable[[], str]


class Answer(NamedTuple):
    verdict: str
    seconds: float


def solve(solver: str, claim: Claim, limit: float, hints: Sequence[Expr] = ()) -> Answer:
    """The first verdict of the solver's attempts. Each gets an equal share of the time that is left."""
    attempts = [attempt for formula in _failures(claim) for attempt in SOLVERS[solver](claim, formula)]
    attempts = attempts or list(_quantified_attempts(solver, claim, hints))
    spent = 0.0
    while attempts and spent < limit:
        share = (limit - spent) / len(attempts)
        verdict, seconds = _run_killable(attempts.pop(0), share)
        spent += seconds
        if verdict != "undecided":
            return Answer(verdict, spent)
    return Answer("undecided", spent)


def warm_up(solver: str) -> None:
    """Initialise the solver in this process, so that the forked attempts do not pay for it."""
    claim = Claim.read("x**2 + y**2 >= 2*x*y")
    next(SOLVERS[solver](claim, next(_failures(claim))))()


def _run_killable(attempt: Attempt, limit: float) -> Answer:
    """An attempt that overruns or crashes is undecided, and costs all of `limit`."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=_report, args=(attempt, sender, limit))
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        return Answer("undecided", limit)
    finally:
        process.kill()
        process.join()
        receiver.close()


def _report(attempt: Attempt, sender: Connection, limit: float) -> None:
    """The timer ends the process once it has had `limit` seconds of the processor."""
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, limit)
    sender.send(Answer(attempt(), time.process_time() - start))


def _failures(claim: Claim) -> Iterator[Expr]:
    """Reduced formulas, each solvable exactly if the claim is false. None if it needs a binder."""
    if claim.ops & OPAQUE or not claim.is_elementary:
        return
    domain = [part for given in claim.given for part in (*conditions(given), given)]
    failure = all_of([*domain, negate(all_of([*conditions(claim.show), claim.show]))])
    vectors = _vectors(claim)
    if 0 < len(vectors) <= MAX_GRAM_VECTORS:
        yield reduced(by_gram_matrix(failure, vectors))
    yield reduced(by_coordinates(failure, triangular_coordinates(vectors)))


def _quantified_attempts(solver: str, claim: Claim, hints: Sequence[Expr]) -> Iterator[Attempt]:
    """A proof through the hints; one at once, and by induction; a counterexample in dimension 1 and 2."""

    def posed(piece: Claim, dimension: int = 0, option: str = "") -> Attempt:
        problem = Translation(piece, dimension)
        text = problem.script(solver)
        if solver == "z3":
            ask = partial(_ask_z3, z3.Solver, text, None)
        else:
            ask = partial(_ask_cvc5, f"(set-option :{option or 'enum-inst'} true)\n(set-logic ALL)\n{text}")
        trusted = {"proved": not dimension, "refuted": problem.is_exact}
        return lambda: verdict if trusted.get(verdict := ask()) else "undecided"

    def in_turn(pieces: list[Attempt]) -> str:
        return "proved" if all(piece() == "proved" for piece in pieces) else "undecided"

    with suppress(NotStated):
        shows = list(enumerate((*hints, claim.show))) if hints else []
        if pieces := [posed(claim.assuming(*hints[:n]).showing(show)) for n, show in shows]:
            yield partial(in_turn, pieces)
    with suppress(NotStated):
        yield posed(claim)
        if solver == "cvc5":
            yield posed(claim, option="quant-ind")
        for dimension in (1, 2) if has_vectors(claim) else (0,) * (solver == "cvc5"):
            yield posed(claim, dimension, "mbqi")


def _vectors(claim: Claim) -> list[Expr]:
    return [v for v in claim.variables if v.op == "vec"]


def _z3_attempts(claim: Claim, formula: Expr) -> Iterator[Attempt]:
    """The default solver; then with integers taken as reals; then without division, or the plain core."""
    algebraic = abstracted(formula)
    relaxed_from = claim if formula.ops & NATIVE_TO_CVC5 else None
    yield partial(_ask_z3, z3.Solver, script(algebraic), relaxed_from)
    if integers := {v: variable(v.value) for v in algebraic.variables if v.op == "int"}:
        yield partial(_ask_z3, z3.Solver, script(algebraic.substitute(integers)), claim)
    cleared = without_denominators(algebraic)
    yield partial(
        _ask_z3, z3.SimpleSolver if cleared == algebraic else z3.Solver, script(cleared), relaxed_from
    )


def _ask_z3(new_solver: Callable[[], z3.Solver], problem: str, relaxed_from: Claim | None) -> str:
    """A model of a relaxation counts only if it is a counterexample to the claim itself."""
    solver = new_solver()
    solver.from_string(problem)
    answer = solver.check()
    if answer == z3.unsat:
        return "proved"
    if answer == z3.sat and (relaxed_from is None or _fails_at(relaxed_from, solver.model())):
        return "refuted"
    return "undecided"


def _fails_at(claim: Claim, model: z3.ModelRef) -> bool:
    found = {name.name(): model[name] for name in model.decls()}

    def value(v: Expr) -> Expr:
        number = found.get(f"?{v.value}", z3.RealVal(0))
        return term(Fraction((number.approx(30) if z3.is_algebraic_value(number) else number).as_string()))

    coordinates = triangular_coordinates(_vectors(claim))
    witness: dict[str, Expr | list[Expr]] = {v.value: value(v) for v in claim.variables}
    for v, entries in coordinates.items():
        witness[v.value] = [*map(value, entries), *[ZERO] * (len(coordinates) - len(entries))]
    try:
        refute(claim, witness)
    except (Rejected, Undefined):
        return False
    return True


def _cvc5_attempts(_: Claim, formula: Expr) -> Iterator[Attempt]:
    """The defaults; then incremental linearisation with tangent planes, without division."""
    integers = "I" if formula.ops & {"int", "floor"} else ""
    transcendental = "T" if formula.ops & NATIVE_TO_CVC5 else ""
    logic = f"(set-logic QF_UFN{integers}RA{transcendental})\n"
    yield partial(_ask_cvc5, logic + script(formula))
    options = "(set-option :nl-ext full)\n(set-option :nl-ext-tplanes true)\n"
    yield partial(_ask_cvc5, options + logic + script(without_denominators(formula)))


def _ask_cvc5(problem: str) -> str:
    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, problem, "claim")
    while not (command := parser.nextCommand()).isNull():
        if complaint := command.invoke(solver, parser.getSymbolManager()):
            raise RuntimeError(complaint)
    answer = solver.checkSat()
    return "proved" if answer.isUnsat() else "refuted" if answer.isSat() else "undecided"


SOLVERS = {"z3": _z3_attempts, "cvc5": _cvc5_attempts}
