"""What the evaluator asks of a verdict."""

import json
import time
from contextlib import nullcontext, suppress

from verify.claims import Claim
from verify.kernel import Rejected, refute, replay
from verify.kernel.clock import OutOfTime
from verify.kernel.witness import witness_from_json, witness_to_json
from verify.search.engine import Search

from . import generator
from .evaluator import judging
from .evaluator.oracle import Oracle, Unsure, certainly_fails, look


class Fault(AssertionError):
    """The product gave a wrong answer."""


class CutOff(BaseException):
    """A search ran far past its time limit."""


#: It stands around each search. A long run puts a timer here, which raises CutOff.
patience = nullcontext


def searched(search, *args, **options):
    """What the search returns, or None if it is cut off."""
    with suppress(CutOff), patience():
        return search(*args, **options)
    return None


def read(table):
    return Claim.read(table["show"], table["given"], table["integers"], table["vectors"])


def counterexample(rng, table, count=40):
    return next((p for p in generator.points(rng, table, count) if certainly_fails(table, p)), None)


def check_theorem(rng, table, theorem):
    """No counterexample by the oracle, and the proof replays from JSON against the stored claim."""
    if (point := counterexample(rng, table)) is not None:
        raise Fault(f"proved, but false at {point}: {table}")
    claim, proof = json.loads(json.dumps([theorem.claim.to_json(), theorem.to_json()]))
    try:
        replay(Claim.read(**claim), proof)
    except Rejected as error:
        raise Fault(f"the proof does not replay ({error}): {table}") from None


def check_witness(table, found):
    """Whether the oracle confirms the witness. It is a fault if the oracle contradicts it."""
    stored = json.loads(json.dumps(witness_to_json(found.witness)))
    refute(read(table), witness_from_json(stored))
    for digits in (40, 150, 1000):
        with suppress(Unsure):
            value = Oracle(digits * 12).evaluate
            point = {k: list(map(value, x)) if isinstance(x, list) else value(x) for k, x in stored.items()}
            outcome, tied = look(table, point, digits)
            if outcome == "fails":
                return True
            if digits > 40 and not tied:
                raise Fault(f"refuted at {stored}, where the oracle says '{outcome}': {table}")
    return False


def attempt(claim, seconds):
    """The proof search alone."""
    search = Search(time.monotonic() + seconds)
    with suppress(OutOfTime, Rejected):
        return searched(lambda: search.attempt(claim, 0) or search.attempt(claim, 1))


def check_record(rng, module, record):
    """The outcome of a module's last check, from its record in a report. Raises Fault."""
    table, verdict = module.table, record["verdict"]
    if verdict == "proved":
        chosen = [f"{name} == {value}" for name, value in record.get("constants", {}).items()]
        seen = set()
        for scope, model in judging.models(rng, table | {"given": chosen + table["given"]}, 8):
            seen.add(judging.look(scope, model))
            if "fails" in seen:
                raise Fault(f"proved, but false at {model}:\n{module.source}")
        return "proved" if "holds" in seen else "proved, beyond the evaluator"
    if verdict != "refuted":
        return verdict
    witness = {module.aliases.get(name, name): value for name, value in record["witness"].items()}
    witness |= {name: rng.choice(["1/7", "1", "50"]) for name in table.get("constants", ())}
    formula, is_whole = judging.objection(table, witness)
    if formula:
        raise Fault(f"refuted at {witness}, against {formula}:\n{module.source}")
    return "refuted" if is_whole else "refuted, beyond the evaluator"
